"""Settings, read from MGE_* environment variables. docs/settings.md describes each."""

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
    cache_dir: Path = Field(default_factory=lambda: platformdirs.user_cache_path(_APP, appauthor=False))
    user_id: str = "me"
    query_tool: bool | None = None
    api_key: SecretStr | None = None
    callback_secret: SecretStr | None = None

    neo4j_uri: str | None = None
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr | None = None
    neo4j_database: str | None = None
    neo4j_ca_file: Path | None = None

    idle_seconds: float = Field(default=1800, ge=0)
    heap_mb: int = Field(default=1024, ge=256)
    page_cache_mb: int = Field(default=256, ge=16)
    java_options: str = ""
    maven_mirror: str | None = None
    conda_mirror: str | None = None

    embedder_model: str | None = None
    embedder_base_url: str | None = None
    embedder_api_key: SecretStr | None = None
    reranker_model: str = "cross-encoder/ms-marco-MiniLM-L6-v2"

    llm_base_url: str | None = None
    llm_api_key: SecretStr | None = None
    llm_model: str | None = None
    llm_reasoning_effort: str | None = None
    llm_timeout_seconds: float = Field(default=30, gt=0)
    llm_context_tokens: int | None = Field(default=None, ge=4000)

    quality_floor: float = Field(default=0.4, ge=0, le=1)
    log_days: float | None = Field(default=None, ge=0, le=1_000_000)
    ontology: Path | None = None

    consolidate_idle_seconds: float = Field(default=300, gt=0)
    consolidate_after_memories: int = Field(default=50, ge=1)
    working_memory_hours: float = Field(default=24, gt=0, le=1_000_000)
    max_memories: int | None = Field(default=None, ge=1)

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
