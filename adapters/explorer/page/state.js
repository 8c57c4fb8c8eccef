// What the page is looking at. Parts tell each other of a change through `emit`.

export const state = {
  scope: null, // One of user_id, agent_id and run_id.
  view: "graph",
  trail: [], // The details that were opened, each {entity} or {memory}. The last is on show.
  validAt: null, // ISO text; null is now.
  knownAt: null, // ISO text; null is the latest belief.
  opened: [], // Names of the entities that were expanded, once for each time.
  proof: [], // Ids of the memories that the answer rests on.
  graph: null,
};

/** The arguments of a read at the sliders' times. */
export const lens = () => ({ ...state.scope, reference_date: state.validAt, known_at: state.knownAt });

/** "user:me", as the graph stores it. */
export function ownerKey(scope) {
  const [[kind, id]] = Object.entries(scope);
  return `${kind.replace("_id", "")}:${id}`;
}

const events = new EventTarget();

export const on = (name, listener) => events.addEventListener(name, (event) => listener(event.detail));
export const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
