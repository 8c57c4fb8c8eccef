// How the graph is drawn, in the colours of the page's theme.

import { colourOf } from "./colours.js";
import { MOST_WIDTH, NODE_FONT } from "./labels.js";

export function graphStyle() {
  const page = getComputedStyle(document.documentElement);
  const [text, soft, ground, line, accent, warn, font] = ["text", "soft", "ground", "edge", "accent", "warn", "sans"].map(
    (name) => page.getPropertyValue(`--${name}`).trim().replaceAll('"', ""),
  );
  const label = { "font-family": font, "text-outline-color": ground, "overlay-opacity": 0 };
  const scaled = (size) => (element) => size * (element.data("scale") ?? 1);
  const ring = (opacity, padding) => ({ "underlay-opacity": opacity, "underlay-padding": padding });
  const stroke = (colour) => ({ "line-color": colour, "target-arrow-color": colour });
  const rules = {
    node: {
      ...label, label: "data(label)", width: "data(size)", height: "data(size)", "background-color": text,
      color: text, "font-size": scaled(NODE_FONT), "font-weight": 500, "text-valign": "bottom", "text-margin-y": 6,
      "text-outline-width": scaled(2), "text-outline-opacity": 0.7, "text-wrap": "ellipsis", "text-max-width": scaled(MOST_WIDTH),
      "underlay-color": accent, "underlay-shape": "ellipse",
    },
    "node.labelled-above": { "text-valign": "top", "text-margin-y": -6 },
    "node.crowded": { "text-opacity": 0 },
    "node[colour]": { "background-color": "data(colour)", "outline-color": "data(colour)" },
    "node[^colour]": { "font-weight": 700, "outline-color": text },
    "node[?hasMore]": { "outline-width": 1.5, "outline-offset": 5, "outline-opacity": 0.7 },
    edge: {
      ...label, ...stroke(line), width: 1.3, "curve-style": "bezier", "target-arrow-shape": "triangle",
      "arrow-scale": 0.8, "source-distance-from-node": 3, "target-distance-from-node": 3, color: soft, "font-size": scaled(11),
      "text-rotation": "autorotate", "text-wrap": "wrap", "line-height": 1.5,
    },
    // An invisible second line lifts the words off the edge at any angle, which a margin does not.
    "edge[?labelled][scale < 1.7], edge.lit, edge.near, edge.of-chosen": { label: (edge) => `${edge.data("label")}\n\u2060` },
    "edge[kind = 'mention']": { "line-style": "dotted", "target-arrow-shape": "none" },
    "edge[kind = 'unheld']": { "line-style": "dashed" },
    ".dim": { opacity: 0.55 },
    "edge.near, edge.of-chosen": { ...stroke(soft), color: text, opacity: 1 },
    "edge.lit": { ...stroke(accent), width: 3, color: accent, "font-size": scaled(12.5), "font-weight": 600, "z-index": 2 },
    "edge[kind = 'conflict']": { ...stroke(warn), color: warn, "line-style": "dashed" },
    "node.lit": { ...ring(0.3, 6), "font-weight": 700, "z-index": 2 },
    "node.chosen, node.pointed": { ...ring(0.55, 8), opacity: 1, "text-opacity": 1, "z-index": 3 },
    "node.near": { opacity: 1, "text-opacity": 1, "z-index": 4 },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}

/** Paints a soft shape behind each community. They are solid here, and the canvas itself is faint. */
export function paintHalos(cy, canvas) {
  const [width, height] = [cy.width(), cy.height()].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.transform(cy.zoom(), 0, 0, cy.zoom(), cy.pan().x, cy.pan().y);
  Object.assign(pen, { lineWidth: 76, lineCap: "round", lineJoin: "round" });
  const paths = new Map();
  const join = (one, other) => {
    const community = one.data("community");
    if (!community || community !== other.data("community")) return;
    if (!paths.has(community)) paths.set(community, new Path2D());
    paths.get(community).moveTo(one.position("x"), one.position("y"));
    paths.get(community).lineTo(other.position("x") + 0.1, other.position("y"));
  };
  cy.nodes().forEach((node) => join(node, node));
  cy.edges().forEach((edge) => join(edge.source(), edge.target()));
  for (const [community, path] of paths) {
    pen.strokeStyle = colourOf(community);
    pen.stroke(path);
  }
}
