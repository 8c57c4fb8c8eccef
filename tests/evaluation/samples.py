"""Invented conversations in the two benchmarks' formats."""

import json


def locomo():
    def turn(dia_id, speaker, text, **more):
        return {"speaker": speaker, "dia_id": dia_id, "text": text, **more}

    conversation = {
        "speaker_a": "Inés",
        "speaker_b": "Tobias",
        "session_10_date_time": "12:05 am on 3 June, 2023",
        "session_10": [
            turn("D10:1", "Inés", "I bought a red kayak.", img_url=["kayak.jpg"], blip_caption="a boat on a lake"),
        ],
        "session_2_date_time": "1:56 pm on 8 May, 2023",
        "session_2": [
            turn("D2:1", "Inés", "I work as a beekeeper."),
            turn("D2:2", "Tobias", "I moved to Tromsø in 2021."),
            turn("D2:3", "Inés", "ok thanks"),
        ],
        "session_11_date_time": "9:00 am on 9 June, 2023",
    }
    qa = [
        {"question": "What did Inés buy?", "answer": "A kayak", "evidence": ["D10:01", "D7:9"], "category": 4},
        {"question": "When did Tobias move to Tromsø?", "answer": 2021, "evidence": ["D2:2; D:2:3"], "category": 2},
        {"question": "Which violin does Zoltan play?", "adversarial_answer": "x", "evidence": ["D2:1"], "category": 5},
        {"question": "Where does Inés work?", "answer": "With bees", "evidence": [], "category": 3},
    ]
    return [{"sample_id": "conv-1", "conversation": conversation, "qa": qa, "session_summary": {}}]


def longmemeval():
    def said(content, **more):
        return [{"role": "user", "content": content, **more}, {"role": "assistant", "content": " "}]

    moved = {
        "question_id": "a1",
        "question_type": "knowledge-update",
        "question": "Where do I live?",
        "answer": "Porto",
        "question_date": "2023/05/30 (Tue) 08:00",
        "haystack_dates": ["2023/05/30 (Tue) 23:40", "2023/01/02 (Mon) 10:00"],
        "haystack_session_ids": ["answer_2", "answer_1"],
        "haystack_sessions": [said("I moved to Porto.", has_answer=True), said("I live in Ghent.", has_answer=True)],
        "answer_session_ids": ["answer_1", "answer_2"],
    }
    never_told = {
        **moved,
        "question_id": "a2_abs",
        "haystack_dates": ["2023/01/02 (Mon) 10:00"],
        "haystack_sessions": [said("My cat is called Miso.")],
    }
    return [moved, never_told]


def saved(folder, content, encoding="utf-8"):
    path = folder / "benchmark.dat"
    text = content if isinstance(content, str | bytes) else json.dumps(content, ensure_ascii=False, indent=1)
    path.write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
    return path
