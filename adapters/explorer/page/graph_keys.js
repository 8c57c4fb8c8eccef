// The graph by keyboard.

import { byId } from "./dom.js";
import { counted } from "./words.js";

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function listenToKeys(cy, { open, zoom, fit }) {
  const pointed = () => cy.nodes(".pointed")[0];

  function point(node) {
    if (!node) return;
    cy.nodes().removeClass("pointed");
    cy.edges().removeClass("near");
    node.addClass("pointed").connectedEdges().addClass("near");
    byId("spoken").textContent = `${node.data("label")}, ${counted(node.degree(), "connection")}`;
    const { x, y } = node.renderedPosition();
    if (x < 40 || y < 40 || x > cy.width() - 40 || y > cy.height() - 60) cy.center(node);
  }

  const first = () => cy.nodes(".chosen")[0] ?? cy.nodes().max((node) => node.degree()).ele;
  const others = { "+": () => zoom(1), "=": () => zoom(1), "-": () => zoom(-1), 0: fit };
  others.Enter = others[" "] = () => pointed() && open(pointed());

  cy.container().addEventListener("keydown", (event) => {
    const direction = DIRECTIONS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(direction || Object.hasOwn(others, event.key))) return;
    event.preventDefault();
    if (direction) point(pointed() ? nearest(pointed(), direction) : first());
    else others[event.key]();
  });
  cy.container().addEventListener("focus", () => cy.container().matches(":focus-visible") && point(first()));
  cy.container().addEventListener("blur", () => cy.elements().removeClass("pointed near"));
}

/** The closest node that lies that way. Straying to the side counts double. */
function nearest(from, [dx, dy]) {
  const cost = (node) => {
    const [x, y] = ["x", "y"].map((axis) => node.position(axis) - from.position(axis));
    const ahead = x * dx + y * dy;
    return ahead > 0 ? ahead + 2 * Math.abs(x * dy - y * dx) : Infinity;
  };
  return from.cy().nodes().min(cost).ele;
}
