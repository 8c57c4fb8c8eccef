"""Every error that the engine raises, each named for the caller's next step."""


class MemoryEngineError(Exception):
    """The root of all our errors. The message is one line that names the cause."""


class InvalidInputError(MemoryEngineError, ValueError):
    """An argument, a setting or a file is wrong. Nothing was written; fix it and call again."""


class NotFoundError(InvalidInputError):
    """No memory or entity has that id or name."""


class StoreUnavailableError(MemoryEngineError):
    """Neo4j could not be started or reached. The same call may work later."""


class StoreError(MemoryEngineError):
    """Neo4j answered and refused: a wrong password, a newer schema, another embedder. Retrying will not help."""


class DownloadError(MemoryEngineError):
    """Neo4j, Java or a model could not be fetched. What has arrived is kept for the next try."""


class ModelError(MemoryEngineError):
    """An embedder or a language model failed, or its answer cannot be used."""
