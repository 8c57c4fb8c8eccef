"""Summaries in a language model's words. Each is stored with the facts that it cites, and goes with any of them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from memgraph_engine.communities import stored
from memgraph_engine.communities.grouping import Partition
from memgraph_engine.communities.outlines import outlines
from memgraph_engine.communities.projection import Projection
from memgraph_engine.engine import Engine
from memgraph_engine.errors import ModelError
from memgraph_engine.rules.instants import Instant
from memgraph_engine.store.transaction import Transaction

_SUMMARISED = 12
_FACTS_SHOWN = 12
_FEWEST_FACTS = 3


def refresh_summaries(
    engine: Engine, graph: Projection, partition: Partition, now: Instant, *, dry_run: bool
) -> Iterator[dict[str, Any]]:
    """For the largest communities whose central facts have changed. With no model, stale ones are only removed."""
    owner, database = graph.owner, engine.database
    summaries = database.read(partial(stored.read_summaries, owner=owner))
    if engine.llm is None and not summaries:
        return
    holding = Projection(owner, (t for t in graph.ties if t.valid_from <= now < min(t.valid_to, t.expires_at)))
    central = {one.id: one.central_facts(_FACTS_SHOWN) for one in outlines(holding, partition)[:_SUMMARISED]}
    wanted = {community: facts for community, facts in central.items() if len(facts) >= _FEWEST_FACTS}
    current = {
        community for community, summary in summaries.items() if {*summary.cites} == {*wanted.get(community, ())}
    }
    for community in sorted(summaries.keys() - current):
        if not dry_run:
            database.write(partial(_save, owner=owner, community=community, text=None, cites=[]))
        if engine.llm is None or community not in wanted:
            yield {"action": "community_summary_removed", "community": community}
    if engine.llm is None:
        return
    from memgraph_engine.reading.model.wording import summarise

    for community, facts in wanted.items():
        if community in current:
            continue
        if not dry_run:
            texts = database.read(partial(stored.read_texts, facts=facts))
            try:
                text = summarise(engine.llm, list(texts.values()))
            except ModelError as error:
                yield {"action": "community_summary_failed", "community": community, "error": str(error)}
                return
            if not database.write(partial(_save, owner=owner, community=community, text=text, cites=facts)):
                continue
        yield {"action": "community_summarised", "community": community}


def _save(tx: Transaction, owner: str, community: str, text: str | None, cites: list[str]) -> bool:
    """False if a cited fact was erased while the model wrote."""
    return stored.lock(tx, owner) and bool(tx.run("save_community_summary", uid=community, text=text, cites=cites))
