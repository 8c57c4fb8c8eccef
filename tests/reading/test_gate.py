import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memgraph_engine.reading.local import LocalReader
from memgraph_engine.reading.proposals import Background, Extraction, Message
from memgraph_engine.rules.ontology import load_ontology
from memgraph_engine.settings import Settings
from tests.reading.conversation import START, reader


def extract(text: str, role: str = "user") -> Extraction:
    return reader().read(Message(text, START, role), Background())


@pytest.mark.parametrize(
    ("text", "role", "rule"),
    [
        ("ok thanks", "user", "small_talk"),
        ("Good evening!", "user", "small_talk"),
        ("How tall is the Eiffel Tower?", "user", "question"),
        ("Rewrite that in a lighter tone.", "user", "small_talk"),
        ("```\nprint(1)\n```", "user", "code_or_output"),
        ("2025-01-02 10:00:00 ERROR disk full\n$ df -h", "user", "code_or_output"),
        ("  ", "user", "empty"),
        ("You are Pip, a cheerful helper", "system", "system_text"),
        ("I live in Leeds", "tool", "tool_output"),
        ("Perhaps you like jazz?", "assistant", "assistant_filler"),
    ],
)
def test_junk_is_dropped_with_its_rule(text: str, role: str, rule: str) -> None:
    result = extract(text, role)
    assert (result.proposals, [each.rule for each in result.dropped]) == ((), [rule])


@pytest.mark.parametrize(
    "text", ["I get vertigo on ladders", "cant stand liquorice", "我妹妹在成都开花店", "Ich wohne in Bremen"]
)
def test_a_statement_is_kept_in_its_own_words(text: str) -> None:
    assert [proposal.text for proposal in extract(text).proposals] == [text]


def test_a_statement_inside_a_question_is_kept() -> None:
    (proposal,) = extract("Since I live in Bergen, which boots should I buy?").proposals
    assert [(claim.predicate, claim.object) for claim in proposal.claims] == [("lives_in", "Bergen")]


def test_prose_is_kept_and_the_code_beside_it_is_not() -> None:
    result = extract("We use Postgres.\n```sql\nSELECT 1;\n```")
    assert [proposal.text for proposal in result.proposals] == ["We use Postgres."]


def test_an_assistants_substance_is_episodic_and_claims_nothing() -> None:
    (proposal,) = extract("The night train to Vienna leaves Zurich at 21:40 and has couchettes.", "assistant").proposals
    assert (proposal.kind, proposal.claims) == ("episodic", ())


def test_a_very_long_reply_is_cut_and_says_so() -> None:
    result = extract("The pool keeps connections open between requests. " * 1000, "assistant")
    assert (len(result.proposals), [each.rule for each in result.dropped]) == (8, ["reply_too_long"])


@pytest.mark.parametrize(
    "text", ["I like the lake, it is calm. " * 3000, "lorem ipsum, " * 5000], ids=["prose", "run-on"]
)
def test_a_very_long_message_is_kept_whole_in_bounded_drafts(text: str) -> None:
    proposals = extract(text).proposals
    assert max(len(proposal.text) for proposal in proposals) <= 1200
    assert sum(len(proposal.text) for proposal in proposals) > 0.98 * len(text)


def test_the_floor_is_a_setting() -> None:
    strict = Settings(quality_floor=0.95)
    gate = LocalReader(strict, load_ontology(None))
    assert gate.read(Message("I live in Leeds", START), Background()).proposals == ()
    assert gate.quality("ok thanks") < 0.4 < gate.quality("I live in Leeds") < 0.95


PIECES = (
    "I my we the a not no 's is was to from of and , . ? : - ( ) if moved switched quit called name sister Ana it "
    "her use have for with 2019 9am Mondays new lock Dr. now due correction \n \ud800 🙂"
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES.split(" ")), max_size=12).map(" ".join) | st.text(max_size=30))
def test_any_text_is_either_kept_or_accounted_for(text: str) -> None:
    result = extract(text)
    assert result.proposals or result.dropped
    assert all(0 <= proposal.span[0] < proposal.span[1] <= len(text) for proposal in result.proposals)
    assert reader().verbatim(Message(text, START), Background()).text == text
