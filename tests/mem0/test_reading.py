"""What is made of a file, up to the rows that the engine is given. None of this needs a Neo4j."""

import gzip
from contextlib import closing
from datetime import UTC, date, datetime

import pytest

from memgraph_engine.adapters.mem0.entries import Owners
from memgraph_engine.adapters.mem0.formats import records_of
from memgraph_engine.adapters.mem0.plan import Plan
from memgraph_engine.adapters.mem0.report import Report
from memgraph_engine.adapters.mem0.staging import Staging
from memgraph_engine.adapters.mem0.unpacking import Unpacker
from tests.mem0 import exports
from tests.mem0.exports import CAFE, CELLO, ROWS, as_csv, as_json, as_lines, as_zip

EXPECTED = [
    ("ana-1", CAFE, "ana", datetime(2024, 2, 1, 0, 0, 0, 250000, UTC)),
    ("ana-2", CELLO, "ana", datetime(2024, 3, 2, 10, tzinfo=UTC)),
]


@pytest.fixture
def save(tmp_path):
    def write(content):
        (path := tmp_path / "export").write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(save, tmp_path):
    def planned(content, **owners):
        report = Report()
        with closing(Staging()) as staging:
            plan = Plan(staging, Owners(**owners), report, lambda rows: None)
            for file in Unpacker(tmp_path, report.warn).unpack(save(content)):
                plan.take(records_of(file))
            plan.finish()
            return [row for _, items in plan.items() for item in items for row in item.rows], report

    return planned


@pytest.fixture
def dry_run(mge_alone, save):
    return lambda content, *options: mge_alone.json("import-mem0", save(content), "--dry-run", *options)


@pytest.mark.parametrize("shape", [*exports.OWNED_SHAPES, *exports.UNOWNED_SHAPES])
def test_every_shape_gives_the_same_memories(read, shape):
    owners = {"default_user_id": "ana"} if shape in exports.UNOWNED_SHAPES else {}
    rows, report = read((exports.OWNED_SHAPES | exports.UNOWNED_SHAPES)[shape], **owners)
    assert [(row["id"], row["memory"], row["user_id"], row["created_at"]) for row in rows] == EXPECTED
    assert report.skipped_rows == []
    assert [warning for warning in report.warnings if not shape.startswith("keyed by user")] == []


def test_windows_1252_is_read_with_a_warning(read):
    rows, report = read(as_csv(ROWS).encode("cp1252"))
    assert rows[0]["memory"] == CAFE
    assert "cp1252" in report.warnings[0]


def test_metadata_is_free_json_and_never_taken_for_rows(read):
    metadata = {"big": 2**70, "a.b": [1, "x", None, 0.1], "notes": [{"id": 1, "text": "inner"}], "memory": {}}
    for content in (as_json([ROWS[0] | {"metadata": metadata}]), as_csv([ROWS[0] | {"metadata": metadata}])):
        assert [row["metadata"] for row in read(content)[0]] == [metadata]


def test_what_stands_beside_a_row_is_kept(read):
    hosted = {"memory": "x", "session_id": "s", "app_id": "shop", "categories": ["food"], "metadata": {"n": 1}}
    (row,), _ = read(as_json([hosted]))
    assert (row["run_id"], row["metadata"]) == ("s", {"n": 1, "categories": ["food"], "app_id": "shop"})
    served = {"text_lemmatized": "x", "role": "assistant", "actor_id": "Bo", "expiration_date": "2031-05-01"}
    (row,), _ = read(as_json([{"memory": "x", "user_id": "ana", "metadata": served}]))
    assert (row["role"], row["actor_id"], row["expiration_date"]) == ("assistant", "Bo", date(2031, 5, 1))
    (row,), _ = read("memory,user_id,hash,metadata.topic,Remarks\nx,ana,abc,food,checked\n")
    assert row["metadata"] == {"topic": "food", "Remarks": "checked"}
    text = "Before\n---\nnote: a rule\n---\nAfter"
    (row,), _ = read(exports.markdown([ROWS[0] | {"memory": text}]), user_id="ana")
    assert row["memory"] == text
    assert row["metadata"] == {"type": "decision", "confidence": 0.9, "files": ["a.py", "b.py"], "categories": ["life"]}


@pytest.mark.parametrize(
    ("options", "owners"),
    [
        ([], {"user ana": 1, "agent bot": 1, "run r": 1, "agent shop": 1}),
        (["--default-user-id", "rui"], {"user ana": 1, "user rui": 4}),
        (["--user-id", "rui"], {"user rui": 5}),
    ],
)
def test_no_row_goes_to_a_user_unasked(dry_run, options, owners):
    scopes = [{"user_id": "ana"}, {"agent_id": "bot"}, {"run_id": "r"}, {"app_id": "shop"}, {}]
    report = dry_run(as_json([{"memory": f"note {n}", **scope} for n, scope in enumerate(scopes)]), *options)
    assert report["owners"] == owners
    assert [row["row"] for row in report["skipped_rows"]] == ([] if options else ["row 5"])


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-14 09:30",
        "2024-03-14T01:30:00-08:00",
        1710408600,
        1710408600000,
        "3/14/2024 9:30 AM",
        "14.03.2024 09:30",
    ],
)
def test_times_as_they_are_written(read, written):
    (row,), report = read(as_json([ROWS[0] | {"created_at": written}]))
    assert (row["created_at"], report.warnings) == (datetime(2024, 3, 14, 9, 30, tzinfo=UTC), [])


def test_a_time_that_cannot_be_read_falls_back_with_a_warning(read):
    (row,), report = read(as_json([ROWS[0] | {"created_at": "last spring", "updated_at": "March 5, 2024"}]))
    assert row["created_at"] == datetime(2024, 3, 5, tzinfo=UTC)
    assert "row 1: created_at 'last spring' is not a time, so updated_at is used" in report.warnings[0]


