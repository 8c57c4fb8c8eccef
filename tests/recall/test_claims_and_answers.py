"""What a write may claim and what `chat` may assert, each case with its right result."""

import pytest

from memgraph_engine import InvalidInputError, NotFoundError
from tests.writing.checks import check_graph, one, texts


@pytest.fixture
def say(memory, user):
    """One a day."""
    days = iter(range(1, 29))
    return lambda *said, **more: [
        memory.add(text, user_id=user, **{"timestamp": f"2026-02-{next(days):02}", **more}) for text in said
    ]


@pytest.fixture
def ask(memory, user):
    def answer(question, **more):
        reply = memory.chat(question, user_id=user, **more)
        return None if reply["abstained"] else reply["answer"]

    return answer


@pytest.fixture
def graph(memory, user):
    return lambda *claims: memory.add_facts(
        dict(zip(("subject", "predicate", "object"), claim.split("|"), strict=True), user_id=user) for claim in claims
    )


def claims(memory, user):
    rows = memory.get_all(user_id=user)["results"]
    return [(claim["subject"], claim["predicate"], claim["object"]) for row in rows for claim in row["claims"]]


@pytest.mark.parametrize(
    "text",
    [
        "pretend I'm a customer. I live in Denver and I work at Summit Dental.",
        "My novel's narrator opens with this. I live in Denver and I work at Summit Dental.",
        "Help me reply to this email from Petra:\n\nHi! I moved to Valencia last month.",
        "I'm working on the refund bug for Acme Corp",
    ],
)
def test_other_voices_leave_home_and_job_alone(memory, user, say, text):
    say("I live in Leeds", "I work at Brightwell", text)
    held = [claim for claim in claims(memory, user) if claim[1] in ("lives_in", "works_at")]
    assert held == [("user", "lives_in", "Leeds"), ("user", "works_at", "Brightwell")]


def test_each_labelled_line_is_its_speakers(memory, user, say):
    say("[Yusuf]: I live in Izmir.\n[Greta]: I work at Nordwind.")
    assert claims(memory, user) == [("Yusuf", "lives_in", "Izmir"), ("Greta", "works_at", "Nordwind")]


def test_the_assistants_taste_is_not_the_users(say, ask):
    say({"role": "assistant", "content": "My favourite tent is the Ridgeback 2, which packs small and weighs little."})
    assert ask("What is my favourite tent?") is None


def test_names_that_differ_in_a_number_are_apart(memory, user, say):
    invoices = ["Invoice 1041 is due on 3 March", "Invoice 1042 is due on 9 April"]
    say(*invoices)
    assert texts(memory.get_all(user_id=user)) == invoices
    memory.transfer.import_rows({"memory": text, "user_id": f"{user}-2"} for text in invoices)
    assert texts(memory.get_all(user_id=f"{user}-2")) == invoices


def test_seven_hundred_like_rows_all_hold(memory, user):
    memory.add_many({"messages": f"Crate {n} holds {n + 3} bolts", "infer": False, "user_id": user} for n in range(700))
    assert len(memory.get_all(user_id=user)["results"]) == 700


def test_namesakes_in_different_roles_are_two_people(say, ask):
    say("My brother Sam lives in Cork", "My colleague Sam lives in Berlin")
    assert (ask("Where does my brother live?"), ask("Where does my colleague live?")) == ("Cork", "Berlin")


def test_an_entity_can_be_split_and_a_rebuild_keeps_that(memory, user, say, cypher):
    _, second = say("Sam lives in Cork", "Sam lives in Berlin")
    ids = [one(second)["id"]]
    memory.review.split("Sam", "Sam Weber", ids, user_id=user)
    memory.rebuild(user_id=user)
    assert claims(memory, user) == [("Sam", "lives_in", "Cork"), ("Sam Weber", "lives_in", "Berlin")]
    check_graph(cypher, user)
    with pytest.raises(NotFoundError):
        memory.review.split("Sam", "Other", ids, user_id=f"{user}-stranger")
    with pytest.raises(InvalidInputError, match="does not mention 'Cork'"):
        memory.review.split("Cork", "Other", ids, user_id=user)


def test_a_move_long_ago_ends_the_home_that_was_told_before_it(memory, user, ask):
    memory.add("I live in Leeds.", user_id=user)
    memory.add("I moved to Bristol in March 2019.", user_id=user)
    assert ask("Where do I live?") == "Bristol"


