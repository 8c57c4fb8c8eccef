"""Each kind of damage is done to the sample store, and must be found."""

import json
from concurrent.futures import ThreadPoolExecutor

import neo4j
import pytest

from memgraph_engine.store import schema
from memgraph_engine.verification import verifying
from tests.http.harness import eventually
from tests.upgrades import dumps
from tests.upgrades.make_sample import store_sample

OPEN_END = 10**18
ELY, BATH, ACME = "I live in Ely", "I live in Bath", "Philippa works at Acme"


class Sample:
    """The sample's rows, to be damaged before they are loaded."""

    def __init__(self):
        self.rows = dumps.read(store_sample(schema.current_version()))

    def node(self, label, **wanted):
        found = (row for row in self.rows if row.get("label") == label)
        return next(row for row in found if wanted.items() <= row["properties"].items())

    def fact(self, text):
        return self.node("MemFact", text=text)

    def edge(self, kind, **wanted):
        found = (row for row in self.rows if row.get("edge") == kind)
        return next(row for row in found if wanted.items() <= (row | row["properties"]).items())

    def change(self, row, **properties):
        row["properties"] |= properties

    def remove(self, row):
        self.rows.remove(row)

    def add(self, label, **properties):
        number = sum("node" in row for row in self.rows)
        self.rows.append(
            {"node": number, "label": label, "properties": {"uid": "x", "owner": "user:ola", **properties}}
        )

    def join(self, source, kind, target):
        self.rows.append({"edge": kind, "source": source["node"], "target": target["node"], "properties": {}})


def never_end_the_first_home(sample):
    """On the fact, its claim and its edge alike."""
    ely = sample.fact(ELY)
    (claim,) = json.loads(ely["properties"]["claims"])
    sample.change(ely, valid_to=OPEN_END, superseded_by=None, claims=json.dumps([[*claim[:-1], OPEN_END]]))
    sample.change(sample.edge("RELATES", object="Ely"), valid_to=OPEN_END)


def unflag_a_conflict(sample):
    for text in (ACME, "Philippa works at Globex"):
        sample.change(sample.fact(text), conflicts=None)
    sample.remove(
        next(r for r in sample.rows if r.get("edge") == "CONFLICTS_WITH" and "derived" not in r["properties"])
    )


DAMAGE = [
    ("exclusive values", "with no conflict", never_end_the_first_home),
    ("exclusive values", "with no conflict", unflag_a_conflict),
    ("owners", "RELATED_TO joins", lambda s: s.join(s.fact(ELY), "RELATED_TO", s.fact("I play banjo"))),
    ("owners", "RELATES joins", lambda s: s.change(s.edge("RELATES", object="Ely"), owner="user:o'hara")),
    ("orphans", "has no source", lambda s: s.remove(s.edge("FROM", source=s.fact(ELY)["node"]))),
    ("orphans", "source of no fact", lambda s: s.add("MemTurn")),
    ("orphans", "not in one session", lambda s: s.remove(s.edge("HAS_TURN"))),
    ("orphans", "mentioned by no fact", lambda s: s.add("MemEntity")),
    ("orphans", "has no member", lambda s: s.add("MemCommunity")),
    ("orphans", "memory that is gone", lambda s: s.add("MemDecision", memory_id="erased")),
    ("orphans", "has no owner", lambda s: s.add("MemLane", owner="user:nobody")),
    ("orphans", "has no uid", lambda s: s.add("MemHeld", uid=None)),
    ("orphans", "has no fact", lambda s: s.change(s.edge("RELATES", object="Ely"), fact="erased")),
    ("facts", "cannot be read", lambda s: s.change(s.fact(ELY), claims="[")),
    ("facts", "cannot be read", lambda s: s.change(s.fact(ELY), text=None)),
    ("facts", "one latest version", lambda s: s.change(s.fact("I play oboe"), latest=True)),
    ("facts", "still believed", lambda s: s.change(s.fact("I play oboe"), retracted_at=OPEN_END)),
    ("facts", "lacks its vector", lambda s: s.change(s.fact(ELY), embedding=None)),
    ("facts", "or its terms", lambda s: s.change(s.fact(ELY), terms=None)),
    ("facts", "owner's count", lambda s: s.change(s.node("MemOwner", owner="user:ola"), sequence=3)),
    ("edges", "edges that it states", lambda s: s.remove(s.edge("RELATES", object="Ely"))),
    ("edges", "edges that it states", lambda s: s.rows.append(s.edge("RELATES", object="Ely"))),
    ("edges", "edges that it states", lambda s: s.change(s.edge("RELATES", object="Ely"), valid_to=OPEN_END)),
    ("edges", "entities that it names", lambda s: s.remove(s.edge("MENTIONS", source=s.fact(ELY)["node"]))),
    (
        "edges",
        "merged entity",
        lambda s: s.join(s.node("MemEntity", name="Ely"), "SAME_AS", s.node("MemEntity", name="Bath")),
    ),
    ("edges", "off by 1", lambda s: s.change(s.node("MemPredicate", name="lives_in"), uses=3)),
    ("timeline", "other times", lambda s: s.change(s.fact(BATH), valid_from=0)),
    ("timeline", "superseded it", lambda s: s.remove(s.edge("SUPERSEDES", target=s.fact(ELY)["node"]))),
    ("timeline", "its conflicts", lambda s: s.join(s.fact(ELY), "CONFLICTS_WITH", s.fact(BATH))),
    ("imports", "user:ola: not finished", lambda s: s.change(s.node("MemOwner", owner="user:ola"), importing="run")),
]


