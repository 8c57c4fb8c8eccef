"""Writes the TypeScript client's types from the server's OpenAPI description of our own routes."""

import json
import re
from pathlib import Path
from typing import Any

from memgraph_engine import Settings
from memgraph_engine.adapters.http.app import create_app
from memgraph_engine.adapters.http.callers import PREFIX
from memgraph_engine.adapters.http.service import Service

TARGET = Path(__file__).resolve().parents[1] / "adapters" / "typescript" / "src" / "types.ts"
SIMPLE = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}


def render(description: dict[str, Any]) -> str:
    schemas, wanted = description["components"]["schemas"], {"Health"}
    calls = [
        f'  "{path[len(PREFIX) + 1 :]}": {{ body: {body}; result: {result} }};'
        for path, methods in description["paths"].items()
        if path.startswith(PREFIX) and "post" in methods
        for body, result in [body_and_result(methods["post"], wanted)]
    ]
    declared: dict[str, str] = {}
    while missing := sorted(wanted - declared.keys()):
        declared |= {name: interface(name, schemas[name], wanted) for name in missing}
    heading = "// Written by scripts/typescript_types.py from the server's OpenAPI description. Do not edit."
    table = "\n".join(["/** Each route under /mge/v1/. */", "export interface Calls {", *calls, "}"])
    return "\n\n".join([heading, table, *(declared[name] for name in sorted(declared))]) + "\n"


def body_and_result(operation: dict[str, Any], wanted: set[str]) -> list[str]:
    success = next(answer for status, answer in operation["responses"].items() if status.startswith("2"))
    found = []
    for part in (operation.get("requestBody"), success):
        as_json = part and part["content"].get("application/json")
        found.append(type_of(as_json["schema"], wanted) if as_json else "Blob" if part else "Record<string, never>")
    return found


def interface(name: str, schema: dict[str, Any], wanted: set[str]) -> str:
    fields = [
        f"  {field}{'' if field in schema.get('required', ()) else '?'}: {type_of(inner, wanted)};"
        for field, inner in schema["properties"].items()
    ]
    return "\n".join([f"export interface {identifier(name)} {{", *fields, "}"])


def type_of(schema: dict[str, Any], wanted: set[str]) -> str:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        wanted.add(name)
        return identifier(name)
    if "anyOf" in schema:
        return " | ".join(dict.fromkeys(type_of(option, wanted) for option in schema["anyOf"]))
    if "enum" in schema or "const" in schema:
        return " | ".join(map(json.dumps, schema.get("enum") or [schema["const"]]))
    if schema.get("type") == "array":
        item = type_of(schema.get("items", {}), wanted)
        return f"({item})[]" if " | " in item else f"{item}[]"
    if schema.get("type") == "object":
        values = schema.get("additionalProperties")
        return f"Record<string, {type_of(values if isinstance(values, dict) else {}, wanted)}>"
    return SIMPLE.get(schema.get("type", ""), "unknown")


def identifier(name: str) -> str:
    return re.sub(r"\W", "", name)


if __name__ == "__main__":
    TARGET.write_text(render(create_app(Service(Settings())).openapi()), encoding="utf-8", newline="\n")
