"""One logged message read again: what its memories are, what they should be, and making up the difference."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from memgraph_engine.engine import Engine
from memgraph_engine.reading.proposals import Proposal
from memgraph_engine.reading.sentences import Span, overlap
from memgraph_engine.rules.keys import statement_key
from memgraph_engine.rules.words import searched_text
from memgraph_engine.store.facts import Fact
from memgraph_engine.store.neighbourhood import Neighbourhood
from memgraph_engine.store.transaction import Transaction, check_not_erased
from memgraph_engine.writing import erasure, intake
from memgraph_engine.writing.change import Change
from memgraph_engine.writing.follow_ups import News
from memgraph_engine.writing.intake import Reading
from memgraph_engine.writing.placing import Placer, dates_of, take_rating
from memgraph_engine.writing.repeats import save_with_comebacks
from memgraph_engine.writing.submissions import Submission
from memgraph_engine.writing.turns import Turn


class Stored(NamedTuple):
    """A memory or a remark that a message gave."""

    fact: Fact
    span: tuple[int, int]
    sources: int

    @property
    def is_settled(self) -> bool:
        """A person or a caller has had a say in it, which no reader may undo."""
        fact, told = self.fact, self.fact.statement
        by_hand = fact.edited or fact.protected or fact.pinned is not None or fact.forgotten_at is not None
        is_tied = fact.named_by or fact.corrects or told.supersedes or told.coexists or not fact.believed
        return bool(by_hand or is_tied or (self.sources > 1 and fact.version > 1))

    def as_proposal(self) -> Proposal:
        fact, told = self.fact, self.fact.statement
        claims = tuple(edge.claim for edge in fact.statement.edges)
        kept = ("passing", "lasting", "change", "label", "cues", "quote", "standing", "pasted", "mentions", "event_at")
        fields: dict[str, Any] = {name: getattr(fact, name) for name in kept}
        fields |= {"valid_from": told.told_from, "valid_to": told.told_to, "says_more": told.says_more}
        return Proposal(fact.text, self.span, fact.quality, fact.kind, claims, **fields)


class Logged(NamedTuple):
    turn: dict[str, Any]
    stored: list[Stored]

    @property
    def submission(self) -> Submission:
        return Submission.from_log(self.turn)

    @property
    def may_be_reworded(self) -> bool:
        """Format 1 did not log the arguments, and an erasure leaves gaps."""
        is_whole = "arguments" in self.turn and not self.turn.get("erased") and self.submission.claim is None
        return is_whole and not any(one.is_settled for one in self.stored)

    def rated_as_it_is(self, engine: Engine) -> Reading:
        submission = self.submission
        proposals = intake.with_ratings(
            engine, submission, [replace(one.as_proposal(), standing=False) for one in self.stored]
        )
        for index, one in enumerate(self.stored):
            if one.fact.edited:  # Its words are not the message's.
                alone = replace(one.as_proposal(), standing=False, span=(0, len(one.fact.text)))
                rated = intake.with_ratings(engine, replace(submission, text=one.fact.text), [alone])[0]
                proposals[index] = replace(rated, span=one.span)
        return Reading(submission, proposals=proposals)


def load(tx: Transaction, graph: Neighbourhood, uids: list[str]) -> list[Logged]:
    records = tx.each("logged_turns", uids)
    graph.with_uids(derived := [source["uid"] for _, sources in records for source in sources])
    check_not_erased(*map(graph.facts.get, derived))
    return [
        Logged(turn, [Stored(graph.facts[one["uid"]], (one["start"], one["end"]), one["sources"]) for one in sources])
        for turn, sources in records
    ]


@dataclass(slots=True)
class Difference:
    """Proposals are named by their index in the reading."""

    logged: Logged
    reading: Reading
    may_reword: bool
    surviving: dict[int, Stored] = field(default_factory=dict)
    added: list[int] = field(default_factory=list)
    gone: list[Stored] = field(default_factory=list)
    ids: dict[int, str] = field(default_factory=dict)
    """Of the memory or remark that each has become, once it is applied."""

    def __post_init__(self) -> None:
        """A memory survives under its id if a proposal has the same words, or else comes from the same place."""
        proposals, owner = self.reading.proposals, self.logged.turn["owner"]
        if not self.may_reword:
            self.surviving = dict(enumerate(self.logged.stored))
            self.added = list(range(len(self.surviving), len(proposals)))
            return
        self.gone = list(self.logged.stored)
        keys = [statement_key(owner, proposal.text) for proposal in proposals]
        distinct = [index for index, key in enumerate(keys) if keys.index(key) == index]
        for same_words in (True, False):
            for index in (index for index in distinct if index not in self.surviving):
                for one in (one for one in self.gone if one.fact.passing == proposals[index].passing):
                    in_its_place = one.sources == 1 and overlap(one.span, proposals[index].span)
                    if one.fact.key == keys[index] if same_words else in_its_place:
                        self.surviving[index] = one
                        self.gone.remove(one)
                        break
        self.added = [index for index in distinct if index not in self.surviving]

    def own(self) -> list[tuple[int, Fact]]:
        """The survivors that this message was the first to tell. A repeat has no say in them."""
        return [(i, one.fact) for i, one in self.surviving.items() if one.fact.turn == self.logged.turn["uid"]]

    def is_read_otherwise(self, index: int, fact: Fact) -> bool:
        proposal, told = self.reading.proposals[index], fact.statement
        stored = (fact.key, tuple(edge.claim for edge in told.edges), told.says_more, (told.told_from, told.told_to))
        key, dates = statement_key(fact.owner, proposal.text), dates_of(self.reading.submission, proposal)
        is_described_otherwise = fact.searched_text != searched_text(fact.text, proposal.label, proposal.cues)
        return is_described_otherwise or (
            self.may_reword and stored != (key, proposal.claims, proposal.says_more, dates)
        )

    def is_changed(self, index: int, fact: Fact) -> bool:
        stands_otherwise = fact.pinned is None and fact.standing != self.reading.proposals[index].standing
        return stands_otherwise or self.is_read_otherwise(index, fact)

    def apply(self, change: Change, placer: Placer) -> None:
        """What is gone is left in `placer.outgrown`."""
        turn, reading = self.logged.turn, self.reading
        at = max(change.stamp(), turn["said_at"])
        for index, fact in self.own():
            proposal = reading.proposals[index]
            if self.is_read_otherwise(index, fact):
                fact = _reread(change, fact, reading, index, at)
            elif _rating(fact) != _rating(proposal):
                change.restate(fact)
            take_rating(fact, proposal)
            if reading.vectors and not reading.submission.follows_up:  # A caller's links are not guessed at again.
                placer.news.append(News(fact, reading.vectors[index]))
        place = Turn(turn["uid"], turn["said_at"], turn.get("sitting"), turn["position"])
        for index in self.added:
            self.ids[index] = placer.place(reading, index, place, at, None)["id"]
        self.ids |= {index: one.fact.id for index, one in self.surviving.items()}
        placer.outgrown += [(turn["uid"], one.fact.id) for one in self.gone]

    def id_at(self, span: Span) -> str | None:
        """Of the memory that holds these characters of the message."""
        proposals = self.reading.proposals
        held = [index for index in self.ids if not proposals[index].passing and overlap(proposals[index].span, span)]
        return self.ids[min(held, key=lambda index: proposals[index].span != span)] if held else None

    def moved_spans(self) -> list[dict[str, Any]]:
        spans = ((one, self.reading.proposals[index].span) for index, one in self.surviving.items())
        turn = self.logged.turn["uid"]
        return [{"turn": turn, "id": one.fact.id, "start": s[0], "end": s[1]} for one, s in spans if s != one.span]

    def marks(self) -> dict[str, Any]:
        turn = self.logged.turn
        passing_since = None if self.reading.gave_memory else turn.get("logged_at")
        return {"uid": turn["uid"], "passing_since": passing_since}


class Applied(NamedTuple):
    differences: list[Difference]
    news: list[News]


def apply_all(engine: Engine, change: Change, planned: Sequence[Difference], dimension: int | None) -> Applied:
    """A message that someone has changed since it was read stays as they left it."""
    if dimension is not None:
        change.use_embedder(engine.embedder.name, dimension)
    tx, uids = change.tx, [difference.logged.turn["uid"] for difference in planned]
    now = {one.turn["uid"]: one for one in load(tx, change.graph, uids)}
    differences = [
        Difference(now[uid], one.reading, one.may_reword)
        for uid, one in zip(uids, planned, strict=True)
        if uid in now and _state(now[uid]) == _state(one.logged)
    ]
    placer = Placer(change)
    for difference in differences:
        difference.apply(change, placer)
    save_with_comebacks(change)
    tx.each("move_spans", [row for difference in differences for row in difference.moved_spans()])
    tx.each("mark_turns", [difference.marks() for difference in differences])
    erasure.drop_sources(change, placer.outgrown)
    return Applied(differences, placer.news)


def _state(logged: Logged) -> Any:
    return logged.turn["text"], [(one.fact.uid, one.fact.forgotten_at) for one in logged.stored]


def _rating(rated: Fact | Proposal) -> Sequence[object]:
    return rated.lasting, rated.change, rated.quote, rated.label, rated.standing, rated.pasted


def _reread(change: Change, old: Fact, reading: Reading, index: int, at: int) -> Fact:
    """A new version, so that what was believed before the rebuild can still be asked."""
    proposal = reading.proposals[index]
    start, end = dates_of(reading.submission, proposal)
    told: dict[str, Any] = {"edges": change.edges(proposal.claims), "says_more": proposal.says_more}
    told |= {"told_from": start, "told_to": end, "key": statement_key(change.owner, proposal.text)}
    new = change.create_version(old, at, reading.vectors[index], **told)
    new.text, new.mentions, new.event_at = proposal.text, proposal.mentions, proposal.event_at
    new.kind, new.archived_at = reading.submission.kind or proposal.kind, old.archived_at
    return new
