// The question box. Its question is asked again whenever a clock moves or a memory changes.

import { call } from "./api.js";
import { showBlock } from "./block.js";
import { byId, coalesced, fill, h } from "./dom.js";
import { memoryList } from "./memory_list.js";
import { emit, lens, on, state } from "./state.js";
import { moment, nameOf, quoted, spaced } from "./words.js";

const LONG_ANSWER = 48;
const MOST_ECHOED = 200;
const MOST_PROOF = 50;
const SETTLE_MS = 120;

let question = "";
let suggestions = [];
let isNew = false;
let timer;

const refresh = coalesced(byId("answer"), async () => {
  const [asked, times, scope] = [question, lens(), state.scope];
  if (!asked) return show([], suggested());
  try {
    const answer = await call("chat", { question: asked, ...times });
    const closest = answer.abstained ? answer.results : [];
    if (asked === question && scope === state.scope) show(proofOf(answer), card(answer, times), closestList(closest));
  } catch (error) {
    show([], h("p.problem", null, error.message));
  }
});

function show(proof, ...parts) {
  fill(byId("answer"), parts);
  state.proof = proof;
  emit("proof", { reveal: isNew });
  isNew = false;
}

/** An answer's rows are all that it rests on. */
function proofOf({ results, abstained }) {
  const ids = results.flatMap((row) => [...row.path.map((hop) => hop.id), row.id]);
  return abstained ? [] : [...new Set(ids)].slice(0, MOST_PROOF);
}

function card({ answer, results, abstained, warnings = [] }, { reference_date: validAt, known_at: knownAt }) {
  const when = [validAt && `as of ${moment(validAt)}`, knownAt && `as known on ${moment(knownAt)}`].filter(Boolean);
  const text = abstained ? "I don’t know" : answer;
  return h(abstained ? "div.answer.unknown" : "div.answer", null,
    h("p.caption", null, `Answer ${when.join(", ")}`),
    byId("question").scrollWidth > byId("question").clientWidth && h("p.soft.said", null, question.slice(0, MOST_ECHOED)),
    h(text.length > LONG_ANSWER ? "p.said.long" : "p.said", { id: "answer-text" }, text),
    abstained ? unsure(results) : steps(results),
    warnings.map((warning) => h("p.soft", null, warning)));
}

function unsure(closest) {
  return [
    h("p.soft", null, closest.length ? "No memory answers that for sure. The closest are below." : "No memory of this time comes near that."),
    h("p", null, h("button.link", { onclick: () => showBlock(question) }, "See what an agent would get")),
  ];
}

function steps(rows) {
  const step = (id, ...words) => h("li", null, h("button", { onclick: () => emit("memory", id) }, words));
  const hops = [...new Map(rows.flatMap((row) => row.path).map((hop) => [JSON.stringify(hop), hop])).values()];
  const quotes = rows.filter((row) => !hops.some((hop) => hop.id === row.id));
  return h("ol.steps", { "aria-label": "Path" },
    hops.map(({ id, subject, predicate, object }) => step(id, nameOf(subject), h("span", null, ` ${spaced(predicate)} → `), nameOf(object))),
    quotes.map((row) => step(row.id, rows.length > 1 ? quoted(row.memory) : "See the memory")));
}

const closestList = (rows) => rows.length > 0 && [h("h3.caption", null, "Closest memories"), memoryList(rows)];

function suggested() {
  const button = (text) => h("button", { onclick: () => (ask(text), byId("question").focus()) }, text);
  return suggestions.length > 0 && h("div.suggestions", null, suggestions.map(button));
}

function ask(text) {
  question = text.trim();
  byId("question").value = text;
  isNew = Boolean(question);
  if (question) emit("asked");
  refresh();
}

export function startQuestions(questions) {
  suggestions = questions;
  fill(byId("answer"));
  ask("");
}

byId("ask").onsubmit = (event) => {
  event.preventDefault();
  ask(byId("question").value);
};
byId("unask").onclick = () => {
  ask("");
  byId("question").focus();
};
byId("question").addEventListener("input", ({ target }) => target.value || ask(""));
byId("question").addEventListener("keydown", ({ key }) => key === "Escape" && ask(""));

// An answer may cost a call to a language model, so it waits until the slider rests.
on("times", () => {
  clearTimeout(timer);
  if (!question) return;
  byId("answer").ariaBusy = "true";
  timer = setTimeout(refresh, SETTLE_MS);
});
on("loaded", () => question && refresh());
