"""The public facade. It checks arguments and hands over. Each call's first sentence is in docs/reference.md."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import EllipsisType
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, Unpack

from memgraph_engine.api.arguments import (
    Messages,
    Progress,
    ReadArguments,
    ScopeArguments,
    SearchArguments,
    WriteArguments,
    check_names,
    checked_path,
    knowledge_scope,
    read_calls,
    read_options,
    size_of,
)
from memgraph_engine.api.explore import Explore
from memgraph_engine.api.lanes import Lanes, register
from memgraph_engine.api.log import Log, rebuild
from memgraph_engine.api.mem0_calls import also_as_in_mem0
from memgraph_engine.api.mem0_config import Mem0Config, read_config
from memgraph_engine.api.recalling import Search, chat, checked_query, recall
from memgraph_engine.api.review import Review
from memgraph_engine.api.server import Server
from memgraph_engine.api.standing import Standing
from memgraph_engine.api.transfer import Transfer
from memgraph_engine.api.upkeep import Upkeep, consolidate
from memgraph_engine.communities.listing import communities
from memgraph_engine.consolidation.usage import Usage
from memgraph_engine.engine import Engine
from memgraph_engine.errors import InvalidInputError
from memgraph_engine.lanes import serving
from memgraph_engine.lanes.definition import Definition
from memgraph_engine.models.protocols import LLM, Embedder
from memgraph_engine.observing import BLOCKS, EMPTY_BLOCKS, observed
from memgraph_engine.recall.browsing import audit, listing
from memgraph_engine.recall.browsing.profile import profile
from memgraph_engine.recall.browsing.scopes import scopes
from memgraph_engine.recall.paths import connections
from memgraph_engine.recall.rows import to_row
from memgraph_engine.recall.thinking import think
from memgraph_engine.recall.view import owners_of
from memgraph_engine.results import (
    Answer,
    Communities,
    Consolidated,
    Decisions,
    Done,
    HistoryEntry,
    KnowledgeResult,
    Lane,
    QueryResult,
    Rebuilt,
    Recalled,
    Row,
    Rows,
    Scopes,
    Stats,
    WriteResult,
)
from memgraph_engine.rules import limits
from memgraph_engine.rules.collections import BOTH
from memgraph_engine.rules.instants import TimeLike
from memgraph_engine.rules.limits import checked_count, checked_flag, checked_text
from memgraph_engine.rules.scope import Scope
from memgraph_engine.settings import Settings
from memgraph_engine.store import free_query
from memgraph_engine.store.transaction import Transaction
from memgraph_engine.writing import edits, erasure, merging, submissions, writer

P = ParamSpec("P")
T = TypeVar("T")

_DEFAULT_TOP_K = 20
_MOST_HOPS = 8


class Memory:
    """Long-term memory on Neo4j. It connects on first use, and is safe across threads."""

    def __init__(
        self,
        config: Settings | Mapping[str, Any] | None = None,
        *,
        llm: LLM | None = None,
        embedder: Embedder | None = None,
    ) -> None:
        """`config` is mem0's, or holds settings by their lower-case names. It wins over MGE_*."""
        settings, self._has_graph_store = read_config(config)
        self._engine = Engine(settings, llm, embedder)
        self.llm, self.settings = self._engine.llm, settings
        self.lanes = Lanes(self._engine)
        self.log = Log(self._engine)
        self.review = Review(self._engine)
        self.server = Server(self._engine)
        self.standing = Standing(self._engine)
        self.transfer = Transfer(self._engine)
        self._usage = Usage(self._engine.database)
        self.upkeep = Upkeep(self._engine, self._usage)
        self.explore = Explore(self._engine, self._usage)

    @classmethod
    def from_config(cls, config_dict: Mapping[str, Any]) -> Self:
        """Take a mem0 configuration. What cannot be honoured is named in a warning."""
        return cls(Mem0Config.of(config_dict))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Finish what is pending, and release the connection. The local Neo4j keeps running until it has been idle."""
        self.upkeep._finish()
        self.upkeep.stop()
        self._engine.database.close()

    @also_as_in_mem0
    def add(
        self,
        messages: Messages,
        *,
        infer: bool = True,
        kind: str | None = None,
        memory_type: str | None = None,
        idempotency_key: str | None = None,
        refine: bool = False,
        read_later: bool = False,
        reading: Mapping[str, Any] | None = None,
        **arguments: Unpack[WriteArguments],
    ) -> WriteResult:
        """Remember what is worth keeping of some messages; with `infer=False`, each word for word.

        The same words under the same `idempotency_key` add nothing, unless `refine` lets the LLM read them.
        Other words are stored, unless the key's first message was erased: then nothing is, and the result warns.
        `read_later` leaves the LLM's reading to `log.read`. `reading` is that of a caller who is a model itself.
        """
        options: dict[str, Any] = {"kind": kind, "memory_type": memory_type, "idempotency_key": idempotency_key}
        options |= {"read_later": read_later, "reading": reading}
        call = submissions.from_messages(messages, infer=infer, refine=refine, **options, **arguments)
        return writer.write(self._engine, [call])[0]

    def add_fact(
        self,
        subject: str,
        predicate: str,
        object: str,
        *,
        text: str | None = None,
        exclusive: bool | None = None,
        confidence: float | None = None,
        subject_type: str | None = None,
        object_type: str | None = None,
        **arguments: Unpack[WriteArguments],
    ) -> WriteResult:
        """Remember one claim as it is given. `exclusive=None` asks the ontology whether it ends earlier values."""
        options: dict[str, Any] = {"confidence": confidence, "subject_type": subject_type, "object_type": object_type}
        submission = submissions.from_fact(
            subject, predicate, object, text=text, exclusive=exclusive, **options, **arguments
        )
        return writer.write(self._engine, [[submission]])[0]

    def add_many(self, calls: Iterable[Mapping[str, Any]]) -> list[WriteResult]:
        """`add` for each dictionary of arguments, in batches. All are checked before any is written."""
        return writer.write(self._engine, read_calls(calls, submissions.from_messages, ["messages"]))

    def add_facts(self, calls: Iterable[Mapping[str, Any]]) -> list[WriteResult]:
        """`add_fact` for each dictionary of arguments, in batches. All are checked before any is written."""
        return writer.write(self._engine, read_calls(calls, submissions.from_fact, ["subject", "predicate", "object"]))

    def add_knowledge(
        self,
        document: str | os.PathLike[str],
        *,
        source: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        **scope: Unpack[ScopeArguments],
    ) -> KnowledgeResult:
        """Keep a text, or the file or folder at a `Path`, beside memory. It replaces the same source's old parts.

        The source is `source`, or else the file's absolute path; a text with no `source` replaces nothing. A folder
        gives its .md, .markdown, .mdx, .txt and .text files, but for hidden ones and node_modules, and the parts of
        files that have left it are erased. A file may have 20,000 parts. A binary file is refused, and so is one with
        too few accented letters to tell its code page.
        """
        from memgraph_engine.knowledge import documents

        whose, extra = knowledge_scope(scope), limits.checked_metadata(metadata)
        name = None if source is None else checked_text(source, "source", limits.MAX_NAME_CHARS)
        if isinstance(document, os.PathLike):
            return documents.add_path(self._engine, whose, checked_path(document), name, extra)
        return documents.add_text(self._engine, whose, document, name, extra)

    def update(
        self,
        memory_id: str,
        text: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        expiration_date: TimeLike | EllipsisType | None = ...,
        data: str | None = None,
        *,
        standing: bool | None = None,
    ) -> Done:
        """Correct, pin or unpin a memory under the same id. Metadata is merged; `expiration_date=None` clears it."""
        text = data if text is None else text
        if text is None and metadata is None and expiration_date is ... and standing is None:
            raise InvalidInputError("update needs a text, metadata, an expiration_date or standing.")
        edits.update(
            self._engine,
            _memory_id(memory_id),
            None if text is None else checked_text(text, "The text"),
            limits.checked_metadata(metadata),
            None if isinstance(expiration_date, EllipsisType) else submissions.parse_expiry(expiration_date),
            None if standing is None else checked_flag(standing, "standing"),
        )
        return Done(message="Memory updated successfully!")

    def merge_entities(self, name: str, alias: str, *, undo: bool = False, **scope: Unpack[ScopeArguments]) -> Done:
        """Say that `alias` is another name of `name`. `undo=True` parts them again."""
        check_names(scope, ScopeArguments)
        name, alias = (checked_text(one, "The name", limits.MAX_NAME_CHARS) for one in (name, alias))
        if checked_flag(undo, "undo"):
            merging.unmerge_entity(self._engine, Scope.of(**scope), (alias, name))
            return Done(message=f"{alias} and {name} are apart again.")
        merging.merge_entities(self._engine, Scope.of(**scope), name, alias)
        return Done(message=f"{alias} is now another name of {name}.")

    def register_lane(
        self,
        name: str,
        *,
        user_id: str,
        persona: str | None = None,
        domain: str | None = None,
        scope_tags: Sequence[str] | None = None,
    ) -> Lane:
        """Describe one agent's job, for reads with `lane=name`. It replaces the user's lane of that name.

        It needs a `persona` (up to 2,000 characters), a `domain` or `scope_tags` (50 of up to 200). A tag with a
        capital matches only as a name; one in lower case is also a topic. A user may have 100 lanes.
        """
        return register(self._engine, user_id, Definition.of(name, persona, domain, scope_tags))

    def consolidate(self, *, dry_run: bool = False, **scope: Unpack[ScopeArguments]) -> Consolidated:
        """Tidy the whole memory of each owner in scope, and report each change. No answer about the past changes.

        It waits up to two minutes for another run of the same owner, and ignores a pause. A dry run rolls each step
        back, so its links, summaries and communities are those of the memory before any merge.
        """
        return consolidate(self._engine, self._usage, dry_run, scope)

    def rebuild(
        self, *, dry_run: bool = False, progress: Progress | None = None, **scope: Unpack[ScopeArguments]
    ) -> Rebuilt:
        """Derive the memories from the log again, with the model if there is one. If it is cut off, call it again.

        A memory keeps its id if it has the same words or the same place in its message. A message that was stated with
        `add_fact`, stored in format 1, or gave a memory that a person acted on, keeps its memories and claims. What a
        model has read is read again only by another model or a new prompt. A dry run asks no model, and gives the cost.
        """
        return rebuild(self._engine, dry_run, progress, scope)

    def delete(self, memory_id: str) -> Done:
        """Erase every version of a memory, with the words that it came from."""
        erasure.delete(self._engine, _memory_id(memory_id))
        return Done(message="Memory deleted successfully!")

    def delete_all(self, user_id: str | None = None, agent_id: str | None = None, run_id: str | None = None) -> Done:
        """Erase every source in the scope, each memory with its last source, and the scope's knowledge."""
        scope = Scope.of(user_id, agent_id, run_id)
        erasure.delete_all(self._engine, scope, lambda: self._read(owners_of, [scope], thorough=True, collections=BOTH))
        return Done(message="Memories deleted successfully!")

    def withdraw(self, idempotency_key: str, **scope: Unpack[ScopeArguments]) -> Done:
        """Take back the `add` that had this key. A memory that was also told elsewhere stays."""
        check_names(scope, ScopeArguments)
        key = checked_text(idempotency_key, "idempotency_key", limits.MAX_ID_CHARS)
        erasure.withdraw(self._engine, Scope.of(**scope).owner, key)
        return Done(message="Withdrawn.")

    def reset(self) -> None:
        """Erase everything of every owner. Other tools' data in the same database stays."""
        erasure.reset(self._engine)

    @also_as_in_mem0
    @observed("search")
    def search(self, query: str, **arguments: Unpack[SearchArguments]) -> Rows:
        """The memories that best fit a question, best first. It ranks, and never abstains."""
        findings = Search(self._engine, query, arguments).best(_DEFAULT_TOP_K)
        return Rows(results=[finding.row(bool(arguments.get("explain"))) for finding in findings])

    def recall(
        self,
        query: str,
        *,
        max_chars: int = 3000,
        exclude: Iterable[str] = (),
        why_not: str | None = None,
        **arguments: Unpack[SearchArguments],
    ) -> Recalled:
        """A block for a prompt: standing memories, then what bears on the query, each with its later news.

        Ids in `exclude` are left out. `why_not` names a memory by its id or its words, and asks why it is not there.
        """
        with observed("recall") as sizes:
            block = recall(self._engine, self._usage, query, max_chars, exclude, why_not, arguments)
            sizes |= {"lines": len(block["results"]), "chars": len(block["text"])}
        if max_chars:  # A host warms up with no room at all.
            BLOCKS.add()
            EMPTY_BLOCKS.add(not block["text"])
        return block

    def chat(self, question: str, **arguments: Unpack[SearchArguments]) -> Answer:
        """An answer with its proof, or "I don't know" with the closest memories."""
        return chat(self._engine, question, arguments)

    def get(self, memory_id: str) -> Row | None:
        """The latest version of a memory, whether or not it still holds."""
        return self._read(listing.get, _memory_id(memory_id))

    @also_as_in_mem0
    def get_all(
        self,
        *,
        top_k: int | None = None,
        limit: int | None = None,
        offset: int = 0,
        include_history: bool = False,
        newest_first: bool = False,
        **arguments: Unpack[ReadArguments],
    ) -> Rows:
        """Every memory that holds, in the order of arrival. If `top_k` cuts the list, `next_offset` says so."""
        options, size, offset = read_options(arguments), size_of(top_k, limit), checked_count(offset, "offset")
        history, newest = checked_flag(include_history, "include_history"), checked_flag(newest_first, "newest_first")
        return self._read(listing.get_all, options, history=history, offset=offset, top_k=size, newest_first=newest)

    def history(self, memory_id: str) -> list[HistoryEntry]:
        """The add and each edit or supersession along a memory's whole chain, oldest first."""
        return self._read(listing.history, _memory_id(memory_id))

    def timeline(self, entity: str, **arguments: Unpack[ReadArguments]) -> Rows:
        """Every memory of an entity, ended ones included, by the time from which it held."""
        return self._read(
            listing.timeline, read_options(arguments), checked_text(entity, "entity", limits.MAX_NAME_CHARS)
        )

    def profile(self, *, lane: str | None = None, **arguments: Unpack[ReadArguments]) -> Rows:
        """The few memories that say who the user is: name, home, work, partner, languages, pets."""
        options = read_options(arguments)
        found = self._read(profile, options)
        return found if lane is None else Rows(results=serving.profile(self._engine, options, lane, found["results"]))

    def paths(self, start: str, end: str, *, max_hops: int = 4, **arguments: Unpack[ReadArguments]) -> Rows:
        """How two entities connect: the memories on the shortest paths between them."""
        start, end = (
            checked_text(start, "start", limits.MAX_NAME_CHARS),
            checked_text(end, "end", limits.MAX_NAME_CHARS),
        )
        hops = checked_count(max_hops, "max_hops", _MOST_HOPS)
        return self._read(connections.paths, read_options(arguments), start, end, hops)

    def think(
        self, seed: str, *, top_k: int = _DEFAULT_TOP_K, max_hops: int = 3, **arguments: Unpack[ReadArguments]
    ) -> Rows:
        """What lies near a memory's id, an entity's name or a question: the nearest first, each with its path.

        Activation spreads along edges in both directions, less of it through a busy entity and none through the owner,
        unless the seed is `me`. `score` is relative to the first row.
        """
        top_k = checked_count(top_k, "top_k", limits.MAX_SEARCH_TOP_K)
        hops = checked_count(max_hops, "max_hops", _MOST_HOPS)
        return think(self._engine, checked_query(seed, "The seed"), read_options(arguments), top_k, hops)

    def communities(self, *, top_k: int | None = None, **arguments: Unpack[ReadArguments]) -> Communities:
        """The themes of a memory: groups of entities that belong together, the largest first.

        They are found by seeded Louvain, without the owner. Names, members and summaries come from what this read may
        see, so a call reads all of the owner's claims. One with `reference_date` or `known_at` also clusters afresh.
        """
        return self._read(communities, read_options(arguments), self._engine.ontology, size_of(top_k, None))

    def conflicts(self, **scope: Unpack[ScopeArguments]) -> Rows:
        """The memories on both sides of each open conflict. `review.settle` closes one."""
        options = read_options(scope, ScopeArguments)
        return Rows(results=[to_row(seen, options) for seen in self._read(listing.conflicts, options)])

    def decisions(self, *, top_k: int | None = None, **scope: Unpack[ScopeArguments]) -> Decisions:
        """What was dropped, merged, superseded, redacted or quarantined, and by which rule. Newest first."""
        check_names(scope, ScopeArguments)
        return Decisions(results=self._read(audit.decisions, Scope.of(**scope))[: size_of(top_k, None)])

    def stats(self, **scope: Unpack[ScopeArguments]) -> Stats:
        """Counts for a scope; with none, for the whole store."""
        check_names(scope, ScopeArguments)
        named = any(value is not None for value in scope.values())
        return self._read(listing.stats, Scope.of(**scope) if named else None)

    def scopes(self, **scope: Unpack[ScopeArguments]) -> Scopes:
        """The users, agents and runs that have memories in a scope; with none, in the whole store."""
        check_names(scope, ScopeArguments)
        named = any(value is not None for value in scope.values())
        return self._read(scopes, Scope.of(**scope) if named else None)

    def query(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, *, max_rows: int = 1000, timeout: float = 10
    ) -> QueryResult:
        """Read-only Cypher, for at most `timeout` seconds. It sees every owner, and other tools' data too.

        It runs only if Neo4j's plan does nothing but read the graph, which rules out LOAD CSV, administration commands,
        plugins' functions and all procedures but those that list labels, types, keys and the schema. `max_rows` may be
        100,000 and `timeout` 600. Past `max_rows` or 10 million characters, `truncated` is true. Limits apply between
        rows: one huge row is received whole, and Neo4j finishes one long expression even after the timeout.
        """
        return free_query.run(self._engine.database, cypher, parameters, max_rows, timeout)

    def is_sole_owner(self, **scope: Unpack[ScopeArguments]) -> bool:
        """Whether the database holds nobody else's data, so that `query` can show only this owner's."""
        check_names(scope, ScopeArguments)
        return free_query.holds_only(self._engine.database, Scope.of(**scope).owner)

    def _read(self, read: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        return self._engine.database.read(lambda tx: read(tx, *args, **kwargs))


def _memory_id(value: object) -> str:
    return checked_text(value, "memory_id", limits.MAX_ID_CHARS)
