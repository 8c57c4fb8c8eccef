/** The calls of the Python API. Their names are in camelCase; options and results keep the names of the JSON. */

import { type ClientOptions, MemoryEngineError, Transport } from "./transport.js";
import type { Calls, Event, Health } from "./types.js";

type Body<Call extends keyof Calls> = Calls[Call]["body"];
type Result<Call extends keyof Calls> = Promise<Calls[Call]["result"]>;
type Options<Call extends keyof Calls, Given extends keyof Body<Call>> = Omit<Body<Call>, Given>;
type Upload = Blob | BufferSource | string;

export interface ImportMem0Options {
  user_id?: string;
  default_user_id?: string;
  infer?: boolean;
  dry_run?: boolean;
  restore_deleted?: boolean;
}

const PREFIX = "/mge/v1/";
const JSON_TYPE = "application/json";

export class Memory {
  readonly #transport: Transport;

  constructor(options: ClientOptions) {
    this.#transport = new Transport(options);
  }

  health(): Promise<Health> {
    return this.#transport.send("/health", { method: "GET" }, JSON_TYPE, (answer) => answer.json());
  }

  /** Remember what is worth keeping of some messages; with `infer: false`, each word for word. */
  add(messages: Body<"add">["messages"], options?: Options<"add", "messages">) {
    return this.#call("add", { ...options, messages });
  }

  /** `add`, answered once it is on the server's disk. `events.wait` follows it. */
  addInBackground(messages: Body<"add">["messages"], options?: Options<"add_in_background", "messages">) {
    return this.#call("add_in_background", { ...options, messages });
  }

  /** Remember one claim as it is given. */
  addFact(
    subject: string,
    predicate: string,
    object: string,
    options?: Options<"add_fact", "subject" | "predicate" | "object">,
  ) {
    return this.#call("add_fact", { ...options, subject, predicate, object });
  }

  addMany(calls: Body<"add_many">["calls"]) {
    return this.#call("add_many", { calls });
  }

  addFacts(calls: Body<"add_facts">["calls"]) {
    return this.#call("add_facts", { calls });
  }

  /** Keep a text beside memory. It replaces the same source's old parts. */
  addKnowledge(document: string, options?: Options<"add_knowledge", "document">) {
    return this.#call("add_knowledge", { ...options, document });
  }

  /** Correct, pin or unpin a memory under the same id. Metadata is merged; `expiration_date: null` clears it. */
  update(memoryId: string, changes: Options<"update", "memory_id">) {
    return this.#call("update", { ...changes, memory_id: memoryId });
  }

  mergeEntities(name: string, alias: string, options?: Options<"merge_entities", "name" | "alias">) {
    return this.#call("merge_entities", { ...options, name, alias });
  }

  /** Describe one agent's job, for reads with `lane`. */
  registerLane(name: string, options: Options<"register_lane", "name">) {
    return this.#call("register_lane", { ...options, name });
  }

  consolidate(options: Body<"consolidate"> = {}) {
    return this.#call("consolidate", options);
  }

  /** Derive the memories from the log again. */
  rebuild(options: Body<"rebuild"> = {}) {
    return this.#call("rebuild", options);
  }

  /** Take back the `add` that had this key. */
  withdraw(idempotencyKey: string, scope?: Options<"withdraw", "idempotency_key">) {
    return this.#call("withdraw", { ...scope, idempotency_key: idempotencyKey });
  }

  delete(memoryId: string) {
    return this.#call("delete", { memory_id: memoryId });
  }

  deleteAll(scope: Body<"delete_all">) {
    return this.#call("delete_all", scope);
  }

  /** Erase everything of every owner. */
  reset() {
    return this.#call("reset", {});
  }

  /** The memories that best fit a question, best first. It never abstains. */
  search(query: string, options?: Options<"search", "query">) {
    return this.#call("search", { ...options, query });
  }

  /** A block for a prompt: standing memories, then what bears on the query, each with its later news. */
  recall(query: string, options?: Options<"recall", "query">) {
    return this.#call("recall", { ...options, query });
  }

