import pytest

from memgraph_engine.store.transaction import Transaction


def tell(memory, user, *claims, **arguments):
    memory.add_facts({"subject": s, "predicate": p, "object": o, "user_id": user, **arguments} for s, p, o in claims)


def hops(row):
    return [(hop["subject"], hop["predicate"], hop["object"]) for hop in row["path"]]


CHAIN = [
    ("Salt Almanac", "written by", "Ines Varga"),
    ("Ines Varga", "educated at", "Brook College"),
    ("Brook College", "founded by", "Tor Halden"),
    ("Tor Halden", "place of birth", "Molde"),
]
QUESTION = "What is the birthplace of the founder of the college where the writer of Salt Almanac was educated?"


def test_four_hops_come_back_as_a_path_and_as_rows(memory, user):
    tell(memory, user, *CHAIN, ("Ines Varga", "place of birth", "Pécs"), ("Iron Almanac", "written by", "Uma Roy"))
    rows = memory.search(QUESTION, user_id=user, top_k=4)["results"]
    assert hops(rows[0]) == CHAIN
    assert {row["id"] for row in rows} == {hop["id"] for hop in rows[0]["path"]}


def test_the_walk_follows_the_edges_of_the_time_asked(memory, user):
    tell(memory, user, *CHAIN, valid_from="2000", exclusive=True)
    later = [("Brook College", "founded by", "Ada Lund"), ("Ada Lund", "place of birth", "Visby")]
    tell(memory, user, *later, valid_from="2010", exclusive=True)
    assert memory.chat(QUESTION, user_id=user, reference_date="2005")["answer"] == "Molde"
    assert memory.chat(QUESTION, user_id=user)["answer"] == "Visby"


@pytest.mark.parametrize(
    ("question", "city"),
    [
        ("Where does Ulla's brother's daughter live?", "Turku"),
        ("Where does the brother of Ulla's daughter live?", "Porto"),
        ("Where does Ulla's other half live?", "Basel"),
    ],
)
def test_roles_are_followed_in_the_order_of_the_question(memory, user, question, city):
    tell(memory, user, ("Ulla", "brother", "Max"), ("Max", "daughter", "Eeva"), ("Eeva", "lives_in", "Turku"))
    tell(memory, user, ("Ulla", "daughter", "Lia"), ("Lia", "brother", "Rui"), ("Rui", "lives_in", "Porto"))
    tell(memory, user, ("Ulla", "married to", "Urs"), ("Urs", "lives_in", "Basel"), ("Ulla", "lives_in", "Bern"))
    assert memory.chat(question, user_id=user)["answer"] == city


def test_edges_are_walked_backwards(memory, user):
    tell(memory, user, ("Pia", "works_at", "Lumen Labs"), ("Pia", "lives_in", "Ghent"), ("Noa", "lives_in", "Bonn"))
    assert memory.chat("Where does the person who works at Lumen Labs live?", user_id=user)["answer"] == "Ghent"


def test_every_hop_is_checked_against_the_scope(memory, user):
    tell(memory, user, ("me", "sister", "Runa"), ("Ole", "works_in", "Bodø"), run_id="open")
    tell(memory, user, ("Runa", "partner", "Ole"), run_id="private")
    question = "Which city does my sister's partner work in?"
    assert memory.chat(question, user_id=user)["answer"] == "Bodø"
    narrow = memory.search(question, user_id=user, run_id="open")["results"]
    assert [row for row in narrow if "partner" in str(row["path"])] == []
    assert len(narrow) == 2


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("What does Ledger depend on?", {"Redis", "Fly"}),
        ("Which events were there?", {"the March outage"}),
    ],
)
def test_a_broader_word_finds_what_lies_below_it(memory, user, question, wanted):
    tell(memory, user, ("Ledger", "uses", "Redis"), ("Ledger", "deployed_on", "Fly"), ("Ledger", "owner", "Mika"))
    memory.add_fact("Billing", "suffered", "the March outage", object_type="incident", user_id=user)
    rows = memory.search(question, user_id=user, top_k=len(wanted))["results"]
    assert {row["claims"][0]["object"] for row in rows} == wanted


def test_a_hub_is_crossed_without_reading_all_its_edges(memory, user, monkeypatch):
    tell(memory, user, *[("me", "likes", f"song {n}") for n in range(400)])
    tell(memory, user, ("me", "sister", "Runa"), ("Runa", "lives_in", "Bodø"))
    read, column = [], Transaction.column

    def counting(tx, name, **parameters):
        found = column(tx, name, **parameters)
        read.extend(found[0] if name == "walk" else [])
        return found

    monkeypatch.setattr(Transaction, "column", counting)
    assert memory.chat("Where does my sister live?", user_id=user)["answer"] == "Bodø"
    assert 0 < len(read) < 100
