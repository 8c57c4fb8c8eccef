"""`chat` with no LLM. It asserts only what a path, or a quote with no later news, answers in full."""

from collections.abc import Sequence

from memgraph_engine.engine import Engine
from memgraph_engine.recall.answering import quotes, upcoming, values
from memgraph_engine.recall.answering.values import Proved
from memgraph_engine.recall.asking.question import Question
from memgraph_engine.recall.block.offers import Offer
from memgraph_engine.recall.search import Finding
from memgraph_engine.recall.view import ReadOptions
from memgraph_engine.results import Answer, Row
from memgraph_engine.rules.prose import as_prose

UNKNOWN = "I don't know. The chat history does not contain this information."

_CLOSEST = 5
_NEAR = 0.25


def answer(question: Question, findings: Sequence[Finding], offers: Sequence[Offer]) -> Answer:
    """`findings` are those of a search for the question, and `offers` what its block would be made of."""
    by_id = {offer.fact.id: offer for offer in offers}
    findings = [finding for finding in findings if finding.seen.fact.id in by_id]
    proved = _connection(findings) or _overview(findings) or values.at_end_of_path(findings, offers)
    proved = proved or quotes.that_answers(question, findings, offers)
    if not proved or not by_id.keys() >= set(proved.ids):
        return abstention(offers)
    rows = [plain_row(by_id[memory_id]) for memory_id in dict.fromkeys(proved.ids)]
    return Answer(answer=proved.text, results=rows, abstained=False)


def abstention(offers: Sequence[Offer]) -> Answer:
    """With the closest memories, each followed by its later news."""
    near = sorted(
        (offer for offer in offers if offer.fact.listed and quotes.fit(offer) >= _NEAR),
        key=lambda offer: -quotes.fit(offer),
    )
    rows = {one.fact.id: plain_row(one) for offer in near[:_CLOSEST] for one in (offer, *offer.news)}
    return Answer(answer=UNKNOWN, results=list(rows.values()), abstained=True)


def coming_up(engine: Engine, question: Question, options: ReadOptions) -> list[Row] | None:
    """None unless that is what the question asks."""
    if not upcoming.is_asked_for(question):
        return None
    return engine.database.read(lambda tx: upcoming.events(tx, options, question))


def calendar(rows: list[Row]) -> Answer:
    lines = [f"{(row['event_at'] or 'later')[:10]}: {row['memory']}" for row in rows]
    return Answer(answer="\n".join(lines) or UNKNOWN, results=rows, abstained=not rows)


def plain_row(offer: Offer) -> Row:
    row = offer.row.copy()
    row.pop("score_details", None)
    return row


def _connection(findings: Sequence[Finding]) -> Proved | None:
    texts = {finding.seen.fact.id: finding.seen.fact.text for finding in findings}
    found = (
        [*dict.fromkeys(link.id for link in path.links)] for one in findings[:1] for path in one.search.routes.paths
    )
    routes = [route for route in found if texts.keys() >= set(route)]
    worded = (" ".join(f"{texts[memory_id].rstrip('.')}." for memory_id in route) for route in routes)
    return Proved("\nOr: ".join(worded), [memory_id for route in routes for memory_id in route]) if routes else None


def _overview(findings: Sequence[Finding]) -> Proved | None:
    theme = findings[0].search.theme if findings else None
    told = theme.paths if theme and theme.wants_overview else {}
    facts = [finding.seen.fact for finding in findings if finding.seen.fact.uid in told]
    return Proved(as_prose(fact.text for fact in facts), [fact.id for fact in facts]) if facts else None
