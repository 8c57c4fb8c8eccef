"""`recall`: the standing memories, then what bears on the request, each with its later news, within a size."""

from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass, field
from math import log

from memgraph_engine.recall.block.lines import line_of
from memgraph_engine.recall.block.offers import Offer
from memgraph_engine.results import Recalled, Row
from memgraph_engine.rules import block
from memgraph_engine.rules.prose import shortened

_STANDING_SHARE = 0.4
_SHOWN_WHOLE = 2
_SHORTEST_EXCERPT = 40
_FOR_BREVITY = 0.05
# How near a line must be: any line, one that will not last, the nearest to a question, and one for a general request.
_NEAR, _NEAR_IF_PASSING, _NEAREST, _NEAR_IF_GENERAL = 0.05, 0.3, 0.2, 0.5

_NO_ROOM = "There was no room left for it{}. A larger max_chars would show it."


@dataclass(slots=True)
class _Entry:
    offer: Offer
    section: str
    reason: str
    whole: bool = False
    most: int = 1200
    news_ids: set[str] = field(init=False)
    ids: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self.news_ids = {news.fact.id for news in self.offer.news}
        self.ids = {self.offer.fact.id, *self.news_ids}


class Block:
    """`asked` are the request's terms."""

    def __init__(self, max_chars: int, asked: Set[str] = frozenset()) -> None:
        self._max_chars, self._asked = max_chars, asked
        self._entries: dict[str, _Entry] = {}
        self._size = 0
        self._shown: set[str] = set()
        self._lines: dict[tuple[str, bool, bool, int], str] = {}
        self.left_out: dict[str, str] = {}
        """By id, why."""

    def add_standing(self, offers: Sequence[Offer], share: float = _STANDING_SHARE) -> None:
        for offer in (offer for offer in offers if offer.fact.standing and not offer.has_ended):
            why = "it was pinned" if offer.fact.pinned else f"it reads like {_LABELS.get(offer.fact.label, 'one')}"
            self._try(_Entry(offer, block.STANDING, f"Standing: {why}."), int(share * self._max_chars))

    def add_relevant(
        self, offers: Sequence[Offer], *, is_question: bool, is_general: bool, is_sure: bool, top_k: int | None
    ) -> None:
        """`is_general`: the answer is the same whoever asks. `is_sure`: a lane or a threshold has chosen them."""
        is_answerless = is_question and all(offer.nearness + offer.support < _NEAREST for offer in offers)
        near = []
        for offer in offers:
            if is_general:
                is_near = offer.nearness >= _NEAR_IF_GENERAL or offer.support >= _NEAR_IF_GENERAL
            else:
                is_near = (
                    offer.nearness + offer.support >= _NEAR_IF_PASSING - (_NEAR_IF_PASSING - _NEAR) * offer.lasting
                )
            if is_sure or (is_near and not is_answerless):
                near.append(offer)
            else:
                cause = "The request needs nothing personal, and it" if is_general else "It"
                self.left_out[offer.fact.id] = f"{cause} is not near enough ({offer.nearness:.2f})."
        for place, offer in enumerate(sorted(near, key=lambda offer: -self._worth(offer))[:top_k], 1):
            reason = f"Number {place} for this request: nearness {offer.nearness:.2f}, lasts {offer.lasting:.2f}."
            entry = _Entry(offer, block.RELEVANT, reason, whole=place <= _SHOWN_WHOLE)
            if standing := self._entries.get(offer.fact.id):
                entry.section, entry.reason = standing.section, standing.reason
                self._try(entry, self._max_chars, int(_STANDING_SHARE * self._max_chars))
            elif not self._try(entry, self._max_chars) and place == 1:
                self._try_cut(entry)

    def recalled(self, exclude: Collection[str] = (), *, explain: bool = False) -> Recalled:
        """What is excluded keeps its room, or each turn of a conversation would dig further down the list."""
        text, shown = self._written(exclude)
        self.left_out |= dict.fromkeys(exclude, "Its id is in `exclude`.")
        rows: list[Row] = []
        for offer, _, reason in shown:
            rows.append(row := offer.row.copy())
            if explain:
                row["reason"] = reason
            else:
                row.pop("score_details", None)
        return Recalled(text=text, results=rows, abstained=all(section == block.STANDING for _, section, _ in shown))

    def _worth(self, offer: Offer) -> float:
        chars = sum(len(self._line(one)) for one in (offer, *offer.news))
        return offer.score - _FOR_BREVITY * log(chars)

    def _try(self, entry: _Entry, room: int, standing_room: int | None = None) -> bool:
        """Old news never goes in without the new."""
        memory_id, before = entry.offer.fact.id, self._entries
        # Most of a long list is tried on a block that is full.
        if memory_id in self._shown or self._size + len(self._line(entry.offer, entry=entry)) <= room:
            self._entries = before | {memory_id: entry}
            text, shown = self._written()
            is_within = standing_room is None or len(self._written(only=block.STANDING)[0]) <= standing_room
            if len(text) <= room and is_within:
                self._size, self._shown = len(text), {offer.fact.id for offer, _, _ in shown}
                return True
            self._entries = before
        self.left_out[memory_id] = _NO_ROOM.format(" and its later news" if entry.offer.news else "")
        return False

    def _try_cut(self, entry: _Entry) -> None:
        """The best line is cut sooner than left out."""
        entry.most = len(entry.offer.fact.text)
        while entry.most > _SHORTEST_EXCERPT and not self._try(entry, self._max_chars):
            entry.most = int(0.85 * entry.most)

    def _written(
        self, exclude: Collection[str] = (), only: str | None = None
    ) -> tuple[str, list[tuple[Offer, str, str]]]:
        """The text, and for each line its memory, its section and its reason."""
        sections: dict[str, list[str]] = {block.STANDING: [], block.RELEVANT: []}
        shown, told = [], set(exclude)
        entries = [entry for entry in self._entries.values() if only in (None, entry.section)]
        with_news = [entry for entry in entries if entry.offer.news and entry.offer.fact.id not in exclude]
        for entry in entries:
            is_news = with_news and any(_is_news_of(entry, other) for other in with_news)
            is_first = True
            for offer in () if is_news else (entry.offer, *entry.offer.news):
                if (memory_id := offer.fact.id) not in told:
                    own = self._entries.get(memory_id)
                    later = not is_first and offer.fact.last_said_at >= entry.offer.fact.last_said_at
                    sections[entry.section].append(self._line(offer, later, own))
                    reason = own.reason if own else f"Later news of: {shortened(entry.offer.fact.text, 60)}"
                    shown.append((own.offer if own else offer, entry.section, reason))
                    told.add(memory_id)
                    is_first = False
        return block.framed(sections), shown

    def _line(self, offer: Offer, later: bool = False, entry: _Entry | None = None) -> str:
        key = (offer.fact.id, later, bool(entry and entry.whole), entry.most if entry else 1200)
        if key not in self._lines:
            self._lines[key] = line_of(offer, self._asked, later=later, whole=key[2], most=key[3])
        return self._lines[key]


_LABELS: dict[str | None, str] = {"rule": "a rule for the agent", "safety": "a constraint of health or safety"}


def _is_news_of(entry: _Entry, other: _Entry) -> bool:
    """It will be written under `other`, and so will its own news."""
    return entry.section == other.section and entry.ids <= other.news_ids
