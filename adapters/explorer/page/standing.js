// The standing memories: those that are in every block.

import { editButton, pinButton } from "./actions.js";
import { call } from "./api.js";
import { byId, h } from "./dom.js";
import { live } from "./live.js";
import { emit, state } from "./state.js";
import { day } from "./words.js";

function card(row) {
  const view = h("div.stack", null,
    h("p.said", null, row.memory),
    h("div.row", null,
      h("p.soft.fill", null, [row.label, day(row.created_at)].filter(Boolean).join(" · ")),
      editButton(row, () => view),
      pinButton(row),
      h("button", { onclick: () => emit("memory", row.id) }, "Open")));
  return h("article.card", { "aria-label": row.memory.slice(0, 100) }, view);
}

live("block", byId("standing"), async () => {
  const { results } = await call("standing/list", state.scope);
  return results.length ? results.map(card) : h("p.soft", null, "None yet. Pin a line of a block, or add one.");
});
