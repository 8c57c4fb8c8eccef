// Signing in, choosing an owner, and showing one view at a time.

import "./theme.js";
import "./details.js";
import "./entity_search.js";
import "./log.js";
import "./review.js";
import "./stage.js";
import "./standing.js";
import "./tell.js";
import { SignedOut, call, farewell, hasSession, signIn, signOut } from "./api.js";
import { startTasks } from "./block.js";
import { arrangeClocks } from "./clocks.js";
import { startConsole } from "./console.js";
import { acting, byId, coalesced, fill, h, toast } from "./dom.js";
import { go } from "./navigation.js";
import { startQuestions } from "./question.js";
import { emit, on, ownerKey, state } from "./state.js";

const SCOPE_KEYS = ["user_id", "agent_id", "run_id"];
const ANOTHER = "another";
const SPENT = "That link has been used already, or is more than five minutes old.";

let setup = null;
let owners = [];
let isEmpty = false;

function show(name) {
  for (const view of document.querySelectorAll("main")) view.hidden = view.id !== `view-${name}`;
  for (const id of ["tabs", "owner-field", "tell"]) byId(id).hidden = setup === null;
  byId("sign-out").hidden = !hasSession();
  byId("demo").hidden = !setup?.demo || name === "empty" || isDemo();
}

function showView() {
  for (const button of byId("tabs").children) button.ariaCurrent = button.dataset.view === state.view ? "page" : null;
  show(state.view === "graph" && isEmpty ? "empty" : state.view);
}

const isDemo = () => Boolean(setup.demo) && state.scope?.user_id === setup.demo.user_id;

const load = coalesced(document.body, async () => {
  const scope = state.scope;
  try {
    const moments = await call("explore/moments", scope);
    if (scope !== state.scope) return;
    isEmpty = moments.recorded.length === 0;
    arrangeClocks(moments);
    showView();
    emit("loaded");
  } catch (error) {
    fail(error);
  }
});

function fail(error) {
  if (error instanceof SignedOut) return;
  fill(byId("view-waiting"), h("div.notice", { role: "alert" },
    h("h2", null, "The memory cannot be opened"),
    h("p.problem", null, error.message),
    h("button", { onclick: () => location.reload() }, "Try again")));
  show("waiting");
}

function showOwner() {
  if (!owners.some((one) => ownerKey(one) === ownerKey(state.scope))) owners.unshift(state.scope);
  const option = (one) => h("option", { value: ownerKey(one) }, one.user_id ?? ownerKey(one).replace(":", " "));
  fill(byId("owner"), owners.map(option), !setup.is_tied && h("option", { value: ANOTHER }, "Another user…"));
  byId("owner").value = ownerKey(state.scope);
  startQuestions(isDemo() ? setup.demo.questions : []);
  startTasks(isDemo() ? setup.demo.tasks : []);
  load();
}

/** Whether the ticket was still good. */
async function spend(ticket) {
  try {
    await signIn(ticket);
    return true;
  } catch (error) {
    if (error instanceof SignedOut) return false;
    throw error;
  }
}

async function start() {
  const link = new URLSearchParams(location.hash.slice(1));
  const ticket = link.get("ticket");
  link.delete("ticket");
  history.replaceState(null, "", `#${link}`);
  try {
    const isSpent = Boolean(ticket) && !(await spend(ticket));
    if (!hasSession()) {
      fill(byId("sign-in-problem"), isSpent ? SPENT : farewell());
      return show("sign-in");
    }
    setup = await call("explorer/setup");
    owners = setup.is_tied ? [] : (await call("explore/owners")).results;
    if (isSpent) toast(`${SPENT} You are still signed in as before.`);
  } catch (error) {
    return fail(error);
  }
  const named = !setup.is_tied && SCOPE_KEYS.find((key) => link.get(key));
  byId("view-empty").querySelector("[data-demo]").hidden = !setup.demo;
  byId("tabs").querySelector("[data-view=console]").hidden = setup.is_tied;
  const tab = [...byId("tabs").children].find((button) => !button.hidden && button.dataset.view === link.get("view"));
  go({ scope: named ? { [named]: link.get(named) } : { user_id: setup.user_id }, view: tab?.dataset.view ?? "graph" }, { replace: true });
  if (!setup.is_tied) startConsole(setup.queries);
}

byId("sign-in").onsubmit = acting(async () => {
  try {
    await signIn(byId("key").value.trim());
  } catch (error) {
    return fill(byId("sign-in-problem"), error.message);
  }
  byId("key").value = "";
  fill(byId("sign-in-problem"));
  await start();
});
byId("sign-out").onclick = acting(signOut);

for (const button of document.querySelectorAll("[data-demo]")) {
  button.onclick = acting(async () => {
    toast("Telling the demo’s story…");
    await call("explorer/demo");
    go({ scope: { user_id: setup.demo.user_id }, view: "graph" });
    await load();
    toast(`This is the memory of the user “${setup.demo.user_id}”. Yours is untouched.`);
  });
}

byId("owner").onchange = ({ target }) => {
  if (target.value !== ANOTHER) return go({ scope: owners.find((one) => ownerKey(one) === target.value) });
  target.value = ownerKey(state.scope);
  const id = prompt("User id")?.trim();
  if (id) go({ scope: { user_id: id } });
};

for (const button of byId("tabs").children) button.onclick = () => go({ view: button.dataset.view });

addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, select, input:not([type=range], [type=checkbox])");
  if (isTyping || byId("view-graph").hidden || document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") emit("escape");
  if (event.key === "/") {
    event.preventDefault();
    byId("question").focus();
  }
});
// What an agent has added meanwhile is there when the user comes back to the window.
addEventListener("focus", () => state.scope && load());
on("owner", showOwner);
on("view", showView);
on("changed", load);

start();
