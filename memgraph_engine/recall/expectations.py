"""What sort of answer a question expects, such as a figure or a name, and whether a memory holds one."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memgraph_engine.models.word_vectors import word_similarities
from memgraph_engine.recall.question import Question
from memgraph_engine.recall.search import OwnerSearch
from memgraph_engine.rules.words import STOP_WORDS, stem, terms, words
from memgraph_engine.store.facts import Fact
from memgraph_engine.understanding import lexicon

_NAME = re.compile(r"(?<=[^\s.!?:])\s+[\"'“(]?([A-Z]\w+)")
_AUXILIARIES = frozenset("am is are was were do does did have has had can must will should".split())  # noqa: SIM905
_ENDS_THE_FOCUS = _AUXILIARIES | {"my", "our", "the", "s"}
_OPENER = re.compile(r"(?:wh(?:at|o|ere)s?|which|whom|when|how)$")
_AMOUNT = re.compile(r"\bhow (?:much|many|old|long|tall|far|big|often|heavy|high)\b")
_TIME = re.compile(r"\bwhen\b|\b(?:what|which) (?:time|days?|year|date|month)\b")
_NAMING = frozenset({"name", "named", "called"})
_FIGURES = lexicon.NUMBERS | {"half", "once", "twice", "dozen"}
_TIMES = frozenset(map(stem, lexicon.TIME_NOUNS | lexicon.MONTHS | {"ago", "daily", "weekly", "monthly"}))
_PLACING = frozenset({"in", "at", "to", "from", "on", "near"})
_WORDS_READ = 200


class Expectation:
    def __init__(self, search: OwnerSearch, is_attribute: NDArray[np.bool_]) -> None:
        question = search.question
        spoken = " ".join(question.words)
        place, opener = next(((n, word) for n, word in enumerate(question.words) if _OPENER.match(word)), (0, ""))
        named = _named_kind(question, is_attribute, place) if opener.startswith(("what", "which")) else []
        self.focus: int | None = next(reversed(named or np.flatnonzero(is_attribute).tolist()), None)
        """The cue that says what is wanted: "breed" in "what breed is my cat?", or else the attribute's last."""
        focus = [] if self.focus is None else [question.cues[self.focus].word]
        self._asked = {cue.term for cue in question.cues}
        self._signs = {
            "asks_amount": float(bool(_AMOUNT.search(spoken))),
            "asks_time": float(bool(_TIME.search(spoken))),
            "asks_name": float(opener.startswith("who") or not _NAMING.isdisjoint(question.words)),
            "asks_place": float(opener.startswith("where")),
            "asks_yes_or_no": float(not _AUXILIARIES.isdisjoint(question.words[:1])),
            "names_the_kind": float(bool(named)),
            "numeric_focus": float(
                word_similarities(search.engine.word_embedder, focus, ["number", "price"]).max(initial=0)
            ),
        }

    def signs(self, fact: Fact) -> dict[str, float]:
        said, asks = words(fact.text)[:_WORDS_READ], self._signs
        has_digit = any(letter.isdigit() for word in said for letter in word)
        has_figure = has_digit or not _FIGURES.isdisjoint(said)
        values = [edge.claim for edge in fact.statement.edges if self._is_new([edge.claim.object or ""])]
        has_name = self._is_new(_NAME.findall(fact.text)) or (bool(values) and fact.text.islower())
        has_place = any(claim.object_type in ("place", "organization") for claim in values) or _PLACING & {*said}
        return asks | {
            "has_figure": has_figure,
            "has_new_value": bool(values),
            "new_words": float(np.log1p(len({stem(word) for word in said if word not in STOP_WORDS} - self._asked))),
            "no_amount": asks["asks_amount"] * (not has_figure),
            "no_figure_for_focus": asks["numeric_focus"] * (not has_figure),
            "no_time": asks["asks_time"] * (not has_digit and _TIMES.isdisjoint(map(stem, said))),
            "no_name": max(asks["asks_name"], asks["asks_place"]) * (not has_name),
            "no_place": asks["asks_place"] * (not has_place),
        }

    def _is_new(self, names: Sequence[str]) -> bool:
        return not self._asked.issuperset(terms(" ".join(names)))


def _named_kind(question: Question, is_attribute: NDArray[np.bool_], opener_place: int) -> list[int]:
    """The cues straight after "what" or "which"."""
    return [
        index
        for index, cue in enumerate(question.cues)
        if is_attribute[index]
        and cue.place > opener_place
        and _ENDS_THE_FOCUS.isdisjoint(question.words[opener_place + 1 : cue.place])
    ]
