// Written by scripts/typescript_types.py from the server's OpenAPI description. Do not edit.

/** Each route under /mge/v1/. */
export interface Calls {
  "keys/add": { body: NewKeyBody; result: NewKey };
  "keys/list": { body: Record<string, never>; result: KeyRows };
  "keys/revoke": { body: ItemBody; result: Done };
  "keys/ticket": { body: Record<string, never>; result: Pass };
  "keys/session": { body: Record<string, never>; result: Pass };
  "add": { body: AddCall; result: WriteResult };
  "add_in_background": { body: AddCall; result: Event };
  "add_fact": { body: FactCall; result: WriteResult };
  "add_many": { body: AddManyBody; result: WriteResult[] };
  "add_facts": { body: AddFactsBody; result: WriteResult[] };
  "add_knowledge": { body: KnowledgeBody; result: KnowledgeResult };
  "update": { body: UpdateBody; result: Done };
  "merge_entities": { body: MergeBody; result: Done };
  "withdraw": { body: WithdrawBody; result: Done };
  "delete": { body: IdBody; result: Done };
  "delete_all": { body: ScopeBody; result: Done };
  "reset": { body: Record<string, never>; result: Done };
  "search": { body: SearchBody; result: Rows };
  "recall": { body: RecallBody; result: Recalled };
  "standing/list": { body: ProfileBody; result: Rows };
  "standing/block": { body: StandingBlockBody; result: Recalled };
  "chat": { body: ChatBody; result: Answer };
  "get": { body: IdBody; result: Row | null };
  "get_all": { body: GetAllBody; result: Rows };
  "history": { body: IdBody; result: HistoryEntry[] };
  "timeline": { body: TimelineBody; result: Rows };
  "profile": { body: ProfileBody; result: Rows };
  "paths": { body: PathsBody; result: Rows };
  "think": { body: ThinkBody; result: Rows };
  "communities": { body: CommunitiesBody; result: Communities };
  "stats": { body: ScopeBody; result: Stats };
  "scopes": { body: ScopeBody; result: Scopes };
  "query": { body: QueryBody; result: QueryResult };
  "is_sole_owner": { body: ScopeBody; result: boolean };
  "register_lane": { body: RegisterLaneBody; result: Lane };
  "lanes/list": { body: UserBody; result: LaneList };
  "lanes/memories": { body: LaneMemoriesBody; result: Rows };
  "lanes/remove": { body: LaneBody; result: Done };
  "log/list": { body: LogBody; result: LogEntries };
  "log/read": { body: LogReadBody; result: LogRead };
  "log/erase": { body: EntryBody; result: Done };
  "rebuild": { body: ConsolidateBody; result: Rebuilt };
  "explore/graph": { body: GraphBody; result: Graph };
  "explore/moments": { body: ScopeBody; result: Moments };
  "explore/entity": { body: EntityBody; result: LatestRows };
  "explore/entities": { body: EntitiesBody; result: EntityNames };
  "explore/log": { body: DerivedLogBody; result: DerivedLog };
  "explore/memory": { body: WeighedBody; result: Weighted };
  "explore/owners": { body: OwnersBody; result: Owners };
  "conflicts": { body: ScopeBody; result: Rows };
  "decisions": { body: TopBody; result: Decisions };
  "review/list": { body: ScopeBody; result: ReviewItems };
  "review/accept": { body: ItemBody; result: WriteResult };
  "review/reject": { body: ItemBody; result: Done };
  "review/settle": { body: SettleBody; result: Done };
  "review/reopen": { body: IdBody; result: Done };
  "review/split": { body: SplitBody; result: Done };
  "review/why": { body: WhyBody; result: Why };
  "consolidate": { body: ConsolidateBody; result: Consolidated };
  "upkeep/weights": { body: TopBody; result: Weighed };
  "upkeep/protect": { body: ProtectBody; result: Done };
  "upkeep/summary": { body: SummaryBody; result: Summary };
  "upkeep/pause": { body: ScopeBody; result: Done };
  "upkeep/resume": { body: ScopeBody; result: Done };
  "upkeep/status": { body: ScopeBody; result: UpkeepStatuses };
  "server/status": { body: Record<string, never>; result: ServerStatus };
  "server/checks": { body: Record<string, never>; result: Checks };
  "transfer/export_file": { body: ScopeBody; result: Blob };
  "transfer/import_file": { body: Blob; result: Event };
  "transfer/import_mem0": { body: Blob; result: Event };
  "transfer/import_rows": { body: ImportRowsBody; result: WriteResult[] };
  "transfer/standings": { body: RowsBody; result: Standing[] };
  "transfer/reembed": { body: Record<string, never>; result: Event };
  "events/get": { body: ItemBody; result: Event };
  "events/list": { body: EventsBody; result: EventRows };
}

