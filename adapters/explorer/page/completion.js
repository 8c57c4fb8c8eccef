// A field that completes the names of entities.

import { call } from "./api.js";
import { coalesced, fill, h } from "./dom.js";
import { state } from "./state.js";

let made = 0;

/** `choose` gets the name that was picked, and the field is emptied. Names in `except` are not offered. */
export function nameField(label, choose, except = []) {
  const id = `names-${made++}`;
  const list = h("ul", { id, role: "listbox", "aria-label": label, hidden: "" });
  const input = h("input", {
    role: "combobox", placeholder: label, autocomplete: "off", spellcheck: "false",
    "aria-label": label, "aria-controls": id, "aria-autocomplete": "list", "aria-expanded": "false",
  });
  let names = [];

  function offer(found, note) {
    names = found;
    // Not on a click, which comes after the field has lost the focus and closed the list.
    const option = (name, index) => h("li.said", { id: `${id}-${index}`, role: "option", onmousedown: (event) => (event.preventDefault(), pick(name)) }, name);
    fill(list, names.map(option), names.length === 0 && note && h("li.soft", { role: "status" }, note));
    list.hidden = list.children.length === 0;
    input.ariaExpanded = String(!list.hidden);
    point(0);
  }

  const pointed = () => [...list.children].findIndex((item) => item.ariaSelected === "true");

  function point(index) {
    names.forEach((_, place) => (list.children[place].ariaSelected = String(place === index)));
    input.setAttribute("aria-activedescendant", names.length ? `${id}-${index}` : "");
  }

  function pick(name) {
    input.value = "";
    offer([]);
    choose(name);
  }

  const refresh = coalesced(list, async () => {
    const [text, scope] = [input.value.trim(), state.scope];
    if (!text) return offer([]);
    const { results } = await call("explore/entities", { text, ...scope });
    const isWanted = scope === state.scope && text === input.value.trim() && document.activeElement === input;
    if (isWanted) offer(results.filter((name) => !except.includes(name)), "No entity has that in its name.");
  });

  input.oninput = input.onfocus = refresh;
  input.onblur = () => offer([]);
  input.onkeydown = async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !(step || ["Enter", "Escape"].includes(event.key))) return;
    event.preventDefault();
    if (step && names.length) point((pointed() + step + names.length) % names.length);
    if (event.key === "Escape") (input.value = ""), offer([]);
    if (event.key === "Enter" && list.ariaBusy === "true") await refresh();
    if (event.key === "Enter" && names.length) pick(names[pointed()]);
  };
  return h("div.completing", null, input, list);
}
