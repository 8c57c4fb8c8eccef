"""The JSON that our own routes take. It gives the shapes; the engine checks the values."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import BaseModel, ConfigDict, Field, model_validator, with_config
from typing_extensions import TypedDict

from memgraph_engine.adapters.http.limits import MAX_BATCH, MAX_PAGE

Time = Annotated[str | float | None, Field(description="ISO text, from `2024` on down, or epoch seconds.")]
Count = Annotated[int, Field(ge=0, le=2**31)]
PageSize = Annotated[int, Field(ge=0, le=MAX_PAGE)]
Batch = Field(max_length=MAX_BATCH, fail_fast=True)
Texts = Annotated[list[str], Batch]
Json = dict[str, Any]
Kind = Literal["semantic", "episodic", "procedural", "working"]


@with_config(ConfigDict(extra="allow"))
class Message(TypedDict):
    role: NotRequired[str | None]
    content: NotRequired[str | list[Any] | None]
    name: NotRequired[str | None]


class Collection(TypedDict):
    name: Literal["memory", "knowledge"]
    weight: NotRequired[float]


Messages = str | Message | Annotated[list[str | Message], Batch]


class Body(BaseModel):
    """An unknown field is refused, so that a misspelt one is not lost. Null means not given."""

    model_config = ConfigDict(extra="forbid", strict=True)

    @model_validator(mode="before")
    @classmethod
    def _with_one_unknown_field(cls, given: Any) -> Any:
        """That is enough to refuse it. An error for each of half a million takes a gigabyte."""
        if cls.model_config.get("extra") != "forbid" or not isinstance(given, dict) or len(given) <= MAX_BATCH:
            return given
        known = cls.model_fields
        unknown = next(name for name in given if name not in known)
        return {name: given[name] for name in (*known, unknown) if name in given}

    def arguments(self) -> Json:
        return {name: value for name, value in vars(self).items() if value is not None}


class ScopeBody(Body):
    user_id: str | None = None
    agent_id: str | None = None
    run_id: str | None = None


class WriteBody(ScopeBody):
    metadata: Json | None = None
    timestamp: Time = None
    valid_from: Time = None
    valid_to: Time = None
    expiration_date: Time = None
    supersedes: str | Texts | None = None
    standing: bool | None = None


@with_config(ConfigDict(extra="forbid"))
class Reading(TypedDict, total=False):
    """What a caller that is itself a model has made of the text."""

    label: str | None
    cues: Texts
    claims: Annotated[list[Annotated[list[str], Field(min_length=3, max_length=3)]], Batch]
    follows_up: Texts


class AddCall(WriteBody):
    messages: Messages
    infer: bool = True
    kind: Kind | None = None
    idempotency_key: str | None = None
    refine: bool = False
    read_later: bool = False
    reading: Reading | None = None


class FactCall(WriteBody):
    subject: str
    predicate: str
    object: str
    text: str | None = None
    exclusive: bool | None = None
    confidence: float | None = None
    subject_type: str | None = None
    object_type: str | None = None


class AddManyBody(Body):
    calls: Annotated[list[AddCall], Batch]


class AddFactsBody(Body):
    calls: Annotated[list[FactCall], Batch]


class KnowledgeBody(ScopeBody):
    document: str
    source: str | None = None
    metadata: Json | None = None


class IdBody(Body):
    memory_id: str


class UpdateBody(IdBody):
    text: str | None = None
    metadata: Json | None = None
    expiration_date: Annotated[str | float | None, Field(description="Null clears it.")] = None
    standing: bool | None = None


class MergeBody(ScopeBody):
    name: str
    alias: str
    undo: bool = False


class SplitBody(ScopeBody):
    name: str
    other: str
    memory_ids: list[str]


class ConsolidateBody(ScopeBody):
    dry_run: bool = False


class WithdrawBody(ScopeBody):
    idempotency_key: str


class ReadBody(ScopeBody):
    filters: Json | None = None
    reference_date: Time = None
    known_at: Time = None
    show_expired: bool = False
    collections: Annotated[list[Literal["memory", "knowledge"] | Collection], Batch] | None = None


class ProfileBody(ReadBody):
    lane: str | None = None


class RankBody(ProfileBody):
    task_tags: Texts | None = None
    top_k: Count | None = None
    threshold: float | None = None
    rerank: bool = False
    explain: bool = False


class SearchBody(RankBody):
    query: str


class RecallBody(SearchBody):
    max_chars: Count | None = None
    exclude: Annotated[list[str], Field(max_length=MAX_PAGE, fail_fast=True)] | None = None
    why_not: str | None = None


class StandingBlockBody(ProfileBody):
    max_chars: Count | None = None


class LogBody(ScopeBody):
    top_k: PageSize = 1_000
    offset: Count = 0


class EntryBody(Body):
    entry_id: str
    user_id: str | None = None


class ChatBody(RankBody):
    question: str


class GetAllBody(ReadBody):
    top_k: PageSize = 1_000
    offset: Count = 0
    include_history: bool = False
    newest_first: bool = False


class TimelineBody(ReadBody):
    entity: str


class PathsBody(ReadBody):
    start: str
    end: str
    max_hops: Count | None = None


class ThinkBody(ReadBody):
    seed: str
    top_k: Count | None = None
    max_hops: Count | None = None


class CommunitiesBody(ReadBody):
    top_k: Count | None = None


class TopBody(ScopeBody):
    top_k: Count | None = None


class LogReadBody(ScopeBody):
    at_least: Count | None = None


class QueryBody(Body):
    cypher: str
    parameters: Json | None = None
    max_rows: Count | None = None
    timeout: float | None = None


class ItemBody(Body):
    id: str


class SettleBody(IdBody):
    keep_both: bool = False


class WhyBody(ScopeBody):
    text: str


class ProtectBody(IdBody):
    undo: bool = False


class SummaryBody(ScopeBody):
    entity: str | None = None


class ImportRow(ScopeBody):
    id: str | None = None
    memory: str | None = None
    relation: Annotated[list[str], Field(min_length=3, max_length=3)] | None = None
    metadata: Json | None = None
    created_at: Time = None
    updated_at: Time = None
    valid_from: Time = None
    valid_to: Time = None
    expiration_date: Time = None
    supersedes: str | Texts | None = None
    role: str | None = None
    actor_id: str | None = None
    replaced_by: str | None = None
    deleted: bool = False
    infer: bool = False


class RowsBody(Body):
    rows: Annotated[list[ImportRow], Batch]


class ImportRowsBody(RowsBody):
    dry_run: bool = False
    restore_deleted: bool = False


class UserBody(Body):
    user_id: str | None = None


class LaneBody(UserBody):
    name: str


class RegisterLaneBody(LaneBody):
    persona: str | None = None
    domain: str | None = None
    scope_tags: Texts | None = None


class LaneMemoriesBody(LaneBody):
    top_k: Count | None = None


class GraphBody(ReadBody):
    top_k: Count | None = None
    around: Texts | None = None
    memory_ids: Texts | None = None


class EntityBody(ReadBody):
    name: str
    top_k: Count | None = None


class EntitiesBody(TopBody):
    text: str


class DerivedLogBody(TopBody):
    offset: Count = 0


class WeighedBody(ScopeBody):
    memory_id: str
    known_at: Time = None


class OwnersBody(Body):
    top_k: Count | None = None


class NewKeyBody(Body):
    user_id: str


class EventsBody(Body):
    top_k: PageSize = 100
    offset: Count = 0
