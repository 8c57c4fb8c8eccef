"""Loads what extraction needs to know of an owner's memory, and keeps it current between messages."""

from collections.abc import Sequence

from memgraph_engine.reading.known_claims import AFFIRMING, MAX_KNOWN, KnownClaim, KnownClaims
from memgraph_engine.reading.proposals import Background, Message, Proposal
from memgraph_engine.rules.claims import SELF, Claim
from memgraph_engine.rules.instants import OPEN_END
from memgraph_engine.rules.keys import entity_uid, slot_key, term_token
from memgraph_engine.rules.words import terms
from memgraph_engine.store.facts import edges_from_json
from memgraph_engine.store.transaction import Transaction

_RECENT_FACTS = 30
_RECENT_MESSAGES = 4
_RELATIONS = 200
_WORDS_PER_MESSAGE = 60


class OwnerBackground:
    """Claims are the owner's; recent messages belong to one session."""

    def __init__(self) -> None:
        self._last_claims: dict[str, list[Claim]] = {}
        self._claims = KnownClaims()
        self._recent: dict[str, list[Message]] = {}

    def load(self, tx: Transaction, owner: str, messages: Sequence[tuple[str, Message]]) -> None:
        """`messages` pairs each session's uid with a message that is about to be read."""
        overview = tx.one("owner_overview", owner=owner, names=[], words=[], per_text=0)
        if not overview["size"]:
            return
        at = messages[0][1].said_at
        speakers = {SELF, *(message.speaker or SELF for _, message in messages)}
        projects = {message.project for _, message in messages if message.project}
        said = [list(dict.fromkeys(terms(m.text)))[:_WORDS_PER_MESSAGE] for _, m in messages if m.role == "user"]
        records = tx.run(
            "background_claims",
            owner=owner,
            names=[entity_uid(owner, name) for name in speakers | projects],
            words=[" ".join(term_token(owner, term) for term in found) for found in said if found],
            per_text=8,
            relations=[slot_key("", relation) for relation in overview["relations"][:_RELATIONS]],
            hub_degree=40,
            per_relation=8,
            recent_from=overview["size"] - _RECENT_FACTS,
            stances=[stance.value for stance in AFFIRMING],
            known_at=OPEN_END - 1,
            now=at,
            start=at,
            end=at + 1,
        )
        held = [
            (edge.claim, text, said_at)
            for claims, text, said_at in records[-MAX_KNOWN:]
            for edge, interval in edges_from_json(claims)
            if interval.covers(at)
        ]
        self._claims = KnownClaims(KnownClaim(claim, text) for claim, text, _ in held)
        for session in {session for session, _ in messages}:
            recent = self._recent[session] = [Message(*record) for record in tx.run("recent_turns", session=session)]
            last = next((one.said_at for one in reversed(recent) if one.role != "assistant"), None)
            self._last_claims[session] = [claim for claim, _, said_at in held if said_at == last]

    def for_session(self, session: str) -> Background:
        return Background(self._claims, self._recent.setdefault(session, []), self._last_claims.get(session, ()))

    def learn(self, session: str, message: Message, proposals: Sequence[Proposal]) -> None:
        """Keeps a batch in step with what separate calls would have seen."""
        if proposals:
            self._recent[session] = [*self._recent.get(session, ()), message][-_RECENT_MESSAGES:]
        if proposals and message.role != "assistant":
            self._last_claims[session] = [claim for proposal in proposals for claim in proposal.claims]
        for proposal in proposals:
            for claim in proposal.claims:
                self._claims.add(KnownClaim(claim, proposal.text))
