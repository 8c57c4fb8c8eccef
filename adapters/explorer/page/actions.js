// What a person can do to a memory, wherever it is shown: edit, pin and erase.

import { call } from "./api.js";
import { acting, confirmed, h, toast } from "./dom.js";
import { emit } from "./state.js";
import { quoted, validity } from "./words.js";

const MOST_LOOKED_AT = 12;

/** A refusal mostly means that the page is behind, so it is read afresh either way. */
export async function change(name, body) {
  try {
    return await call(name, body);
  } finally {
    emit("changed");
  }
}

export function pinButton(row) {
  const pin = async () => {
    await change("update", { memory_id: row.id, standing: !row.standing });
    toast(row.standing ? "Unpinned. It now comes up only when it bears on the task." : "Pinned. It is now in every block.");
  };
  return h("button", { onclick: acting(pin) }, row.standing ? "Unpin" : "Pin");
}

/** It puts a form in the place of `view()`. */
export function editButton(row, view) {
  const button = h("button", { onclick: () => startEditing(row, view(), button) }, "Edit");
  return button;
}

function startEditing(row, view, opener) {
  const field = h("textarea", { "aria-label": "The memory’s text", required: "" }, row.memory);
  const close = () => {
    form.replaceWith(view);
    opener.focus();
  };
  const save = async () => {
    if (field.value === row.memory) return close();
    // New words are rated anew, which could take a standing memory out of the block unasked.
    await call("update", { memory_id: row.id, text: field.value, standing: row.standing || null });
    close();
    toast("Saved. The earlier wording stays in the history.");
    emit("changed");
  };
  const cancel = () => {
    close();
    emit("changed");
  };
  const onkeydown = (event) => event.key === "Escape" && (event.stopPropagation(), cancel());
  const form = h("form.editing", { onsubmit: acting(save), onkeydown },
    field, h("div.row", null, h("button.primary", null, "Save"), h("button", { type: "button", onclick: cancel }, "Cancel")));
  view.replaceWith(form);
  field.focus();
}

/** The memories that only these have corrected or ended. Erasing these brings them back. */
async function heldDownBy(ids) {
  const chains = await Promise.all(ids.map((id) => call("history", { memory_id: id })));
  const near = chains.flatMap((chain, index) => {
    const members = [...new Set(chain.map((entry) => entry.memory_id))];
    const distance = (id) => Math.abs(members.indexOf(id) - members.indexOf(ids[index]));
    return members.toSorted((one, other) => distance(one) - distance(other)).slice(0, MOST_LOOKED_AT);
  });
  const rows = await Promise.all([...new Set(near)].filter((id) => !ids.includes(id)).map((id) => call("get", { memory_id: id })));
  const freed = rows.filter((row) => row?.superseded_by.length && !row.forgotten_at && row.superseded_by.every((id) => ids.includes(id)));
  // A corrected memory takes its old place, and so goes on ending what came before it.
  const corrected = freed.filter((row) => row.retracted_at);
  return corrected.length ? corrected : freed;
}

/** Asks, and then makes the call that erases the memories `ids`. Both times it says what comes back in their place. */
export async function erase({ name, body, ids = [], done = "Erased.", ...question }) {
  const returning = await heldDownBy(ids);
  const warnings = returning.map((row) => (row.retracted_at
    ? `It corrected ${quoted(row.memory)}, which will count as true again.`
    : `It ended ${quoted(row.memory)}, which will hold again in its place.`));
  if (!(await confirmed({ ...question, warning: warnings.join(" ") }))) return false;
  await change(name, body);
  const rows = await Promise.all(returning.map((row) => call("get", { memory_id: row.id })));
  const back = rows.filter((row) => row && !row.retracted_at);
  const news = back.map((row) => `${quoted(row.memory)} ${validity(row) === "holds" ? "holds again" : "is back in the timeline"}.`);
  toast([done, ...news].join(" "));
  return true;
}
