import uuid

import pytest

UNKNOWN = "I don't know. The chat history does not contain this information."


@pytest.fixture(scope="module")
def told(memory):
    user = f"answers-{uuid.uuid4().hex}"
    facts = [
        ("me", "sister", "Runa", "Runa is my sister", "2010"),
        ("Runa", "occupation", "glassblower", "Runa works as a glassblower", "2010"),
        ("me", "friend", "Piet", "Piet is a friend of mine", "2010"),
        ("me", "allergic_to", "latex", "I am allergic to latex", "2010"),
        ("me", "allergic_to", "sesame", "I am allergic to sesame", "2011"),
        ("me", "car", "Skoda Fabia", "I drive a Skoda Fabia", "2012"),
        ("me", "car", "Volvo V60", "I drive a Volvo V60", "2016"),
        ("me", "car", "Kia Niro", "I drive a Kia Niro", "2022"),
        ("me", "dentist", "Dr Aho", "My dentist is Dr Aho", "2023"),
        ("me", "dentist", "Dr Berg", "My dentist is Dr Berg", "2023"),
    ]
    memory.add_facts(
        {"subject": s, "predicate": p, "object": o, "text": text, "valid_from": since, "user_id": user}
        for s, p, o, text, since in facts
    )
    memory.add("The boiler's reset switch hides behind the left panel", infer=False, user_id=user)
    return user


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What car do I drive?", "Kia Niro"),
        ("What car did I drive in 2018?", "Volvo V60"),
        ("What car did I drive before the Volvo?", "Skoda Fabia"),
        ("What was my previous car?", "Volvo V60"),
        ("What is my sister's job?", "glassblower"),
        ("What am I allergic to?", "sesame, latex"),
        ("How do I reset the boiler?", "The boiler's reset switch hides behind the left panel"),
    ],
)
def test_chat_gives_the_value_or_the_memory(memory, told, question, answer):
    reply = memory.chat(question, user_id=told)
    assert (reply["answer"], reply["abstained"]) == (answer, False)
    assert answer.split(",")[0] in " ".join(row["memory"] for row in reply["results"][:2])


def test_chat_names_both_sides_of_a_conflict(memory, told):
    answer = memory.chat("Who is my dentist?", user_id=told)["answer"]
    assert all(part in answer for part in ("Dr Aho", "Dr Berg", "conflict"))


@pytest.mark.parametrize(
    "question",
    [
        "What is my shoe size?",
        "What is my brother's job?",
        "What is Piet allergic to?",
        "What car does Runa drive?",
        "Where does Runa live?",
        "What car did I drive in 2005?",
    ],
)
def test_chat_abstains_on_the_unknown_and_on_near_misses(memory, told, question):
    reply = memory.chat(question, user_id=told)
    assert (reply["answer"], reply["abstained"]) == (UNKNOWN, True)


def test_an_owner_with_no_memories_gets_nothing(memory, user):
    assert memory.search("anything", user_id=user) == {"results": []}
    assert memory.recall("anything", user_id=user) == {"text": "", "results": [], "abstained": True}
    assert memory.chat("anything?", user_id=user)["answer"] == UNKNOWN


def test_recall_marks_a_conflict(memory, told):
    lines = memory.recall("Who is my dentist?", user_id=told)["text"].splitlines()[2:4]
    assert sorted(line.partition(" since ")[2] for line in lines) == [
        f'2023-01-01, in conflict: "My dentist is Dr {name}"' for name in ("Aho", "Berg")
    ]


def test_recall_is_empty_when_nothing_is_relevant(memory, told):
    assert memory.recall("Explain how a B-tree splits its pages.", user_id=told)["abstained"]


def test_recall_serves_a_request_that_is_no_question(memory, told):
    assert "sesame" in memory.recall("Suggest a snack that is safe with food allergies.", user_id=told)["text"]


@pytest.mark.parametrize("prompt", ["Who is my dentist? I like jazz.", "Who is my dentist, and where is my passport?"])
def test_recall_serves_a_question_that_has_company(memory, told, prompt):
    assert "Dr Aho" in memory.recall(prompt, user_id=told)["text"]
