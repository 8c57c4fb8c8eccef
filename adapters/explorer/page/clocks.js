// The two sliders. Each step is a moment at which the memory changed, so a busy week is as easy to reach as a quiet year.

import { byId, fill, h, icon } from "./dom.js";
import { emit, state } from "./state.js";
import { END_OF_DAY, day, moment, now } from "./words.js";

const LABEL_GAP = 0.09;

class Clock {
  #stops = [null];

  /** `field` is the part of the state that it sets, and `rest` its name for null. */
  constructor(field, title, meaning, rest) {
    Object.assign(this, { field, rest });
    this.slider = h("input", { id: field, type: "range", oninput: () => this.set(this.#stops[this.slider.value]) });
    this.ticks = h("div.ticks", { "aria-hidden": "true" });
    this.reading = h("output", { for: field, "aria-live": "off" });
    this.date = h("input", {
      type: "date",
      max: "9999-12-31",
      "aria-label": `${title}: exact date`,
      title: "Pick a date",
      onchange: () => this.set(endOf(this.date.value)),
    });
    const back = `${title}: back to ${rest.toLowerCase()}`;
    const reset = () => {
      this.set(null);
      this.slider.focus();
    };
    this.element = h("div.clock", null,
      h("label", { for: field }, title, h("span.soft", null, meaning)),
      h("div.track", null, this.slider, this.ticks),
      h("div.reading", null,
        this.reading, this.date, h("button.icon", { "aria-label": back, title: back, onclick: reset }, icon("close"))));
  }

  set(at) {
    if (state[this.field] === at) return;
    state[this.field] = at;
    this.#show();
    emit("times");
  }

  /** `past` and `future` lie on each side of null. */
  arrange(past, future) {
    this.#stops = [...dayBefore(past[0]), ...past, null, ...future];
    this.slider.max = this.#stops.length - 1;
    fill(this.ticks, this.#ticks());
    this.#show();
  }

  #ticks() {
    const last = Math.max(this.#stops.length - 1, 1);
    const dated = this.#stops.slice(1).filter(Boolean);
    const byYear = dated[0]?.slice(0, 4) !== dated.at(-1)?.slice(0, 4);
    const byHour = dated[0]?.slice(0, 10) === dated.at(-1)?.slice(0, 10);
    const short = (at) => (byYear ? at.slice(0, 4) : byHour ? at.slice(11, 16) : day(at).replace(/ \d+$/, ""));
    const rest = this.#stops.indexOf(null) / last;
    let labelled = { share: -1 };
    return this.#stops.map((at, index) => {
      const share = index / last;
      const label = at && index > 0 && short(at);
      const fits = label && label !== labelled.label && Math.min(share - labelled.share, Math.abs(rest - share)) >= LABEL_GAP;
      if (fits) labelled = { share, label };
      return h("span", { "--share": share }, at === null ? this.rest : fits && label);
    });
  }

  /** Steps that fall in one minute are numbered. */
  #worded(at) {
    const alike = this.#stops.filter((stop) => stop && moment(stop) === moment(at));
    return alike.length > 1 && alike.includes(at) ? `${moment(at)} (${alike.indexOf(at) + 1} of ${alike.length})` : moment(at);
  }

  #show() {
    const at = state[this.field];
    const present = now();
    const place = this.#stops.includes(at)
      ? this.#stops.indexOf(at)
      : Math.max(this.#stops.findLastIndex((stop) => (stop ?? present) <= at), 0);
    this.slider.value = place;
    this.slider.style.setProperty("--share", place / Math.max(this.#stops.length - 1, 1));
    this.slider.ariaValueText = this.reading.textContent = at ? this.#worded(at) : this.rest;
    if (document.activeElement !== this.date) this.date.value = at?.slice(0, 10) ?? "";
    this.element.classList.toggle("moved", at !== null);
  }
}

/** A day that is picked counts whole. Today, here or in UTC, is the present. */
function endOf(date) {
  const localToday = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString();
  return !date || [now(), localToday].some((at) => at.startsWith(date)) ? null : date + END_OF_DAY;
}

function dayBefore(iso) {
  if (!iso || iso < "0002") return [];
  return [`${new Date(Date.parse(iso) - 86_400_000).toISOString().slice(0, 10)}T00:00:00+00:00`];
}

const valid = new Clock("validAt", "Valid time", "What was true", "Now");
const record = new Clock("knownAt", "Record time", "What was known", "Latest");
byId("clocks").append(valid.element, record.element);

export function arrangeClocks(moments) {
  const present = now();
  valid.arrange(moments.valid.filter((at) => at <= present), moments.valid.filter((at) => at > present));
  record.arrange(moments.recorded, []);
}

export function resetClocks() {
  valid.set(null);
  record.set(null);
}
