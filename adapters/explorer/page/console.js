// The read-only Cypher console.

import { call } from "./api.js";
import { acting, byId, fill, h } from "./dom.js";
import { on, ownerKey, state } from "./state.js";
import { counted, now } from "./words.js";

const MOST_ROWS = 200;
const ADVICE = byId("query-status").textContent;

const editor = byId("cypher");
let runs = 0; // Only the last may show its rows.
const typed = new Map(); // Values that the user gave to parameters.

function usualValue(name) {
  const far = state.graph?.entities.at(-1)?.name;
  const present = `${now().slice(0, 19)}Z`;
  const values = { owner: ownerKey(state.scope), as_of: state.validAt ?? present, known_at: state.knownAt ?? present };
  return new Map(Object.entries({ ...values, start: state.graph?.entities[0]?.name, end: far })).get(name) ?? "";
}

function showParameters() {
  const names = new Set([...editor.value.replace(/^\s*\/\/.*/gm, "").matchAll(/\$(\w+)/g)].map((found) => found[1]));
  const field = (name) => h("label", null, `$${name}`,
    h("input", { name, value: typed.get(name) ?? usualValue(name), oninput: ({ target }) => typed.set(name, target.value) }));
  fill(byId("parameters"), [...names].map(field));
}

async function run() {
  const parameters = Object.fromEntries([...byId("parameters").querySelectorAll("input")].map(({ name, value }) => [name, value]));
  const [status, region] = [byId("query-status"), byId("query-result")];
  const number = ++runs;
  fill(status, "Running…");
  try {
    const { columns, results, truncated } = await call("query", { cypher: editor.value, parameters, max_rows: MOST_ROWS });
    if (number !== runs) return;
    fill(status, `${counted(results.length, "row")}${truncated ? ", and there are more" : ""}`);
    fill(region, h("table", null,
      h("thead", null, h("tr", null, columns.map((name) => h("th", { scope: "col" }, name)))),
      h("tbody", null, results.map((row) => h("tr", null, columns.map((name) => h("td", null, cell(row[name]))))))));
    region.hidden = results.length === 0;
  } catch (error) {
    if (number === runs) clear(h("span.problem", null, error.message));
  }
}

function clear(note = ADVICE) {
  runs += 1;
  fill(byId("query-status"), note);
  fill(byId("query-result")).hidden = true;
}

function cell(value) {
  if (typeof value === "string") return h("span.said", null, value);
  if (value === null || typeof value !== "object") return String(value);
  if (JSON.isRawJSON?.(value)) return value.rawJSON;
  const details = h("details", null, h("summary", null, summary(value)));
  details.addEventListener("toggle", () => details.append(h("pre", null, JSON.stringify(value, null, 2))), { once: true });
  return details;
}

const hasOnly = (value, ...keys) => value !== null && String(Object.keys(value)) === String(keys);
const hasProperties = ({ properties }) => properties?.constructor === Object;
const isNode = (value) => hasOnly(value, "labels", "properties") && Array.isArray(value.labels) && hasProperties(value);
const isEdge = (value) => hasOnly(value, "type", "properties") && typeof value.type === "string" && hasProperties(value);
const isPath = (value) => hasOnly(value, "nodes", "relationships") && value.nodes?.length > 0
  && value.nodes.every?.(isNode) && value.relationships?.every?.(isEdge);

function summary(value) {
  const caption = ({ properties: p }) => {
    const named = p.name ?? p.predicate ?? p.text ?? p.area ?? p.uid ?? p;
    return (typeof named === "string" ? named : JSON.stringify(named)).slice(0, 160);
  };
  if (isNode(value) || isEdge(value)) return [h("span.chip", null, String(value.labels ?? value.type)), caption(value)];
  if (!isPath(value)) return JSON.stringify(value).slice(0, 160);
  const link = (edge) => (edge ? ` –${edge.properties.predicate ?? edge.type}– ` : "");
  return value.nodes.map((node, index) => caption(node) + link(value.relationships[index])).join("");
}

export function startConsole(queries) {
  const choose = (query, button) => {
    byId("ready").querySelector("[aria-current]")?.removeAttribute("aria-current");
    button.ariaCurrent = "true";
    editor.value = query.cypher;
    showParameters();
  };
  const entry = (query) => h("li", null, h("button", { onclick: ({ target }) => (choose(query, target), run()) }, query.title));
  fill(byId("ready"), queries.map(entry));
  choose(queries[0], byId("ready").querySelector("button"));
}

byId("console").onsubmit = acting(run);
editor.oninput = showParameters;
editor.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("console").querySelector("button").click();
};
on("view", () => state.view === "console" && showParameters());
on("changed", () => clear());
on("owner", () => {
  clear();
  typed.clear();
  showParameters();
});
