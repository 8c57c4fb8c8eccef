// Calls to the server. The key is a session's, kept for this tab alone.

const SESSION = "mge-session";
const FAREWELL = "mge-farewell";
const ID_FIELDS = ["id", "memory_id", "memory_ids", "entry_id"];

export class SignedOut extends Error {}

async function post(name, body, key) {
  let response;
  try {
    response = await fetch(`../mge/v1/${name}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${key}`, "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
  } catch {
    throw new Error("The server does not answer. Run “mge browse” again.");
  }
  if (response.status === 401) throw new SignedOut("The key is not valid, or no longer.");
  const answer = await response.text().then(parsed).catch(() => null);
  if (response.ok) return answer;
  // The server would name the id, which nobody here has typed.
  const isGone = answer?.code === "not_found" && ID_FIELDS.some((field) => field in body);
  const message = isGone ? "That is no longer there. It may have been erased elsewhere." : answer?.detail;
  throw Object.assign(new Error(message ?? `The server answered ${response.status}.`), { code: answer?.code });
}

/** An integer that a number would round keeps its digits, as raw JSON. */
function parsed(text) {
  if (!/\d{16}[,\]}]/.test(text)) return JSON.parse(text);
  const isRounded = (value, source) => typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(source);
  return JSON.parse(text, (_, value, context) => (isRounded(value, context?.source) ? JSON.rawJSON(context.source) : value));
}

export async function call(name, body = {}) {
  const key = sessionStorage.getItem(SESSION);
  try {
    return await post(name, body, key);
  } catch (error) {
    if (error instanceof SignedOut && key !== null && key === sessionStorage.getItem(SESSION)) leave("Your session has ended.");
    throw error;
  }
}

export const hasSession = () => sessionStorage.getItem(SESSION) !== null;

/** Trades a ticket or a key for a session, so that the browser never stores a lasting key. */
export async function signIn(secret) {
  if (!/^[!-~]+$/.test(secret)) throw new SignedOut("That is not a key.");
  const { key } = await post("keys/session", {}, secret);
  sessionStorage.clear();
  sessionStorage.setItem(SESSION, key);
}

export async function signOut() {
  const session = sessionStorage.getItem(SESSION);
  // The tab lets go of it even if the server cannot be told.
  await post("explorer/sign_out", { session }, session).catch(() => null);
  leave("You are signed out.");
}

/** Loading the page afresh is the one sure way to leave nothing of the memory in it. */
function leave(reason) {
  sessionStorage.clear();
  sessionStorage.setItem(FAREWELL, reason);
  location.reload();
}

/** Why the last session ended. It is given once. */
export function farewell() {
  const reason = sessionStorage.getItem(FAREWELL);
  sessionStorage.removeItem(FAREWELL);
  return reason;
}