export interface AddCall {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  metadata?: Record<string, unknown> | null;
  timestamp?: string | number | null;
  valid_from?: string | number | null;
  valid_to?: string | number | null;
  expiration_date?: string | number | null;
  supersedes?: string | string[] | null;
  standing?: boolean | null;
  messages: string | Message | (string | Message)[];
  infer?: boolean;
  kind?: "semantic" | "episodic" | "procedural" | "working" | null;
  idempotency_key?: string | null;
  refine?: boolean;
  read_later?: boolean;
  reading?: Reading | null;
}

export interface AddFactsBody {
  calls: FactCall[];
}

export interface AddManyBody {
  calls: AddCall[];
}

export interface Adjustment {
  action: string;
  rule: string;
  text: string;
  memory_ids: string[];
}

export interface Answer {
  answer: string;
  results: Row[];
  abstained: boolean;
  warnings?: string[];
  warning_codes?: string[];
}

export interface ChatBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  filters?: Record<string, unknown> | null;
  reference_date?: string | number | null;
  known_at?: string | number | null;
  show_expired?: boolean;
  collections?: ("memory" | "knowledge" | Collection)[] | null;
  lane?: string | null;
  task_tags?: string[] | null;
  top_k?: number | null;
  threshold?: number | null;
  rerank?: boolean;
  explain?: boolean;
  question: string;
}

export interface Check {
  name: string;
  ok: boolean;
  detail: string;
  remedy: string;
}

export interface Checks {
  ok: boolean;
  results: Check[];
}

export interface ClaimRow {
  subject: string;
  predicate: string;
  object: string | null;
  stance: string;
  subject_type: string | null;
  object_type: string | null;
}

export interface Collection {
  name: "memory" | "knowledge";
  weight?: number;
}

export interface Communities {
  results: Community[];
  total: number;
}

export interface CommunitiesBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  filters?: Record<string, unknown> | null;
  reference_date?: string | number | null;
  known_at?: string | number | null;
  show_expired?: boolean;
  collections?: ("memory" | "knowledge" | Collection)[] | null;
  top_k?: number | null;
}

export interface Community {
  id: string;
  name: string;
  summary: string;
  entities: string[];
  related: string[];
}

export interface ConsolidateBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  dry_run?: boolean;
}

export interface Consolidated {
  results: Adjustment[];
  examined: number;
  dry_run: boolean;
}

export interface Decision {
  action: string;
  rule: string;
  text: string | null;
  memory_id: string | null;
  other_id: string | null;
  at: string | null;
  count: number;
}

export interface Decisions {
  results: Decision[];
}

export interface DerivedLog {
  results: LogEntry[];
  next_offset?: number;
  memories: Record<string, Row>;
}

export interface DerivedLogBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  top_k?: number | null;
  offset?: number;
}

export interface Done {
  message: string;
}

export interface EntitiesBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  top_k?: number | null;
  text: string;
}

export interface EntityBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  filters?: Record<string, unknown> | null;
  reference_date?: string | number | null;
  known_at?: string | number | null;
  show_expired?: boolean;
  collections?: ("memory" | "knowledge" | Collection)[] | null;
  name: string;
  top_k?: number | null;
}

export interface EntityNames {
  results: string[];
}

export interface EntryBody {
  entry_id: string;
  user_id?: string | null;
}

export interface Event {
  id: string;
  event_type: "ADD" | "DELETE" | "IMPORT" | "IMPORT_MEM0" | "REEMBED";
  status: "PENDING" | "SUCCEEDED" | "FAILED";
  user_id: string | null;
  agent_id: string | null;
  run_id: string | null;
  result: Record<string, unknown> | null;
  error: string | null;
  created_at: string;
  updated_at: string;
}

export interface EventRows {
  results: Event[];
  total: number;
}

export interface EventsBody {
  top_k?: number;
  offset?: number;
}

export interface FactCall {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  metadata?: Record<string, unknown> | null;
  timestamp?: string | number | null;
  valid_from?: string | number | null;
  valid_to?: string | number | null;
  expiration_date?: string | number | null;
  supersedes?: string | string[] | null;
  standing?: boolean | null;
  subject: string;
  predicate: string;
  object: string;
  text?: string | null;
  exclusive?: boolean | null;
  confidence?: number | null;
  subject_type?: string | null;
  object_type?: string | null;
}

