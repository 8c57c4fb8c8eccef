"""`Memory.standing`."""

import logging
from collections.abc import Mapping
from typing import Any, Unpack

from memgraph_engine import standing_copies
from memgraph_engine.api.arguments import ReadArguments, read_options
from memgraph_engine.api.recalling import in_lane
from memgraph_engine.engine import Engine
from memgraph_engine.errors import MemoryEngineError
from memgraph_engine.recall.block.offers import Offer, standing_offers
from memgraph_engine.recall.block.prompt_block import Block
from memgraph_engine.recall.view import ReadOptions
from memgraph_engine.results import Recalled, Rows
from memgraph_engine.rules.instants import OPEN_END
from memgraph_engine.rules.limits import checked_count
from memgraph_engine.rules.scope import Scope
from memgraph_engine.standing_copies import Copy

_log = logging.getLogger(__name__)


class Standing:
    """Rules for the agent and constraints of safety. `update(id, standing=)` pins and unpins one."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        engine.database.after_change = self._renew_copies

    def block(self, *, max_chars: int = 3000, lane: str | None = None, **arguments: Unpack[ReadArguments]) -> Recalled:
        """The standing memories as a block, for the start of a conversation. Each has its later news."""
        return _block(self._offers(read_options(arguments), lane), max_chars)

    def keep_copy(
        self, *, user_id: str, max_chars: int = 3000, lane: str | None = None, filters: Mapping[str, Any] | None = None
    ) -> None:
        """Keep that block in a file under MGE_HOME, renewed by each write, for a host to use while Neo4j is down."""
        view = {"user_id": Scope.of(user_id).user_id, "max_chars": max_chars, "lane": lane, "filters": filters}
        try:
            standing_copies.keep(self._engine.settings, view, self._copy)
        except OSError as error:
            _log.warning("No copy of the standing memories could be kept: %s", error)

    def _renew_copies(self, owner: str) -> None:
        """The write is committed, so it must not fail here."""

        def copy_or_nothing(view: Mapping[str, Any]) -> Copy:
            try:
                return self._copy(view)
            except MemoryEngineError:
                return Copy()

        try:
            standing_copies.renew(self._engine.settings, owner, copy_or_nothing)
        except OSError as error:
            _log.warning("The copy of the standing memories could not be renewed, so it is erased: %s", error)
            standing_copies.erase(self._engine.settings, owner)

    def _copy(self, view: Mapping[str, Any]) -> Copy:
        offers = self._offers(
            read_options({"user_id": view["user_id"], "filters": view.get("filters")}), view.get("lane")
        )
        block = _block(offers, view["max_chars"])
        ends = (min(one.fact.belief.interval.end, one.fact.hidden_from(None)) for one in offers if not one.has_ended)
        return Copy(block["text"], tuple(row["id"] for row in block["results"]), min(ends, default=OPEN_END))

    def _offers(self, options: ReadOptions, lane: str | None) -> list[Offer]:
        found = self._engine.database.read(lambda tx: standing_offers(tx, options))
        return in_lane(self._engine, options, lane, found, set())

    def list(self, *, lane: str | None = None, **arguments: Unpack[ReadArguments]) -> Rows:
        """The standing memories, newest first."""
        return Rows(results=[offer.row for offer in self._offers(read_options(arguments), lane)])


def _block(offers: list[Offer], max_chars: int) -> Recalled:
    block = Block(checked_count(max_chars, "max_chars"))
    block.add_standing(offers, share=1)
    return block.recalled()
