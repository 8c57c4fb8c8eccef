"""Extraction by a language model: it proposes facts, and only what the messages bear out is kept."""

import hashlib
import json
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from pydantic import ValidationError

from memgraph_engine.errors import ModelError
from memgraph_engine.models.llm import complete_checked
from memgraph_engine.models.protocols import LLM
from memgraph_engine.reading import llm_prompt
from memgraph_engine.reading.llm_grounding import Grounding
from memgraph_engine.reading.llm_prompt import SCHEMA, ProposedFact, build_prompt, read_field, shown_background
from memgraph_engine.reading.proposals import Background, Dropped, Extraction, Message, Proposal
from memgraph_engine.rules.ontology import Ontology

BATCH_MESSAGES = 8
BATCH_CHARS = 4000
CACHED_REPLIES = 256


@dataclass(frozen=True, slots=True)
class _Piece:
    """A message, or a part of a long one."""

    message: Message
    position: int
    offset: int


_Proposals: TypeAlias = tuple[tuple[int, ProposedFact | Dropped], ...]
"""Each fact with the place of its message in the batch."""


class LLMExtractor:
    """Thread-safe. `quality(text, role)` is the gate's score. Messages must already have passed the guard."""

    def __init__(self, llm: LLM, ontology: Ontology, quality: Callable[[str, str], float], floor: float) -> None:
        self._llm = llm
        self._ontology = ontology
        self._quality = quality
        self._floor = floor
        self._cache: OrderedDict[bytes, _Proposals] = OrderedDict()
        self._lock = threading.Lock()

    def extract(self, messages: Sequence[Message], background: Background) -> list[Extraction]:
        """One for each message. After a ModelError, a retry asks only for the batches that were not answered."""
        proposals: list[dict[str, Proposal]] = [{} for _ in messages]
        dropped: list[list[Dropped]] = [[] for _ in messages]
        for position, message in enumerate(messages):
            if message.role not in ("user", "assistant"):
                dropped[position].append(Dropped(message.text, "not_conversation"))
        for batch in _batches(messages):
            background = shown_background(background)
            spoken = [piece.message for piece in batch]
            for place, checked in self._check(spoken, background):
                piece = batch[place]
                dropped[piece.position] += checked.dropped
                for proposal in checked.proposals:
                    _keep(proposals[piece.position], proposal, piece.offset)
            background = Background(background.claims, background.recent + spoken)
        return [
            Extraction(tuple(sorted(kept.values(), key=lambda proposal: proposal.span)), tuple(dict.fromkeys(left_out)))
            for kept, left_out in zip(proposals, dropped, strict=True)
        ]

    def clear_cache(self) -> None:
        """Call it after an erase: cached replies hold what was said."""
        with self._lock:
            self._cache = OrderedDict()  # A call in flight still fills the old one.

    def _check(self, batch: list[Message], background: Background) -> Iterator[tuple[int, Extraction]]:
        proposals = self._propose(batch, background)
        context = [known.text for known in background.claims]
        context += [message.text for message in background.recent if message.role == "user"]
        for place, message in enumerate(batch):
            grounding = Grounding(message, " ".join(context), self._ontology, self._quality, self._floor)
            facts = [fact for at, fact in proposals if at == place]
            for fact in facts or [Dropped(message.text, "llm_found_nothing")]:
                yield place, Extraction(dropped=(fact,)) if isinstance(fact, Dropped) else grounding.check(fact)
            if message.role == "user":
                context.append(message.text)

    def _propose(self, batch: list[Message], background: Background) -> _Proposals:
        prompt = build_prompt(self._ontology, batch, background)
        key = hashlib.sha256(json.dumps([llm_prompt.PROMPT_VERSION, prompt]).encode()).digest()
        with self._lock:
            cache = self._cache
            if key in cache:
                cache.move_to_end(key)
                return cache[key]
        proposals = _read(complete_checked(self._llm, prompt, SCHEMA), len(batch))
        with self._lock:
            cache[key] = proposals
            if len(cache) > CACHED_REPLIES:
                cache.popitem(last=False)
        return proposals


def _keep(proposals: dict[str, Proposal], proposal: Proposal, offset: int) -> None:
    """Two facts with one text become one, with the claims of both."""
    if earlier := proposals.get(proposal.text):
        proposals[proposal.text] = replace(earlier, claims=tuple(dict.fromkeys(earlier.claims + proposal.claims)))
    else:
        proposals[proposal.text] = replace(proposal, span=(proposal.span[0] + offset, proposal.span[1] + offset))


def _read(reply: str, message_count: int) -> _Proposals:
    items = read_field(reply, "facts")
    if not isinstance(items, list):
        raise ModelError('The language model answered with "facts" that are not a list.')
    facts = tuple(_read_fact(item, message_count) for item in items)
    if facts and all(isinstance(fact, Dropped) for _, fact in facts):
        raise ModelError("The language model answered with no fact in the form that was asked for.")
    return facts


def _read_fact(item: object, message_count: int) -> tuple[int, ProposedFact | Dropped]:
    fields = item if isinstance(item, dict) else {"text": item}
    place = fields.get("message") if message_count > 1 else 0
    if isinstance(place, int) and 0 <= place < message_count:
        try:
            return place, ProposedFact.model_validate({**fields, "message": place})
        except ValidationError:
            pass
    else:
        place = 0
    return place, Dropped(str(fields.get("text"))[:200].encode(errors="replace").decode(), "llm_invalid_fact")


def _batches(messages: Sequence[Message]) -> Iterator[list[_Piece]]:
    batch: list[_Piece] = []
    for piece in _pieces(messages):
        size = sum(len(each.message.text) for each in (*batch, piece))
        if len(batch) == BATCH_MESSAGES or size > BATCH_CHARS:
            yield batch
            batch = []
        batch.append(piece)
    if batch:
        yield batch


def _pieces(messages: Sequence[Message]) -> Iterator[_Piece]:
    for position, message in enumerate(messages):
        text, start = message.text, 0
        while message.role in ("user", "assistant") and start < len(text):
            end = start + BATCH_CHARS
            if end < len(text):
                breaks = (text.rfind(mark, start + BATCH_CHARS // 2, end) + 1 for mark in ("\n", ". ", "。", " "))
                end = next(filter(None, breaks), end)
            if text[start:end].strip():
                yield _Piece(replace(message, text=text[start:end]), position, start)
            start = end