export interface GetAllBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  filters?: Record<string, unknown> | null;
  reference_date?: string | number | null;
  known_at?: string | number | null;
  show_expired?: boolean;
  collections?: ("memory" | "knowledge" | Collection)[] | null;
  top_k?: number;
  offset?: number;
  include_history?: boolean;
  newest_first?: boolean;
}

export interface Graph {
  entities: GraphEntity[];
  edges: GraphEdge[];
  communities: Record<string, string>;
  results: Row[];
  truncated: boolean;
}

export interface GraphBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  filters?: Record<string, unknown> | null;
  reference_date?: string | number | null;
  known_at?: string | number | null;
  show_expired?: boolean;
  collections?: ("memory" | "knowledge" | Collection)[] | null;
  top_k?: number | null;
  around?: string[] | null;
  memory_ids?: string[] | null;
}

export interface GraphEdge {
  memory_id: string;
  source: string;
  target: string;
  predicate: string | null;
  stance: string | null;
  holds: boolean;
}

export interface GraphEntity {
  id: string;
  name: string;
  community: string | null;
  has_more: boolean;
}

export interface Health {
  status: "starting" | "ok" | "unavailable";
}

export interface HistoryEntry {
  id: string;
  memory_id: string;
  old_memory: string | null;
  new_memory: string;
  event: "ADD" | "UPDATE";
  created_at: string | null;
  updated_at: string | null;
  valid_from: string | null;
  valid_to: string | null;
  is_deleted: boolean;
  actor_id: string | null;
  role: string;
}

export interface Hop {
  subject: string;
  predicate: string;
  object: string;
  id: string;
}

export interface IdBody {
  memory_id: string;
}

export interface ImportRow {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  id?: string | null;
  memory?: string | null;
  relation?: string[] | null;
  metadata?: Record<string, unknown> | null;
  created_at?: string | number | null;
  updated_at?: string | number | null;
  valid_from?: string | number | null;
  valid_to?: string | number | null;
  expiration_date?: string | number | null;
  supersedes?: string | string[] | null;
  role?: string | null;
  actor_id?: string | null;
  replaced_by?: string | null;
  deleted?: boolean;
  infer?: boolean;
}

export interface ImportRowsBody {
  rows: ImportRow[];
  dry_run?: boolean;
  restore_deleted?: boolean;
}

export interface ItemBody {
  id: string;
}

export interface KeyRow {
  id: string;
  user_id: string;
  created_at: string;
}

export interface KeyRows {
  results: KeyRow[];
}

export interface KnowledgeBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  document: string;
  source?: string | null;
  metadata?: Record<string, unknown> | null;
}

export interface KnowledgeResult {
  results: Written[];
  forgotten?: string[];
  warnings?: string[];
  warning_codes?: string[];
  removed: number;
  held: number;
}

export interface Lane {
  name: string;
  user_id: string;
  persona: string | null;
  domain: string | null;
  scope_tags: string[];
  areas: string[];
  created_at: string | null;
}

export interface LaneBody {
  user_id?: string | null;
  name: string;
}

export interface LaneList {
  results: Lane[];
}

export interface LaneMemoriesBody {
  user_id?: string | null;
  name: string;
  top_k?: number | null;
}

export interface LatestRows {
  results: Row[];
  truncated: boolean;
  names: string[];
}

export interface LeftOut {
  id: string | null;
  memory: string | null;
  reason: string;
}

export interface LogBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  top_k?: number;
  offset?: number;
}

export interface LogEntries {
  results: LogEntry[];
  next_offset?: number;
}

export interface LogEntry {
  id: string;
  action: string;
  at: string | null;
  user_id: string | null;
  agent_id: string | null;
  run_id: string | null;
  arguments: Record<string, unknown>;
  memory_ids: string[];
}

export interface LogRead {
  messages: number;
  calls: number;
  tokens: number;
  unread: number;
  warnings?: string[];
  warning_codes?: string[];
}

export interface LogReadBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  at_least?: number | null;
}

export interface MergeBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  name: string;
  alias: string;
  undo?: boolean;
}

export interface Message {
  role?: string | null;
  content?: string | unknown[] | null;
  name?: string | null;
}

export interface Moments {
  valid: string[];
  recorded: string[];
}

export interface NewKey {
  id: string;
  user_id: string;
  created_at: string;
  key: string;
}

export interface NewKeyBody {
  user_id: string;
}

