// Below the answer: the memories on show, an entity's timeline, or one memory.

import { call } from "./api.js";
import { colourOf } from "./colours.js";
import { byId, coalesced, fill, h, icon } from "./dom.js";
import { memoryCard } from "./memory_card.js";
import { memoryList } from "./memory_list.js";
import { emit, on, state } from "./state.js";
import { nameOf } from "./words.js";

const panel = byId("details");

let trail = []; // Each is {entity} or {memory}; the last is on show.
let takesFocus = false;

const refresh = coalesced(panel, async () => {
  const shown = trail.at(-1);
  const parts = await (shown ? detailsOf(shown) : overview());
  if (shown !== trail.at(-1)) return;
  const back = shown && h("button.quiet.back", { onclick: () => go(trail.slice(0, -1)) }, icon("back"), "Back");
  const hadFocus = panel.contains(document.activeElement);
  fill(panel, back, parts);
  if (takesFocus || hadFocus) panel.querySelector("h2")?.focus({ preventScroll: true });
  if (takesFocus) back?.scrollIntoView({ block: "nearest" });
  takesFocus = false;
});

async function detailsOf({ entity, memory }) {
  try {
    return await (entity ? timeline(entity) : memoryCard(memory));
  } catch (error) {
    const isUntold = error.status === 404 && state.knownAt;
    return h("p.soft", null, isUntold ? "This memory had not been recorded by then." : error.message);
  }
}

function overview() {
  const rows = state.graph?.results.toReversed() ?? [];
  return rows.length > 0 && [h("h2.caption", { tabindex: -1 }, "Memories in view"), memoryList(rows)];
}

async function timeline(name) {
  const { results, truncated } = await call("explore/entity", { name, ...state.scope, known_at: state.knownAt });
  const community = state.graph?.entities.find((entity) => entity.name === name)?.community;
  return [
    h("h2.said", { tabindex: -1 }, nameOf(name)),
    community && h("p.row.soft", { "--colour": colourOf(community) }, h("span.dot"), state.graph.communities[community]),
    h("h3.caption", null, truncated ? `Timeline: the latest ${results.length}` : "Timeline"),
    results.length ? memoryList(results.toReversed(), "ol.memories.timeline") : h("p.soft", null, "Nothing is on record."),
  ];
}

function go(steps, { quietly = false } = {}) {
  trail = steps;
  // Someone who walks the graph by keyboard stays in it.
  takesFocus = !quietly && document.activeElement !== byId("graph");
  emit("focus", trail.at(-1) ?? {});
  refresh();
}

function open(step) {
  const isShown = JSON.stringify(step) === JSON.stringify(trail.at(-1));
  go(isShown ? trail : [...trail, step]);
}

const isEditing = () => panel.querySelector("textarea") !== null;

on("entity", (entity) => open({ entity }));
on("memory", (memory) => open({ memory }));
on("forgotten", (id) => go(trail.filter((step) => step.memory !== id)));
on("asked", () => go([], { quietly: true }));
on("owner", () => go([], { quietly: true }));
on("graph", () => isEditing() || refresh());
on("escape", () => trail.length && go(trail.slice(0, -1)));
