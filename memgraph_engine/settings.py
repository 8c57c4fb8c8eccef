"""Settings, read from MGE_* environment variables. scripts/reference.py puts their docstrings in the manual."""

from hashlib import sha256
from pathlib import Path
from typing import Any

import platformdirs
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from memgraph_engine.errors import InvalidInputError

_APP = "memgraph-engine"


class Settings(BaseSettings):
    """Keyword arguments win over the environment."""

    model_config = SettingsConfigDict(env_prefix="MGE_", env_ignore_empty=True, frozen=True, extra="forbid")

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path(_APP, appauthor=False))
    """The local Neo4j, the inboxes and the HTTP server's keys. By default, in the user's data folder."""
    cache_dir: Path = Field(default_factory=lambda: platformdirs.user_cache_path(_APP, appauthor=False))
    """Downloads, shared between homes. By default, in the user's cache folder."""
    user_id: str = "me"
    """Whose memory the CLI, MCP and the hosts use."""
    query_tool: bool | None = None
    """Whether MCP offers `memory_query`. By default, only while the database holds nobody else's data."""
    api_key: SecretStr | None = None
    """The main key of `mge serve`, which otherwise generates one, and the key of `mge mcp --http`."""
    callback_secret: SecretStr | None = None
    """Signs callbacks: 16 bytes or more, in base64. By default it is generated."""

    neo4j_uri: str | None = None
    """Your own Neo4j, in place of the local one."""
    neo4j_user: str = "neo4j"
    """Its user."""
    neo4j_password: SecretStr | None = None
    """Its password."""
    neo4j_database: str | None = None
    """An existing database. By default, the user's home database."""
    neo4j_ca_file: Path | None = None
    """A PEM file of the only authorities to trust for a `+s` URI."""

    idle_seconds: float = Field(default=1800, ge=0)
    """The local Neo4j stops after this long unused. 0 means never."""
    heap_mb: int = Field(default=1024, ge=256)
    """Its largest Java heap."""
    page_cache_mb: int = Field(default=256, ge=16)
    """Its cache of the store's files."""
    java_options: str = ""
    """Further options for its JVM."""
    maven_mirror: str | None = None
    """Replaces Maven Central, for Neo4j's jars."""
    conda_mirror: str | None = None
    """Replaces conda-forge, for Java and the parser: the folder that holds `noarch/`."""

    embedder_model: str | None = None
    """A model on the hub, in a folder or at the server. A new store gets `minilm+granite`."""
    embedder_base_url: str | None = None
    """An OpenAI-compatible server for embeddings."""
    embedder_api_key: SecretStr | None = None
    """Its key."""
    reranker_model: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    """The BERT cross-encoder for `rerank=True`, on the hub or in a folder."""

    llm_base_url: str | None = None
    """An OpenAI-compatible server with a language model."""
    llm_api_key: SecretStr | None = None
    """Its key."""
    llm_model: str | None = None
    """Its model, which may be left out if it lists only one."""
    llm_reasoning_effort: str | None = None
    """Is sent as `reasoning_effort`."""
    llm_timeout_seconds: float = Field(default=30, gt=0)
    """How long a model's or an embedder's server may stay silent."""
    llm_context_tokens: int | None = Field(default=None, ge=4000)
    """What a prompt and its reply must fit in: 4,000 or more. By default 16,000, or 4,000 on Ollama's port."""

    quality_floor: float = Field(default=0.4, ge=0, le=1)
    """The quality, from 0 to 1, under which a message gives no memory."""
    log_days: float | None = Field(default=None, ge=0, le=1_000_000)
    """Erase the messages that gave no memory after this many days. By default they stay."""
    ontology: Path | None = None
    """A TOML file that extends the ontology."""

    consolidate_idle_seconds: float = Field(default=300, gt=0)
    """Background consolidation runs after this long with no write or recall."""
    consolidate_after_memories: int = Field(default=50, ge=1)
    """It also runs once this many memories are new."""
    working_memory_hours: float = Field(default=24, gt=0, le=1_000_000)
    """How long an unused `working` memory lasts."""
    max_memories: int | None = Field(default=None, ge=1)
    """Consolidation archives an owner's lightest memories beyond this number."""

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            problem = error.errors()[0]
            raise InvalidInputError(f"Setting MGE_{str(problem['loc'][0]).upper()}: {problem['msg']}.") from None

    @property
    def context_tokens(self) -> int:
        """Ollama, known by its port, silently cuts a prompt to its default context."""
        return self.llm_context_tokens or (4000 if ":11434" in (self.llm_base_url or "") else 16_000)

    @property
    def database_name(self) -> str:
        """For naming what is kept on this machine for a store. Only the server knows a home database's real name."""
        return self.neo4j_database or "neo4j"

    @property
    def fingerprint(self) -> str:
        """Equal for two processes of one installation that would give the same answer to a read."""
        values = self.model_dump(exclude={"user_id", "idle_seconds", "api_key"}).values()
        plain = [value.get_secret_value() if isinstance(value, SecretStr) else value for value in values]
        return sha256(repr([*plain, __file__, Path(__file__).stat().st_mtime_ns]).encode()).hexdigest()

    @field_validator("home", "cache_dir", "neo4j_ca_file", "ontology")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()