@pytest.fixture(scope="module", autouse=True)
def _empty_afterwards(memory):
    yield
    memory.reset()


def faults(memory):
    report = memory.server.verify()
    found = {check["name"]: check["detail"] for check in report["results"] if not check["ok"]}
    assert report["ok"] == (not found)
    return found


@pytest.mark.parametrize(("invariant", "said", "damage"), DAMAGE)
def test_damage_is_found(memory, cypher, invariant, said, damage):
    damage(sample := Sample())
    dumps.load_graph(cypher, sample.rows)
    assert said in faults(memory)[invariant]


def test_pieces_give_the_same_report_and_change_nothing(memory, cypher, monkeypatch):
    never_end_the_first_home(sample := Sample())
    dumps.load_graph(cypher, sample.rows)
    before, whole = dumps.graph_of(cypher), faults(memory)
    monkeypatch.setattr(verifying, "_FACTS_AT_ONCE", 1)
    assert faults(memory) == whole
    assert (whole["exclusive values"].partition("\n")[0], dumps.graph_of(cypher)) == ("2 found:", before)


def test_a_missing_index_is_named(memory, monkeypatch):
    monkeypatch.setitem(
        schema.migrations(), 1, [*schema.migrations()[1], "CREATE INDEX mem_lost FOR (n:MemFact) ON n.x"]
    )
    assert faults(memory) == {"indexes": "1 found:\nmem_lost is missing"}


def test_what_a_write_in_flight_puts_right_is_no_breach(memory, cypher, neo4j_settings):
    (sample := Sample()).add("MemEntity")
    dumps.load_graph(cypher, sample.rows)
    auth = (neo4j_settings.neo4j_user, neo4j_settings.neo4j_password.get_secret_value())
    with (
        ThreadPoolExecutor(1) as aside,
        neo4j.GraphDatabase.driver(neo4j_settings.neo4j_uri, auth=auth) as driver,
        driver.session() as session,
        session.begin_transaction() as write,
    ):
        write.run(
            "MATCH (o:MemOwner {owner: 'user:ola'}), (x:MemEntity {uid: 'x'}) SET o.revision = 1 DELETE x"
        ).consume()
        found = aside.submit(faults, memory)
        eventually(lambda: found.done() or cypher("SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked'"))
        write.commit()
    assert found.result() == {}


def test_the_command_fails_on_damage_and_shows_no_text(mge, cypher, empty_store, monkeypatch):
    mge.text("add-fact", "Ana", "likes", "tea")
    assert "None overlap without a conflict" in mge.text("doctor", "--verify")
    cypher("MATCH ()-[source:FROM]->() DELETE source")
    outcome = mge("doctor", "--verify")
    assert (outcome.code, outcome.err) == (1, "error: Needs attention: orphans.\n")
    assert "has no source" in outcome.out
    assert "Ana" not in outcome.out
    monkeypatch.setenv("MGE_NEO4J_PASSWORD", "not-it")
    assert "Not verified" in mge("doctor", "--verify").out
