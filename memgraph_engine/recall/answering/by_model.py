"""`chat` with a language model: it answers from the block's lines, and cites them."""

from collections.abc import Sequence

from memgraph_engine.engine import Engine
from memgraph_engine.models.protocols import LLM
from memgraph_engine.reading.model.wording import answer_from
from memgraph_engine.recall.answering.answers import abstention, plain_row
from memgraph_engine.recall.block.lines import line_of
from memgraph_engine.recall.block.offers import Offer
from memgraph_engine.results import Answer
from memgraph_engine.rules.instants import Instant, to_datetime
from memgraph_engine.rules.words import terms

_MOST_LINES = 40


def answer(engine: Engine, llm: LLM, question: str, now: Instant, offers: Sequence[Offer]) -> Answer:
    """However far they seem: whether a vet "treats animals" is for the model to say."""
    shown = list({one.fact.id: one for offer in offers for one in (offer, *offer.news)}.values())[:_MOST_LINES]
    asked, today = set(terms(question)), f"{to_datetime(now):%a %Y-%m-%d}"
    lines = [line_of(offer, asked, whole=True).removeprefix("- ") for offer in shown]
    found = answer_from(llm, question, today, lines, engine.settings.context_tokens) if lines else None
    if found is None:
        return abstention(offers)
    text, cited = found
    return Answer(answer=text, results=[plain_row(shown[place]) for place in cited], abstained=False)
