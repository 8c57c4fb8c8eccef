"""Merging two spellings of one name, such as "OpenAI" and "Open AI", or "Acme" and "Acme Inc"."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from memgraph_engine.consolidation.steps import Run, Step, batches, quoted
from memgraph_engine.rules.keys import entity_uid_of_key
from memgraph_engine.rules.ontology import Ontology
from memgraph_engine.rules.statements import Statement
from memgraph_engine.rules.timeline import resolve
from memgraph_engine.rules.words import name_key
from memgraph_engine.store.facts import Fact
from memgraph_engine.writing import merging

_LEGAL_FORMS = ("inc", "ltd", "llc", "plc", "gmbh", "corp")
_INNER_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LOOKED_UP_AT_ONCE = 10_000
_MOST_FACTS = 200


def merge_spellings(run: Run, names: Sequence[str], *, both_ways: bool) -> None:
    """A first run meets both names of a pair, so it need only look from the longer to the shorter."""
    wanted = {
        (entity_uid_of_key(run.owner, key), name)
        for name in names
        if name[:1].isupper()
        for key in _other_keys(name, both_ways)
    }
    found: set[str] = set()
    for uids in batches(sorted({uid for uid, _ in wanted}), _LOOKED_UP_AT_ONCE):
        found.update(run.read("existing_entities", rows=uids))
    own_uids = ((uid, entity_uid_of_key(run.owner, name_key(name))) for uid, name in wanted if uid in found)
    for one, other in sorted({(min(pair), max(pair)) for pair in own_uids if pair[0] != pair[1]}):
        run.step(partial(_merge, one, other))


def _other_keys(name: str, both_ways: bool) -> Iterator[str]:
    parts = name_key(name).split()
    if len(parts) > 1 and parts[-1] in _LEGAL_FORMS:
        yield " ".join(parts[:-1])
        return
    if len(parts) == 2 and all(part.isalpha() for part in parts):
        yield "".join(parts)
    if both_ways:
        yield from (" ".join((*parts, form)) for form in _LEGAL_FORMS)
        if len(parts) == 1:
            yield name_key(_INNER_CAPITAL.sub(" ", name, count=1))


def _merge(one: str, other: str, step: Step) -> None:
    change = step.change
    compared = step.tx.run("compare_entities", one=one, other=other, **step.parameters)
    if not compared or step.parameters["self"] in (one, other) or not _are_one(step.run.engine.ontology, *compared[0]):
        return
    alias, kept = sorted(compared[0]["entities"], key=lambda e: (e["has_aliases"], e["mentions"], -len(e["name"])))
    too_large = alias["has_aliases"] or alias["mentions"] > _MOST_FACTS
    facts = [] if too_large else change.graph.with_uids(step.tx.column("facts_of_entity", entity=alias["uid"]))
    names, ids = quoted(kept["name"], alias["name"]), list(dict.fromkeys(fact.id for fact in facts))
    if too_large or _changes_a_belief(step, facts, alias["uid"], kept["uid"]):
        step.report("suggest", "same_entity", names, ids)
        return
    merging.join(change, alias["name"], kept["name"])
    step.tx.run("mark_merged_spelling", owner=change.owner, alias=alias["uid"], at=change.stamp())
    scope = change.graph.sources(facts[:1])[facts[0].uid][0].scope
    change.log.add("merge", "same_spelling", scope, memory_id=facts[0].id)
    change.save()
    step.report("merge", "same_spelling", names, ids)


def _are_one(
    ontology: Ontology, entities: Sequence[Mapping[str, Any]], share_a_neighbour: bool, named_together: bool
) -> bool:
    """The spelling is never enough: "Apple" may be the fruit, and "Jo Ann" need not be "Joann"."""
    if named_together or not all(entity["name"][:1].isupper() for entity in entities):
        return False
    types = [entity["type"].casefold() for entity in entities if entity["type"]]
    if len(set(types)) > 1 or any("person" in (kind, *ontology.type_ancestors(kind)) for kind in types):
        return False
    return len(types) == 2 or share_a_neighbour


def _changes_a_belief(step: Step, facts: list[Fact], alias: str, kept: str) -> bool:
    """Whether the timeline, at any record time, would come out otherwise with the two as one."""

    def merged(statement: Statement) -> Statement:
        edges = [replace(edge, subject=kept) if edge.subject == alias else edge for edge in statement.edges]
        return replace(statement, edges=tuple(replace(e, object=kept) if e.object == alias else e for e in edges))

    told = [fact.statement for fact in facts]
    apart = [fact.statement for fact in step.change.graph.rivals([*told, *map(merged, told)])]
    if len(apart) > _MOST_FACTS:
        return True
    together = [merged(statement) for statement in apart]
    times = {at for statement in apart for at in (statement.recorded_at, statement.retracted_at)}
    return any(resolve(apart, at) != resolve(together, at) for at in times)
