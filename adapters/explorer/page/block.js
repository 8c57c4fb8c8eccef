// A task, the block that an agent would get for it, and why each line is there.

import { pinButton } from "./actions.js";
import { call } from "./api.js";
import { byId, fill, h } from "./dom.js";
import { live } from "./live.js";
import { go } from "./navigation.js";
import { emit, on, state } from "./state.js";
import { counted, validity } from "./words.js";

const SCALES = "Nearness is to the task, in meaning and words. “Lasts” is how likely a memory is to matter later.";
const MEMORY_LINE = /^(?:- | {2}later, )/;

let asked = null; // The arguments of `recall`.
let suggestions = [];

const refresh = live("block", byId("block"), async () => {
  if (!asked) return suggested();
  const request = asked;
  const block = await call("recall", { ...request, ...state.scope, explain: true });
  const size = `${counted(block.results.length, "line")} · ${block.text.length.toLocaleString("en")} of ${counted(request.max_chars, "character")}`;
  return [
    block.left_out?.map(leftOut),
    block.text ? h("ol.block", { "aria-label": "The block" }, lines(block)) : h("p.card", null, "The agent would get nothing for this task."),
    block.text && h("p.soft", null, block.abstained ? `${size}. Nothing but standing memories bears on this task.` : `${size}. ${SCALES}`),
  ];
});

/** The rows are in the order of the lines. */
function lines({ text, results }) {
  const rows = results.values();
  return text.split("\n").map((line) => {
    const row = MEMORY_LINE.test(line) && rows.next().value;
    if (!row) return h("li.frame", null, h("code", null, line));
    const isMemory = row.collection === "memory";
    return h("li", { "aria-label": row.memory.slice(0, 100) },
      h("code.said", null, line),
      h("div.row.why", null,
        h("p.soft.fill.said", null, [row.reason, row.why].filter(Boolean).join(" ")),
        row.remark && h("span.chip", { title: "Something that you typed, and that was not kept as a memory" }, "Remark"),
        isMemory && validity(row) === "holds" && pinButton(row),
        isMemory && h("button", { onclick: () => emit("memory", row.id) }, "Open")));
  });
}

const leftOut = ({ id, memory, reason }) => h("div.card.left-out", null,
  memory && h("p.said", null, memory),
  h("div.row", null, h("p.soft.fill", null, reason), id && h("button", { onclick: () => emit("memory", id) }, "Open")));

const suggested = () => h("div.suggestions", null, suggestions.map((task) => h("button", { onclick: () => showBlock(task) }, task)));

function ask() {
  const [query, named, lane] = ["task", "why-not", "lane"].map((id) => byId(id).value.trim() || null);
  asked = query && { query, why_not: named, lane, max_chars: byId("max-chars").valueAsNumber || 0 };
  refresh();
}

export function showBlock(task) {
  byId("task").value = task;
  ask();
  go({ view: "block" });
}

export function startTasks(tasks) {
  suggestions = tasks;
  asked = null;
  byId("task-form").reset();
  byId("lane-field").hidden = true;
}

async function showLanes() {
  const scope = state.scope;
  if (state.view !== "block" || !scope.user_id) return;
  // If this fails, so does the block, which says why.
  const { results } = await call("lanes/list", scope).catch(() => ({ results: [] }));
  if (scope !== state.scope) return;
  const chosen = byId("lane").value;
  fill(byId("lane"), h("option", { value: "" }, "None"), results.map(({ name }) => h("option", { value: name, selected: name === chosen ? "" : null }, name)));
  byId("lane-field").hidden = results.length === 0;
}

byId("task-form").onsubmit = (event) => {
  event.preventDefault();
  ask();
};
byId("lane").onchange = byId("max-chars").onchange = () => asked && byId("task-form").requestSubmit();
on("view", showLanes);
on("loaded", showLanes);
