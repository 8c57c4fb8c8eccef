"""The dictionaries that the public API returns. Times are ISO text in UTC, or None where unknown or open."""

from typing import Any, Literal, NotRequired

# On Python 3.11, pydantic can describe only this TypedDict, and the HTTP server needs it to.
from typing_extensions import TypedDict


class Written(TypedDict):
    id: str
    memory: str
    event: Literal["ADD", "UPDATE", "NOOP"]
    """UPDATE: a new memory that ended or corrected an earlier one, whose text is `previous_memory`."""
    previous_memory: NotRequired[str]
    role: NotRequired[str]
    actor_id: NotRequired[str | None]
    """With `role`, as in mem0, for a message that `infer=False` stored."""


class WriteResult(TypedDict):
    results: list[Written]
    forgotten: NotRequired[list[str]]
    """Ids of what the user asked to be forgotten. It is hidden, and waits in `review` to be erased or kept."""
    warnings: NotRequired[list[str]]
    warning_codes: NotRequired[list[str]]


class KnowledgeResult(WriteResult):
    """A part that was stored already has the event NOOP."""

    removed: int
    """Parts that the source no longer has. A document's are erased, and a catalogue's end."""
    held: int
    """Parts in quarantine."""


class CatalogResult(KnowledgeResult):
    source: str
    tables: int
    """With the views."""
    columns: int
    foreign_keys: int
    terms: int


class Hop(TypedDict):
    subject: str
    predicate: str
    object: str
    id: str


class ClaimRow(TypedDict):
    subject: str
    predicate: str
    object: str | None
    stance: str
    subject_type: str | None
    object_type: str | None


class SourceRow(TypedDict):
    id: str
    text: str
    role: str
    actor_id: str | None
    user_id: str | None
    agent_id: str | None
    run_id: str | None
    metadata: dict[str, Any] | None
    created_at: str | None


class Row(TypedDict):
    id: str
    memory: str
    hash: str
    score: float | None
    user_id: str | None
    agent_id: str | None
    run_id: str | None
    metadata: dict[str, Any] | None
    collection: Literal["memory", "knowledge"]
    kind: str
    role: str
    actor_id: str | None
    confidence: float
    quality: float
    created_at: str | None
    updated_at: str | None
    valid_from: str | None
    valid_to: str | None
    recorded_at: str | None
    retracted_at: str | None
    event_at: str | None
    expiration_date: str | None
    claims: list[ClaimRow]
    sources: list[SourceRow]
    superseded_by: list[str]
    conflicts: list[str]
    path: list[Hop]
    standing: bool
    """A rule for the agent or a constraint of safety, which is in every block."""
    label: str | None
    score_details: NotRequired[dict[str, float]]
    why: NotRequired[str]
    """In a read with a `lane`: why the memory lies in it."""
    reason: NotRequired[str]
    """From `recall` with `explain`: why the line is in the block."""
    remark: NotRequired[bool]
    """From `recall`: something that the user typed, and that was not kept as a memory."""
    forgotten_at: NotRequired[str | None]
    protected: NotRequired[bool]
    paused: NotRequired[list[list[str | None]]]
    """The start and the end of each time at which a temporary value takes its place."""
    archived_at: NotRequired[str | None]
    """Consolidation has put it away, so only `get` and `show_expired` find it."""


class Rows(TypedDict):
    results: list[Row]
    next_offset: NotRequired[int]
    """Present only when `top_k` cut the list: pass it as `offset` for the rest."""


class Community(TypedDict):
    id: str
    name: str
    summary: str
    entities: list[str]
    """The most central first."""
    related: list[str]
    """Ids of the communities to which it has most ties."""


class Communities(TypedDict):
    results: list[Community]
    total: int
    """However many `top_k` left out."""


class GraphEntity(TypedDict):
    id: str
    name: str
    community: str | None
    """None for the owner, who is tied to everything."""
    has_more: bool
    """It has memories, of this time or another, that were left out."""


class GraphEdge(TypedDict):
    memory_id: str
    source: str
    target: str
    predicate: str | None
    """None, like `stance`, where the memory only mentions the target."""
    stance: str | None
    holds: bool
    """False only for a memory that was asked for by its id."""


class Graph(TypedDict):
    entities: list[GraphEntity]
    edges: list[GraphEdge]
    communities: dict[str, str]
    """Names by id, the largest first."""
    results: list[Row]
    truncated: bool


class LatestRows(TypedDict):
    results: list[Row]
    truncated: bool
    names: list[str]
    """The entity's own name, and then those that were merged into it."""


class EntityNames(TypedDict):
    results: list[str]


class Moments(TypedDict):
    valid: list[str]
    recorded: list[str]


class Owners(TypedDict):
    results: list[dict[str, str]]
    """Each has one of `user_id`, `agent_id` and `run_id`."""


class Recalled(TypedDict):
    text: str
    results: list[Row]
    abstained: bool
    """Nothing but standing memories is in the block."""
    left_out: NotRequired[list["LeftOut"]]


class LeftOut(TypedDict):
    """The answer to `why_not`."""

    id: str | None
    memory: str | None
    reason: str


class LogEntry(TypedDict):
    id: str
    action: str
    """`add`, or what a person did: `update`, `settle`, `merge`, `unmerge`, `protect`, `forget` or `keep`."""
    at: str | None
    user_id: str | None
    agent_id: str | None
    run_id: str | None
    arguments: dict[str, Any]
    memory_ids: list[str]


