"""A search as the public calls make it, and `recall` and `chat` on top of that."""

from collections.abc import Callable, Iterable
from functools import cache

from memgraph_engine.api.arguments import SearchArguments, checked_items, read_options, size_of
from memgraph_engine.consolidation.usage import Usage
from memgraph_engine.engine import Engine
from memgraph_engine.errors import ModelError
from memgraph_engine.lanes import serving
from memgraph_engine.lanes.fence import Fence
from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.reading.safety.guard import redact
from memgraph_engine.recall.answering import answers, by_model
from memgraph_engine.recall.asking.question import has_unread_tense, read_question
from memgraph_engine.recall.block.offers import Offer, offers
from memgraph_engine.recall.block.prompt_block import Block
from memgraph_engine.recall.block.why_not import why_not
from memgraph_engine.recall.reranking import RERANKED, rerank
from memgraph_engine.recall.search import Finding, search, without_noise
from memgraph_engine.recall.view import ReadOptions
from memgraph_engine.results import Answer, Recalled
from memgraph_engine.rules import limits
from memgraph_engine.rules.instants import clock
from memgraph_engine.rules.limits import checked_count, checked_text
from memgraph_engine.rules.words import terms
from memgraph_engine.warning_codes import warn

_WEIGHED = 60
_IN_A_LANE = 12
_IMPERSONAL = 0.7


def checked_query(value: object, name: str = "The query") -> str:
    """It goes to the embedder, and perhaps to a language model."""
    return redact(checked_text(value, name, limits.MAX_QUERY_CHARS)).text


class Search:
    """One query with its arguments, checked."""

    def __init__(
        self, engine: Engine, query: object, arguments: SearchArguments, *, with_history: bool = False
    ) -> None:
        self._with_history = with_history
        self._engine, self._reranks = engine, arguments.get("rerank")
        self.text = serving.with_task_tags(checked_query(query), arguments.get("task_tags"))
        self.options, self.lane = read_options(arguments, SearchArguments), arguments.get("lane")
        self.top_k = size_of(arguments.get("top_k"), arguments.get("limit"), limits.MAX_SEARCH_TOP_K)
        given = arguments.get("threshold")
        self.threshold = None if given is None else limits.checked_share(given, "threshold")
        self.vector_of: Callable[[str], list[float]] = cache(
            lambda text: embed_checked(engine.embedder, [text])[0].tolist()
        )

    def findings(self, count: int, in_a_lane: Callable[[serving.LaneSearch, int], list[Finding]]) -> list[Finding]:
        if self.lane is None:
            found = self._find(count)
        else:
            found = in_a_lane(serving.LaneSearch(self._engine, self.options, self.lane, self.text, self._find), count)
        return [finding for finding in found if finding.score >= (self.threshold or 0)]

    def best(self, by_default: int) -> list[Finding]:
        found = self.findings(by_default if self.top_k is None else self.top_k, serving.LaneSearch.ranked)
        return without_noise(found) if self.threshold is None else found

    def weighed(
        self, in_a_lane: Callable[[serving.LaneSearch, int], list[Finding]]
    ) -> tuple[list[Finding], list[Offer]]:
        """What the search finds, and all that a block could be made of."""
        findings = self.findings(_IN_A_LANE if self.lane else max(_WEIGHED, self.top_k or 0), in_a_lane)
        found = offers(self._engine, self.options, self.text, self.vector_of(self.text), findings)
        return findings, in_lane(self._engine, self.options, self.lane, found, {one.seen.fact.id for one in findings})

    def block(self, findings: list[Finding], weighed: list[Offer], max_chars: int) -> Block:
        chosen, is_sure = {one.seen.fact.id for one in findings}, self.lane is not None or self.threshold is not None
        block = Block(max_chars, set(terms(self.text)))
        block.add_standing(weighed)
        block.add_relevant(
            [offer for offer in weighed if not is_sure or offer.fact.id in chosen],
            is_question=self.text.rstrip().endswith(("?", "？")),
            is_general=self._engine.rater.rate([self.text])[0].impersonal >= _IMPERSONAL,
            is_sure=is_sure,
            top_k=self.top_k,
        )
        return block

    def _find(self, count: int) -> list[Finding]:
        wanted = max(count, RERANKED * bool(self._reranks))
        found = search(self._engine, self.text, self.options, wanted, self.vector_of, with_history=self._with_history)
        return rerank(self._engine, self.text, found)[:count] if self._reranks else found


