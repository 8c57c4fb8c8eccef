// The read-only Cypher console.

import { call } from "./api.js";
import { acting, byId, fill, h } from "./dom.js";
import { on, ownerKey, state } from "./state.js";
import { counted, now } from "./words.js";

const MOST_ROWS = 200;

const editor = byId("cypher");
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
  fill(status, "Running…");
  try {
    const { columns, results, truncated } = await call("query", { cypher: editor.value, parameters, max_rows: MOST_ROWS });
    fill(status, `${counted(results.length, "row")}${truncated ? ", and there are more" : ""}`);
    fill(region, h("table", null,
      h("thead", null, h("tr", null, columns.map((name) => h("th", { scope: "col" }, name)))),
      h("tbody", null, results.map((row) => h("tr", null, columns.map((name) => h("td", null, cell(row[name]))))))));
    region.hidden = results.length === 0;
  } catch (error) {
    fill(status, h("span.problem", null, error.message));
    region.hidden = true;
  }
}

function cell(value) {
  if (typeof value === "string") return h("span.said", null, value);
  if (value === null || typeof value !== "object") return String(value);
  const details = h("details", null, h("summary", null, summary(value)));
  details.addEventListener("toggle", () => details.append(h("pre", null, JSON.stringify(value, null, 2))), { once: true });
  return details;
}

function summary(value) {
  const caption = ({ properties: p }) => String(p?.name ?? p?.predicate ?? p?.text ?? p?.area ?? p?.uid ?? "").slice(0, 160);
  if (value.properties) return [h("span.chip", null, String(value.labels ?? value.type)), caption(value)];
  if (!Array.isArray(value.nodes) || !Array.isArray(value.relationships)) return JSON.stringify(value).slice(0, 160);
  const link = (edge) => (edge ? ` –${caption(edge) || edge.type}– ` : "");
  return value.nodes.map((node, index) => caption(node ?? {}) + link(value.relationships[index])).join("");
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
on("view", (name) => name === "console" && showParameters());
on("owner", () => {
  typed.clear();
  showParameters();
});
