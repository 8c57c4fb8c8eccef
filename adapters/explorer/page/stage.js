// Keeps the graph, its legend and its caption in step with the state.

import { call } from "./api.js";
import { resetClocks } from "./clocks.js";
import { assignColours, colourOf, forgetColours } from "./colours.js";
import { byId, coalesced, fill, h } from "./dom.js";
import { Drawing } from "./drawing.js";
import { emit, lens, on, state } from "./state.js";
import { counted } from "./words.js";

const MOST_OPENED = 10;
const MOST_IN_LEGEND = 10;

let opening = null;
let drawing = null;
let drawnScope = null;
let focus = {}; // At most one of entity, memory and community.
let toReveal = false;

const refresh = coalesced(byId("graph"), async () => {
  const scope = state.scope;
  const graph = await call("explore/graph", { ...lens(), around: state.opened, memory_ids: state.proof });
  if (scope !== state.scope) return;
  if (drawnScope !== scope) {
    drawing?.clear();
    forgetColours();
    drawnScope = scope;
  }
  state.graph = graph;
  assignColours(Object.keys(graph.communities));
  describe(graph);
  emit("graph");
  try {
    drawing = await (opening ??= Drawing.open());
  } catch (error) {
    notice(h("h2", null, "The graph cannot be drawn"), h("p.problem", null, error.message));
    return;
  }
  await drawing.show(graph);
  mark();
  toReveal = false;
});

function mark(reveal = toReveal) {
  const memories = focus.memory ? [focus.memory] : focus.community ? [] : state.proof;
  const nodes = drawing?.mark({ ...focus, memories });
  if (nodes && reveal) drawing.reveal(nodes);
  for (const button of byId("legend").querySelectorAll("button")) button.ariaPressed = button.value === focus.community;
}

function describe({ entities, communities, results, truncated }) {
  const shown = `${counted(entities.length, "entity", "entities")} · ${counted(results.length, "memory", "memories")}`;
  fill(byId("extent"), h("span", null, truncated ? `Part of the graph: ${shown}. Click a ringed entity for more.` : shown));
  fill(byId("legend"), Object.entries(communities).slice(0, MOST_IN_LEGEND).map(legendEntry));
  if (entities.length) notice();
  else if (results.length) notice(h("h2", null, "Nothing to draw"), h("p", null, "These memories name no person, place or thing."));
  else if (!state.validAt && !state.knownAt) notice(h("h2", null, "Nothing holds now"), h("p", null, "Move the valid time to see what did."));
  else notice(h("h2", null, "Nothing at this time"), h("button", { onclick: resetClocks }, "Back to the present"));
}

function legendEntry([id, name]) {
  const choose = () => {
    focus = focus.community === id ? {} : { community: id };
    mark(true);
  };
  const attributes = { value: id, title: name, "--colour": colourOf(id), onclick: choose };
  return h("li", null, h("button", attributes, h("span.dot"), h("span.name", null, name.split(/[:,] /)[0])));
}

function notice(...parts) {
  fill(byId("graph-notice"), parts).hidden = parts.length === 0;
}

on("times", refresh);
on("loaded", refresh);
on("proof", ({ reveal }) => {
  const drawn = new Map(state.graph?.edges.map((edge) => [edge.memory_id, edge.holds]));
  const isStale = state.proof.some((id) => !drawn.has(id)) || [...drawn.values()].includes(false);
  if (reveal) focus = {};
  toReveal ||= reveal && isStale;
  if (isStale) refresh();
  else mark(reveal);
});
on("focus", (wanted) => {
  focus = wanted;
  const entity = state.graph?.entities.find(({ name }) => name === focus.entity);
  const expands = Boolean(focus.entity && state.graph?.truncated && entity?.has_more !== false);
  mark(!expands && Boolean(focus.entity || focus.memory));
  if (!expands) return;
  state.opened = [...state.opened, focus.entity].slice(-MOST_OPENED);
  toReveal = true;
  refresh();
});

byId("zoom-in").onclick = () => drawing?.zoom(1);
byId("zoom-out").onclick = () => drawing?.zoom(-1);
byId("zoom-fit").onclick = () => drawing?.fit();