def test_day_and_month_are_never_guessed(read):
    rows, report = read("memory,user_id,created_at\nx,ana,01/02/2024\n")
    assert rows == []
    assert "day or the month first" in report.skipped_rows[0]["reason"]
    rows, _ = read("memory,user_id,created_at\nx,ana,01/02/2024\ny,ana,25/12/2024\n")
    assert rows[0]["created_at"] == datetime(2024, 2, 1, tzinfo=UTC)


def test_each_bad_row_is_named_and_the_rest_go_on(dry_run):
    too_deep = {"memory": "x", "user_id": "ana", "metadata": {}}
    for _ in range(40):
        too_deep["metadata"] = {"inner": too_deep["metadata"]}
    odd = [None, {"id": "a"}, ROWS[0], {"memory": " "}, {"memory": 5, "user_id": "ana"}, too_deep, ROWS[0], ROWS[1]]
    report = dry_run(as_json({"results": odd}))
    reasons = {row["row"]: row["reason"] for row in report["skipped_rows"]}
    causes = {1: "not an object", 2: "no memory", 4: "empty", 5: "must be text", 6: "nested", 7: "repeats row 3"}
    assert (report["memories"], report["skipped"]) == (2, 6)
    assert [number for number, cause in causes.items() if cause not in reasons[f"row {number}"]] == []
    report = dry_run(as_lines(ROWS[:1]) + b'{"memory": "cut\n' + as_lines(ROWS[1:]))
    assert (report["memories"], [row["row"] for row in report["skipped_rows"]]) == (2, ["line 2"])


def many(count, user="ana"):
    return [{"id": f"{user}-{n}", "memory": f"note {n}", "user_id": user} for n in range(count)]


@pytest.mark.parametrize(
    ("export", "warning"),
    [
        ({"results": many(20) + many(3, "rui")}, "user ana has exactly 20 rows"),
        ({"command": "list", "count": 100, "data": many(100)}, "exactly 100 rows"),
        ({"results": many(600) + many(400, "rui")}, "it has exactly 1,000 rows"),
        ({"count": 7, "next": "page 2", "results": many(3)}, "3 of 7 rows"),
        ([{"count": 6, "next": None, "results": many(3)}] * 2, "3 of 6 rows"),
        ({"next": "page 2", "results": many(3)}, "names a next one"),
        ({"record_count": 4, "records": many(3)}, "3 of 4 rows"),
        (many(1) + many(1, "Ana"), "look alike"),
        ({"count": 20, "next": None, "results": many(20)}, None),
        ({"results": many(21)}, None),
    ],
)
def test_an_export_that_looks_wrong_is_warned_of(dry_run, export, warning):
    warnings = dry_run(as_json(export))["warnings"]
    assert [warning in one for one in warnings] == ([True] if warning else [])


def layered(content, times):
    return layered(gzip.compress(content), times - 1) if times else content


REFUSED = {
    "a profile": (as_json({"name": "Ana", "notes": [{"text": "likes tea"}], "bio": {"content": "x"}}), "get_all()"),
    "no rows": (as_json({"results": []}), "holds no memories"),
    "empty": (b"", "holds no memories"),
    "prose": (b"Dear diary,\ntoday was fine.\n", "holds no memories"),
    "another database": (exports.as_database("points", [{"id": 1}]), "holds no memories"),
    "a picture": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06" + bytes(range(256)), "not text"),
    "a workbook": (as_zip({"[Content_Types].xml": b"<Types/>"}), "as CSV"),
    "cut json": (as_json(ROWS)[:-30], "not whole JSON (line"),
    "cut zip": (as_zip({"a.json": as_json(ROWS)})[:-30], "cannot be unpacked"),
    "an open quote": (b'memory,user_id\n"tea,ana\njam,ana\n', "line 2"),
    "a history alone": (as_json(exports.EVENTS), "--default-user-id"),
    "a zip bomb": (as_zip({"a.json": b" " * 20_000_000}), "times its size"),
    "a gzip bomb": (gzip.compress(b" " * 20_000_000), "times its size"),
    "packed over and over": (layered(as_json(ROWS), 5), "packed more than"),
    "absurd nesting": (b"[" * 1_000_000, "levels deep"),
    "absurd nesting in a row": (b'{"memory": "x", "metadata": ' + b'{"a":' * 100_000, "levels deep"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_is_no_export_is_refused_before_anything_starts(mge_alone, save, tmp_path, case):
    content, cause = REFUSED[case]
    assert cause in mge_alone("import-mem0", save(content)).error
    assert [path.name for path in tmp_path.iterdir()] == ["export"]


def test_wrong_options_are_named(mge_alone, save, tmp_path):
    path = save(as_json(ROWS))
    assert "missing.json cannot be read" in mge_alone("import-mem0", tmp_path / "missing.json").error
    assert "not a history" in mge_alone("import-mem0", path, "--history", path).error
    assert "MGE_LLM_BASE_URL" in mge_alone("import-mem0", path, "--infer").error
    assert "cannot go with" in mge_alone("import-mem0", path, "--user-id", "a", "--default-user-id", "b").error
    assert "bolt://" in mge_alone("import-mem0", "--from-neo4j", "nonsense").error


def test_standard_input_and_a_folder(mge_alone, tmp_path):
    assert mge_alone.json("import-mem0", "-", "--dry-run", stdin=as_json(ROWS))["memories"] == 2
    for number, page in enumerate(exports.PAGES):
        (tmp_path / f"{number}.json").write_bytes(as_json(page))
    report = mge_alone.json("import-mem0", tmp_path, "--dry-run")
    assert (report["memories"], report["warnings"]) == (2, [])
