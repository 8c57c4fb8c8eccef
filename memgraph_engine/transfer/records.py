"""The records of an export file, one to a line. docs/graph.md describes the format, which is promised for good."""

from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, TypeAdapter

FORMAT = "memgraph-engine"
FORMAT_VERSION = 2

_Integer = Annotated[int, Field(ge=-(2**63), lt=2**63)]
_Key = Annotated[str, Field(min_length=1, max_length=1_000)]
_Label = Annotated[str, Field(pattern=r"^Mem[A-Z][A-Za-z]{0,60}$")]
Properties: TypeAlias = dict[
    _Key, str | bool | _Integer | FiniteFloat | list[str] | list[bool] | list[_Integer] | list[FiniteFloat]
]
"""What Neo4j can store and JSON can hold."""


class _Record(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, extra="forbid")


class Header(_Record):
    record: Literal["header"] = "header"
    format: str = FORMAT
    version: int = FORMAT_VERSION
    schema_version: int
    embedder: str | None
    """None if the file has no vectors."""
    dimension: int | None


class Owner(_Record):
    """The nodes and links that follow are this owner's."""

    record: Literal["owner"] = "owner"
    owner: _Key
    properties: Properties


class Node(_Record):
    record: Literal["node"] = "node"
    label: _Label
    uid: _Key
    properties: Properties
    embedding: str | None = None
    """Little-endian 32-bit floats, in base64."""

    @property
    def memory_id(self) -> str | None:
        """Set for one node of each memory: its latest version."""
        is_latest = self.label == "MemFact" and self.properties.get("latest")
        return str(self.properties.get("id")) if is_latest else None

    @property
    def is_listed(self) -> bool:
        """False for all but facts, and for a remark or an imported relation."""
        return self.label == "MemFact" and bool(self.properties.get("listed"))

    @property
    def is_remark(self) -> bool:
        return self.label == "MemFact" and bool(self.properties.get("passing"))

    @property
    def has_vector(self) -> bool:
        return self.is_listed or self.is_remark


class Link(_Record):
    record: Literal["link"] = "link"
    type: Annotated[str, Field(pattern=r"^[A-Z][A-Z_]{0,60}$")]
    source: tuple[_Label, _Key]
    target: tuple[_Label, _Key]
    properties: Properties


class Tombstone(_Record):
    record: Literal["tombstone"] = "tombstone"
    uid: _Key


class End(_Record):
    record: Literal["end"] = "end"
    sha256: str
    """Of all the lines before this one, in UTF-8, each ended by a line feed."""


Record: TypeAlias = Header | Owner | Node | Link | Tombstone | End
RECORD: TypeAdapter[Record] = TypeAdapter(Annotated[Record, Field(discriminator="record")])