  /** An answer from the evidence, or "I don't know". */
  chat(question: string, options?: Options<"chat", "question">) {
    return this.#call("chat", { ...options, question });
  }

  /** Null for an unknown id. */
  get(memoryId: string) {
    return this.#call("get", { memory_id: memoryId });
  }

  /** 1,000 rows unless `top_k` says otherwise. If there are more, pass `next_offset` as `offset`. */
  getAll(options: Body<"get_all"> = {}) {
    return this.#call("get_all", options);
  }

  history(memoryId: string) {
    return this.#call("history", { memory_id: memoryId });
  }

  timeline(entity: string, options?: Options<"timeline", "entity">) {
    return this.#call("timeline", { ...options, entity });
  }

  profile(options: Body<"profile"> = {}) {
    return this.#call("profile", options);
  }

  paths(start: string, end: string, options?: Options<"paths", "start" | "end">) {
    return this.#call("paths", { ...options, start, end });
  }

  think(seed: string, options?: Options<"think", "seed">) {
    return this.#call("think", { ...options, seed });
  }

  communities(options: Body<"communities"> = {}) {
    return this.#call("communities", options);
  }

  conflicts(scope: Body<"conflicts"> = {}) {
    return this.#call("conflicts", scope);
  }

  decisions(options: Body<"decisions"> = {}) {
    return this.#call("decisions", options);
  }

  stats(scope: Body<"stats"> = {}) {
    return this.#call("stats", scope);
  }

  scopes(scope: Body<"scopes"> = {}) {
    return this.#call("scopes", scope);
  }

  /** Read-only Cypher. It sees every owner, so it needs the main key. */
  query(cypher: string, options?: Options<"query", "cypher">) {
    return this.#call("query", { ...options, cypher });
  }

  isSoleOwner(scope: Body<"is_sole_owner">) {
    return this.#call("is_sole_owner", scope);
  }

  readonly standing = {
    list: (options: Body<"standing/list"> = {}) => this.#call("standing/list", options),
    block: (options: Body<"standing/block"> = {}) => this.#call("standing/block", options),
  };

  readonly log = {
    list: (options: Body<"log/list"> = {}) => this.#call("log/list", options),
    read: (options: Body<"log/read"> = {}) => this.#call("log/read", options),
    erase: (entryId: string) => this.#call("log/erase", { entry_id: entryId }),
  };

  readonly lanes = {
    list: (user: Body<"lanes/list"> = {}) => this.#call("lanes/list", user),
    memories: (name: string, options?: Options<"lanes/memories", "name">) =>
      this.#call("lanes/memories", { ...options, name }),
    remove: (name: string, user?: Options<"lanes/remove", "name">) => this.#call("lanes/remove", { ...user, name }),
  };

  readonly review = {
    list: (scope: Body<"review/list"> = {}) => this.#call("review/list", scope),
    accept: (id: string) => this.#call("review/accept", { id }),
    reject: (id: string) => this.#call("review/reject", { id }),
    settle: (memoryId: string, options?: Options<"review/settle", "memory_id">) =>
      this.#call("review/settle", { ...options, memory_id: memoryId }),
    reopen: (memoryId: string) => this.#call("review/reopen", { memory_id: memoryId }),
    split: (name: string, other: string, memoryIds: string[], scope?: Options<"review/split", "name" | "other" | "memory_ids">) =>
      this.#call("review/split", { ...scope, name, other, memory_ids: memoryIds }),
    why: (text: string, scope?: Options<"review/why", "text">) => this.#call("review/why", { ...scope, text }),
  };

