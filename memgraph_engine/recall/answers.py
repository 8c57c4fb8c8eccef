"""`chat`: an answer drawn from the evidence."""

import re
from collections.abc import Sequence

from memgraph_engine.engine import Engine
from memgraph_engine.errors import ModelError
from memgraph_engine.recall.lines import dates_of
from memgraph_engine.recall.search import Finding
from memgraph_engine.recall.walk import Path
from memgraph_engine.results import Answer
from memgraph_engine.rules.claims import SELF
from memgraph_engine.rules.instants import to_iso

UNKNOWN = "I don't know. The chat history does not contain this information."

_EVIDENCE_FOR_LLM = 12
_SAME_SCORE = 0.12
_MOST_VALUES = 8
_YES_OR_NO = frozenset("am is are was were do does did have has had can could should would will".split())  # noqa: SIM905
_ASKS_FOR_A_DATE = re.compile(r"^(?:since )?when (?:did|was|were)\b|^since when\b")


def answer(engine: Engine, question: str, findings: Sequence[Finding]) -> Answer:
    """`findings` are those that support an answer."""
    if not findings:
        return Answer(answer=UNKNOWN, results=[], abstained=True)
    text, proof = _from_evidence(findings)
    rows = [finding.row() for finding in sorted(findings, key=lambda finding: finding.seen.fact.uid not in proof)]
    result = Answer(answer=text, results=rows, abstained=False)
    if engine.llm is None:
        return result
    from memgraph_engine.understanding.llm_wording import answer_from_evidence

    evidence = [f"({dates_of(row)}) {row['actor_id'] or row['role']}: {row['memory']}" for row in rows]
    try:
        worded = answer_from_evidence(engine.llm, question, evidence[:_EVIDENCE_FOR_LLM])
    except ModelError as error:
        return {**result, "warnings": [f"This answer was drawn without the language model, which failed. {error}"]}
    return {**result, "answer": worded} if worded else Answer(answer=UNKNOWN, results=[], abstained=True)


def _from_evidence(findings: Sequence[Finding]) -> tuple[str, set[str]]:
    """The value that the best path leads to; failing that, the best memory's own words. With the facts used."""
    best = findings[0]
    question, fact = best.search.question, best.seen.fact
    found = {finding.seen.fact.uid: finding.seen.fact.text for finding in findings}
    if routes := [route for route in best.search.routes.paths if all(link.fact in found for link in route.links)]:
        steps = [dict.fromkeys(link.fact for link in route.links) for route in routes]
        worded = (" ".join(f"{found[uid].rstrip('.')}." for uid in route) for route in steps)
        return "\nOr: ".join(worded), {uid for route in steps for uid in route}
    if (theme := best.search.theme) and theme.wants_overview:
        return theme.overview(found)
    paths = [path for path in best.search.paths if path.links[-1].fact in found]
    if (earlier := best.search.predecessor) and earlier.links[-1].fact in found:
        return earlier.links[-1].object, {earlier.links[-1].fact}
    leading = next((path for path in paths if path.links[-1].fact == fact.uid), None)
    if _ASKS_FOR_A_DATE.match(" ".join(question.words)) and (fact.event_at or fact.statement.told_from):
        return f"{(to_iso(fact.event_at or fact.statement.told_from) or '')[:10]}: {fact.text}", {fact.uid}
    if leading is None or not _gives_a_value(best, leading):
        return fact.text, {fact.uid}
    last = leading.links[-1]
    equals = [path for path in paths if abs(path.score - leading.score) <= _SAME_SCORE and _gives_a_value(best, path)]
    equals = [leading, *(path for path in equals if path.entities[:-1] == leading.entities[:-1])]
    if best.search.engine.ontology.is_exclusive(last.relation):
        equals = [path for path in equals if path.links[-1].relation == last.relation]
    values = list(dict.fromkeys(path.end_name for path in equals))[:_MOST_VALUES]
    disputed = any(path.links[-1].id in fact.belief.conflicts for path in equals)
    text = f"{' or '.join(values)} (these memories conflict)" if disputed else ", ".join(values)
    siblings = {path.end_name for path in best.search.paths if _is_sibling(path, leading)}
    text += ", and more" if len(siblings) > _MOST_VALUES else ""
    return text, {path.links[-1].fact for path in equals}


def _is_sibling(path: Path, other: Path) -> bool:
    return path.entities[:-1] == other.entities[:-1] and abs(path.score - other.score) <= _SAME_SCORE


def _gives_a_value(best: Finding, path: Path) -> bool:
    """Not if the question names the value itself, or asks more than the path explains."""
    question = best.search.question
    named = any(seed.entity == path.entities[-1] for seed in best.search.seeds)
    asks_for_one = not question.words or question.words[0] not in (*_YES_OR_NO, "why")
    if best.search.meanings.is_wrong_kind(path.links[-1].relation, path.ends_forwards):
        return False
    return asks_for_one and not named and path.end_name != SELF and path.share >= 0.6 and not path.ends_idle
