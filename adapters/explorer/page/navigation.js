// The owner, the view and the open details are entries of the browser's history, so Back and Forward move between them.

import { emit, ownerKey, state } from "./state.js";

const VISIT = "mge-visit";

const here = () => ({ scope: state.scope, view: state.view, trail: state.trail });

/** `changes` has any of scope, view and trail. `quietly` leaves the keyboard's focus where it is. */
export function go(changes, { replace = false, quietly = false } = {}) {
  const place = { ...here(), ...(changes.scope && { trail: [] }), ...changes };
  const address = new URLSearchParams({ ...place.scope, ...(place.view !== "graph" && { view: place.view }) });
  if (!sessionStorage.getItem(VISIT)) sessionStorage.setItem(VISIT, Math.random());
  const isSame = JSON.stringify(place) === JSON.stringify(here());
  history[replace || isSame ? "replaceState" : "pushState"]({ place, visit: sessionStorage.getItem(VISIT) }, "", `#${address}`);
  arrive(place, { quietly, hasTrail: "trail" in changes });
}

function arrive({ scope, view, trail }, { quietly, hasTrail }) {
  const isNewOwner = !state.scope || ownerKey(scope) !== ownerKey(state.scope);
  const isNewView = view !== state.view;
  Object.assign(state, { view, trail });
  if (isNewOwner) {
    Object.assign(state, { scope, validAt: null, knownAt: null, opened: [], proof: [], graph: null });
    emit("owner");
  }
  if (isNewView && !isNewOwner) emit("view");
  if (hasTrail || isNewOwner) emit("trail", { quietly: quietly || isNewOwner });
}

addEventListener("popstate", ({ state: entry }) => {
  // Any other entry is a new link, or was made under another key.
  if (state.scope && entry && entry.visit === sessionStorage.getItem(VISIT)) arrive(entry.place, { quietly: false, hasTrail: true });
  else location.reload();
});