def recall(
    engine: Engine,
    usage: Usage,
    query: str,
    max_chars: int,
    exclude: Iterable[str],
    named: str | None,
    arguments: SearchArguments,
) -> Recalled:
    max_chars, seen = checked_count(max_chars, "max_chars"), set(checked_items(exclude, "exclude", str, "ids"))
    named = None if named is None else checked_text(named, "why_not", limits.MAX_NAME_CHARS)
    asked = Search(engine, query, arguments, with_history=has_unread_tense(checked_query(query)))
    findings, weighed = asked.weighed(serving.LaneSearch.relevant)
    block = asked.block(findings, weighed, max_chars)
    result = block.recalled(seen, explain=bool(arguments.get("explain")))
    # Whoever asks for the reasons is inspecting the block, which must not strengthen what is in it.
    served = set() if arguments.get("explain") else {row["id"] for row in result["results"]}
    usage.note([offer.fact for offer in weighed if offer.fact.id in served and offer.fact.listed])
    if named is not None:
        rows = [offer.row for offer in weighed]
        result["left_out"] = why_not(engine, asked.options, named, result["results"], rows, block.left_out)
    return result


def chat(engine: Engine, query: str, arguments: SearchArguments) -> Answer:
    if engine.llm is None:
        return _locally(engine, Search(engine, query, arguments))
    asked = Search(engine, query, arguments, with_history=True)
    now = clock() if asked.options.reference is None else asked.options.reference
    try:
        found = by_model.answer(engine, engine.llm, asked.text, now, _evidence(asked)[1])
    except ModelError as error:
        warn(found := _locally(engine, Search(engine, query, arguments)), "answered_without_llm", str(error))
    found["results"] = found["results"][: asked.top_k]
    return found


def _evidence(asked: Search) -> tuple[list[Finding], list[Offer]]:
    findings, weighed = asked.weighed(serving.LaneSearch.evidence)
    if asked.lane is not None or asked.threshold is not None:
        weighed = [offer for offer in weighed if any(offer.fact.id == one.seen.fact.id for one in findings)]
    return findings, weighed


def _locally(engine: Engine, asked: Search) -> Answer:
    options = asked.options
    question = read_question(asked.text, clock() if options.reference is None else options.reference)
    if (events := answers.coming_up(engine, question, options)) is not None:
        return answers.calendar(events if asked.lane is None else Fence(engine, options, asked.lane).admitted(events))
    found = answers.answer(question, *_evidence(asked))
    found["results"] = found["results"][: asked.top_k]
    return found


def in_lane(
    engine: Engine, options: ReadOptions, lane: str | None, found: list[Offer], chosen: set[str]
) -> list[Offer]:
    """Those that the lane has `chosen`, and of the standing ones and the later news those that lie in it."""
    if lane is None:
        return found
    found = [offer for offer in found if offer.fact.standing or offer.fact.id in chosen]
    rows = [one.row for offer in found for one in (offer, *offer.news) if one.fact.id not in chosen]
    standing = {offer.fact.id for offer in found} - {news.fact.id for offer in found for news in offer.news}
    reasons = {row["id"]: row["why"] for row in Fence(engine, options, lane).admitted(rows, standing)}
    for offer in found:
        offer.news = [news for news in offer.news if news.fact.id in chosen or news.fact.id in reasons]
        for one in (one for one in (offer, *offer.news) if one.fact.id in reasons):
            one.row["why"] = reasons[one.fact.id]
    return [offer for offer in found if offer.fact.id in chosen or offer.fact.id in reasons]
