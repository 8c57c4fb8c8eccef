"""The only writes that remove anything: delete, delete_all, reset, and erasing from the log."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from memgraph_engine import inboxes, standing_copies
from memgraph_engine.engine import Engine
from memgraph_engine.errors import NotFoundError
from memgraph_engine.rules.instants import DAY, OPEN_END, clock
from memgraph_engine.rules.keys import entity_uid, former_entity_uid, keyed_turn_prefix, memory_tombstone
from memgraph_engine.rules.scope import Scope
from memgraph_engine.rules.sentences import without_sentences
from memgraph_engine.rules.text_caches import clear_text_caches
from memgraph_engine.store import schema
from memgraph_engine.store.facts import Fact
from memgraph_engine.store.findings import duplicates_of
from memgraph_engine.store.neighbourhood import Neighbourhood
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.writing import echoes, labels, lent_names, lifetimes, merging
from memgraph_engine.writing.change import Change
from memgraph_engine.writing.edits import find
from memgraph_engine.writing.intake import blanked
from memgraph_engine.writing.repeats import save_with_comebacks

_TURNS_PER_TRANSACTION = 500
_RESET_BATCH = 5_000


def delete(engine: Engine, memory_id: str) -> None:
    owner = find(engine, memory_id)[0].owner

    def doomed(tx: Transaction, graph: Neighbourhood) -> list[Fact]:
        merged = duplicates_of(tx, graph.with_ids([memory_id]))
        return graph.with_ids([memory_id, *(duplicate.id for duplicate in merged)])

    def words(tx: Transaction) -> list[str]:
        graph = Neighbourhood(tx)
        return echoes.words_of(graph, doomed(tx, graph))

    def work(tx: Transaction) -> None:
        change = Change(tx, owner, engine.ontology)
        facts = doomed(tx, change.graph)
        said = echoes.words_of(change.graph, facts)
        erase(change, facts)
        turns, remarks = echoes.erase(change, facts, said)
        if remarks:
            erase(change, change.graph.with_uids(remarks))
        _erase_turns(change, turns)

    inboxes.erase_words(engine.settings, owner, lambda: engine.database.read(words))
    engine.database.write(work)
    clear_text_caches()


def delete_all(engine: Engine, scope: Scope, find_owners: Callable[[], Sequence[str]]) -> None:
    """Remove the sources in scope, and each fact with its last. If it is interrupted, calling again finishes it."""
    inboxes.erase_scope(engine.settings, scope)
    if scope.agent_id is None and scope.run_id is None:
        standing_copies.erase(engine.settings, scope.owner)
    for owner in find_owners():
        while engine.database.write(partial(_delete_batch, engine=engine, owner=owner, scope=scope)):
            pass
    clear_text_caches()


def withdraw(engine: Engine, owner: str, idempotency_key: str) -> None:
    prefix = keyed_turn_prefix(owner, idempotency_key)

    def work(tx: Transaction) -> None:
        change = Change(tx, owner, engine.ontology)
        turns = tx.run("turns_of_call", prefix=prefix)
        if turns:
            remove_sources(change, turns)
        held = tx.column("delete_held_of_call", owner=owner, prefix=prefix)
        tx.run("delete_notes_about", owner=owner, ids=[], turns=[*held, *(uid for uid, _, _ in turns)])
        tx.run("delete_owner_if_empty", owner=owner)

    engine.database.write(work)
    clear_text_caches()


def erase_entry(engine: Engine, entry_id: str, owner: str | None) -> None:
    """An entry of the log. A message takes with it the memories that were told nowhere else."""

    def work(tx: Transaction) -> bool:
        for turn, _ in tx.each("logged_turns", [entry_id]):
            if owner in (None, turn["owner"]):
                _erase_turns(Change(tx, turn["owner"], engine.ontology), [entry_id])
                return True
        return bool(tx.one("delete_action", uid=entry_id, owner=owner)[0])

    if not engine.database.write(work):
        raise NotFoundError(f"The log has no entry with id {entry_id}.")
    clear_text_caches()


def prune_log(engine: Engine, owner: str) -> None:
    """Erase the messages that gave no memory, once they are older than MGE_LOG_DAYS."""
    if (days := engine.settings.log_days) is None:
        return

    def expired(tx: Transaction) -> list[str]:
        until = max(clock(), tx.one("owner_clock", owner=owner)[0]) - round(days * DAY)
        return tx.column("expired_turns", owner=owner, until=until, limit=_TURNS_PER_TRANSACTION)

    while engine.database.read(expired):
        engine.database.write(lambda tx: _erase_turns(Change(tx, owner, engine.ontology), expired(tx)))


def reset(engine: Engine) -> None:
    schema.check_version(engine.database.read(lambda tx: tx.one("read_store")["store"]))
    inboxes.erase_everything(engine.settings)
    standing_copies.erase(engine.settings)
    while engine.database.write(lambda tx: tx.one("reset_batch", limit=_RESET_BATCH)[0]):
        pass
    engine.database.write(lambda tx: tx.run("forget_embedder"))
    engine.forget_embedder()
    clear_text_caches()


def _delete_batch(tx: Transaction, engine: Engine, owner: str, scope: Scope) -> bool:
    """Whether there may be more."""
    change = Change(tx, owner, engine.ontology)
    ids = scope.as_properties()
    turns = tx.run("turns_in_scope", owner=owner, limit=_TURNS_PER_TRANSACTION, **ids)
    if turns:
        remove_sources(change, turns)
    if len(turns) == _TURNS_PER_TRANSACTION:
        return True
    tx.run("delete_rest_of_scope", owner=owner, **ids)
    if scope.agent_id is None and scope.run_id is None:
        tx.run("delete_lanes_of_owner", owner=owner)
    tx.run("delete_owner_if_empty", owner=owner)
    return False


def _erase_turns(change: Change, uids: list[str]) -> None:
    if turns := change.tx.each("turns_with_facts", uids):
        remove_sources(change, turns)
        change.tx.run("delete_notes_about", owner=change.owner, ids=[], turns=uids)


def drop_sources(change: Change, sources: Sequence[tuple[str, str]]) -> None:
    """Each turn no longer gives the memory with that id, which goes with its last source. The log stays as it is."""
    if sources:
        change.tx.each("drop_sources", [{"turn": turn, "id": memory_id} for turn, memory_id in sources])
        facts = change.graph.with_ids(memory_id for _, memory_id in sources)
        _remove(change, _orphans(change, facts, {turn for turn, _ in sources}), [])


def remove_sources(change: Change, turns: Sequence[Sequence[Any]]) -> None:
    """Each turn comes as its uid, whether it is keyed, and the uids of its facts."""
    gone = {turn for turn, _, _ in turns}
    facts = change.graph.with_uids(list({uid: None for _, _, uids in turns for uid in uids}))
    _delete_turns(change.tx, [(turn, keyed) for turn, keyed, _ in turns])
    erase(change, _orphans(change, facts, gone))


def _orphans(change: Change, facts: list[Fact], gone: set[str]) -> list[Fact]:
    """Those that have no source left, now that these turns are none."""
    sources = change.graph.sources(facts)
    for fact in facts:
        if sources[fact.uid] and fact.turn in gone:
            fact.turn, fact.sitting = sources[fact.uid][0].turn, None
            change.restate(fact)
    lifetimes.shorten(change, [fact for fact in facts if sources[fact.uid]])
    orphans = [fact for fact in facts if not sources[fact.uid]]
    # An old version goes with its own last source, even where a later one has gained another.
    whole = change.graph.with_ids(fact.id for fact in orphans if fact.latest)
    return list({fact.uid: fact for fact in (*orphans, *whole)}.values())


def erase(change: Change, facts: list[Fact]) -> None:
    """With their words in the log, and for good."""
    tx = change.tx
    turns = tx.each("spans_of_facts", [fact.uid for fact in facts])
    _remove(change, facts, [uid for uid, *_ in turns], for_good=True)
    rewritten = [{"uid": uid, "text": _without(text, spans)} for uid, text, _, spans in turns]
    empty = {uid for (uid,) in tx.each("rewrite_turns", rewritten)}
    _delete_turns(tx, [(uid, keyed) for uid, _, keyed, _ in turns if uid in empty])
    tx.each("create_tombstones", [memory_tombstone(change.owner, fact.id) for fact in facts if fact.latest])


def _remove(change: Change, facts: list[Fact], turns: list[str], *, for_good: bool = False) -> None:
    """From the graph, with the notes about them and about these turns."""
    tx, owner = change.tx, change.owner
    ids = [fact.id for fact in facts if fact.latest]
    merged = tx.each("release_duplicates", [fact.uid for fact in facts if fact.has_findings])
    change.remove(facts)
    for duplicate in change.graph.with_uids([uid for (uid,) in merged]):  # Those that have sources of their own left.
        duplicate.archived_at = None
        change.restate(duplicate)
    _release_named(change, [fact for fact in facts if fact.latest])
    names = {name for fact in facts for name in fact.names}
    entities = list({uid(owner, name) for name in names for uid in (entity_uid, former_entity_uid)})
    if for_good:
        entities += lent_names.take_back(change, facts)
        labels.take_back(change, facts)
    for (alias,) in tx.each("aliases_to_part", entities, ids=ids):
        merging.part(change, alias)
    save_with_comebacks(change)
    tx.each("delete_unmentioned_entities", entities)
    tx.run("delete_notes_about", owner=owner, ids=ids, turns=turns)


def _without(text: str, spans: Sequence[Sequence[int]]) -> str:
    """A sentence that a message has twice is the source only once."""
    return without_sentences(blanked(text, spans), (text[start:end] for start, end in spans))


def _release_named(change: Change, facts: list[Fact]) -> None:
    """What these facts superseded or corrected stands again."""
    gone = {fact.id for fact in facts}
    for target in change.graph.with_ids(
        name for fact in facts for name in (*fact.statement.supersedes, *fact.corrects)
    ):
        target.named_by = tuple(name for name in target.named_by if name not in gone)
        still_corrected = any(target.id in other.corrects for other in change.graph.with_ids(target.named_by))
        revived = target.latest and not still_corrected
        change.restate(target, retracted_at=OPEN_END if revived else target.statement.retracted_at)


def _delete_turns(tx: Transaction, turns: list[tuple[str, bool]]) -> None:
    tx.each("delete_turns", [uid for uid, _ in turns])
    tx.each("create_tombstones", [uid for uid, keyed in turns if keyed])
