import pytest

from memgraph_engine.rules.claims import Stance
from tests.understanding.conversation import Conversation


@pytest.mark.parametrize(
    ("first", "second", "now"),
    [
        ("My bike lock is the green one", "I changed to the yellow lock", {"yellow lock"}),
        ("I work at a bakery", "Quit the bakery, started at a print shop on Monday", {"print shop"}),
        ("I enjoy rowing", "I no longer enjoy rowing", set()),
        ("I work for Initech", "I don't work there anymore", set()),
        ("My girlfriend is Tess", "Tess and I broke up", set()),
        ("My laptop is a ThinkPad X1 Carbon", "Sold the ThinkPad", set()),
        ("Atlas uses MySQL", "We migrated Atlas to Postgres", {"Postgres"}),
        ("Yoga is on Tuesdays", "Yoga moved to Thursdays", {"Thursdays"}),
        ("I get my coffee beans from Ozone", "I get my coffee beans from Monmouth", {"Monmouth"}),
        ("My dentist is Dr Ho", "I see Dr Farrell for my teeth now", {"Dr Farrell"}),
        ("We use Python 3.10", "We upgraded to Python 3.12", {"Python 3.12"}),
        ("My bank is Lloyds", "Switched banks to Monzo", {"Monzo"}),
        ("My doctor is Dr Aho", "Dr Aho transferred me to Dr Lind", {"Dr Lind"}),
        ("annas bedtime is 7", "Anna's bedtime is 8", {"8"}),
        ("I live in Leeds", "Picked up the keys and spent our first night at the new house in Truro", {"Truro"}),
    ],
)
def test_a_change_ends_the_old_value(first: str, second: str, now: set[str]) -> None:
    talk = Conversation(first)
    assert talk.values - now
    talk.say(second)
    assert talk.values == now


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Ola teaches at Birch School", "Ola coaches the Birch School chess club"),
        ("Ola plays oboe", "Ola plays banjo"),
        ("I live in Leeds", "I'm in Madrid this week for work"),
        ("I live in Leeds", "I wish I lived in Kyoto"),
        ("I live in Leeds", "We might move to York"),
        ("I live in Leeds", "My brother moved to York"),
        ("I work at Initech", "I also work at a bar on weekends"),
        ("I work at Initech", "I almost quit today"),
        ("I work at Initech", "I joined a choir"),
        ("I'm a nurse", "I'm a terrible cook"),
        ("My laptop is a ThinkPad X1", "My laptop is really slow"),
        ("My laptop is a ThinkPad X1", "I left my ThinkPad at the office"),
        ("My laptop is a ThinkPad X1", "My work laptop is a MacBook Pro"),
        ("We use Postgres for billing", "We use ClickHouse for analytics"),
        ("My doctor is Dr Amin", "I switched to Dr Pepper"),
        ("My doctor is Dr Amin", "My cousin has changed doctor and now sees Dr Ruiz"),
        ("I bank with Lloyds", "My uncle left Lloyds for Monzo"),
        ("My manager is Jonas", "My manager switched me to the late shift"),
        ("I live in Leeds", "Jonas moved me to Payments"),
        ("My editor is Vim", "We have changed courier to Parcelia"),
        ("I work at Initech", "My first job was at Globex in nineteen ninety"),
        ("I work at Initech", "I work out at PureGym"),
        ("I'm a nurse", "I'm a grandfather now"),
        ("I collect stamps from Peru", "I collect stamps from Chad"),
        ("User grows chard in bed 10", "User grows kale in bed 12"),
        ("Owns a Casio piano", "Owns a Yamaha piano"),
        ("I buy bread from Gails", "I buy wine from Majestic"),
    ],
)
def test_what_is_still_true_is_not_ended(first: str, second: str) -> None:
    talk = Conversation(first)
    before = talk.values
    talk.say(second)
    assert before
    assert before <= talk.values


def test_a_hedged_change_is_doubtful() -> None:
    (draft,) = Conversation("Jonas works at Acme").say("Jonas probably works at Globex")
    assert [claim.stance for claim in draft.claims] == [Stance.DOUBTFUL]


def test_a_correction_finds_the_slot_that_was_last_filled() -> None:
    talk = Conversation("My bike lock is the green one", "I changed to the yellow lock")
    (draft,) = talk.say("Correction: it is the orange lock")
    assert draft.correction
    assert talk.values == {"orange lock"}


def test_the_ending_beside_a_new_value_does_not_keep_the_fact_current() -> None:
    (draft,) = Conversation("I work at Initech").say("Quit Initech, I work at Globex now")
    assert [(claim.object, claim.stance, claim.incidental) for claim in draft.claims] == [
        ("Initech", Stance.NEGATED, True),
        ("Globex", Stance.CHANGED, False),
    ]


def test_a_new_value_in_an_if_question_is_doubtful() -> None:
    (draft,) = Conversation("I live in Ely").say("If I live in Leeds now, which airport is nearest?")
    assert [(claim.object, claim.stance) for claim in draft.claims] == [("Leeds", Stance.DOUBTFUL)]


def test_a_name_with_another_role_is_not_guessed_into_a_slot() -> None:
    talk = Conversation("I live in Ely", "My doctor is Dr Amin", "My neighbour is Cedric")
    assert talk.claims("I was born in Leeds.") == [("user", "comes_from", "Leeds")]
    assert ("user", "doctor", "Cedric") not in talk.claims("Cedric looks after bees these days")
