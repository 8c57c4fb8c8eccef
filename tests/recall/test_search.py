import pytest

from memgraph_engine import InvalidInputError


def texts(found):
    return [row["memory"] for row in found["results"]]


@pytest.fixture
def homes(memory, user):
    for city, since in (("Tartu", "2015"), ("Graz", "2019-06"), ("Nantes", "2023-02")):
        memory.add_fact("me", "lives_in", city, text=f"I live in {city}", valid_from=since, user_id=user)
    return user


def test_a_question_in_the_present_gets_only_what_holds(memory, homes):
    assert texts(memory.search("Where do I live?", user_id=homes)) == ["I live in Nantes"]


def test_reference_date_picks_the_value_of_that_time(memory, homes):
    assert texts(memory.search("Where do I live?", user_id=homes, reference_date="2020")) == ["I live in Graz"]


@pytest.mark.parametrize(
    ("question", "cities"),
    [
        ("Where did I live in March 2017?", {"Tartu"}),
        ("Where did I live in 2019?", {"Tartu", "Graz"}),
        ("Where was I living after 2023?", {"Graz", "Nantes"}),
        ("Where did I live in the early 2010s?", set()),
        ("Where have I ever lived?", {"Tartu", "Graz", "Nantes"}),
    ],
)
def test_the_question_itself_can_name_the_time(memory, homes, question, cities):
    assert {text.split()[-1] for text in texts(memory.search(question, user_id=homes))} == cities


@pytest.mark.parametrize(("question", "city"), [("before?", "Graz"), ("before Graz?", "Tartu")])
def test_the_value_before_comes_first(memory, homes, question, city):
    assert texts(memory.search(f"Where did I live {question}", user_id=homes))[0] == f"I live in {city}"


def test_the_newest_can_be_listed_first(memory, homes):
    first = memory.get_all(user_id=homes, include_history=True, newest_first=True, top_k=2)
    rest = memory.get_all(user_id=homes, include_history=True, newest_first=True, offset=first["next_offset"])
    assert texts(first) + texts(rest) == ["I live in Nantes", "I live in Graz", "I live in Tartu"]


def test_a_date_outside_the_question_does_not_move_it(memory, homes):
    assert texts(memory.search("I was so tired in 2016. Where do I live?", user_id=homes)) == ["I live in Nantes"]


@pytest.mark.parametrize("text", ["Bins go out on Monday", "My car is the one that I bought in 2019"])
def test_a_memory_that_names_a_date_is_found_by_its_own_words(memory, user, text):
    memory.add(text, infer=False, user_id=user)
    assert texts(memory.search(text, user_id=user)) == [text]


def test_reference_date_is_today_for_dates_in_the_question(memory, homes):
    found = memory.search("Where did I live last year?", user_id=homes, reference_date="2021-05-01")
    assert texts(found) == ["I live in Graz"]


def test_past_grammar_alone_does_not_bring_back_a_replaced_value(memory, user):
    for place, since in (("Leeds", "2001"), ("York", "2002")):
        memory.add_fact("Tove", "was born in", place, exclusive=True, valid_from=since, user_id=user)
    assert texts(memory.search("Where was Tove born?", user_id=user)) == ["Tove was born in York"]


def test_known_at_gives_the_belief_of_that_time(memory, user):
    memory.add_fact("me", "lives_in", "Tartu", valid_from="2015", timestamp="2020", user_id=user)
    memory.add_fact("me", "lives_in", "Graz", valid_from="2019", timestamp="2024", user_id=user)
    asked = {"user_id": user, "reference_date": "2021"}
    assert texts(memory.search("Where do I live?", known_at="2022", **asked)) == ["me lives in Tartu"]
    assert texts(memory.search("Where do I live?", **asked)) == ["me lives in Graz"]


