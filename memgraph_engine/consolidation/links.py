"""Derived links between memories, which `think` follows: made by likeness, strengthened by use, pruned by neglect."""

import math
from functools import partial
from typing import Any

from memgraph_engine.consolidation.steps import Run, Step, batches, quoted
from memgraph_engine.rules.instants import Instant
from memgraph_engine.rules.weights import FADES_AFTER, HALF_LIFE, freshness

_SEARCHES_PER_RUN = 300
_SEARCHES_PER_TRANSACTION = 50
_LINKS_PER_TRANSACTION = 1_000
_LINKS_PER_FACT = 2
_RELATED_COSINE = 0.5
_LEFT_AFTER_USE = 0.8
"""Of the way to full strength."""
_WEAKEST = 0.15


def link_isolated(run: Run, span: dict[str, int], now: Instant) -> None:
    """Each costs a vector search, so a run takes only the newest."""
    isolated = run.read("isolated_facts", limit=_SEARCHES_PER_RUN, **span, **run.parameters(now))
    for uids in batches(isolated, _SEARCHES_PER_TRANSACTION):
        run.step(partial(_link, uids))


def review_links(run: Run, now: Instant) -> None:
    for ends in batches(run.read("ends_of_due_links", owner=run.owner, now=now), _LINKS_PER_TRANSACTION):
        run.step(partial(_review, ends))


def _link(uids: list[str], step: Step) -> None:
    made = {frozenset(done["memory_ids"]) for done in step.run.adjustments if done["action"] == "link"}
    near = step.tx.each("nearest_to_facts", uids, cosine=_RELATED_COSINE, limit=_LINKS_PER_FACT, **step.parameters)
    rows = []
    for one, other, cosine in near:
        pair = frozenset((one["id"], other["id"]))
        if pair not in made and step.run.put_away.isdisjoint((one["uid"], other["uid"])):
            made.add(pair)
            origin = {"owner": step.run.owner, "derived": True, "rule": "similar", "recorded_at": step.now}
            rows.append({"one": one["uid"], "other": other["uid"], "properties": origin | _at(cosine, step.now)})
            step.report("link", "similar", quoted(one["text"], other["text"]), [one["id"], other["id"]])
    step.tx.each("link_similar", rows)


def _review(ends: list[list[str]], step: Step) -> None:
    revised, pruned = [], []
    for one, other, link in step.tx.each("links_between", ends):
        text, ids = quoted(one["text"], other["text"]), [one["id"], other["id"]]
        if uses := link.get("new_uses"):
            left = link["strength"] * freshness(step.now - link.get("weighed_at", step.now))
            revised.append([one["uid"], other["uid"], _at(1 - (1 - left) * _LEFT_AFTER_USE**uses, step.now)])
            step.report("strengthen", "used_together", text, ids)
        elif link["due_at"] <= step.now:
            pruned.append([one["uid"], other["uid"]])
            step.report("prune", "weak_link", text, ids)
    step.tx.each("revise_links", revised)
    step.tx.each("prune_links", pruned)


def _at(strength: float, now: Instant) -> dict[str, Any]:
    """A link fades as a fact does, so the time at which it will be too weak is known in advance."""
    due_at = now + FADES_AFTER + round(HALF_LIFE * math.log2(strength / _WEAKEST))
    return {"strength": round(min(strength, 1.0), 3), "weighed_at": now, "due_at": due_at, "new_uses": None}
