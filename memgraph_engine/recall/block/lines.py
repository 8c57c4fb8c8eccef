"""A memory as one line of a block: its day, whose words they are, and the words."""

import re
from collections.abc import Set

from memgraph_engine.recall.block.offers import Offer
from memgraph_engine.results import Row
from memgraph_engine.rules import block
from memgraph_engine.rules.claims import STATED_FACT
from memgraph_engine.rules.words import terms

_LONGEST = {"memory": 600, "knowledge": 1200}
_SENTENCE_START = re.compile(r"(?<=[.!?])\s+|(?<=[。！？\n])")


def line_of(offer: Offer, asked: Set[str], *, whole: bool = False, later: bool = False, most: int = 1200) -> str:
    """Unless it is wanted `whole`, only the sentences that last, or that share a word with the request."""
    fact, row = offer.fact, offer.row
    is_enough = fact.quote and not whole and asked & set(terms(fact.text)) <= set(terms(fact.quote))
    is_enough = is_enough or _stands_in_part(offer)
    text = _excerpt(fact.quote or "" if is_enough else fact.text, asked, min(most, _LONGEST[row["collection"]]))
    return block.line((row["sources"][0]["created_at"] or "")[:10], _note(offer), text, later=later)


def dates_of(row: Row) -> str:
    start, end = (stamp and stamp[:10] for stamp in (row["valid_from"], row["valid_to"]))
    if end:
        return f"from {start} until {end}" if start else f"until {end}"
    if row["kind"] == "episodic":
        return f"of {(row['created_at'] or '')[:10]}"
    return f"since {start}" if start else "undated"


def _stands_in_part(offer: Offer) -> bool:
    """A rule of the user's must not carry pasted text into every block with it."""
    return offer.fact.standing and offer.fact.pasted and offer.fact.quote is not None


def _note(offer: Offer) -> str:
    fact, row, parts = offer.fact, offer.row, list(filter(None, [offer.fact.shown_label]))
    if row["collection"] == "knowledge":
        source = str((row["metadata"] or {}).get("source") or "")
        parts.append(f"from the document {source.rstrip('/').rpartition('/')[2]:.80}" if source else "from a document")
    elif speaker := row["actor_id"] or (row["role"] not in ("user", STATED_FACT) and row["role"]):
        parts.append(f"said by {'the assistant' if speaker == 'assistant' else speaker}")
    if fact.pasted and not _stands_in_part(offer):
        parts.append("seems pasted")
    elif fact.imported and row["collection"] != "knowledge":
        parts.append("imported")
    if row["valid_to"] or (fact.statement.told_from is not None and row["kind"] != "episodic"):
        parts.append(dates_of(row))
    if row["conflicts"]:
        parts.append("in conflict")
    return ", ".join(parts)


def _excerpt(text: str, asked: Set[str], most: int) -> str:
    """Of a long text, the stretch that begins with the sentence that has most of the request's words."""
    if len(text) <= most:
        return text
    starts = [0, *(found.end() for found in _SENTENCE_START.finditer(text))]
    ends = [*starts[1:], len(text)]
    start, end = max(zip(starts, ends, strict=True), key=lambda span: len(asked & set(terms(text[slice(*span)]))))
    start = (
        0
        if end <= most
        else min(start, next(one for one in (*starts, start) if len(text) - one < most or one == start))
    )
    rest = text[start:]
    return "… " * (start > 0) + (rest if len(rest) <= most else rest[: most - 1].rstrip() + "…")
