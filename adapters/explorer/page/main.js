// Signing in, choosing an owner, and moving between the views.

import "./theme.js";
import "./details.js";
import "./review.js";
import "./stage.js";
import { SignedOut, call, hasSession, signIn } from "./api.js";
import { arrangeClocks } from "./clocks.js";
import { startConsole } from "./console.js";
import { acting, byId, coalesced, fill, h, toast } from "./dom.js";
import { startQuestions } from "./question.js";
import { emit, on, ownerKey, state } from "./state.js";

const SCOPE_KEYS = ["user_id", "agent_id", "run_id"];
const ANOTHER = "another";

let setup = null;
let owners = [];
let tab = "graph";
let isEmpty = false;

function show(name) {
  for (const view of document.querySelectorAll("main")) view.hidden = view.id !== `view-${name}`;
  byId("tabs").hidden = byId("owner-field").hidden = name === "sign-in" || setup === null;
  byId("demo").hidden = byId("tabs").hidden || !setup.demo || name === "empty" || isDemo();
}

function showTab(name = tab) {
  tab = name;
  for (const button of byId("tabs").children) button.ariaCurrent = button.dataset.view === tab ? "page" : null;
  show(tab === "graph" && isEmpty ? "empty" : tab);
}

const isDemo = () => Boolean(setup.demo) && state.scope?.user_id === setup.demo.user_id;

const load = coalesced(document.body, async () => {
  const scope = state.scope;
  try {
    const moments = await call("explore/moments", scope);
    if (scope !== state.scope) return;
    isEmpty = moments.recorded.length === 0;
    arrangeClocks(moments);
    showTab();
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

function chooseOwner(scope) {
  Object.assign(state, { scope, validAt: null, knownAt: null, opened: [], proof: [], graph: null });
  history.replaceState(null, "", `#${new URLSearchParams(scope)}`);
  if (!owners.some((one) => ownerKey(one) === ownerKey(scope))) owners.unshift(scope);
  const option = (one) => h("option", { value: ownerKey(one) }, one.user_id ?? ownerKey(one).replace(":", " "));
  fill(byId("owner"), owners.map(option), !setup.is_tied && h("option", { value: ANOTHER }, "Another user…"));
  byId("owner").value = ownerKey(scope);
  emit("owner");
  startQuestions(isDemo() ? setup.demo.questions : []);
  return load();
}

async function start() {
  const link = new URLSearchParams(location.hash.slice(1));
  const ticket = link.get("ticket");
  link.delete("ticket");
  history.replaceState(null, "", `#${link}`);
  try {
    // A link that was used before is no fault while its session lasts.
    if (ticket) await signIn(ticket).catch((error) => (hasSession() ? null : Promise.reject(error)));
    if (!hasSession()) return show("sign-in");
    setup = await call("explorer/setup");
    owners = setup.is_tied ? [] : (await call("explore/owners")).results;
  } catch (error) {
    return fail(error);
  }
  const named = !setup.is_tied && SCOPE_KEYS.find((key) => link.get(key));
  byId("view-empty").querySelector("[data-demo]").hidden = !setup.demo;
  byId("tabs").querySelector("[data-view=console]").hidden = setup.is_tied;
  const loaded = chooseOwner(named ? { [named]: link.get(named) } : { user_id: setup.user_id });
  if (!setup.is_tied) startConsole(setup.queries);
  await loaded;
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

for (const button of document.querySelectorAll("[data-demo]")) {
  button.onclick = acting(async () => {
    toast("Telling the demo’s story…");
    await call("explorer/demo");
    tab = "graph";
    await chooseOwner({ user_id: setup.demo.user_id });
    toast(`This is the memory of the user “${setup.demo.user_id}”. Yours is untouched.`);
  });
}

byId("owner").onchange = ({ target }) => {
  if (target.value !== ANOTHER) return chooseOwner(owners.find((one) => ownerKey(one) === target.value));
  target.value = ownerKey(state.scope);
  const id = prompt("User id")?.trim();
  if (id) chooseOwner({ user_id: id });
};

for (const button of byId("tabs").children) {
  button.onclick = () => {
    showTab(button.dataset.view);
    emit("view", tab);
  };
}

addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, select, input:not([type=range])");
  if (isTyping || byId("view-graph").hidden || byId("confirm").open) return;
  if (event.key === "Escape") emit("escape");
  if (event.key === "/") {
    event.preventDefault();
    byId("question").focus();
  }
});
addEventListener("hashchange", start);
addEventListener("signed-out", () => show("sign-in"));
// What an agent has added meanwhile is there when the user comes back to the window.
addEventListener("focus", () => state.scope && byId("view-sign-in").hidden && load());
on("changed", load);

start();