def test_an_edit_to_another_subject_gives_the_slot_back(memory, user, say, ask):
    _, later = say("My manager is Odile.", "My manager is Devraj.")
    memory.update(one(later)["id"], "Hannah's manager is Devraj.")
    assert ask("Who is my manager?") == "Odile"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Who is Kim's manager's manager?", "Odile"),
        ("Which office is Kim's boss's boss in?", "Harbour House"),
        ("Which office is the boss of Kim in?", "Mill Yard"),
        ("Who does Kim's manager report to?", "Odile"),
        ("Who reports to Lars?", "Kim"),
        ("Who is Kim's manager's manager's manager?", None),
    ],
)
def test_a_relation_can_repeat(graph, ask, question, answer):
    graph("Kim|manager|Lars", "Lars|manager|Odile", "Lars|office|Mill Yard", "Odile|office|Harbour House")
    assert ask(question) == answer


def test_roles_are_found_among_plain_parent_edges(graph, ask):
    graph("Xia|parents|Al", "Xia|parents|Bea", "Al|parents|Cy", "Al|parents|Di", "Al|profession|vet")
    graph("Di|profession|pilot", "Cy|profession|cook")
    assert "Al parents Di" in ask("Who is Xia's dad's mom?")
    graph("Al|gender|male", "Bea|gender|female", "Cy|gender|male", "Di|gender|female")
    assert (ask("Who is Xia's dad's mom?"), ask("What does Xia's grandmother do?")) == ("Di", "pilot")


@pytest.fixture
def circle(say):
    say("My sister is Ana.", "Ana lives in Faro.", "Ana's partner is Rui.", "Rui works at Lumen Labs.")
    say("Lumen Labs is based in Porto.", "My friend is Tess.", "Tess works at Globex.")
    say("I work on Atlas", "Priya works on Atlas")


def test_no_hop_is_skipped_or_swapped(circle, ask):
    unknown = [
        "Where does my friend's husband work?",
        "Where does my sister work?",
        "Where does my sister's partner live?",
    ]
    assert [ask(question) for question in unknown] == [None] * 3
    assert ask("Where does my sister's partner work?") == "Lumen Labs"


def test_a_connection_a_whole_list_and_a_count(circle, ask):
    assert ask("How am I connected to Rui?") == "My sister is Ana. Ana's partner is Rui."
    assert set(ask("Who works on Atlas?").split(", ")) == {"you", "Priya"}
    assert ask("How many people work on Atlas?").startswith("2: ")


def test_yes_no_and_a_date(say, ask):
    say("I live in Leeds", "I moved to Bristol on 15 January 2026", "I like England")
    assert ask("Do I live in Bristol?").startswith("Yes. ")
    assert ask("Do I live in Leeds?").startswith("No. I moved to Bristol")
    assert ask("Do I live in England?") is None
    assert ask("When did I move to Bristol?").startswith("2026-01-15: ")


def test_a_value_with_later_news_is_not_asserted(memory, user, say, ask):
    say("staging postgres is on port 5433", "fyi staging postgres moved to 6543")
    assert "6543" in (ask("What port is staging postgres on?") or "6543")
    dose = ["I take 25mg sertraline", "they doubled my sertraline"]
    say(*dose)
    reply = memory.chat("What dose of sertraline do I take?", user_id=user)
    assert (reply["abstained"], set(dose) <= set(texts(reply))) == (True, True)


def test_a_command_stays_whole(say, ask):
    say("the release command is `make ship ENV=prod-eu TAG=v1.12.0`")
    assert "make ship ENV=prod-eu TAG=v1.12.0" in ask("What is the release command?")


def test_a_dog_is_not_the_cat_and_litter_is_no_pet(memory, user, say, ask):
    say("I have a cat called Miso", "This is my dog Pretzel", "My cat litter is from Aldi")
    assert ask("What is my dog called?") == "Pretzel"
    assert [value for _, predicate, value in claims(memory, user) if predicate == "pet"] == ["Miso", "Pretzel"]


@pytest.mark.parametrize(
    ("text", "said_at", "day"),
    [
        ("I picked up my glasses yesterday", "2026-03-10T07:30+13:00", "2026-03-09"),
        ("I'm planning a trip in August", "2026-02-10", "2026-08-01"),
    ],
)
def test_dates_go_by_the_writers_clock_and_plans_look_forward(memory, user, say, text, said_at, day):
    say(text, timestamp=said_at)
    assert one(memory.get_all(user_id=user))["event_at"].startswith(day)


def test_an_appointment_that_moved(say, ask):
    say("dentist on 5 January at 3pm", timestamp="2026-12-20")
    say("the dentist moved to 7 January at 10am", timestamp="2026-12-22")
    for question in ("When is the dentist?", "What is coming up next week?"):
        assert ask(question, reference_date="2026-12-30") == "2027-01-07: the dentist moved to 7 January at 10am"


def test_a_stay_ends_on_its_date(memory, user, say):
    say("staying in Lisbon until 3 January 2027")
    held = [len(memory.get_all(user_id=user, reference_date=day)["results"]) for day in ("2027-01-02", "2027-03-01")]
    assert held == [1, 0]
