// Telling the memory something, as the user would tell an agent.

import { call } from "./api.js";
import { acting, byId, fill, toast } from "./dom.js";
import { emit, on, state } from "./state.js";
import { counted, quoted } from "./words.js";

const [dialog, form, text, standing] = ["telling", "telling-form", "telling-text", "telling-standing"].map(byId);

const OUTCOMES = {
  quarantined: "It is held back, since invisible characters may hide an instruction. See Review.",
  llm_failed: "The language model failed on it. Try again under Review.",
  not_kept: "As you asked, it is not kept.",
  nothing_to_forget: "Nothing like that was found to forget.",
};

function outcome({ results, forgotten = [], warnings = [], warning_codes: codes = [] }) {
  const written = ({ event, memory, previous_memory: before }) =>
    `${event === "NOOP" ? "Known already" : "Remembered"}: ${quoted(memory)}${before ? `, in place of ${quoted(before)}` : ""}.`;
  const said = [
    ...results.slice(0, 2).map(written),
    results.length > 2 && `The log shows ${results.length - 2} more.`,
    forgotten.length > 0 && `Hidden: ${counted(forgotten.length, "memory", "memories")}. Confirm under Review to erase for good.`,
    ...codes.map((code, index) => code !== "forgotten" && (OUTCOMES[code] ?? warnings[index])),
  ];
  return said.filter(Boolean).join(" ") || "It did not read like something that lasts. It is in the log, where you can pin it.";
}

form.onsubmit = acting(async () => {
  try {
    toast(outcome(await call("add", { messages: text.value, standing: standing.checked || null, ...state.scope })));
  } catch (error) {
    return fill(byId("telling-problem"), error.message);
  }
  dialog.close();
  emit("changed");
});
text.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.querySelector(".primary").click();
};
byId("telling-cancel").onclick = () => dialog.close();
dialog.onclose = () => dialog.open || form.reset();
on("owner", () => dialog.close());

for (const button of document.querySelectorAll("[data-tell]")) {
  button.onclick = () => {
    form.reset();
    fill(byId("telling-problem"));
    standing.checked = button.dataset.tell === "standing";
    dialog.showModal();
  };
}
