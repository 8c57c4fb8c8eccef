// Memories as a list of buttons.

import { h } from "./dom.js";
import { emit, state } from "./state.js";
import { period, validity } from "./words.js";

const CHIPS = { ended: "Ended", corrected: "Corrected", later: "Not yet" };
const MOST_CHARS = 400;

export function chips(row, at = state.validAt) {
  const chip = CHIPS[validity(row, at)];
  return [
    chip && h("span.chip", null, chip),
    row.standing && h("span.chip.accent", null, "Standing"),
    row.remark && h("span.chip", null, "Remark"),
    row.forgotten_at && h("span.chip.warn", null, "Hidden"),
    row.conflicts.length > 0 && h("span.chip.warn", null, "In conflict"),
  ];
}

export function memoryItem(id, text, holds, ...notes) {
  return h(holds ? "li.holds" : "li", null,
    h("button", { onclick: () => emit("memory", id) },
      h("span.said", null, text.slice(0, MOST_CHARS)), h("span.row.soft", null, notes)));
}

export function memoryList(rows, selector = "ul.memories") {
  const holds = (row) => validity(row, state.validAt) === "holds";
  return h(selector, null, rows.map((row) => memoryItem(row.id, row.memory, holds(row), period(row), chips(row))));
}
