// One entity: its names and its timeline, with merge and split.

import { change } from "./actions.js";
import { call } from "./api.js";
import { colourOf } from "./colours.js";
import { nameField } from "./completion.js";
import { acting, confirmed, h, toast } from "./dom.js";
import { memoryList } from "./memory_list.js";
import { emit, state } from "./state.js";
import { counted, isNamed, nameOf, period, quoted } from "./words.js";

export async function entityCard(asked) {
  const { results, truncated, names } = await call("explore/entity", { name: asked, ...state.scope, known_at: state.knownAt });
  const [name = asked, ...aliases] = names;
  const rows = results.toReversed();
  const community = state.graph?.entities.find((entity) => isNamed(entity.name, [asked, ...names]))?.community;
  const canChange = !state.knownAt && rows.length > 0;
  const open = (form) => () => {
    const shown = form(name, { rows, names, close: () => (shown.replaceWith(view), view.querySelector("button").focus(), emit("changed")) });
    view.replaceWith(shown);
    shown.querySelector("input").focus();
  };
  const view = h("div.stack", null,
    canChange && h("div.row", null, h("button", { onclick: open(mergeForm) }, "Merge…"), h("button", { onclick: open(splitForm) }, "Split…")),
    aliases.length > 0 && [h("h3.caption", null, "Also called"), aliases.map((alias) => aliasRow(name, alias, canChange))],
    h("h3.caption", null, truncated ? `Timeline: the latest ${rows.length}` : "Timeline"),
    rows.length ? memoryList(rows, "ol.memories.timeline") : h("p.soft", null, "Nothing is on record."));
  emit("names", { asked, names });
  return [
    h("h2.said", { tabindex: -1 }, nameOf(name)),
    community && h("p.row.soft", { "--colour": colourOf(community) }, h("span.dot"), state.graph.communities[community]),
    view,
  ];
}

function aliasRow(name, alias, canChange) {
  const part = async () => toast((await change("merge_entities", { name, alias, undo: true, ...state.scope })).message);
  return h("p.row", null, h("span.said.fill", null, alias), canChange && h("button", { onclick: acting(part), "aria-label": `Part ${alias}` }, "Part"));
}

function mergeForm(name, { names, close }) {
  const merge = async (alias) => {
    const effect = "Their memories are read as being about one. Where they disagree, the later may end the earlier. Part undoes it.";
    if (!(await confirmed({ title: "Are these the same?", text: `${nameOf(name)} = ${alias}`, effect, action: "Merge" }))) return;
    await call("merge_entities", { name, alias, ...state.scope });
    toast(`${quoted(alias)} is now another name of ${quoted(nameOf(name))}.`);
    close();
  };
  return h("div.stack.editing", null,
    h("p.soft", null, "Which other entity is the same as this one?"),
    nameField("The other name", (alias) => merge(alias).catch((error) => toast(error.message)), names),
    h("div.row", null, h("button", { onclick: close }, "Cancel")));
}

function splitForm(name, { rows, close }) {
  const field = h("input", { "aria-label": "The namesake’s name", placeholder: `Such as “${nameOf(name)} from work”`, required: "" });
  const problem = h("p.problem", { role: "alert" });
  const choice = (row) => h("label.choice", null,
    h("input", { type: "checkbox", value: row.id }), h("span.said", null, row.memory.slice(0, 400), h("span.row.soft", null, period(row))));
  const split = async () => {
    const [other, ids] = [field.value.trim(), [...form.querySelectorAll(":checked")].map((box) => box.value)];
    if (ids.length === 0) return problem.replaceChildren("Tick the memories that are about the namesake.");
    await call("review/split", { name, other, memory_ids: ids, ...state.scope });
    toast(`${counted(ids.length, "memory is", "memories are")} now about ${quoted(other)}.`);
    close();
  };
  const form = h("form.editing", { onsubmit: acting(split) },
    h("p.soft", null, "Were two taken for one? Name the other, and tick the memories that are about them. The words stay as they are."),
    field,
    h("div.row", null, h("button.primary", null, "Split"), h("button", { type: "button", onclick: close }, "Cancel")),
    problem,
    rows.map(choice));
  return form;
}
