"""Changing a stored memory: `update`, and settling a conflict. Each makes a new version under the same id."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from memgraph_engine.engine import Engine
from memgraph_engine.errors import InvalidInputError, NotFoundError
from memgraph_engine.models.embedders import embed_checked
from memgraph_engine.reading.proposals import Proposal
from memgraph_engine.reading.safety.guard import redact_json
from memgraph_engine.rules.claims import STATED_FACT, Claim
from memgraph_engine.rules.instants import Instant
from memgraph_engine.rules.keys import statement_key
from memgraph_engine.rules.limits import MAX_NAME_CHARS, checked_metadata
from memgraph_engine.store.facts import Fact, Source
from memgraph_engine.store.findings import disputed_by
from memgraph_engine.store.neighbourhood import Neighbourhood
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.writing import corrections, forgetting, intake
from memgraph_engine.writing.actions import log_action
from memgraph_engine.writing.change import Change
from memgraph_engine.writing.intake import Reading
from memgraph_engine.writing.placing import take_rating
from memgraph_engine.writing.repeats import save_with_comebacks
from memgraph_engine.writing.submissions import Submission


def find(engine: Engine, memory_id: str) -> tuple[Fact, Source]:
    """The latest version of a memory and its first source, or NotFoundError."""

    def work(tx: Transaction) -> tuple[Fact, Source]:
        graph = Neighbourhood(tx)
        fact = _latest(graph, memory_id)
        if not (sources := graph.sources([fact]).get(fact.uid)):  # It was deleted between the two queries.
            raise NotFoundError(f"Memory with id {memory_id} not found.")
        return fact, sources[0]

    return engine.database.read(work)


def update(
    engine: Engine,
    memory_id: str,
    text: str | None,
    metadata: dict[str, Any] | None,
    expires_at: Instant | None,
    standing: bool | None = None,
) -> None:
    before, source = find(engine, memory_id)
    reading = None if text is None or text == before.text else _read(engine, before, source, text)
    proposal = reading.proposals[0] if reading else None
    vector = proposal and embed_checked(engine.embedder, [proposal.text])[0].tolist()

    def apply(change: Change, old: Fact) -> None:
        edits = checked_metadata({**(old.metadata_edits or {}), **redact_json(metadata or {})}) or None
        expiry = old.expires_at if expires_at is None else expires_at
        reworded = proposal is not None and proposal.text != old.text
        is_edit = reworded or (edits, expiry) != (old.metadata_edits, old.expires_at)
        if not is_edit and standing in (None, old.pinned):
            return  # Also how a retry knows its own commit.
        if reworded and reading and proposal and vector:
            change.use_embedder(engine.embedder.name, len(vector))
            new = _reworded(change, old, proposal, vector)
            for rule in reading.redactions:
                change.log.add("redaction", rule, source.scope, memory_id=old.id)
        else:
            new = change.create_version(old)
        if is_edit:
            new.edited, new.updated_at = True, new.statement.recorded_at
        new.metadata_edits, new.expires_at = edits, expiry
        if standing is not None:
            new.pinned, new.standing, new.quote = standing, standing, None
        if new.passing and (reworded or standing):  # A person has made a memory of it.
            new.passing, new.listed = False, True
        given = {"text": new.text if reworded else None, "metadata": redact_json(metadata), "standing": standing}
        given |= {"expires_at": expires_at}
        log_action(change, "update", source.scope, {k: v for k, v in given.items() if v is not None}, ids=[old.id])

    _change_memory(engine, before, apply)


def settle(engine: Engine, memory_id: str, *, keep_both: bool = False, against: str | None = None) -> None:
    """Let a memory win its conflicts, or all but `against` be left alone. With `keep_both`, only the flag goes."""
    before, source = find(engine, memory_id)
    if not before.belief.conflicts and not engine.database.read(lambda tx: disputed_by(tx, before)):
        raise InvalidInputError("That memory is in no conflict. It may have been settled already.")

    def apply(change: Change, winner: Fact) -> None:
        open_conflicts = dict.fromkeys((*winner.belief.conflicts, *disputed_by(change.tx, winner)))
        ids = [other for other in open_conflicts if against in (None, other)]
        if not ids:
            return
        told = winner.statement
        rivals = [_latest(change.graph, other) for other in ids]
        # A value that began earlier was true until the winner came. Any other was a mistake.
        ended = [] if keep_both else [rival.id for rival in rivals if rival.statement.start < told.start]
        wrong = [] if keep_both else [rival for rival in rivals if rival.id not in ended]
        winner.corrects += tuple(rival.id for rival in wrong)
        coexists = told.coexists + (tuple(ids) if keep_both else ())
        version = change.create_version(winner, supersedes=(*told.supersedes, *ended), coexists=coexists)
        if keep_both:
            _let_coexist(change, rivals)
        for rival in wrong:
            change.restate(rival, retracted_at=max(version.statement.recorded_at, rival.statement.recorded_at))
        for rival in rivals:
            action, rule = ("conflict", "kept_both") if keep_both else ("supersession", "settled")
            change.log.add(action, rule, source.scope, memory_id=rival.id, other_id=winner.id)
        log_action(change, "settle", source.scope, {"keep_both": keep_both}, ids=[winner.id, *ids])

    _change_memory(engine, before, apply)


def _let_coexist(change: Change, facts: list[Fact]) -> None:
    """Of three sides that are all true, the other two must stop disputing each other too."""
    for place, fact in enumerate(facts):
        disputed = {*fact.belief.conflicts, *disputed_by(change.tx, fact)}
        if others := [other.id for other in facts[place + 1 :] if other.id in disputed]:
            change.create_version(fact, coexists=(*fact.statement.coexists, *others))


def reopen(engine: Engine, memory_id: str) -> None:
    """Take back every `supersedes` that names it, a model's or a caller's, and the ending by any claim in its slot."""
    before, source = find(engine, memory_id)
    if not before.belief.superseded_by:
        raise InvalidInputError("Nothing has ended that memory.")

    def apply(change: Change, ended: Fact) -> None:
        slots, successors = {edge.slot for edge in ended.statement.edges}, ended.belief.superseded_by
        for successor in [_latest(change.graph, other) for other in successors]:
            told = successor.statement
            edges = tuple(edge for edge in told.edges if edge.slot not in slots)
            supersedes = tuple(other for other in told.supersedes if other != ended.id)
            # `coexists` also keeps a rebuild from reading the ending in again.
            change.create_version(successor, edges=edges, supersedes=supersedes, coexists=(*told.coexists, ended.id))
        if successors:
            change.restate(ended)
            log_action(change, "reopen", source.scope, ids=[ended.id, *successors])

    _change_memory(engine, before, apply)


def protect(engine: Engine, memory_id: str, protected: bool) -> None:
    before, source = find(engine, memory_id)

    def apply(change: Change, old: Fact) -> None:
        if old.protected != protected:
            change.create_version(old).protected = protected
            log_action(change, "protect", source.scope, {"undo": not protected}, ids=[old.id])

    _change_memory(engine, before, apply)


def keep(engine: Engine, memory_id: str) -> None:
    """Show again what the user had asked to be forgotten."""
    before, source = find(engine, memory_id)

    def work(tx: Transaction) -> None:
        change = Change(tx, before.owner, engine.ontology)
        if _latest(change.graph, memory_id).forgotten_at is not None:
            forgetting.hide(change, [memory_id], None)
            log_action(change, "keep", source.scope, ids=[memory_id])
            change.save()

    engine.database.write(work)


def _change_memory(engine: Engine, fact: Fact, apply: Callable[[Change, Fact], None]) -> None:
    def work(tx: Transaction) -> None:
        change = Change(tx, fact.owner, engine.ontology)
        latest = _latest(change.graph, fact.id)
        if not latest.believed:
            raise InvalidInputError("That memory was corrected. Change the correction, which is in its history.")
        apply(change, latest)
        save_with_comebacks(change)

    engine.database.write(work)


def _latest(graph: Neighbourhood, memory_id: str) -> Fact:
    fact = graph.latest(memory_id)
    if fact is None:
        raise NotFoundError(f"Memory with id {memory_id} not found.")
    return fact


def _read(engine: Engine, old: Fact, source: Source, text: str) -> Reading:
    role = "user" if old.role == STATED_FACT else old.role
    reading = intake.guard(Submission("", source.scope, text, role, old.speaker, source.metadata, False, imported=True))
    if reading.held:
        raise InvalidInputError(f"Invisible characters in the new text may hide an instruction ({reading.held[1]}).")
    text = reading.submission.text
    if old.role == STATED_FACT and (claim := _same_claim(old, text)):
        reading.proposals = [Proposal(text, (0, len(text)), old.quality, claims=(claim,))]
    else:
        intake.understand(engine, old.owner, [reading])
    return reading


def _same_claim(old: Fact, text: str) -> Claim | None:
    """A stated claim survives an edit that changes only its object's words, which a parser could read otherwise."""
    if len(old.statement.edges) != 1 or not (claim := old.statement.edges[0].claim).object:
        return None
    before, found, after = old.text.rstrip(".").rpartition(claim.object)
    bare = text.rstrip(".")
    if not found or not (before or after) or not bare.startswith(before) or not bare.endswith(after):
        return None
    value = bare[len(before) : len(bare) - len(after)].strip()
    return replace(claim, object=value) if 0 < len(value) <= MAX_NAME_CHARS else None


def _reworded(change: Change, old: Fact, proposal: Proposal, vector: list[float]) -> Fact:
    told = replace(
        old.statement,
        edges=change.edges(proposal.claims),
        says_more=proposal.says_more,
        told_from=proposal.valid_from,
        told_to=proposal.valid_to,
    )
    told = corrections.taking_over(old, told)
    # What the old wording ended stays ended, unless the new one is understood to be about something else.
    rivals = [] if told.edges else change.graph.rivals([old.statement])
    ended = [rival.id for rival in rivals if rival.believed and old.id in rival.belief.superseded_by]
    kept = {name: getattr(told, name) for name in ("edges", "says_more", "told_from", "told_to")}
    supersedes, key = tuple(dict.fromkeys((*told.supersedes, *ended))), statement_key(change.owner, proposal.text)
    new = change.create_version(old, None, vector if old.has_vector else None, supersedes=supersedes, key=key, **kept)
    corrections.retract_duplicates(change, old, new.statement.recorded_at)
    new.text, new.mentions, new.event_at = proposal.text, proposal.mentions, proposal.event_at
    take_rating(new, proposal)
    # The earlier submissions were of other words, so they cannot bring these back.
    new.last_said_at = new.statement.said_at
    return new