  readonly upkeep = {
    weights: (options: Body<"upkeep/weights"> = {}) => this.#call("upkeep/weights", options),
    protect: (memoryId: string, options?: Options<"upkeep/protect", "memory_id">) =>
      this.#call("upkeep/protect", { ...options, memory_id: memoryId }),
    summary: (options: Body<"upkeep/summary"> = {}) => this.#call("upkeep/summary", options),
    pause: (scope: Body<"upkeep/pause"> = {}) => this.#call("upkeep/pause", scope),
    resume: (scope: Body<"upkeep/resume"> = {}) => this.#call("upkeep/resume", scope),
    status: (scope: Body<"upkeep/status"> = {}) => this.#call("upkeep/status", scope),
  };

  readonly explore = {
    graph: (options: Body<"explore/graph"> = {}) => this.#call("explore/graph", options),
    moments: (scope: Body<"explore/moments"> = {}) => this.#call("explore/moments", scope),
    entity: (name: string, options?: Options<"explore/entity", "name">) =>
      this.#call("explore/entity", { ...options, name }),
    entities: (text: string, options?: Options<"explore/entities", "text">) =>
      this.#call("explore/entities", { ...options, text }),
    log: (options: Body<"explore/log"> = {}) => this.#call("explore/log", options),
    memory: (memoryId: string, options?: Options<"explore/memory", "memory_id">) =>
      this.#call("explore/memory", { ...options, memory_id: memoryId }),
    owners: (options: Body<"explore/owners"> = {}) => this.#call("explore/owners", options),
  };

  readonly transfer = {
    exportFile: (scope: Body<"transfer/export_file"> = {}): Promise<Blob> =>
      this.#post("transfer/export_file", JSON.stringify(scope), JSON_TYPE, (answer) => answer.blob()),
    importFile: (file: Upload, options: { restore_deleted?: boolean } = {}) =>
      this.#upload("transfer/import_file", file, options),
    importMem0: (file: Upload, options: ImportMem0Options = {}) => this.#upload("transfer/import_mem0", file, options),
    importRows: (rows: Body<"transfer/import_rows">["rows"], options?: Options<"transfer/import_rows", "rows">) =>
      this.#call("transfer/import_rows", { ...options, rows }),
    standings: (rows: Body<"transfer/standings">["rows"]) => this.#call("transfer/standings", { rows }),
    reembed: () => this.#call("transfer/reembed", {}),
  };

  readonly events = {
    get: (id: string) => this.#call("events/get", { id }),
    list: (options: Body<"events/list"> = {}) => this.#call("events/list", options),
    /** The event once it has SUCCEEDED or FAILED. If the time runs out, it throws, and the job goes on. */
    wait: async (id: string, { timeoutMs = 600_000 } = {}): Promise<Event> => {
      const deadline = Date.now() + timeoutMs;
      for (let pause = 25; ; pause = Math.min(2 * pause, 2_000)) {
        const event = await this.events.get(id);
        if (event.status !== "PENDING") return event;
        if (Date.now() >= deadline) throw new MemoryEngineError(`Event ${id} is still pending.`, 0);
        await new Promise((wake) => setTimeout(wake, Math.min(pause, deadline - Date.now())));
      }
    },
  };

  readonly keys = {
    add: (userId: string) => this.#call("keys/add", { user_id: userId }),
    list: () => this.#call("keys/list", {}),
    revoke: (id: string) => this.#call("keys/revoke", { id }),
    ticket: () => this.#call("keys/ticket", {}),
    session: () => this.#call("keys/session", {}),
  };

  readonly server = {
    status: () => this.#call("server/status", {}),
    checks: () => this.#call("server/checks", {}),
  };

  async #call<Call extends keyof Calls>(call: Call, body: Body<Call>): Result<Call> {
    return this.#post(call, JSON.stringify(body), JSON_TYPE, (answer) => answer.json());
  }

  #upload(call: string, file: Upload, options: object): Promise<Event> {
    const query = new URLSearchParams(Object.entries(options).filter(([, value]) => value != null));
    return this.#post(`${call}?${query}`, file, "application/octet-stream", (answer) => answer.json());
  }

  #post<T>(call: string, body: Upload, type: string, read: (answer: Response) => Promise<T>): Promise<T> {
    return this.#transport.send(PREFIX + call, { body }, type, read);
  }
}
