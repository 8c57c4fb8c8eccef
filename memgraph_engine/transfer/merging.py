"""Adding a file's history to an owner who has one here. Nothing is read again, so ids, claims and pins are kept.

The log goes first, then the memories. Each step adds only what is missing, so a merge can be cut off and run again.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from memgraph_engine.engine import Engine
from memgraph_engine.reading.sentences import overlap
from memgraph_engine.rules.instants import OPEN_END
from memgraph_engine.rules.keys import entity_uid, session_uid
from memgraph_engine.rules.statements import Statement
from memgraph_engine.store.facts import Fact, fact_from_properties
from memgraph_engine.store.neighbourhood import Neighbourhood
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.transfer.staging import Alias, Origin, Staged, Version
from memgraph_engine.transfer.survey import Standing
from memgraph_engine.writing import edits, follow_ups, forgetting, merging, repeats
from memgraph_engine.writing.change import Change
from memgraph_engine.writing.intake import blanked
from memgraph_engine.writing.submissions import Submission

T = TypeVar("T")

_BATCH = 200
# A file leaves out what is null.
_OPTIONAL_FIELDS = [field.name for field in (*fields(Fact), *fields(Statement))]
_OPTIONAL_FIELDS += ["claims", "told_expires_at", "superseded_by", "conflicts", "paused", "edge_pauses"]


class _Logged(NamedTuple):
    turn: dict[str, Any]
    sources: list[dict[str, Any]]


class Merge:
    def __init__(
        self, engine: Engine, owner: str, standing: Standing, dimension: int | None, progress: Callable[[int], None]
    ) -> None:
        self._engine, self._owner, self._standing, self._dimension = engine, owner, standing, dimension
        self._progress, self._staged = progress, Staged(owner)
        self.add_nodes, self.add_links = self._staged.add_nodes, self._staged.add_links

    def finish(self, deleted_ids: Sequence[str]) -> None:
        """Afterwards the standing counts what was really added."""
        self._deleted = set(deleted_ids)
        standing, write = self._standing, self._engine.database.write
        total, standing.new = standing.new + standing.here, 0
        self._aliases = self._staged.aliases()
        write(self._add_lanes_and_held)
        for turns in _batches(self._turns()):
            write(partial(self._add_turns, turns))
        for ids in _batches(name for name in self._staged.memory_ids() if name not in self._deleted):
            standing.new += write(partial(self._add_memories, [self._staged.versions(name) for name in ids]))
            self._progress(standing.new)
        for actions in _batches(self._staged.nodes("MemAction")):
            self._add_actions(actions)
        standing.here = total - standing.new
        self._staged.close()

    def _add_lanes_and_held(self, tx: Transaction) -> None:
        """Older ones that are missing were removed here."""
        Change(tx, self._owner, self._engine.ontology)
        for label, time in (("MemLane", "created_at"), ("MemHeld", "at")):
            recent = [node for node in self._staged.nodes(label) if node[time] > self._standing.shared_until]
            self._copy(tx, label, _missing(tx, label, recent))

    def _turns(self) -> Iterator[dict[str, Any]]:
        """Without the words of what was deleted here, and without the replies, which tend to repeat them."""
        after_deleted: dict[str, bool] = {}
        for turn in self._staged.nodes("MemTurn"):
            session, origins = session_uid(Submission.from_log(turn).scope), self._staged.origins("target", turn["uid"])
            if origins:
                gone = [origin.span for origin in origins if origin.memory_id in self._deleted]
                after_deleted[session] = bool(gone)
                if len(gone) < len(origins):
                    yield turn | ({"text": blanked(turn["text"], gone), "erased": True} if gone else {})
            elif not after_deleted.get(session) and turn.get("logged_at", 0) > self._standing.shared_until:
                yield turn

    def _add_turns(self, turns: Sequence[dict[str, Any]], tx: Transaction) -> None:
        submissions = [Submission.from_log(turn) for turn in turns]
        change = Change(
            tx, self._owner, self._engine.ontology, {session_uid(submission.scope) for submission in submissions}
        )
        known = {uid for (uid,) in tx.each("turns_on_record", [turn["uid"] for turn in turns])}
        for turn, submission in zip(turns, submissions, strict=True):
            if turn["uid"] not in known:
                kept = {name: turn.get(name) for name in ("arguments", "keyed", "by_model", "erased")}
                said_at, logged_at = turn["said_at"], turn.get("logged_at", turn["said_at"])
                change.turns.append(submission, said_at, logged_at, gave_memory="passing_since" not in turn, **kept)
        change.save()

    def _add_memories(self, memories: Sequence[list[Version]], tx: Transaction) -> int:
        """Gives the number that are new."""
        change = Change(tx, self._owner, self._engine.ontology)
        if self._dimension is not None:
            change.use_embedder(self._engine.embedder.name, self._dimension)
        uids = {origin.turn for versions in memories for version in versions for origin in version.origins}
        logged = {turn["uid"]: _Logged(turn, sources) for turn, sources in tx.each("logged_turns", list(uids))}
        change.graph.with_ids(versions[0].properties["id"] for versions in memories)
        added = [(self._place(change, versions, logged), versions[-1].vector) for versions in memories]
        new = {fact.id: fact for fact, _ in added if fact}
        repeats.save_with_comebacks(change)
        _join(change, [alias for alias in self._aliases if alias.stated_by in new])
        follow_ups.link(self._engine, change, [follow_ups.News(fact, one) for fact, one in added if fact and one])
        return sum(fact.listed for fact in new.values())

    def _place(self, change: Change, versions: list[Version], logged: dict[str, _Logged]) -> Fact | None:
        """None if it is here, or only says again what is. That memory then gains its sources."""
        told = _fact(versions[-1], change)
        origins = [one for one in versions[-1].origins if one.turn in logged and self._is_unread(told, one, logged)]
        if not origins:
            return None
        is_plain = len(origins) == told.version == 1 and not _is_tied(told)
        if old := change.graph.latest(told.id) or (repeats.find_repeated(change, told) if is_plain else None):
            for origin in origins:
                if all(source["id"] != old.id for source in logged[origin.turn].sources):
                    change.add_source(old, origin.turn, origin.span, dated=origin.dated)
            if old.id != told.id:
                repeats.absorb(change, old, told)
            return None
        sequence = change.next_sequence()
        for version in versions:
            sources = [origin for origin in version.origins if origin.turn in logged] or origins
            fact, first = _fact(version, change), min((logged[one.turn].turn for one in sources), key=_said_at)
            fact.statement = replace(fact.statement, sequence=sequence)
            fact.turn, fact.sitting, fact.position = first["uid"], first.get("sitting"), first["position"]
            self._create(change, fact, version.vector)
            for origin in sources:
                change.add_source(fact, origin.turn, origin.span, dated=origin.dated)
        return fact

    def _is_unread(self, told: Fact, origin: Origin, logged: dict[str, _Logged]) -> bool:
        """Whether its words are here, and have not been made into this memory or into one that the file lacks."""
        turn, sources = logged[origin.turn]
        same_words = [one for one in sources if overlap(origin.span, (one["start"], one["end"]))]
        ids = [one["id"] for one in same_words if one["listed"] or not told.listed]
        is_read = any(name == told.id or not self._staged.has(name) for name in ids)
        return not is_read and bool(turn["text"][slice(*origin.span)].strip())

    def _create(self, change: Change, fact: Fact, vector: list[float] | None) -> None:
        fact.has_findings = False  # Consolidation looks at it afresh.
        fact.named_by = tuple(name for name in fact.named_by if name not in self._deleted)
        if fact.latest and not fact.named_by:  # What corrected it was deleted here.
            fact.statement = replace(fact.statement, retracted_at=OPEN_END)
        change.create(fact, vector)
        for wrong in change.graph.with_ids(fact.corrects):
            at = max(fact.statement.recorded_at, wrong.statement.recorded_at)
            change.restate(wrong, retracted_at=min(at, wrong.statement.retracted_at))

    def _add_actions(self, actions: list[dict[str, Any]]) -> None:
        """What a person did there to a memory that both have is done here too. The entries are copied last."""
        database = self._engine.database
        actions = database.read(lambda tx: _missing(tx, "MemAction", actions))
        actions = [one for one in actions if self._deleted.isdisjoint(one.get("memory_ids", ()))]
        touched = {name for one in actions if one["action"] != "forget" for name in one.get("memory_ids", ())}
        for ours in database.read(lambda tx: Neighbourhood(tx).with_ids(sorted(touched))):
            if ours.latest and ours.believed and (versions := self._staged.versions(ours.id)):
                _follow(self._engine, ours, _fact(versions[-1]))
        database.write(partial(self._log_actions, actions))

    def _log_actions(self, actions: list[dict[str, Any]], tx: Transaction) -> None:
        change = Change(tx, self._owner, self._engine.ontology)
        for action in (one for one in actions if one["action"] == "forget"):
            theirs = [_fact(version) for name in action["memory_ids"] for version in self._staged.versions(name)]
            forgetting.hide(change, list({fact.id for fact in theirs if fact.forgotten_at}), action["logged_at"])
        change.save()
        merged = {uid for one in actions if one["action"] == "merge" for uid in one["entities"]}
        _join(change, [alias for alias in self._aliases if entity_uid(self._owner, alias.name) in merged])
        named = [uid for one in actions for uid in one.get("entities", ())]
        stored = {entity["uid"] for (entity,) in tx.each("entities_by_uid", named)}
        stored |= {fact.id for one in actions for fact in change.graph.with_ids(one.get("memory_ids", ()))}
        whole = [one for one in actions if stored.issuperset([*one.get("entities", ()), *one.get("memory_ids", ())])]
        self._copy(tx, "MemAction", whole)

    def _copy(self, tx: Transaction, label: str, nodes: Sequence[dict[str, Any]]) -> None:
        rows = [{"properties": node, "embedding": None} for node in nodes]
        tx.each("import_nodes", rows, owner=self._owner, label=label)


def _batches(items: Iterator[T]) -> Iterator[list[T]]:
    while batch := list(islice(items, _BATCH)):
        yield batch


def _missing(tx: Transaction, label: str, nodes: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    stored = {uid for uid, _ in tx.each("owners_of_nodes", [node["uid"] for node in nodes], label=label)}
    return [node for node in nodes if node["uid"] not in stored]


def _said_at(turn: dict[str, Any]) -> int:
    return int(turn["said_at"])


def _fact(version: Version, change: Change | None = None) -> Fact:
    """With a change, its claims are about the entities that their names stand for here."""
    fact = fact_from_properties(dict.fromkeys(_OPTIONAL_FIELDS) | version.properties)
    if change:
        fact.statement = replace(fact.statement, edges=change.edges(edge.claim for edge in fact.statement.edges))
    return fact


def _is_tied(fact: Fact) -> bool:
    """Something names it by its id, so it cannot be folded into another."""
    told = fact.statement
    return bool(
        fact.named_by or fact.corrects or told.supersedes or told.coexists or fact.forgotten_at or fact.imported
    )


def _follow(engine: Engine, ours: Fact, theirs: Fact) -> None:
    """The later version wins."""
    if theirs.statement.recorded_at <= ours.statement.recorded_at:
        return
    if theirs.updated_at > ours.updated_at:
        edits.update(engine, ours.id, theirs.text, theirs.metadata_edits, theirs.expires_at, theirs.pinned)
    elif theirs.pinned is not None:
        edits.update(engine, ours.id, None, None, None, theirs.pinned)
    edits.protect(engine, ours.id, theirs.protected)


def _join(change: Change, aliases: Sequence[Alias]) -> None:
    for alias in aliases:
        uids = [entity_uid(change.owner, name) for name in (alias.name, alias.stands_for)]
        if len(change.tx.each("entities_by_uid", uids)) == len(uids):
            merging.join(change, *alias)
    repeats.save_with_comebacks(change)
