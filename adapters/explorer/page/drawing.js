// The graph on its canvas, through Cytoscape.js. An entity keeps its place from one picture to the next.

import { colourOf } from "./colours.js";
import { byId } from "./dom.js";
import { listenToKeys } from "./graph_keys.js";
import { graphStyle, paintHalos } from "./graph_style.js";
import { keepLabelsReadable } from "./labels.js";
import { emit, on } from "./state.js";
import { isNamed, nameOf, spaced } from "./words.js";

const MOST_LABELLED_EDGES = 60;
const FEW_NEWCOMERS = 4;
const MARGIN = { x: 50, top: 70, bottom: 76 };
const DURATION = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 280;

export class Drawing {
  #places = new Map();
  #worker = new Worker("layout_worker.js");
  #arrangeLabels;
  #steered = false; // The user has panned or zoomed, so the view is theirs.

  static async open() {
    const script = Object.assign(document.createElement("script"), { src: "lib/cytoscape.min.js" });
    const loaded = new Promise((resolve) => (script.onload = script.onerror = resolve));
    document.head.append(script);
    if ((await loaded).type === "error") throw new Error((await (await fetch(script.src)).json()).detail);
    return new Drawing();
  }

  constructor() {
    const options = { minZoom: 0.12, maxZoom: 3, boxSelectionEnabled: false, autounselectify: true };
    const cy = (this.cy = cytoscape({ container: byId("graph"), style: graphStyle(), ...options }));
    const open = (node) => emit("entity", node.data("name"));
    cy.on("render", () => paintHalos(cy, byId("halos")));
    cy.on("tap", "node", ({ target }) => open(target));
    cy.on("tap", "edge", ({ target }) => emit("memory", target.data("memory")));
    cy.on("mouseover mouseout", "node, edge", ({ target, type }) => {
      (target.isNode() ? target.union(target.connectedEdges()) : target).toggleClass("near", type === "mouseover");
      cy.container().style.cursor = type === "mouseover" ? "pointer" : "";
    });
    cy.on("dragfree", "node", ({ target }) => this.#places.set(target.id(), { ...target.position() }));
    cy.on("dragpan scrollzoom pinchzoom", () => (this.#steered = true));
    cy.on("resize", () => this.#steered || this.#frame(cy.nodes(), 0));
    this.#arrangeLabels = keepLabelsReadable(cy);
    on("theme", () => cy.style(graphStyle()));
    listenToKeys(cy, { open, zoom: (step) => this.zoom(step), fit: () => this.fit() });
  }

  clear() {
    this.cy.elements().remove();
    this.#places.clear();
    this.#steered = false;
  }

  async show(graph) {
    const { cy } = this;
    const elements = elementsOf(graph);
    const nodes = elements.filter((data) => !data.source);
    const isFirst = cy.nodes().empty();
    const newcomers = nodes.filter(({ id }) => !cy.hasElementWithId(id));
    if (newcomers.length) await this.#place(nodes, graph.edges, newcomers);
    const wanted = new Set(elements.map(({ id }) => id));
    cy.batch(() => {
      cy.elements().filter((element) => !wanted.has(element.id())).remove();
      for (const data of elements) {
        const shown = cy.getElementById(data.id);
        if (shown.empty()) cy.add({ data, position: data.source ? undefined : this.#entrance(data.id, graph.edges, isFirst) });
        else if (Object.keys(data).some((name) => shown.data(name) !== data[name])) shown.data(data);
      }
      cy.nodes().forEach((node) => node.toggleClass("labelled-above", this.#hasMoreRoomAbove(node)));
    });
    if (!newcomers.length) return;
    cy.nodes().forEach((node) => {
      const [from, to] = [node.position(), this.#places.get(node.id())];
      if (from.x !== to.x || from.y !== to.y) node.stop(true).animate({ position: to }, motion(DURATION));
    });
    if (isFirst || !(this.#steered || this.#inView(cy.nodes()))) this.#frame(cy.nodes(), isFirst ? 0 : DURATION);
  }

  /** Lights the edges of some memories, or a community, and marks the entity of these names. With nothing lit, nothing is dimmed. */
  mark({ memories, community, names }) {
    const { cy } = this;
    const edges = cy.edges().filter((edge) => memories.includes(edge.data("memory")));
    const lit = edges.union(edges.connectedNodes());
    const members = cy.nodes().filter((node) => community && node.data("community") === community);
    const chosen = cy.nodes().filter((node) => isNamed(node.data("name"), names));
    const bright = lit.union(members).union(members.edgesWith(members)).union(chosen.closedNeighborhood());
    cy.batch(() => {
      cy.elements().forEach((element) => {
        element.toggleClass("lit", lit.has(element)).toggleClass("chosen", chosen.has(element));
        element.toggleClass("dim", bright.nonempty() && !bright.has(element));
        if (element.isEdge()) element.toggleClass("of-chosen", chosen.has(element.source()) || chosen.has(element.target()));
      });
    });
    this.#arrangeLabels();
    return bright.nodes();
  }

  /** Brings nodes into view, and close enough to read. */
  reveal(nodes) {
    if (nodes.empty() || (this.#inView(nodes) && this.cy.zoom() >= 0.7)) return;
    this.#frame(nodes, DURATION, 1);
    this.#steered = true;
  }

  fit() {
    this.#steered = false;
    this.#frame(this.cy.nodes(), DURATION);
  }

  zoom(step) {
    const { cy } = this;
    this.#steered = true;
    cy.zoom({ level: cy.zoom() * 1.3 ** step, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
  }

  async #place(nodes, edges, newcomers) {
    const strangers = newcomers.filter(({ id }) => !this.#places.has(id));
    const afresh = strangers.length > Math.max(nodes.length / 2, FEW_NEWCOMERS);
    const placing = nodes.map(({ id, community, label, size }) => ({
      id,
      community,
      room: Math.max(size / 2 + 26, Math.min(label.length, 20) * 3.4 + 10),
      home: afresh ? undefined : this.#places.get(id),
      pinned: !afresh && strangers.length <= FEW_NEWCOMERS && this.cy.hasElementWithId(id),
    }));
    const links = edges.map(({ source, target }) => ({ source, target }));
    const aspect = Math.min(Math.max(this.cy.width() / this.cy.height() || 1.5, 0.5), 2);
    const placed = await new Promise((resolve, reject) => {
      this.#worker.onmessage = ({ data }) => resolve(data);
      this.#worker.onerror = () => reject(new Error("The graph could not be laid out. Reload the page."));
      this.#worker.postMessage({ nodes: placing, links, aspect });
    });
    for (const [id, place] of placed) this.#places.set(id, place);
  }

  /** Its label goes to the side whose steepest edge is the flatter. */
  #hasMoreRoomAbove(node) {
    const here = this.#places.get(node.id());
    const slopes = node.neighborhood("node").map((other) => {
      const { x, y } = this.#places.get(other.id());
      return (y - here.y) / (Math.hypot(x - here.x, y - here.y) || 1);
    });
    return Math.max(...slopes) > Math.max(-Math.min(...slopes), 0.3);
  }

  /** A new entity grows out of a neighbour. */
  #entrance(id, edges, isFirst) {
    const ends = isFirst ? [] : edges.filter(({ source, target }) => source === id || target === id);
    const near = ends.flatMap(({ source, target }) => [source, target]).find((end) => this.cy.hasElementWithId(end));
    const [place, from] = [this.#places.get(id), this.#places.get(near ?? id)];
    return { x: from.x + (place.x - from.x) * 0.4, y: from.y + (place.y - from.y) * 0.4 };
  }

  /** Where the nodes will be once they have stopped moving, with room for their labels. */
  #box(nodes) {
    const [xs, ys] = ["x", "y"].map((axis) => nodes.map((node) => this.#places.get(node.id())[axis]));
    return { x1: Math.min(...xs) - 40, x2: Math.max(...xs) + 40, y1: Math.min(...ys) - 30, y2: Math.max(...ys) + 36 };
  }

  #inView(nodes) {
    const [box, view] = [this.#box(nodes), this.cy.extent()];
    return box.x1 >= view.x1 && box.x2 <= view.x2 && box.y1 >= view.y1 && box.y2 <= view.y2 - 40;
  }

  #frame(nodes, duration, closest = 1.25) {
    const { cy } = this;
    if (nodes.empty() || !cy.width()) return;
    const { x1, x2, y1, y2 } = this.#box(nodes);
    const height = cy.height() - MARGIN.top - MARGIN.bottom;
    const zoom = Math.max(Math.min((cy.width() - 2 * MARGIN.x) / (x2 - x1), height / (y2 - y1), closest), cy.minZoom());
    const pan = { x: (cy.width() - zoom * (x1 + x2)) / 2, y: MARGIN.top + (height - zoom * (y1 + y2)) / 2 };
    if (duration) cy.stop(true).animate({ zoom, pan }, motion(duration));
    else cy.stop(true).viewport({ zoom, pan });
  }
}

const motion = (duration) => ({ duration, easing: "ease-out-cubic" });

function elementsOf({ entities, edges, results }) {
  const degrees = new Map();
  for (const end of edges.flatMap(({ source, target }) => [source, target])) degrees.set(end, (degrees.get(end) ?? 0) + 1);
  const disputed = new Set(results.filter((row) => row.conflicts.length).map((row) => row.id));
  const kindOf = (edge) => {
    if (!edge.holds || edge.stance === "planned") return "unheld";
    return edge.predicate === null ? "mention" : disputed.has(edge.memory_id) ? "conflict" : "claim";
  };
  const nodes = entities.map(({ id, name, community, has_more: hasMore }) => ({
    id, name, community, hasMore, label: nameOf(name), colour: colourOf(community),
    size: Math.round(Math.min(10 + 7 * Math.sqrt(degrees.get(id)), 44)),
  }));
  const links = edges.map((edge) => ({
    id: JSON.stringify([edge.memory_id, edge.source, edge.predicate, edge.target]),
    source: edge.source, target: edge.target, memory: edge.memory_id, kind: kindOf(edge),
    label: spaced(edge.predicate ?? "").slice(0, 24), labelled: edges.length <= MOST_LABELLED_EDGES,
  }));
  return [...nodes, ...links];
}
