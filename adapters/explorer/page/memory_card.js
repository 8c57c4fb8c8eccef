// One memory: its two clocks, weight, sources and history, with edit, pin and forget.

import { editButton, erase, pinButton } from "./actions.js";
import { call } from "./api.js";
import { acting, h } from "./dom.js";
import { chips, memoryItem } from "./memory_list.js";
import { emit, state } from "./state.js";
import { counted, day, entityOf, moment, nameOf, period, validity } from "./words.js";

const MOST_SOURCES = 10;
const MOST_HISTORY = 50;

export async function memoryCard(id) {
  const [row, history] = await Promise.all([
    call("explore/memory", { memory_id: id, ...state.scope, known_at: state.knownAt }),
    call("history", { memory_id: id }),
  ]);
  const holds = validity(row, state.validAt) === "holds" && !row.forgotten_at && !row.remark;
  const names = new Set(row.claims.flatMap(({ subject, object }) => [subject, object]).filter(Boolean).map(entityOf));
  const entity = (name) => h("button", { onclick: () => emit("entity", name) }, nameOf(name));
  return [
    h("p.row", null, holds && h("span.chip.good", null, "Holds"), chips(row), row.protected && h("span.chip", null, "Protected")),
    statement(row),
    stamps(row),
    names.size > 0 && [h("h3.caption", null, "Entities"), h("div.suggestions", null, [...names].map(entity))],
    h("h3.caption", null, row.sources.length > 1 ? `Sources: told ${row.sources.length} times` : "Source"),
    h("ul.sources", null, row.sources.slice(-MOST_SOURCES).toReversed().map(source)),
    h("h3.caption", null, "History"),
    h("ol.memories.timeline", null, changes(history, row).slice(0, MOST_HISTORY)),
  ];
}

function statement(row) {
  const text = h("h2.statement.said", { tabindex: -1 }, row.memory);
  if (state.knownAt) return [text, h("p.soft", null, "Set the record time to Latest to edit or forget it.")];
  const [correction] = row.retracted_at ? row.superseded_by : [];
  const canChange = !row.retracted_at && !row.forgotten_at;
  const view = h("div.stack", null, text, h("div.row", null,
    correction && h("button", { onclick: () => emit("memory", correction) }, "See the correction"),
    canChange && editButton(row, () => view),
    canChange && (row.standing || validity(row) === "holds") && pinButton(row),
    h("button.danger", { onclick: acting(() => forget(row)) }, "Forget")));
  return view;
}

async function forget({ id, memory: text }) {
  const effect = "Every version is erased, with the words that it came from. This cannot be undone.";
  const question = { title: "Forget this memory?", text, effect, action: "Forget for good" };
  if (await erase({ name: "delete", body: { memory_id: id }, ids: [id], done: "Forgotten.", ...question })) emit("forgotten", id);
}

function stamps(row) {
  const weight = h("span.row", null, h("span.gauge", { "--share": row.weight }), row.weight.toFixed(2));
  const lines = {
    Valid: period(row),
    Recorded: moment(row.recorded_at),
    Retracted: row.retracted_at && moment(row.retracted_at),
    "Speaks of": row.event_at && row.event_at !== row.valid_from && day(row.event_at),
    Expires: row.expiration_date && day(row.expiration_date),
    Weight: weight,
    Recalled: row.uses ? `${counted(row.uses, "time")}, last on ${day(row.used_at)}` : "Not yet",
    Kind: row.kind,
    Id: h("code", null, row.id),
  };
  const shown = Object.entries(lines).filter(([, value]) => value);
  return h("dl.stamps", null, shown.map(([name, value]) => [h("dt", null, name), h("dd", null, value)]));
}

function source({ text, role, actor_id: actor, agent_id: agent, run_id: run, created_at: at, metadata }) {
  const notes = [actor ?? role, at && moment(at), agent && `agent ${agent}`, run && `run ${run}`];
  const hasMetadata = Object.keys(metadata ?? {}).length > 0;
  return h("li", null,
    h("blockquote", null, text),
    h("p.soft", null, notes.filter(Boolean).join(" · ")),
    hasMetadata && h("details.soft", null, h("summary", null, "Metadata"), h("blockquote", null, JSON.stringify(metadata, null, 2))));
}

function changes(history, row) {
  // By its time and not by its words, which an edit may have brought back.
  const shown = history.findLast((entry) => entry.memory_id === row.id && entry.updated_at <= row.recorded_at);
  return history.map((entry, index) => {
    const verb = index === 0 ? "Added" : history[index - 1].memory_id === entry.memory_id ? "Edited" : "Took over";
    return memoryItem(entry.memory_id, entry.new_memory, entry === shown, `${verb} on ${moment(entry.updated_at)}`);
  }).toReversed();
}
