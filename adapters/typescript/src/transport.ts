/** One request to `mge serve`, and its failures. */

export interface ClientOptions {
  /** The main key, or one that is tied to a user. */
  key: string;
  /** Default: http://127.0.0.1:8770 */
  url?: string;
  /** For each request. Default: 300,000, since the first one may wait for Neo4j. */
  timeoutMs?: number;
  fetch?: typeof fetch;
}

export class MemoryEngineError extends Error {
  override readonly name = "MemoryEngineError";

  constructor(
    message: string,
    /** The HTTP status, or 0 if there was no answer. */
    readonly status: number,
    /** Seconds after which the same call may work. */
    readonly retryAfter?: number,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export class Transport {
  readonly #options: ClientOptions;
  readonly #url: string;

  constructor(options: ClientOptions) {
    // fetch would quote a bad key in its own error.
    if (typeof options?.key !== "string" || !/^[!-~]+$/.test(options.key.trim())) {
      throw new TypeError("key must be a key of the server. `mge keys show` prints the main one.");
    }
    this.#options = options;
    this.#url = (options.url ?? "http://127.0.0.1:8770").replace(/\/+$/, "");
  }

  /** No call is repeated: without an `idempotency_key`, a second add could be stored twice. */
  async send<T>(path: string, init: RequestInit, type: string, read: (answer: Response) => Promise<T>): Promise<T> {
    const { key, timeoutMs = 300_000, fetch: send = fetch } = this.#options;
    try {
      const answer = await send(this.#url + path, {
        method: "POST",
        headers: { Authorization: `Bearer ${key.trim()}`, "Content-Type": type },
        redirect: "error",
        signal: AbortSignal.timeout(timeoutMs),
        ...init,
      });
      if (!answer.ok) throw await refusal(answer);
      return await read(answer);
    } catch (cause) {
      if (cause instanceof MemoryEngineError) throw cause;
      throw new MemoryEngineError(`No usable answer from ${this.#url}: ${cause}`, 0, undefined, { cause });
    }
  }
}

async function refusal(answer: Response): Promise<MemoryEngineError> {
  // A proxy's answer need not be JSON.
  const detail: unknown = await answer.json().then((body) => body?.detail, () => undefined);
  const message = typeof detail === "string" ? detail : `The server answered ${answer.status}.`;
  return new MemoryEngineError(message, answer.status, Number(answer.headers.get("Retry-After")) || undefined);
}