export interface Owners {
  results: Record<string, string>[];
}

export interface OwnersBody {
  top_k?: number | null;
}

export interface Pass {
  key: string;
  user_id: string | null;
}

export interface PathsBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  filters?: Record<string, unknown> | null;
  reference_date?: string | number | null;
  known_at?: string | number | null;
  show_expired?: boolean;
  collections?: ("memory" | "knowledge" | Collection)[] | null;
  start: string;
  end: string;
  max_hops?: number | null;
}

export interface ProfileBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  filters?: Record<string, unknown> | null;
  reference_date?: string | number | null;
  known_at?: string | number | null;
  show_expired?: boolean;
  collections?: ("memory" | "knowledge" | Collection)[] | null;
  lane?: string | null;
}

export interface ProtectBody {
  memory_id: string;
  undo?: boolean;
}

export interface QueryBody {
  cypher: string;
  parameters?: Record<string, unknown> | null;
  max_rows?: number | null;
  timeout?: number | null;
}

export interface QueryResult {
  columns: string[];
  results: Record<string, unknown>[];
  truncated: boolean;
}

export interface Reading {
  label?: string | null;
  cues?: string[];
  claims?: string[][];
  follows_up?: string[];
}

export interface Rebuilt {
  messages: number;
  kept: number;
  added: string[];
  changed: string[];
  removed: string[];
  calls: number;
  tokens: number;
  dry_run: boolean;
  warnings?: string[];
  warning_codes?: string[];
}

export interface RecallBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  filters?: Record<string, unknown> | null;
  reference_date?: string | number | null;
  known_at?: string | number | null;
  show_expired?: boolean;
  collections?: ("memory" | "knowledge" | Collection)[] | null;
  lane?: string | null;
  task_tags?: string[] | null;
  top_k?: number | null;
  threshold?: number | null;
  rerank?: boolean;
  explain?: boolean;
  query: string;
  max_chars?: number | null;
  exclude?: string[] | null;
  why_not?: string | null;
}

export interface Recalled {
  text: string;
  results: Row[];
  abstained: boolean;
  left_out?: LeftOut[];
}

export interface RegisterLaneBody {
  user_id?: string | null;
  name: string;
  persona?: string | null;
  domain?: string | null;
  scope_tags?: string[] | null;
}

export interface ReviewItem {
  id: string;
  reason: "quarantined" | "doubtful" | "embedding_failed" | "llm_failed" | "forget";
  rule: string;
  text: string;
  at: string | null;
}

export interface ReviewItems {
  results: ReviewItem[];
}

export interface Row {
  id: string;
  memory: string;
  hash: string;
  score: number | null;
  user_id: string | null;
  agent_id: string | null;
  run_id: string | null;
  metadata: Record<string, unknown> | null;
  collection: "memory" | "knowledge";
  kind: string;
  role: string;
  actor_id: string | null;
  confidence: number;
  quality: number;
  created_at: string | null;
  updated_at: string | null;
  valid_from: string | null;
  valid_to: string | null;
  recorded_at: string | null;
  retracted_at: string | null;
  event_at: string | null;
  expiration_date: string | null;
  claims: ClaimRow[];
  sources: SourceRow[];
  superseded_by: string[];
  conflicts: string[];
  path: Hop[];
  standing: boolean;
  label: string | null;
  score_details?: Record<string, number>;
  why?: string;
  reason?: string;
  remark?: boolean;
  forgotten_at?: string | null;
  protected?: boolean;
  paused?: ((string | null)[])[];
  archived_at?: string | null;
}

export interface Rows {
  results: Row[];
  next_offset?: number;
}

export interface RowsBody {
  rows: ImportRow[];
}

export interface ScopeBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
}

export interface ScopeRow {
  type: "user" | "agent" | "run";
  id: string;
  memories: number;
  created_at: string | null;
  updated_at: string | null;
}

export interface Scopes {
  results: ScopeRow[];
}

export interface SearchBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  filters?: Record<string, unknown> | null;
  reference_date?: string | number | null;
  known_at?: string | number | null;
  show_expired?: boolean;
  collections?: ("memory" | "knowledge" | Collection)[] | null;
  lane?: string | null;
  task_tags?: string[] | null;
  top_k?: number | null;
  threshold?: number | null;
  rerank?: boolean;
  explain?: boolean;
  query: string;
}

