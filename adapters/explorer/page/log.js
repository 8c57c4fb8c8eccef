// The log, each entry beside what was derived from it.

import { erase, pinButton } from "./actions.js";
import { call } from "./api.js";
import { acting, byId, h } from "./dom.js";
import { live } from "./live.js";
import { chips, memoryItem } from "./memory_list.js";
import { on, state } from "./state.js";
import { moment, nameOf, quoted, spaced, validity } from "./words.js";

const PAGE = 30;
const ACTIONS = {
  update: ({ text, standing }) => (text ? `Reworded as ${quoted(text)}` : { true: "Pinned", false: "Unpinned" }[standing] ?? "Changed its details"),
  settle: ({ keep_both: all }) => (all ? "Kept every side of a conflict" : "Settled a conflict"),
  protect: ({ undo }) => (undo ? "Took its protection off" : "Protected"),
  reopen: () => "Let an ended memory hold again",
  merge: ({ name, alias }) => `Merged ${quoted(alias)} into ${quoted(name)}`,
  unmerge: ({ names }) => `Parted ${names.map(quoted).join(" from ")}`,
  split: ({ name, other }) => `Split ${quoted(other)} off ${quoted(name)}`,
  forget: () => "Asked that this be forgotten",
  keep: () => "Kept what was to be forgotten",
};

let offset = 0;

const refresh = live("log", byId("log"), async function page() {
  const { results, memories, next_offset: next } = await call("explore/log", { ...state.scope, top_k: PAGE, offset });
  if (results.length === 0 && offset > 0) {
    offset = Math.max(offset - PAGE, 0);
    return page();
  }
  if (results.length === 0) return h("p.card", null, "The log is empty.");
  const turn = (title, to) => h("button", { onclick: () => ((offset = to), refresh(), byId("view-log").scrollTo(0, 0)) }, title);
  return [
    h("div.entry.heads", { "aria-hidden": "true" }, h("p.caption", null, "Said or done"), h("p.caption", null, "What came of it")),
    results.map((one) => entry(one, [...new Set(one.memory_ids)].map((id) => memories[id]).filter(Boolean))),
    h("div.row.end", null, offset > 0 && turn("Newer", Math.max(offset - PAGE, 0)), next && turn("Older", next)),
  ];
});

function entry({ id, action, at, agent_id: agent, run_id: run, arguments: given }, rows) {
  const isMessage = action === "add";
  const text = isMessage ? given.text : (ACTIONS[action]?.(given) ?? spaced(action));
  const notes = [isMessage && (given.name ?? spaced(given.role)), moment(given.timestamp ?? at), agent && `agent ${agent}`, run && `run ${run}`];
  const remove = () => erase({
    name: "log/erase",
    body: { entry_id: id },
    ids: isMessage ? rows.filter((row) => row.sources.every((source) => source.id === id)).map((row) => row.id) : [],
    title: "Erase this entry?",
    text,
    effect: `${isMessage ? "The memories that were told nowhere else go with it." : "What was done stays done."} This cannot be undone.`,
    action: "Erase for good",
  });
  return h("article.card.entry", { "aria-label": text?.slice(0, 100) },
    h("div.stack", null,
      h(isMessage ? "blockquote" : "p.said", null, text),
      h("div.row", null, h("p.soft.fill.said", null, notes.filter(Boolean).join(" · ")), h("button.quiet", { onclick: acting(remove) }, "Erase"))),
    h("div.derived", null, rows.length ? rows.map(derived) : isMessage && h("p.soft", null, "No memory came of it.")));
}

function derived(row) {
  if (row.remark && !row.forgotten_at) {
    return h("div.row", null, h("p.soft.fill", null, `${quoted(row.memory)} is only a remark. A task that is very near can bring it up.`), pinButton(row));
  }
  const claim = ({ subject, predicate, object, stance }) =>
    h("span.claim", null, `${nameOf(subject)} · ${stance === "negated" ? "not " : ""}${spaced(predicate)}${object ? ` → ${nameOf(object)}` : ""}`);
  return h("ul.memories", null, memoryItem(row.id, row.memory, validity(row) === "holds", !row.remark && h("span.chip.good", null, "Memory"), chips(row, null), row.claims.map(claim)));
}

on("owner", () => (offset = 0));
