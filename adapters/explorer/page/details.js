// Below the answer: the memories on show, an entity, or one memory.

import { byId, coalesced, fill, h, icon } from "./dom.js";
import { entityCard } from "./entity_card.js";
import { memoryCard } from "./memory_card.js";
import { memoryList } from "./memory_list.js";
import { go } from "./navigation.js";
import { emit, on, state } from "./state.js";

const MOST_STEPS = 50;

const panel = byId("details");

let takesFocus = false;
let filledFor = null;

const refresh = coalesced(panel, async () => {
  const { trail, scope } = state;
  const shown = trail.at(-1);
  const parts = await (shown ? detailsOf(shown) : overview());
  if (trail !== state.trail || scope !== state.scope || (filledFor === trail && panel.querySelector(".editing"))) return;
  const back = shown && h("button.quiet.back", { onclick: goBack }, icon("back"), "Back");
  const hadFocus = panel.contains(document.activeElement);
  fill(panel, back, parts);
  filledFor = trail;
  if (takesFocus || hadFocus) panel.querySelector("h2")?.focus({ preventScroll: true });
  if (takesFocus) back?.scrollIntoView({ block: "nearest" });
  takesFocus = false;
});

async function detailsOf({ entity, memory }) {
  try {
    return await (entity ? entityCard(entity) : memoryCard(memory));
  } catch (error) {
    const isUntold = error.code === "not_found" && state.knownAt;
    return h("p.soft", null, isUntold ? "This memory had not been recorded by then." : error.message);
  }
}

function overview() {
  const rows = state.graph?.results.toReversed() ?? [];
  return rows.length > 0 && [h("h2.caption", { tabindex: -1 }, "Memories in view"), memoryList(rows)];
}

const goBack = () => go({ trail: state.trail.slice(0, -1) });

function open(step) {
  const before = state.view === "graph" ? state.trail : [];
  const isShown = JSON.stringify(step) === JSON.stringify(before.at(-1));
  go({ view: "graph", trail: isShown ? before : [...before, step].slice(-MOST_STEPS) });
  if (step.entity) emit("expand", step.entity);
}

on("trail", ({ quietly }) => {
  // Someone who walks the graph by keyboard stays in it.
  takesFocus = !quietly && document.activeElement !== byId("graph");
  refresh();
});
on("entity", (entity) => open({ entity }));
on("memory", (memory) => open({ memory }));
on("forgotten", (id) => go({ trail: state.trail.filter((step) => step.memory !== id) }, { replace: true }));
on("asked", () => go({ trail: [] }, { quietly: true }));
on("owner", () => fill(panel));
on("graph", refresh);
on("escape", () => state.trail.length && goBack());
