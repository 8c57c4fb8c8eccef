"""The JSON that mem0's clients send. They add fields of their own, so unknown ones are let through."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from memgraph_engine.adapters.http.bodies import Batch, Count, Json, Messages, PageSize, Texts, Time

Id = str | int | None
PageNumber = Annotated[int, Field(ge=1, le=10**9)]


class Mem0Body(BaseModel):
    model_config = ConfigDict(extra="allow")

    def given(self, *names: str) -> Json:
        return {name: value for name in names if (value := getattr(self, name)) is not None}


class Mem0Scope(Mem0Body):
    user_id: Id = None
    agent_id: Id = None
    run_id: Id = None
    app_id: Id = None
    filters: Json | None = None
    metadata: Json | None = None
    output_format: str | None = None


class Mem0Add(Mem0Scope):
    messages: Messages
    infer: bool | None = None
    timestamp: Time = None
    expiration_date: Time = None
    memory_type: str | None = None


class Mem0List(Mem0Scope):
    top_k: PageSize | None = None
    limit: PageSize | None = None
    page: PageNumber | None = None
    page_size: Annotated[PageSize, Field(ge=1)] | None = None
    categories: Texts | str | None = None
    keywords: str | None = None
    start_date: Time = None
    end_date: Time = None
    show_expired: bool | None = None
    latest_only: bool | None = None
    reference_date: Time = None
    known_at: Time = None
    fields: Texts | None = None


class Mem0Search(Mem0List):
    query: str
    threshold: float | None = None
    rerank: bool | None = None
    explain: bool | None = None
    top_k: Count | None = None


class Mem0Update(Mem0Body):
    text: str | None = None
    metadata: Json | None = None
    timestamp: Time = None
    expiration_date: Time = None


class Mem0BatchItem(Mem0Update):
    memory_id: str


class Mem0Batch(Mem0Body):
    memories: Annotated[list[Mem0BatchItem], Batch]


class Mem0Feedback(Mem0Body):
    memory_id: str
    feedback: Literal["POSITIVE", "NEGATIVE", "VERY_NEGATIVE"] | None = None
    feedback_reason: str | None = None


Answer = dict[str, Any]
