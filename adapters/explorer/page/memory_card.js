// One memory: its two clocks, weight, sources and history, with edit and forget.

import { call } from "./api.js";
import { acting, confirmed, h, toast } from "./dom.js";
import { chips, memoryItem } from "./memory_list.js";
import { emit, state } from "./state.js";
import { counted, day, entityOf, moment, nameOf, period, standing } from "./words.js";

const MOST_SOURCES = 10;
const MOST_HISTORY = 50;

export async function memoryCard(id) {
  const [row, history] = await Promise.all([
    call("explore/memory", { memory_id: id, ...state.scope, known_at: state.knownAt }),
    call("history", { memory_id: id }),
  ]);
  const holds = standing(row, state.validAt) === "holds";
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
  const edit = h("button", { onclick: () => startEditing(row, view, edit) }, "Edit");
  const view = h("div.stack", null, text, h("div.row", null, edit, h("button.danger", { onclick: acting(() => forget(row)) }, "Forget")));
  return view;
}

function startEditing(row, view, opener) {
  const field = h("textarea", { "aria-label": "The memory’s text", required: "" }, row.memory);
  const close = () => {
    form.replaceWith(view);
    opener.focus();
  };
  const save = async () => {
    if (field.value === row.memory) return close();
    await call("update", { memory_id: row.id, text: field.value });
    close();
    toast("Saved. The earlier wording stays in the history.");
    emit("changed");
  };
  const onkeydown = (event) => event.key === "Escape" && (event.stopPropagation(), close());
  const form = h("form", { onsubmit: acting(save), onkeydown },
    field, h("div.row", null, h("button.primary", null, "Save"), h("button", { type: "button", onclick: close }, "Cancel")));
  view.replaceWith(form);
  field.focus();
}

async function forget(row) {
  const effect = "Every version is erased, with the words that it came from. This cannot be undone.";
  if (!(await confirmed({ title: "Forget this memory?", text: row.memory, effect, action: "Forget for good" }))) return;
  await call("delete", { memory_id: row.id });
  toast("Forgotten.");
  emit("forgotten", row.id);
  emit("changed");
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
  return history.map((entry, index) => {
    const verb = index === 0 ? "Added" : history[index - 1].memory_id === entry.memory_id ? "Edited" : "Took over";
    const isShown = entry.memory_id === row.id && entry.new_memory === row.memory;
    return memoryItem(entry.memory_id, entry.new_memory, isShown, `${verb} on ${moment(entry.updated_at)}`);
  }).toReversed();
}
