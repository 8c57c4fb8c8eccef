"""Whether what was found answers the question, or only lies near it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from memgraph_engine.models.network import load_network
from memgraph_engine.recall import themes
from memgraph_engine.recall.search import Finding
from memgraph_engine.recall.signs import Signs, signs_of
from memgraph_engine.rules.collections import collection_of

MODEL_FILE = Path(__file__).with_name("support_model.json")
"""Fitted by `python -m benchmarks.fitting.abstention`. Log odds of 0 or more support an answer."""
JUDGED = 8
_COMPANION = -1.0
"""Once there is an answer, weaker evidence may stand beside it."""
_FAR_BEHIND = 2.5
"""The network is fitted to each question's best memory, and thinks too well of those far behind it."""
_RIVAL_SHARE = 0.4
_NOT_FOUND = 0.9


def supported(findings: Sequence[Finding]) -> list[Finding]:
    """The findings that bear on the question, with the facts on their paths. None means "I don't know"."""
    if proved := proved_by_a_path(findings):
        return proved
    odds = _leading_odds(judge(findings))
    odds |= dict.fromkeys([*_of_theme(findings), *_ends_of_routes(findings)], 0)
    if max(odds.values(), default=-1) < 0:
        return []
    answers = [finding for finding in odds if odds[finding] >= 0]
    return with_proof([*answers, *(finding for finding in odds if _COMPANION <= odds[finding] < 0)], findings)


def _leading_odds(judged: dict[Finding, Signs]) -> dict[Finding, float]:
    odds = load_network(MODEL_FILE).log_odds([signs.by_name() for signs in judged.values()]).tolist()
    least = max(odds, default=0) - _FAR_BEHIND
    return {finding: value for finding, value in zip(judged, odds, strict=True) if value > least}


def _of_theme(findings: Sequence[Finding]) -> list[Finding]:
    return [finding for finding in findings if themes.SIGNAL in finding.hit.signals]


def _ends_of_routes(findings: Sequence[Finding]) -> list[Finding]:
    return [f for f in findings if any(route.links == f.hit.path for route in f.search.routes.paths)]


def proved_by_a_path(findings: Sequence[Finding]) -> list[Finding]:
    """A proof needs no weighing. It must lead the list, since a later remark may have overtaken it."""
    search = findings[0].search if findings else None
    if search is None or search.theme or any(finding.search is not search for finding in findings):
        return []
    ends = {path.links[-1].fact for path in search.proofs}
    proved = [finding for finding in findings if finding.seen.fact.uid in ends]
    rivals = [f for f in findings[:3] if not f.hit.path and f.hit.score > _RIVAL_SHARE * findings[0].hit.score]
    return with_proof(proved, findings) if findings[0] in proved and not rivals else []


def _misses_the_person(finding: Finding, signs: Signs) -> bool:
    """However well the rest fits, what is said of one person does not answer a question about another."""
    search = finding.search
    names_someone = search.meanings.is_role.any() or any(seed.is_proper_name for seed in search.seeds[:-1])
    elsewhere = names_someone and (signs.no_subject_found > _NOT_FOUND or signs.skipped_steps >= 0.5)
    return bool(search.question.is_asking and not signs.predecessor and (elsewhere or signs.someone_else))


def _misses_the_link(finding: Finding) -> bool:
    """Asked how two things join, and with no path between them, what holds of only one of them is no answer."""
    routes = finding.search.routes
    return bool(routes.relations and not routes.paths and finding.seen.fact.is_state and finding.hit.covers.min() < 0.5)


def judge(findings: Sequence[Finding]) -> dict[Finding, Signs]:
    places: Counter[str] = Counter()
    best = []
    for finding in findings:  # A collection of low weight may still be the only one with an answer.
        places[collection := collection_of(finding.seen.fact.owner)] += 1
        best += [finding] if places[collection] <= JUDGED and not _misses_the_link(finding) else []
    judged: dict[Finding, Signs] = {}
    for search in {finding.search for finding in best}:
        of_owner = [finding for finding in best if finding.search is search]
        judged |= dict(zip(of_owner, signs_of(of_owner), strict=True))
    return {finding: judged[finding] for finding in best if not _misses_the_person(finding, judged[finding])}


def with_proof(chosen: Sequence[Finding], findings: Sequence[Finding]) -> list[Finding]:
    """Each is followed by the facts on its path, and by those that dispute it."""
    by_id = {finding.seen.fact.id: finding for finding in findings}
    ids = [
        memory_id
        for finding in chosen
        for memory_id in (
            finding.seen.fact.id,
            *(link.id for link in reversed(finding.hit.path)),
            *finding.seen.fact.belief.conflicts,
        )
    ]
    return [by_id[memory_id] for memory_id in dict.fromkeys(ids) if memory_id in by_id]
