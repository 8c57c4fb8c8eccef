// Calls to the server. The key is a session's, kept for this tab alone.

const STORED = "mge-session";

export class SignedOut extends Error {}

export async function call(name, body = {}, key = sessionStorage.getItem(STORED)) {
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
  if (response.status === 401) {
    dispatchEvent(new Event("signed-out"));
    throw new SignedOut("The key is not valid, or no longer.");
  }
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  throw Object.assign(new Error(answer?.detail ?? `The server answered ${response.status}.`), { status: response.status });
}

export const hasSession = () => sessionStorage.getItem(STORED) !== null;

/** Trades a ticket or a key for a session, so that the browser never stores a lasting key. */
export async function signIn(secret) {
  if (!/^[!-~]+$/.test(secret)) throw new SignedOut("That is not a key.");
  sessionStorage.setItem(STORED, (await call("keys/session", {}, secret)).key);
}
