// Times, names and counts as the page words them. Times are in UTC, as the engine's are.

const DAY = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", year: "numeric", timeZone: "UTC" });

export const day = (iso) => DAY.format(new Date(iso));
export const END_OF_DAY = "T23:59:59.999999+00:00";
const isWholeDay = (iso) => iso.slice(11, 19) === "00:00:00" || iso.endsWith(END_OF_DAY);
export const moment = (iso) => (isWholeDay(iso) ? day(iso) : `${day(iso)}, ${iso.slice(11, 16)}`);
/** Claims name the owner as they were told. The graph always says "user". */
export const entityOf = (name) => (["user", "me", "i", "myself"].includes(name.toLowerCase()) ? "user" : name);
export const nameOf = (name) => (entityOf(name) === "user" ? "You" : name);
export const isNamed = (name, names) => names.some((other) => entityOf(other).toLowerCase() === entityOf(name).toLowerCase());
export const quoted = (text) => `“${text.length > 90 ? `${text.slice(0, 89)}…` : text.replace(/\.$/, "")}”`;
export const spaced = (predicate) => predicate.replaceAll("_", " ");
export const counted = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

export function period({ valid_from: from, valid_to: to }) {
  if (from && to) return `${day(from)} – ${day(to)}`;
  return from ? `Since ${day(from)}` : to ? `Until ${day(to)}` : "Undated";
}

/** The engine's times all end in +00:00, so they sort as text, which keeps their microseconds. */
export const now = () => new Date().toISOString().replace("Z", "999+00:00");

export function validity(row, at) {
  at ??= now();
  if (row.retracted_at) return "corrected";
  if (row.valid_to && row.valid_to <= at) return "ended";
  return row.valid_from && row.valid_from > at ? "later" : "holds";
}
