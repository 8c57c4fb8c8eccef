from pathlib import Path

import pytest

from memgraph_engine.reading.local import LocalReader
from memgraph_engine.reading.proposals import Background, Message
from memgraph_engine.rules.claims import Stance
from memgraph_engine.rules.instants import to_iso
from memgraph_engine.rules.ontology import load_ontology
from memgraph_engine.settings import Settings
from tests.reading.conversation import START, Conversation, reader


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("I use a Dell XPS 13", ("user", "laptop", "Dell XPS 13")),
        ("just moved to utrecht lol", ("user", "lives_in", "utrecht")),
        ("im allergic to latex", ("user", "allergic_to", "latex")),
        ("Shoe size: 43", ("user", "shoe_size", "43")),
        ("I'm a paramedic", ("user", "occupation", "paramedic")),
        ("The capital of Freedonia is Marsk", ("Freedonia", "capital", "Marsk")),
        ("Atlas is deployed on Render", ("Atlas", "deployed_on", "Render")),
        ("Ana is my sister", ("user", "sister", "Ana")),
        ("We got a puppy called Milo", ("user", "pet", "Milo")),
        ("Ana moved to Faro", ("Ana", "lives_in", "Faro")),
        ("Lumen Labs is based in Porto.", ("Lumen Labs", "located_in", "Porto")),
        ("I'm married to Jo", ("user", "partner", "Jo")),
        ("My email is ana@example.com", ("user", "email", "ana@example.com")),
        ("My blood type is O-", ("user", "blood_type", "O-")),
        ("Quillon fixes my boiler in Ely", ("Quillon", "fixes_boiler_in", "Ely")),
    ],
)
def test_claims(text: str, claim: tuple[str, str, str]) -> None:
    assert Conversation().claims(text) == [claim]


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("I live in Turin", Stance.HOLDS),
        ("I moved to Turin", Stance.CHANGED),
        ("I no longer live in Turin", Stance.NEGATED),
        ("I used to live in Turin", Stance.PAST),
        ("I'm moving to Turin next year", Stance.PLANNED),
    ],
)
def test_stances(text: str, stance: Stance) -> None:
    (proposal,) = Conversation().say(text)
    assert [(claim.object, claim.stance) for claim in proposal.claims] == [("Turin", stance)]


def test_a_dated_change_holds_from_its_date_in_the_old_values_slot() -> None:
    (proposal,) = Conversation("I use a Dell XPS 13").say("I switched to a MacBook Pro in March 2024")
    assert [(claim.predicate, claim.object_type, claim.stance) for claim in proposal.claims] == [
        ("laptop", "laptop", Stance.CHANGED)
    ]
    assert to_iso(proposal.valid_from) == "2024-03-01T00:00:00+00:00"


def test_an_event_is_episodic_and_dated() -> None:
    (proposal,) = Conversation().say("I went to a concert yesterday")
    assert (proposal.kind, to_iso(proposal.event_at), proposal.valid_from) == (
        "episodic",
        "2025-05-13T00:00:00+00:00",
        None,
    )


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("I live in York and work at Acme", ["I live in York", "I work at Acme"]),
        ("I live in Leeds. I can't swim.", ["I live in Leeds.", "I can't swim."]),
        ("Moved to Ghent. What a week.", ["Moved to Ghent.", "What a week."]),
        ("My sister Ana lives in Oslo", ["My sister is Ana", "My sister Ana lives in Oslo"]),
    ],
)
def test_a_message_is_split_only_where_its_parts_could_end_apart(text: str, parts: list[str]) -> None:
    assert [proposal.text for proposal in Conversation().say(text)] == parts


def test_pronouns_and_roles_make_a_path() -> None:
    talk = Conversation("My sister is Ana")
    assert talk.claims("Her partner is Jonas") == [("Ana", "partner", "Jonas")]
    assert talk.claims("He works in Bergen") == [("Jonas", "works_in", "Bergen")]
    assert talk.claims("My sister's partner drives a Volvo XC40") == [("Jonas", "car", "Volvo XC40")]


def test_a_role_is_joined_to_its_name_when_that_is_told() -> None:
    talk = Conversation()
    assert talk.claims("My sister lives in Oslo") == [("my sister", "lives_in", "Oslo")]
    assert talk.say("My sister is Ana")[0].same_as == (("my sister", "Ana"),)
    assert talk.claims("My sister works at Acme") == [("Ana", "works_at", "Acme")]


@pytest.mark.parametrize("text", ["My mother tongue is Polish", "Our parent company is Acme"])
def test_a_compound_noun_names_no_relative(text: str) -> None:
    ((_, predicate, value),) = Conversation().claims(text)
    assert predicate not in ("mother", "parent")
    assert value == text.split()[-1]


def test_a_name_in_lower_case_still_names_a_relative() -> None:
    assert ("user", "brother", "mark") in Conversation().claims("My brother mark is a vet at Acme")


def test_names_that_only_look_alike_stay_apart() -> None:
    assert ("Pippa", "breeds", "goats") in Conversation("My aunt is Philippa").claims("Aunt Pippa breeds goats")


def test_i_is_the_speaker_and_the_database_is_the_projects() -> None:
    assert Conversation().claims("I live in Cork", speaker="Mel") == [("Mel", "lives_in", "Cork")]
    assert Conversation(project="atlas").claims("The database is Postgres") == [("atlas", "database", "Postgres")]


@pytest.mark.parametrize(
    ("text", "predicate", "says_more"),
    [
        ("Lives in Braga", "lives_in", False),
        ("User is vegetarian", "diet", False),
        ("I live in Leeds. I can't swim.", "lives_in", True),
    ],
)
def test_verbatim_text_is_whole_and_still_claims(text: str, predicate: str, says_more: bool) -> None:
    proposal = reader().verbatim(Message(text, START), Background())
    assert (proposal.text, proposal.says_more) == (text, says_more)
    assert [(claim.subject, claim.predicate) for claim in proposal.claims] == [("user", predicate)]


def test_a_users_predicate_is_extracted(tmp_path: Path) -> None:
    path = tmp_path / "ontology.toml"
    path.write_text('[predicates.berth]\nexclusive = true\nverbs = ["moor at"]\n')
    local = LocalReader(Settings(), load_ontology(path))
    (proposal,) = local.read(Message("Petrel is moored at Oban", START), Background()).proposals
    assert [(claim.subject, claim.predicate, claim.object) for claim in proposal.claims] == [
        ("Petrel", "berth", "Oban")
    ]


@pytest.mark.parametrize(
    "text", ["😀😀", "אני גר בחיפה", "?!...", "** : x", "so " * 30_000, "# T\n- **I** am [x](y)"], ids=range(6)
)
def test_odd_text_is_read_without_an_error(text: str, caplog: pytest.LogCaptureFixture) -> None:
    assert reader().verbatim(Message(text, START), Background()).text == text
    assert not [record for record in caplog.records if record.exc_info]


@pytest.mark.parametrize(
    "text",
    [
        "Mein Zahnarzt heißt Dr. Vogel",
        "Soy celíaca y vivo en Madrid",
        "My cat litter is from Aldi",
        "If I live in Leeds now, which airport is nearest?",
        "Do I live in Leeds?",
        'She wrote "I moved to Valencia and I work at Nordwind" on the card',
    ],
)
def test_what_is_not_plainly_asserted_in_english_makes_no_claim(text: str) -> None:
    assert Conversation().claims(text) == []
