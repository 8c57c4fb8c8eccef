"""Every error that the engine raises, each named for the caller's next step."""


class MemoryEngineError(Exception):
    """The root of all our errors. The message is one line that names the cause."""

    code = "error"
    """For programs to branch on. A message's wording may change."""


class InvalidInputError(MemoryEngineError, ValueError):
    """An argument, a setting or a file is wrong. Nothing was written; fix it and call again."""

    code = "invalid_input"
    cause_in_call: str | None = None
    """Where one call of a batch is wrong, the message without that call's number."""


class NotFoundError(InvalidInputError):
    """No memory or entity has that id or name."""

    code = "not_found"


class StoreUnavailableError(MemoryEngineError):
    """Neo4j could not be started or reached. The same call may work later."""

    code = "store_unavailable"


class StoreError(MemoryEngineError):
    """Neo4j answered and refused: a wrong password, a newer schema, another embedder. Retrying will not help."""

    code = "store_refused"


class DownloadError(MemoryEngineError):
    """Neo4j, Java or a model could not be fetched. What has arrived is kept for the next try."""

    code = "download_failed"


class ModelError(MemoryEngineError):
    """An embedder or a language model failed, or its answer cannot be used."""

    code = "model_failed"
