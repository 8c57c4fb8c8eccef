// A part of a view that is read afresh whenever it comes into sight or the memory changes.

import { coalesced, fill, h } from "./dom.js";
import { on, state } from "./state.js";

/** `parts` gives what to show. Out of sight the region is empty, so it never holds what has been erased since. */
export function live(view, region, parts) {
  const refresh = coalesced(region, async () => {
    const scope = state.scope;
    if (state.view !== view) return fill(region);
    const shown = await parts().catch((error) => h("p.problem", { role: "alert" }, error.message));
    if (scope !== state.scope || state.view !== view || region.querySelector(".editing")) return;
    const focused = region.contains(document.activeElement);
    fill(region, shown);
    if (focused) region.focus({ preventScroll: true });
  });
  region.tabIndex = -1;
  on("owner", () => fill(region));
  on("view", refresh);
  on("loaded", refresh);
  return refresh;
}
