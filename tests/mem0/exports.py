"""The same two memories, in each shape that mem0 and its users write."""

import csv
import gzip
import io
import json
import sqlite3
import zipfile
from contextlib import closing

CAFE = 'Café on Sundays, with "Zé";\nthen a walk'
CELLO = "Teaches cello"


def rows(user="ana", **more):
    return [
        {"id": f"{user}-1", "memory": CAFE, "user_id": user, "created_at": "2024-01-31T16:00:00.250000-08:00", **more},
        {"id": f"{user}-2", "memory": CELLO, "user_id": user, "created_at": "2024-03-02T10:00:00Z", **more},
    ]


def as_json(value):
    return json.dumps(value, indent=1, ensure_ascii=False).encode()


def as_lines(values):
    return "".join(json.dumps(value) + "\n" for value in values).encode()


def as_csv(values, delimiter=",", header=None):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([header or list(values[0]), *(row.values() for row in values)])
    return text.getvalue()


def as_zip(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def as_database(table, values):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE {table} ({', '.join(values[0])})")
        marks = ", ".join("?" * len(values[0]))
        database.executemany(f"INSERT INTO {table} VALUES ({marks})", [list(row.values()) for row in values])
        database.commit()
        return database.serialize()


def renamed(values, **names):
    """A name of None drops the field."""
    return [{new: value for key, value in row.items() if (new := names.get(key, key))} for row in values]


def event(memory_id, kind, old, new, created, updated=None):
    fields = {"memory_id": memory_id, "old_memory": old, "new_memory": new, "event": kind}
    return fields | {"created_at": created, "updated_at": updated, "is_deleted": int(kind == "DELETE")}


def openmemory(user, values):
    listed = [row | {"user_id": "internal", "app_id": "app-1", "category_ids": ["c-1"]} for row in values]
    listed = renamed(listed, memory="content")
    around = {"apps": [{"id": "app-1", "name": "cursor"}], "categories": [{"id": "c-1", "name": "life"}]}
    whole = {"memories": listed, "user": {"id": "internal", "user_id": user}, **around}
    again = gzip.compress(as_lines(renamed(listed, user_id=None)))
    return as_zip({"memories.json": as_json(whole), "memories.jsonl.gz": again})


def markdown(values):
    header = "---\nid: {id}\ncreated_at: {created_at}\ntype: decision\nconfidence: 0.9\nbranch: \nfiles: a.py, b.py\n"
    return "".join((header + "categories: life\n---\n{memory}\n\n").format(**row) for row in values)


ROWS = rows()
UNOWNED = renamed(ROWS, user_id=None)
EVENTS = [event(row["id"], "ADD", None, row["memory"], row["created_at"]) for row in ROWS]
NODE_EVENTS = renamed(EVENTS, old_memory="previous_value", new_memory="new_value", event="action")
PAGES = [{"count": 2, "next": "page 2", "results": ROWS[:1]}, {"count": 2, "next": None, "results": ROWS[1:]}]
TITLED = ["ID", "Memory", "User ID", "Created At"]

OWNED_SHAPES = {
    "library": as_json({"results": ROWS}),
    "bare list": as_json(ROWS),
    "node": as_json({"results": renamed(ROWS, created_at="createdAt")}),
    "hosted npm": as_json({"count": 2, "next": None, "results": renamed(ROWS, user_id="userId")}),
    "cli": as_json({"command": "list", "count": 2, "data": UNOWNED, "scope": {"user_id": "ana"}}),
    "text field": as_json(renamed(ROWS, memory="text")),
    "server": as_json({"results": rows(agent_id=None, run_id=None)}),
    "migration": as_json({"record_count": 2, "records": rows(source_payload={"id": "x", "text": "a copy"})}),
    "pages": as_json(PAGES),
    "pages end to end": as_json(PAGES[0]) + as_json(PAGES[1]),
    "pages as lines": as_lines(PAGES),
    "keyed by user": as_json({"ana": {"results": UNOWNED}, "rui": {"results": []}}),
    "keyed by user, bare": as_json({"ana": UNOWNED}),
    "keyed by id": as_json({row["id"]: row for row in ROWS}),
    "lines": as_lines(ROWS),
    "lines, gzip": gzip.compress(as_lines(ROWS)),
    "printed by python": repr({"results": rows(metadata=None)}).encode(),
    "with NaN": as_json(rows(score=float("nan"))),
    "after log lines": b"[INFO] connected\nmy export\n" + as_json(ROWS),
    "bom": b"\xef\xbb\xbf" + as_json(ROWS),
    "utf-16": as_json(ROWS).decode().encode("utf-16"),
    "utf-16 with no mark": as_json(ROWS).decode().encode("utf-16-be"),
    "zipped on a mac": as_zip({"export/a.json": as_json(ROWS), "__MACOSX/export/._a.json": b"\0\5\0\0"}),
    "openmemory": openmemory("ana", ROWS),
    "hosted history": as_json([one | {"user_id": "ana", "input": [{"content": "hi"}]} for one in EVENTS]),
    "csv": as_csv(ROWS).encode(),
    "csv from excel": ("sep=;\r\nMy memories\r\n\r\n" + as_csv(ROWS, ";", TITLED) + ";;;\r\n").encode("utf-8-sig"),
    "csv with tabs": as_csv(ROWS, "\t", TITLED).encode("utf-16"),
    "csv joined": (as_csv(ROWS[:1]) + as_csv(ROWS[1:])).encode(),
}
UNOWNED_SHAPES = {
    "markdown": ("# Export\n\n" + markdown(ROWS)).encode(),
    "markdown from windows": markdown(ROWS).replace("\n", "\r\n").encode("utf-8-sig"),
    "history": as_json(EVENTS),
    "history by id": as_json({one["memory_id"]: [one] for one in EVENTS}),
    "history.db": as_database("history", EVENTS),
    "node history.db": as_database("memory_history", NODE_EVENTS),
}
