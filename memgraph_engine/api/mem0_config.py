"""mem0's configuration, as our settings. What cannot be honoured is named in a warning."""

import inspect
import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.settings import Settings

_NOT_HONOURED = {
    "vector_store": "memories are kept in Neo4j; bring the old ones over with `mge import-mem0`",
    "history_db_path": "history is kept in Neo4j",
    "embedder": "the local model is used, unless MGE_EMBEDDER_BASE_URL names another",
    "reranker": "ranking is built in",
    "custom_instructions": "extraction takes no prompt",
    "custom_prompt": "extraction takes no prompt",
    "custom_fact_extraction_prompt": "extraction takes no prompt",
    "custom_update_memory_prompt": "changes follow from the timeline",
}
_MEM0_KEYS = {*_NOT_HONOURED, "llm", "graph_store", "version"}
_NEO4J_SETTINGS = {
    "url": "neo4j_uri",
    "username": "neo4j_user",
    "password": "neo4j_password",
    "database": "neo4j_database",
}
_OPENAI_COMPATIBLE = ("openai", "openai_structured", "ollama", "lmstudio", "vllm", "deepseek", "xai", "minimax")


class Mem0Config(dict[str, Any]):
    """A dictionary that is known to be mem0's, in which an unknown key is not an error."""

    @classmethod
    def of(cls, config: object) -> "Mem0Config":
        # What a MemoryConfig only defaults to, such as a model host, was not asked for.
        given = dump(exclude_unset=True, warnings=False) if (dump := getattr(config, "model_dump", None)) else config
        if not isinstance(given, Mapping):
            raise InvalidInputError(f"config must be Settings or a dictionary, not {type(config).__name__}.")
        return cls(given)


class Configuration(NamedTuple):
    settings: Settings
    has_graph_store: bool = False
    """mem0 1.x then adds `relations` to its results."""


def read_config(config: object) -> Configuration:
    if config is None or isinstance(config, Settings):
        return Configuration(Settings() if config is None else config)
    if isinstance(config, Mapping) and not isinstance(config, Mem0Config) and not _MEM0_KEYS & config.keys():
        return Configuration(Settings(**config))
    given = {key: value for key, value in Mem0Config.of(config).items() if value is not None}
    ignored = [f"{key} ({reason})" for key, reason in _NOT_HONOURED.items() if key in given]
    ignored += [f"{key} (unknown)" for key in given if key not in _MEM0_KEYS and key not in Settings.model_fields]
    if given.get("version") == "v1.0":
        ignored.append('version "v1.0" (results come as {"results": [...]})')
    own = {key: value for key, value in given.items() if key in Settings.model_fields}
    settings = Settings(**(_neo4j(given.get("graph_store"), ignored) | _llm(given.get("llm"), ignored) | own))
    if ignored:
        warnings.warn(f"This mem0 config is not used: {'; '.join(ignored)}.", stacklevel=_caller_level())
    return Configuration(settings, bool(given.get("graph_store")))


def _neo4j(section: object, ignored: list[str]) -> dict[str, Any]:
    if not section:
        return {}
    provider, options = _parts("graph_store", section, "neo4j", ignored)
    if provider != "neo4j" or not options.get("url"):
        ignored.append(f"graph_store ({provider}: only neo4j with a url can hold the memories)")
        return {}
    ignored += [f"graph_store.config.{key}" for key in options if key not in _NEO4J_SETTINGS]
    # Each is set, so that a login from the environment never goes to this server.
    defaults = {setting: Settings.model_fields[setting].default for setting in _NEO4J_SETTINGS.values()}
    return defaults | {setting: options[key] for key, setting in _NEO4J_SETTINGS.items() if key in options}


def _llm(section: object, ignored: list[str]) -> dict[str, Any]:
    if not section:
        return {}
    provider, options = _parts("llm", section, "openai", ignored)
    url_keys = (f"{provider.removesuffix('_structured')}_base_url", "base_url")
    url = next((str(options[key]).rstrip("/") for key in url_keys if options.get(key)), None)
    if provider not in _OPENAI_COMPATIBLE or url is None:
        needed = url_keys[0] if provider in _OPENAI_COMPATIBLE else "provider openai with openai_base_url"
        ignored.append(f"llm ({provider}: no LLM is needed, and no host is assumed; to use one, give {needed})")
        return {}
    ignored += [f"llm.config.{key}" for key in options if key not in (*url_keys, "model", "api_key")]
    if provider == "ollama" and not url.endswith("/v1"):
        url += "/v1"
    return {"llm_base_url": url, "llm_model": options.get("model"), "llm_api_key": options.get("api_key")}


def _parts(name: str, section: object, default_provider: str, ignored: list[str]) -> tuple[str, dict[str, Any]]:
    options = (section.get("config") or {}) if isinstance(section, Mapping) else None
    if not isinstance(section, Mapping) or not isinstance(options, Mapping):
        raise InvalidInputError(f'{name} in the config must look like {{"provider": ..., "config": {{...}}}}.')
    ignored += [f"{name}.{key}" for key, value in section.items() if key not in ("provider", "config") and value]
    provider = str(section.get("provider") or default_provider)
    return provider, {key: value for key, value in options.items() if value is not None}


def warn_of_arguments(call: str, names: list[str]) -> None:
    warnings.warn(f"{call}() does not use mem0's {', '.join(names)}.", stacklevel=_caller_level())


def _caller_level() -> int:
    """The first frame outside this package. `skip_file_prefixes` does this from Python 3.12."""
    frame, level = inspect.currentframe(), 0
    while frame and frame.f_globals.get("__name__", "").startswith("memgraph_engine."):
        frame, level = frame.f_back, level + 1
    return level
