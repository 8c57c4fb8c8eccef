// Light or dark: as the system says, until the user chooses.

import { byId } from "./dom.js";
import { emit } from "./state.js";

const STORED = "mge-theme";
const system = matchMedia("(prefers-color-scheme: dark)");

function apply() {
  document.documentElement.dataset.theme = localStorage.getItem(STORED) ?? (system.matches ? "dark" : "light");
  emit("theme");
}

byId("theme").onclick = () => {
  localStorage.setItem(STORED, document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  apply();
};
system.addEventListener("change", apply);
apply();
