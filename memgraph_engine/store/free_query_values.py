"""What the driver returns, as values that JSON can hold and a reader can use."""

import math
from collections.abc import Mapping
from typing import Any

from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import Point
from neo4j.time import Date, DateTime, Duration, Time
from neo4j.vector import Vector

# What the indexes hold for a node: thousands of characters that mean nothing to a reader.
_INDEX_PROPERTIES = ("embedding", "terms")
_SHORTEST_EMBEDDING = 8


def plain(value: object) -> Any:
    match value:
        case None | bool() | int() | str():
            return value
        case float():
            return value if math.isfinite(value) else str(value)
        case Node():
            return {"labels": sorted(value.labels), "properties": _properties(dict(value))}
        case Relationship():
            return {"type": value.type, "properties": _properties(dict(value))}
        case Path():
            return {"nodes": plain(list(value.nodes)), "relationships": plain(list(value.relationships))}
        case Mapping():
            is_stored_node = "uid" in value and "owner" in value
            return _properties(value) if is_stored_node else {name: plain(item) for name, item in value.items()}
        case Date() | Time() | DateTime() | Duration():
            return value.iso_format()
        case Point():
            return {"srid": value.srid, "coordinates": plain(list(value))}
        case Vector():
            return f"<vector of {len(value)}>"
        case list():
            return f"<vector of {len(value)}>" if _is_embedding(value) else [plain(item) for item in value]
        case bytes() | bytearray():
            return value.hex()
    return str(value)


def _properties(stored: Mapping[str, object]) -> dict[str, Any]:
    return {name: plain(value) for name, value in sorted(stored.items()) if name not in _INDEX_PROPERTIES}


def _is_embedding(values: list[Any]) -> bool:
    """Ours have length 1, which tells them from a list of scores under whatever name they are returned."""
    if len(values) < _SHORTEST_EMBEDDING or not all(isinstance(value, float) for value in values):
        return False
    return math.isclose(math.hypot(*values), 1, abs_tol=1e-5)