export interface ServerStatus {
  running: boolean;
  state: "stopped" | "starting" | "running" | "stopping" | "external";
  pid: number | null;
  uri: string | null;
  http_url: string | null;
  version: string | null;
  home: string;
  log: string | null;
  rss_bytes: number | null;
  idle_for_seconds: number | null;
  idle_limit_seconds: number | null;
  holds: number;
}

export interface SettleBody {
  memory_id: string;
  keep_both?: boolean;
}

export interface SourceRow {
  id: string;
  text: string;
  role: string;
  actor_id: string | null;
  user_id: string | null;
  agent_id: string | null;
  run_id: string | null;
  metadata: Record<string, unknown> | null;
  created_at: string | null;
}

export interface SplitBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  name: string;
  other: string;
  memory_ids: string[];
}

export interface Standing {
  state: "absent" | "taken" | "current" | "superseded" | "expired";
  in_conflict: boolean;
  updated_at: string | null;
}

export interface StandingBlockBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  filters?: Record<string, unknown> | null;
  reference_date?: string | number | null;
  known_at?: string | number | null;
  show_expired?: boolean;
  collections?: ("memory" | "knowledge" | Collection)[] | null;
  lane?: string | null;
  max_chars?: number | null;
}

export interface Stats {
  owners: number;
  memories: number;
  current: number;
  entities: number;
  edges: number;
  sessions: number;
  turns: number;
  conflicts: number;
  held: number;
  knowledge: number;
  embedder: string | null;
  schema_version: number;
}

export interface Summary {
  summary: string;
  derived: boolean;
  results: Row[];
}

export interface SummaryBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  entity?: string | null;
}

export interface ThinkBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  filters?: Record<string, unknown> | null;
  reference_date?: string | number | null;
  known_at?: string | number | null;
  show_expired?: boolean;
  collections?: ("memory" | "knowledge" | Collection)[] | null;
  seed: string;
  top_k?: number | null;
  max_hops?: number | null;
}

export interface TimelineBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  filters?: Record<string, unknown> | null;
  reference_date?: string | number | null;
  known_at?: string | number | null;
  show_expired?: boolean;
  collections?: ("memory" | "knowledge" | Collection)[] | null;
  entity: string;
}

export interface TopBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  top_k?: number | null;
}

export interface UpdateBody {
  memory_id: string;
  text?: string | null;
  metadata?: Record<string, unknown> | null;
  expiration_date?: string | number | null;
  standing?: boolean | null;
}

export interface UpkeepStatus {
  owner: string;
  paused: boolean;
  running: string | null;
  new_memories: number;
  pending: boolean;
  last_run_at: string | null;
  last_changes: number | null;
}

export interface UpkeepStatuses {
  paused: boolean;
  results: UpkeepStatus[];
}

export interface UserBody {
  user_id?: string | null;
}

export interface Weighed {
  strong: Weighted[];
  fading: Weighted[];
}

export interface WeighedBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  memory_id: string;
  known_at?: string | number | null;
}

export interface Weighted {
  id: string;
  memory: string;
  hash: string;
  score: number | null;
  user_id: string | null;
  agent_id: string | null;
  run_id: string | null;
  metadata: Record<string, unknown> | null;
  collection: "memory" | "knowledge";
  kind: string;
  role: string;
  actor_id: string | null;
  confidence: number;
  quality: number;
  created_at: string | null;
  updated_at: string | null;
  valid_from: string | null;
  valid_to: string | null;
  recorded_at: string | null;
  retracted_at: string | null;
  event_at: string | null;
  expiration_date: string | null;
  claims: ClaimRow[];
  sources: SourceRow[];
  superseded_by: string[];
  conflicts: string[];
  path: Hop[];
  standing: boolean;
  label: string | null;
  score_details?: Record<string, number>;
  why?: string;
  reason?: string;
  remark?: boolean;
  forgotten_at?: string | null;
  protected?: boolean;
  paused?: ((string | null)[])[];
  archived_at?: string | null;
  weight: number;
  uses: number;
  used_at: string | null;
}

export interface Why {
  answer: string;
  results: Row[];
  decisions: Decision[];
}

export interface WhyBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  text: string;
}

export interface WithdrawBody {
  user_id?: string | null;
  agent_id?: string | null;
  run_id?: string | null;
  idempotency_key: string;
}

export interface WriteResult {
  results: Written[];
  forgotten?: string[];
  warnings?: string[];
  warning_codes?: string[];
}

export interface Written {
  id: string;
  memory: string;
  event: "ADD" | "UPDATE" | "NOOP";
  previous_memory?: string;
  role?: string;
  actor_id?: string | null;
}