@pytest.mark.parametrize("year", ["0001", "2024", "9999"])
def test_a_memory_is_found_by_meaning_from_its_first_instant(memory, user, year):
    memory.add("Thunderstorms frighten the dog", infer=False, valid_from=year, user_id=user)
    assert texts(memory.search("pet anxiety", user_id=user, reference_date=year)) == ["Thunderstorms frighten the dog"]


def test_a_filter_finds_matches_that_the_indexes_rank_last(memory, user):
    teas = [
        {"subject": f"tin {n}", "predicate": "holds", "object": f"green tea {n}", "user_id": user} for n in range(150)
    ]
    memory.add_facts(teas)
    memory.add("The fence needs paint", infer=False, user_id=user, run_id="garden", metadata={"topic": "chores"})
    assert texts(memory.search("green tea", user_id=user, run_id="garden")) == ["The fence needs paint"]
    assert texts(memory.search("green tea", filters={"user_id": user, "topic": "chores"})) == ["The fence needs paint"]
    assert len(memory.search("green tea", user_id=user)["results"]) == 20
    assert len(memory.search("green tea", user_id=user, limit=120)["results"]) == 120


def test_an_agent_is_searched_across_all_its_users(memory, user):
    hobbies = ["knits socks"] * 19 + ["restores old sailing boats"]
    memory.add_facts(
        {"subject": "me", "predicate": "hobby", "object": hobby, "user_id": f"{user}-{n}", "agent_id": user}
        for n, hobby in enumerate(hobbies)
    )
    (row,) = memory.search("sailing", agent_id=user, top_k=1)["results"]
    assert row["user_id"] == f"{user}-19"


def test_scores_fall_from_the_top_and_threshold_cuts_them(memory, user):
    for text in ("The kettle is descaled monthly", "Invoices go out on Fridays", "The cat hates the vacuum"):
        memory.add(text, infer=False, user_id=user)
    rows = memory.search("descaling the kettle", user_id=user, threshold=0, explain=True)["results"]
    scores = [row["score"] for row in rows]
    assert 1 >= scores[0] > scores[1] >= scores[2] >= 0
    assert rows[0]["score_details"]["words"] > 0 == rows[1]["score_details"]["words"]
    cut = memory.search("descaling the kettle", user_id=user, threshold=(scores[0] + scores[1]) / 2)
    assert texts(cut) == ["The kettle is descaled monthly"]


def test_the_reply_to_a_matching_turn_is_found_for_the_speaker_named(memory, user):
    talk = [
        ("Ilse", "The weather has been dreadful all week and my roof leaks."),
        ("Odo", "Mine too, the gutters are full of leaves."),
        ("Ilse", "Which instrument did you end up buying for the orchestra?"),
        ("Odo", "A second-hand one in the end, made of maple, from a shop by the canal."),
        ("Ilse", "My bicycle has a puncture again, so I walked here."),
        ("Odo", "I baked rye bread for everyone this morning."),
    ]
    memory.add([{"role": "user", "name": name, "content": text} for name, text in talk], infer=False, user_id=user)
    rows = memory.search("What instrument did Odo buy?", user_id=user, top_k=2)["results"]
    assert talk[3][1] in [row["memory"] for row in rows]


def test_rerank_adds_the_cross_encoders_judgement(memory, user):
    for text in ("People keep asking how tall the tower is", "The tower rises 96 metres above the square"):
        memory.add(text, infer=False, user_id=user)
    rows = memory.search("How tall is the tower?", user_id=user, rerank=True, explain=True, threshold=0)["results"]
    judged = {row["memory"].split()[0]: row["score_details"]["rerank"] for row in rows}
    assert judged["The"] > judged["People"]


@pytest.mark.parametrize("arguments", [{"top_k": -1}, {"top_k": 10**6}, {"threshold": 2}, {"known_at": "soon"}])
def test_a_bad_argument_is_named(memory, user, arguments):
    with pytest.raises(InvalidInputError, match=next(iter(arguments))):
        memory.search("tea", user_id=user, **arguments)
