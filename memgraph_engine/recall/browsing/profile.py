"""Who the owner is, read straight from the edges that hold."""

from memgraph_engine.recall.browsing.listing import canonical_entity, views
from memgraph_engine.recall.rows import to_row
from memgraph_engine.recall.view import ReadOptions
from memgraph_engine.results import Rows
from memgraph_engine.rules.claims import SELF, Stance
from memgraph_engine.rules.keys import slot_key
from memgraph_engine.store.transaction import Transaction

# Health and the like are left to recall, which gives them only when they bear on a question.
_RELATIONS = ("name", "lives_in", "occupation", "works_at", "studies_at", "partner", "works_on", "speaks", "pet")
_PER_RELATION = 3


def profile(tx: Transaction, options: ReadOptions) -> Rows:
    """Each row keeps only the claims for which it was chosen."""
    found = Rows(results=[])
    for view, _ in views(tx, options):
        owner = canonical_entity(tx, view.owner, SELF)
        slots = [slot_key(owner, relation) for relation in _RELATIONS]
        stances = [Stance.HOLDS.value, Stance.CHANGED.value]
        chosen: dict[str, set[int]] = {}
        for uid, index in tx.each("latest_in_slots", slots, limit=_PER_RELATION, stances=stances, **view.parameters):
            chosen.setdefault(uid, set()).add(index)
        for uid, seen in view.load(list(chosen)).items():
            if not view.is_shown(seen.fact):
                continue
            row = to_row(seen, options)
            row["claims"] = [claim for index, claim in enumerate(row["claims"]) if index in chosen[uid]]
            found["results"].append(row)
    return found
