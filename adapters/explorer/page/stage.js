// Keeps the graph, its legend and its caption in step with the state.

import { call } from "./api.js";
import { resetClocks } from "./clocks.js";
import { assignColours, colourOf, forgetColours } from "./colours.js";
import { byId, coalesced, fill, h } from "./dom.js";
import { Drawing } from "./drawing.js";
import { emit, lens, on, state } from "./state.js";
import { counted, isNamed } from "./words.js";

const MOST_OPENED = 10;
const MOST_IN_LEGEND = 10;

let opening = null;
let drawing = null;
let focus = {}; // At most one of entity, memory and community. An entity comes with its `names`.
let toReveal = false;

const refresh = coalesced(byId("graph"), async () => {
  const scope = state.scope;
  let graph;
  try {
    graph = await call("explore/graph", { ...lens(), around: state.opened, memory_ids: state.proof });
  } catch (error) {
    // The picture of another time must not stay under this one's date.
    wipe();
    emit("graph");
    return notice(h("h2", null, "The graph cannot be read"), h("p.problem", null, error.message), h("button", { onclick: refresh }, "Try again"));
  }
  if (scope !== state.scope) return;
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
  if (scope !== state.scope) return drawing.clear();
  mark();
  toReveal = false;
});

function wipe() {
  state.graph = null;
  drawing?.clear();
  for (const id of ["extent", "legend"]) fill(byId(id));
  notice();
}

function mark(reveal = toReveal) {
  const memories = focus.memory ? [focus.memory] : focus.community ? [] : state.proof;
  const nodes = drawing?.mark({ memories, community: focus.community, names: focus.names ?? [] });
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

/** A name is "Area: member, member". Where an area has several communities, its first member tells them apart. */
function legendEntry([id, name], _, shown) {
  const lead = (text) => text.split(/[:,] /)[0];
  const isShared = shown.some(([other, text]) => other !== id && lead(text) === lead(name));
  const choose = () => {
    focus = focus.community === id ? {} : { community: id };
    mark(true);
  };
  const attributes = { value: id, title: name, "--colour": colourOf(id), onclick: choose };
  return h("li", null, h("button", attributes, h("span.dot"), h("span.name", null, isShared ? name.split(", ")[0] : lead(name))));
}

function notice(...parts) {
  fill(byId("graph-notice"), parts).hidden = parts.length === 0;
}

on("owner", () => {
  wipe();
  forgetColours();
});
on("view", () => drawing?.cy.resize());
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
on("trail", () => {
  const step = state.trail.at(-1) ?? {};
  focus = step.entity ? { ...step, names: [step.entity] } : step;
  mark(Boolean(step.entity || step.memory));
});
// It may be drawn under another of its names.
on("names", ({ asked, names }) => {
  if (focus.entity !== asked) return;
  focus.names = [asked, ...names];
  mark();
});
on("expand", (name) => {
  const entity = state.graph?.entities.find((one) => isNamed(one.name, [name]));
  if (!state.graph?.truncated || entity?.has_more === false) return;
  state.opened = [...state.opened, name].slice(-MOST_OPENED);
  toReveal = true;
  refresh();
});

byId("zoom-in").onclick = () => drawing?.zoom(1);
byId("zoom-out").onclick = () => drawing?.zoom(-1);
byId("zoom-fit").onclick = () => drawing?.fit();
