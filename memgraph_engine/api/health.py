"""The checks behind `mge doctor`. What first use will fetch or create is not a fault."""

import os
from difflib import get_close_matches
from typing import Any

from memgraph_engine.engine import Engine
from memgraph_engine.errors import MemoryEngineError
from memgraph_engine.local_server import checks as local_checks
from memgraph_engine.models import parser
from memgraph_engine.models.embedders import load_english, load_multilingual
from memgraph_engine.models.model_files import ENGLISH_MODEL
from memgraph_engine.models.onnx_embedder import OnnxEmbedder
from memgraph_engine.results import Check
from memgraph_engine.settings import Settings
from memgraph_engine.store import schema
from memgraph_engine.store.database import Database


def run_checks(engine: Engine) -> list[Check]:
    local = [
        Check(name=check.name, ok=check.ok, detail=check.detail, remedy=check.remedy)
        for check in local_checks.run_checks(engine.settings)
    ]
    found = [_settings(engine.settings), _ontology(engine), _models(engine), *local]
    server = engine.database.local_server
    # Connecting to a local server that is stopped or unwell would start one.
    if server and not (all(check["ok"] for check in local) and server.status()["state"] == "running"):
        return [*found, _check("connection", "Not tried, because the local Neo4j is not ready.")]
    return found + _store(engine)


def _check(name: str, detail: object, remedy: str = "") -> Check:
    return Check(name=name, ok=not remedy, detail=str(detail), remedy=remedy)


def _settings(settings: Settings) -> Check:
    known = [name.upper() for name in Settings.model_fields]
    given = [name.upper().removeprefix("MGE_") for name in os.environ if name.upper().startswith("MGE_")]
    for name in given:
        if name not in known and (meant := get_close_matches(name, known, 1, cutoff=0.88)):
            return _check("settings", f"MGE_{name} is not a setting.", f"Did you mean MGE_{meant[0]}?")
    llm = f"the LLM is {settings.llm_model}" if settings.llm_base_url else "no LLM is set, and none is needed"
    return _check("settings", f"The default user is {settings.user_id!r}; {llm}.")


def _ontology(engine: Engine) -> Check:
    try:
        _ = engine.ontology
    except MemoryEngineError as error:
        return _check("ontology", error, "Correct that file, or unset MGE_ONTOLOGY.")
    extension = engine.settings.ontology
    return _check("ontology", f"The built-in one, with {extension}." if extension else "The built-in one.")


def _models(engine: Engine) -> Check:
    wanting = [] if (engine.settings.cache_dir / "parser" / parser.MODEL).is_dir() else ["the parser"]
    try:
        name = engine.wanted_embedder.name
        onnx = (load_english(engine.settings), engine.wanted_embedder)
    except MemoryEngineError as error:
        return _check("models", error, "Correct or unset MGE_EMBEDDER_MODEL.")
    wanting += sorted({one.name for one in onnx if isinstance(one, OnnxEmbedder) and not one.source.present()})
    wanting += [] if (multilingual := load_multilingual(engine.settings)).is_installed() else [multilingual.name]
    return _check("models", f"First use downloads {' and '.join(wanting)}." if wanting else f"{name} and the parser.")


def _store(engine: Engine) -> list[Check]:
    database = Database(engine.settings, migrates=False)
    try:
        store = database.read(lambda tx: tx.one("read_store")["store"])
    except MemoryEngineError as error:
        own = "Run `mge db stop`, then `mge db start`."
        other = "Correct the MGE_NEO4J_* settings, or unset MGE_NEO4J_URI to use the local Neo4j."
        return [_check("connection", error, own if database.local_server else other)]
    else:
        connection = _check("connection", f"Neo4j {database.server_version} answers at {database.address}.")
    finally:
        database.close()
    return [connection, _schema(store), _embedder(engine, store)]


def _schema(store: dict[str, Any] | None) -> Check:
    found, current = store["schema_version"] if store else 0, schema.current_version()
    if found > current:
        return _check("schema", f"Version {found}; this program knows only {current}.", "Upgrade memgraph-engine.")
    if found < current:
        return _check("schema", f"Version {found}; the next use brings it to {current}.")
    return _check("schema", f"Version {found}.")


def _embedder(engine: Engine, store: dict[str, Any] | None) -> Check:
    if store and store["reembedding"]:
        detail = f"The change to {store['reembedding']} is not finished."
        return _check("embedder", detail, "Run `mge reembed`, unless it is still running.")
    if not store or store["embedder"] is None:
        return _check("embedder", "The store has no vectors yet.")
    made_by = f"The store's vectors were made by {store['embedder']}"
    remedy = "Set MGE_EMBEDDER_MODEL (and MGE_EMBEDDER_BASE_URL) to that embedder, or change it with `mge reembed`."
    try:
        name = engine.wanted_embedder.name
    except MemoryEngineError:
        return _check("embedder", f"{made_by}.", remedy)
    if engine.follows_store and store["embedder"] == ENGLISH_MODEL:
        return _check("embedder", f"{made_by}. `mge reembed` changes to {name}, which knows more languages.")
    if name != store["embedder"]:
        return _check("embedder", f"{made_by}, not by {name}.", remedy)
    return _check("embedder", f"{made_by} ({store['dimension']} dimensions).")