class LogEntries(TypedDict):
    results: list[LogEntry]
    next_offset: NotRequired[int]


class DerivedLog(LogEntries):
    memories: dict[str, Row]
    """By id, the memories and remarks that the entries gave or changed."""


class Rebuilt(TypedDict):
    messages: int
    """Those that this call read. An interrupted rebuild does not read the same ones again."""
    kept: int
    added: list[str]
    changed: list[str]
    removed: list[str]
    """These three hold the memories' texts. A dry run with a language model asks it nothing, so they stay empty."""
    calls: int
    tokens: int
    """Both of the language model, which a dry run would spend. The tokens are estimated, there without the replies."""
    dry_run: bool
    warnings: NotRequired[list[str]]
    warning_codes: NotRequired[list[str]]


class LogRead(TypedDict):
    messages: int
    calls: int
    tokens: int
    unread: int
    """Messages that still wait."""
    warnings: NotRequired[list[str]]
    warning_codes: NotRequired[list[str]]


class Lane(TypedDict):
    name: str
    user_id: str
    persona: str | None
    domain: str | None
    scope_tags: list[str]
    areas: list[str]
    """The areas of life and work that were derived from the description, the closest first."""
    created_at: str | None


class LaneList(TypedDict):
    results: list[Lane]


class Answer(TypedDict):
    answer: str
    results: list[Row]
    abstained: bool
    warnings: NotRequired[list[str]]
    warning_codes: NotRequired[list[str]]


class HistoryEntry(TypedDict):
    id: str
    memory_id: str
    old_memory: str | None
    new_memory: str
    event: Literal["ADD", "UPDATE"]
    created_at: str | None
    updated_at: str | None
    valid_from: str | None
    valid_to: str | None
    is_deleted: bool
    actor_id: str | None
    role: str


class Done(TypedDict):
    message: str


class Decision(TypedDict):
    action: str
    rule: str
    text: str | None
    memory_id: str | None
    other_id: str | None
    at: str | None
    count: int


class Decisions(TypedDict):
    results: list[Decision]


class Why(TypedDict):
    answer: str
    results: list[Row]
    decisions: list[Decision]


class ReviewItem(TypedDict):
    id: str
    reason: Literal["quarantined", "doubtful", "embedding_failed", "llm_failed", "forget"]
    rule: str
    text: str
    at: str | None


class ReviewItems(TypedDict):
    results: list[ReviewItem]


class Stats(TypedDict):
    owners: int
    memories: int
    current: int
    entities: int
    edges: int
    sessions: int
    turns: int
    conflicts: int
    held: int
    knowledge: int
    """Parts of documents and entries of catalogues. The counts of memories and their graph leave them out."""
    embedder: str | None
    schema_version: int


class ScopeRow(TypedDict):
    type: Literal["user", "agent", "run"]
    id: str
    memories: int
    """With those that have ended."""
    created_at: str | None
    updated_at: str | None


class Scopes(TypedDict):
    results: list[ScopeRow]


class Adjustment(TypedDict):
    """One change that consolidation made. docs/organising.md lists the actions and rules."""

    action: str
    rule: str
    text: str
    memory_ids: list[str]


class Consolidated(TypedDict):
    results: list[Adjustment]
    examined: int
    dry_run: bool


class Weighted(Row):
    weight: float
    uses: int
    used_at: str | None


class Weighed(TypedDict):
    strong: list[Weighted]
    fading: list[Weighted]


class Summary(TypedDict):
    summary: str
    derived: bool
    results: list[Row]
    """The memories that it cites."""


class UpkeepStatus(TypedDict):
    owner: str
    paused: bool
    running: str | None
    """The host and process that hold the lease."""
    new_memories: int
    pending: bool
    """There are new memories, edits, uses or expiries to attend to."""
    last_run_at: str | None
    last_changes: int | None


class UpkeepStatuses(TypedDict):
    paused: bool
    """For the whole store."""
    results: list[UpkeepStatus]


class ServerStatus(TypedDict):
    running: bool
    state: Literal["stopped", "starting", "running", "stopping", "external"]
    pid: int | None
    uri: str | None
    http_url: str | None
    version: str | None
    home: str
    log: str | None
    rss_bytes: int | None
    idle_for_seconds: int | None
    idle_limit_seconds: float | None
    holds: int


class Check(TypedDict):
    name: str
    ok: bool
    detail: str
    remedy: str


class Checks(TypedDict):
    ok: bool
    results: list[Check]


class QueryResult(TypedDict):
    columns: list[str]
    results: list[dict[str, Any]]
    truncated: bool
    """There were more rows than `max_rows`, or than fit the limit on size."""


class Exported(TypedDict):
    path: str
    owners: int
    memories: int
    warnings: NotRequired[list[str]]
    warning_codes: NotRequired[list[str]]


class Imported(TypedDict):
    owners: int
    memories: int
    """Those that were added. The file's others are `already_here`, or `deleted_here` and left out."""
    already_here: int
    deleted_here: int
    reembedded: bool


class Reembedded(TypedDict):
    embedder: str
    dimension: int
    embedded: int
    """Vectors made by this call: none if the store had this embedder already."""


class Standing(TypedDict):
    state: Literal["absent", "taken", "current", "superseded", "expired"]
    """`taken`: the id belongs to another owner."""
    in_conflict: bool
    updated_at: str | None
