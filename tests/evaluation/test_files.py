import gzip
import json
from datetime import UTC, datetime

import pytest

from memgraph_engine.adapters.evaluation.benchmark_file import BenchmarkFile
from tests.evaluation.samples import locomo, longmemeval, saved


def test_locomo_is_read_in_order_with_captions_and_untidy_labels(tmp_path):
    file = BenchmarkFile(saved(tmp_path, locomo()))
    ((turns, questions),) = file
    assert (file.benchmark, file.questions) == ("LoCoMo", 4)
    assert [turn.id for turn in turns] == ["D2:1", "D2:2", "D2:3", "D10:1"]
    assert turns[-1][2:] == (
        datetime(2023, 6, 3, 0, 5, tzinfo=UTC),
        "user",
        "Inés",
        "I bought a red kayak. [shares a photo: a boat on a lake]",
    )
    assert [(one.category, one.answer, one.evidence, one.lost_evidence) for one in questions] == [
        ("single-hop", "A kayak", {"D10:1"}, 1),
        ("temporal", "2021", {"D2:2", "D2:3"}, 0),
        ("unanswerable", None, set(), 0),
        ("open-domain", "With bees", set(), 0),
    ]


def test_longmemeval_is_told_by_date_and_an_update_wants_only_the_newest_turn(tmp_path):
    (turns, (question,)), (_, (unanswerable,)) = BenchmarkFile(saved(tmp_path, longmemeval()))
    assert [turn.text for turn in turns] == ["I live in Ghent.", "I moved to Porto."]
    assert question.evidence == {turns[1].id}
    assert question.asked_at == datetime(2023, 5, 30, 23, 40, tzinfo=UTC)
    assert (unanswerable.category, unanswerable.answer) == ("unanswerable", None)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("layout", ["list", "lines"])
def test_files_as_people_save_them(tmp_path, encoding, layout):
    samples = locomo() * 2
    clean = list(BenchmarkFile(saved(tmp_path, samples)))
    lines = "".join(f"{json.dumps(one, ensure_ascii=False)}\r\n\r\n" for one in samples)
    assert list(BenchmarkFile(saved(tmp_path, samples if layout == "list" else lines, encoding))) == clean


def test_a_limit_counts_questions_and_reads_no_further(tmp_path):
    cut_short = json.dumps(locomo() * 3)[:-40]
    assert [len(history.questions) for history in BenchmarkFile(saved(tmp_path, cut_short), 5)] == [4, 1]


def edited(samples, old, new):
    assert old in json.dumps(samples)
    return json.dumps(samples).replace(old, new)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not whole JSON"),
        ("[]", "holds no questions"),
        (json.dumps(longmemeval())[:-40], "not whole JSON"),
        ("[" * 100_000, "nested more than"),
        (gzip.compress(b"[]"), "is an archive"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (b'[{"qa": "caf\xc3\xa9 cr\xc3\xa8me \xff"}]', "is damaged"),
        ([{"memory": "x"}], "item 1, is neither LoCoMo"),
        (locomo() + longmemeval(), "mixes LoCoMo and LongMemEval"),
        (edited(locomo(), '"category": 2', '"category": 9'), "item 1: qa.1.category"),
        (edited(locomo(), '"answer": 2021,', ""), "has no answer"),
        (edited(locomo(), "session_2_date_time", "when"), "session_2_date_time is missing"),
        (edited(locomo(), "8 May, 2023", "8/5/23"), "is not a time such as"),
        (edited(longmemeval(), '["2023/01/02 (Mon) 10:00"]', "[]"), "item 2: haystack_dates and"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_bad_file_is_refused_before_anything_starts(mge_alone, tmp_path, content, cause):
    assert cause in mge_alone("eval", saved(tmp_path, content)).error
    assert not (tmp_path / "home").exists()


def test_what_is_no_file_is_refused(mge_alone, tmp_path):
    assert "cannot be read" in mge_alone("eval", tmp_path / "missing.json").error
    assert "is not a file" in mge_alone("eval", tmp_path).error
    assert "--limit" in mge_alone("eval", tmp_path, "--limit", 0).error
