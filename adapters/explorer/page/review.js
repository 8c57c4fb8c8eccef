// Conflicts and the review queue, with the buttons that settle them.

import { change, erase } from "./actions.js";
import { call } from "./api.js";
import { acting, byId, coalesced, fill, h, icon, toast } from "./dom.js";
import { on, state } from "./state.js";
import { moment, period, spaced } from "./words.js";

const MOST_SHOWN = 40;
const FOR_GOOD = { effect: "This cannot be undone.", action: "Erase for good" };
const REASONS = {
  quarantined: ["Quarantined", "It may hide an instruction to the agent", "Remember it"],
  llm_failed: ["Not understood", "The language model failed on it", "Try again"],
  embedding_failed: ["Not indexed", "The embedder failed on it", "Try again"],
};

const view = byId("view-review");

const refresh = coalesced(view, async () => {
  const scope = state.scope;
  const [conflicts, queue] = await Promise.all([call("conflicts", scope), call("review/list", scope)]);
  if (scope !== state.scope) return;
  // A doubtful change is in both lists, and is shown with the memory that it disputes.
  const doubtful = new Set(queue.results.filter(({ reason }) => reason === "doubtful").map(({ id }) => id));
  const forgotten = queue.results.filter(({ reason }) => reason === "forget");
  const held = queue.results.filter(({ id, reason }) => !doubtful.has(id) && reason !== "forget");
  const disputes = disputesOf(conflicts.results);
  const waiting = forgotten.length + disputes.length + held.length;
  fill(byId("waiting"), waiting.toLocaleString("en")).hidden = waiting === 0;
  const hadFocus = view.contains(document.activeElement);
  fill(view,
    section("To be forgotten", "These are no longer recalled. Erase them for good, or keep them after all.", forgotten, forgottenCard),
    section("Conflicts", "Memories that cannot both be true. Both stay until you choose.", disputes, (sides) => dispute(sides, doubtful)),
    section("Held for review", "Nothing here is recalled until you decide.", held, heldCard),
    waiting === 0 && h("div.notice", null,
      icon("check"), h("h2", { tabindex: -1 }, "Nothing to review"), h("p", null, "No memories conflict, and nothing is held back or waits to be erased.")));
  if (hadFocus) view.querySelector("h2").focus({ preventScroll: true });
});

function disputesOf(rows) {
  const byMemory = new Map(rows.map((row) => [row.id, row]));
  const shown = new Set();
  return rows.flatMap((row) => {
    if (shown.has(row.id)) return [];
    const sides = [row, ...row.conflicts.map((id) => byMemory.get(id)).filter(Boolean)];
    for (const side of sides) shown.add(side.id);
    return [sides];
  });
}

function section(title, meaning, items, card) {
  const rest = items.length > MOST_SHOWN ? ` These are the first ${MOST_SHOWN} of ${items.length.toLocaleString("en")}.` : "";
  return items.length > 0 && [h("h2", { tabindex: -1 }, title), h("p", null, meaning + rest), items.slice(0, MOST_SHOWN).map(card)];
}

async function decide(name, body, done) {
  const { warnings } = await change(name, body);
  toast(warnings?.join(" ") ?? done);
}

/** A card takes one verdict. Its buttons rest until the list has been read afresh. */
function verdict(name, body, done) {
  return acting(async ({ target }) => {
    for (const button of target.closest(".card").querySelectorAll("button")) button.ariaDisabled = "true";
    await decide(name, body, done);
    await refresh();
  });
}

function dispute(sides, doubtful) {
  const settle = (row, keepBoth) => verdict("review/settle", { memory_id: row.id, keep_both: keepBoth }, "Settled.");
  const side = (row) => h("div.side", { role: "group", "aria-label": row.memory.slice(0, 100) },
    doubtful.has(row.id) && h("span.chip.warn", null, "May be a change"),
    h("p.said", null, row.memory),
    h("p.soft", null, `${period(row)} · told ${moment(row.recorded_at)}`),
    h("button", { onclick: settle(row, false) }, "Keep this one"));
  return h("article.card", null,
    h("div.sides", null, sides.map(side)),
    h("div.row", null,
      h("p.soft.fill", null, "What you do not keep stays in the history."),
      h("button", { onclick: settle(sides[0], true) }, sides.length > 2 ? "All are true" : "Both are true")));
}

function forgottenCard({ id, text, at }) {
  const confirm = () => erase({ name: "review/accept", body: { id }, ids: [id], title: "Erase this memory?", text, ...FOR_GOOD });
  return h("article.card", { "aria-label": text.slice(0, 100) },
    h("blockquote", null, text),
    h("div.row", null,
      h("p.soft.fill", null, `Asked ${moment(at)}`),
      h("button.danger", { onclick: acting(confirm) }, "Erase"),
      h("button", { onclick: verdict("review/reject", { id }, "Kept.") }, "Keep")));
}

function heldCard({ id, reason, rule, text, at }) {
  const [title, why, accept] = REASONS[reason] ?? [spaced(reason), "It was held back", "Accept"];
  const reject = () => erase({ name: "review/reject", body: { id }, title: "Erase this message?", text, ...FOR_GOOD });
  return h("article.card", null,
    h("p.row.soft", null, h("span.chip.warn", null, title), `${why} (${spaced(rule)})`),
    h("blockquote", null, text),
    h("div.row", null,
      h("p.soft.fill", null, at && `Told ${moment(at)}`),
      // Rejecting what a model failed on erases nothing: the local reading stands.
      reason === "llm_failed"
        ? h("button", { onclick: verdict("review/reject", { id }, "Left as it is.") }, "Leave it")
        : h("button.danger", { onclick: acting(reject) }, "Erase"),
      h("button", { onclick: verdict("review/accept", { id }, "Accepted.") }, accept)));
}

on("loaded", refresh);
on("owner", () => {
  fill(view);
  byId("waiting").hidden = true;
});
