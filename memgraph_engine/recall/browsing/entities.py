"""Finding entities by a part of their name, and the end of one's timeline."""

import unicodedata
from itertools import islice

from memgraph_engine.recall.browsing.listing import by_start, canonical_entity, in_timeline, views
from memgraph_engine.recall.view import ReadOptions, Seen, View
from memgraph_engine.results import EntityNames, LatestRows
from memgraph_engine.rules.claims import SELF
from memgraph_engine.rules.keys import entity_uid
from memgraph_engine.rules.scope import Scope
from memgraph_engine.store.transaction import Transaction

_READ = 500
_MOST_NAMES = 50


def matching(tx: Transaction, options: ReadOptions, scope: Scope, text: str, top_k: int) -> EntityNames:
    """Whatever the case and the accents."""
    letters = (letter for letter in unicodedata.normalize("NFKD", text.strip()) if not unicodedata.combining(letter))
    # Each letter goes by its number, so that none is read as the syntax of a pattern.
    pattern = "".join(rf"\x{{{ord(letter):x}}}\p{{M}}*" for letter in letters)
    given = {"first": f"(?isu){pattern}.*", "anywhere": f"(?isu).*{pattern}.*", "most": top_k, **scope.as_properties()}
    found: list[str] = []
    for view, _ in views(tx, options):
        own = entity_uid(view.owner, SELF)
        found += tx.column("entities_matching", owner=view.owner, own=own, now=view.now, **given)
    return EntityNames(results=list(dict.fromkeys(found))[:top_k])


def end_of_timeline(tx: Transaction, options: ReadOptions, name: str, top_k: int) -> LatestRows:
    found: list[Seen] = []
    names: list[str] = []
    for view, size in views(tx, options, history=True):
        stored = canonical_entity(tx, view.owner, name)
        found += _latest(view, size, name, stored, top_k + 1)
        names += _names(view, stored)
    rows = by_start(found, options)
    last = rows[max(len(rows) - top_k, 0) :]
    return LatestRows(results=last, truncated=len(found) > top_k, names=list(dict.fromkeys(names)))


def _latest(view: View, size: int, name: str, stored: str, wanted: int) -> list[Seen]:
    """It reads further only if the scope or the filters have taken too many away."""
    entity, read = view.later_merges.entity(name, stored), max(_READ, 2 * wanted)
    while True:
        is_cut, uids = next(
            iter(view.tx.run("latest_facts_of_entity", entity=entity, read=read, size=size, **view.parameters)),
            (False, []),
        )
        found = list(islice(in_timeline(view, name, stored, uids, wanted), wanted))
        if len(found) == wanted or not is_cut:
            return found
        read *= 8


def _names(view: View, entity: str) -> list[str]:
    own, anchors = entity_uid(view.owner, SELF), view.options.selection.anchors if view.options.selection else ()
    given = {"entity": entity, "now": view.now, "most": _MOST_NAMES}
    found = (one for scope in anchors for one in view.tx.run("names_of_entity", **given, **scope.as_properties()))
    return [SELF if uid == own else name for uid, name in found]
