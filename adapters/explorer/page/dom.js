// Building the page. Text only ever becomes text nodes: nothing here, or anywhere, parses HTML.

export const byId = (id) => document.getElementById(id);

/** `h("p.soft", {title: "..."}, "text", child)`. Names that begin with "on" are listeners, with "--" styles. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

/** Replaces the children. Lists are flattened, and what is null, false or empty is left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `#i-${name}`);
  svg.append(use);
  return svg;
}

let toastTimer;

export function toast(message) {
  byId("toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(byId("toast")), 2500 + 50 * message.length);
}

export function confirmed({ title, text, effect, warning = "", action }) {
  const dialog = byId("confirm");
  for (const [part, words] of Object.entries({ title, text, effect, warning, yes: action })) {
    byId(`confirm-${part}`).textContent = words;
  }
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    const closed = () => {
      for (const part of ["text", "warning"]) fill(byId(`confirm-${part}`));
      resolve(dialog.returnValue === "yes");
    };
    dialog.addEventListener("close", closed, { once: true });
  });
}

/** A listener that ignores a second click while the first is at work. `disabled` would drop the focus. */
export function acting(work) {
  return async (event) => {
    event.preventDefault();
    const button = event.submitter ?? event.currentTarget;
    if (button.ariaDisabled === "true") return;
    button.ariaDisabled = "true";
    try {
      await work(event);
    } catch (error) {
      toast(error.message);
    } finally {
      button.ariaDisabled = null;
    }
  };
}

/** Runs `work` one call at a time, and once more if it was asked for meanwhile. So a drag builds up no queue. */
export function coalesced(region, work) {
  let running = null;
  let again = false;
  async function run() {
    region.ariaBusy = "true";
    do {
      again = false;
      await work().catch((error) => toast(error.message));
    } while (again);
    region.ariaBusy = "false";
    running = null;
  }
  return () => {
    again = true;
    return (running ??= run());
  };
}
