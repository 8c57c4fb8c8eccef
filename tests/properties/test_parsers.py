"""Whatever our own parsers are given, they read it or refuse it with one of our errors. None of this needs a Neo4j.

tests/understanding/test_dates.py does the same for the dates in a text.
"""

import hashlib
import json
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from memgraph_engine import InvalidInputError, Memory
from memgraph_engine.adapters.mem0.entries import Owners
from memgraph_engine.adapters.mem0.importer import Export, import_mem0
from memgraph_engine.adapters.mem0.times import AmbiguousDateError, TimeReader
from memgraph_engine.rules.filters import Filtered, select
from memgraph_engine.rules.instants import parse_instant, to_iso
from memgraph_engine.rules.scope import Scope
from memgraph_engine.transfer.file_reader import reading
from tests.mem0 import exports
from tests.properties.damage import scalars, values, with_other_bytes, with_other_values
from tests.properties.effort import seeded

TIME_PIECES = [*"--/.:TZ+W٣ ", "2024", "0001", "9999", "01", "12", "13", "31", "24", "60", "00", "May", "pm", "UTC"]
times = st.lists(st.sampled_from(TIME_PIECES), max_size=10).map("".join) | scalars | st.floats() | st.integers()
times |= st.sampled_from(
    [b"2024-03-15T09:30:00.25+01:00", b"Fri, 15 Mar 2024 09:30:00 +0100", b"3/15/24 9:30 PM"]
).flatmap(lambda sample: with_other_bytes(sample).map(lambda content: content.decode(errors="replace")))


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "file"


@seeded(60)
@given(times | st.datetimes() | st.dates())
def test_a_time_that_is_taken_can_be_given_back(value):
    with suppress(InvalidInputError):
        instant = parse_instant(value, "timestamp")
        assert to_iso(instant) is not None
        assert parse_instant(to_iso(instant), "timestamp") == instant
    with suppress(AmbiguousDateError):
        moment = TimeReader().read(value)
        assert moment is None or moment.utcoffset().total_seconds() == 0


FILTER_KEYS = ["AND", "OR", "NOT", "user_id", "agentId", "metadata", "created_at", "keywords", "a", "a.b", "kind", 7]
FILTER_KEYS += ["eq", "ne", "in", "nin", "gt", "lte", "contains", "icontains"]
FILTERS = {
    "OR": [{"user_id": {"in": ["ana", "bo"]}}, {"AND": [{"agent_id": "a"}, {"created_at": {"gte": "2024"}}]}],
    "NOT": {"metadata": {"a": {"gt": 1, "nin": [2, "x"]}}},
}


@seeded(60)
@given(with_other_values(FILTERS, FILTER_KEYS), st.dictionaries(st.just("a"), values(["b"])))
def test_a_filter_matches_nothing_outside_the_owners_that_it_reads(filters, metadata):
    try:
        selection = select(filters=filters)
    except InvalidInputError:
        return
    for scope in (Scope("ana"), Scope("cy", "a"), Scope("cy", "b", "r")):
        if selection.test(Filtered(scope, metadata, 2 * 10**15, 2 * 10**15, {"kind": "semantic", "keywords": "tea"})):
            named = ({pair for pair in anchor.as_dict().items() if pair[1]} for anchor in selection.anchors)
            assert any(ids <= scope.as_dict().items() for ids in named)


MEM0_KEYS = """id memory user_id agent_id app_id metadata created_at updated_at expiration_date categories
    state role count next results relations user apps scope event memory_id new_memory
    old_memory is_deleted replaced_by source relationship target source_type archived_at
    category_ids""".split()  # noqa: SIM905
RELATION = {"source": "ana", "relationship": "plays", "target": "cello"}
MEM0_DOCUMENTS = [
    {"count": 2, "results": exports.ROWS, "relations": [RELATION]},
    exports.ROWS + exports.EVENTS,
    exports.PAGES,
]
MEM0_FILES = [*exports.OWNED_SHAPES.values(), *exports.UNOWNED_SHAPES.values()]


@seeded(80)
@given(
    st.sampled_from(MEM0_FILES).flatmap(with_other_bytes)
    | st.sampled_from(MEM0_DOCUMENTS)
    .flatmap(lambda one: with_other_values(one, MEM0_KEYS))
    .map(lambda one: json.dumps(one).encode())
)
@example(b"x" * 25_000 + b"\nid,memory\n")
def test_a_mem0_file_gives_a_report_or_a_refusal(path, content):
    path.write_bytes(content)
    try:
        report = import_mem0(Memory(), Export([path]), Owners(default_user_id="ana"), dry_run=True)
    except InvalidInputError as error:
        assert "\n" not in str(error)  # noqa: PT017
    else:
        assert json.loads(json.dumps(report, allow_nan=False))["memories"] == sum(report["owners"].values())


RECORDS = [
    {
        "record": "header",
        "format": "memgraph-engine",
        "version": 1,
        "schema_version": 1,
        "embedder": "e",
        "dimension": 1,
    },
    {"record": "owner", "owner": "user:ana", "properties": {"sequence": 1}},
    {
        "record": "node",
        "label": "MemFact",
        "uid": "f",
        "properties": {"listed": True, "text": "Tea"},
        "embedding": "AACAPw==",
    },
    {"record": "link", "type": "FROM", "source": ["MemFact", "f"], "target": ["MemTurn", "t"], "properties": {}},
    {"record": "tombstone", "uid": "x"},
]


def with_checksum(records):
    lines = "".join(json.dumps(record) + "\n" for record in records).encode()
    return lines + json.dumps({"record": "end", "sha256": hashlib.sha256(lines).hexdigest()}).encode() + b"\n"


def records_in(path, content):
    path.write_bytes(content)
    with reading(path) as file:
        return [file.header, *file]


@seeded(40)
@given(
    with_other_bytes(with_checksum(RECORDS)), with_other_values(RECORDS, ["record", "embedding", "dimension", "text"])
)
def test_an_altered_export_is_refused_or_reads_as_before(path, damaged, signed_again):
    whole = records_in(path, with_checksum(RECORDS))
    with suppress(InvalidInputError):
        assert records_in(path, damaged) == whole
    with suppress(InvalidInputError):
        assert len(records_in(path, with_checksum(signed_again))) == len(signed_again)
