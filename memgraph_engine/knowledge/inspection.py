"""A database's schema, through SQLAlchemy's inspector. No row is read, and the password goes only to the driver."""

import re
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote, quote_plus, unquote

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.reading.safety.guard import redact

if TYPE_CHECKING:
    from sqlalchemy import URL, Inspector

_SECRET_OPTION = re.compile("pass|pwd|secret|token|key|credential|odbc_connect|dsn|conninfo", re.IGNORECASE)
_FORM = "The URL must have the form dialect+driver://user:password@host:port/database, or sqlite:///path."


class Column(NamedTuple):
    name: str
    type: str | None
    required: bool
    comment: str | None


class ForeignKey(NamedTuple):
    columns: list[str]
    table: str
    referred_columns: list[str]


class Table(NamedTuple):
    name: str
    """With its schema, unless that is the default one."""
    kind: str
    comment: str | None
    columns: list[Column]
    primary_key: list[str]
    foreign_keys: list[ForeignKey]


class Schema(NamedTuple):
    address: str
    """The URL without its driver, login and options."""
    tables: list[Table]


def inspect_database(text: str, schemas: Sequence[str]) -> Schema:
    url = _parsed(text)
    address = _address(url)
    try:
        tables = _tables(url, schemas)
    except Exception as error:  # Each driver has errors of its own, and any of them may quote the URL.
        cause = _without_secrets(_cause(error, url), url)
    else:
        if not tables:
            raise InvalidInputError(f"{address} has no tables in {', '.join(schemas) or 'its default schema'}.")
        return Schema(address, tables)
    # Outside the handler, so that the driver's error is not kept as this one's context.
    raise InvalidInputError(f"The schema of {address} cannot be read: {cause}.")


def _parsed(text: str) -> "URL":
    try:
        from sqlalchemy import exc, make_url
    except ImportError:
        raise InvalidInputError("A catalogue needs SQLAlchemy: pip install sqlalchemy.") from None
    try:
        url = make_url(text.strip())
    except (exc.ArgumentError, ValueError):  # The message may quote the password.
        url = None
    if url is None:
        raise InvalidInputError(_FORM)
    # The rest of the password would be taken for the host, the database or an option, and be shown.
    if url.password is not None and "@" in text.partition("://")[2].partition(":")[2].partition("@")[2]:
        raise InvalidInputError("The URL has more than one @. In a password or an option, write it as %40.")
    return url.set(drivername="postgresql") if url.drivername == "postgres" else url


def _address(url: "URL") -> str:
    backend = url.get_backend_name()
    if backend == "sqlite" and url.database and not url.database.startswith(("file:", ":memory:")):
        if not Path(url.database).is_file():  # Connecting would create it.
            raise InvalidInputError(f"There is no SQLite file {url.database}.")
        return f"sqlite:///{Path(url.database).resolve().as_posix()}"
    host = url.host or next(iter(url.normalized_query.get("host", ())), "")
    return f"{backend}://{host}{f':{url.port}' if url.port else ''}/{url.database or ''}"


def _tables(url: "URL", schemas: Sequence[str]) -> list[Table]:
    from sqlalchemy import NullPool, create_engine, exc, inspect

    with create_engine(url, poolclass=NullPool).connect() as connection, warnings.catch_warnings():
        warnings.simplefilter("ignore", exc.SAWarning)  # Of a type that it does not know, which is then left out.
        inspector = inspect(connection)
        if unknown := [name for name in schemas if not inspector.has_schema(name)]:
            raise InvalidInputError(f"it has no schema {unknown[0]!r:.60}")
        wanted = dict.fromkeys(None if name == inspector.default_schema_name else name for name in schemas) or [None]
        return [table for schema in wanted for table in _tables_of(inspector, schema)]


def _tables_of(inspector: "Inspector", schema: str | None) -> Iterator[Table]:
    from sqlalchemy.engine import ObjectKind

    def qualified(of_schema: str | None, name: str) -> str:
        return name if of_schema in (None, inspector.default_schema_name) else f"{of_schema}.{name}"

    has_comments = inspector.dialect.supports_comments
    comments = inspector.get_multi_table_comment(schema, kind=ObjectKind.ANY) if has_comments else {}
    primary_keys, foreign_keys = inspector.get_multi_pk_constraint(schema), inspector.get_multi_foreign_keys(schema)
    for kind, objects in (("table", ObjectKind.TABLE), ("view", ObjectKind.ANY_VIEW)):
        for key, columns in sorted(inspector.get_multi_columns(schema, kind=objects).items()):
            joins = [
                ForeignKey(
                    found["constrained_columns"],
                    qualified(found["referred_schema"], found["referred_table"]),
                    found["referred_columns"],
                )
                for found in foreign_keys.get(key, ())
            ]
            yield Table(
                qualified(*key),
                kind,
                comments[key]["text"] if key in comments else None,
                [Column(c["name"], _type(c["type"], inspector), not c["nullable"], c.get("comment")) for c in columns],
                primary_keys[key]["constrained_columns"] if key in primary_keys else [],
                sorted(joins),
            )


def _type(column_type: Any, inspector: "Inspector") -> str | None:
    from sqlalchemy import exc

    try:
        name = str(column_type.compile(inspector.dialect))
    except exc.CompileError:
        return None
    return None if name == "NULL" else name


def _cause(error: Exception, url: "URL") -> str:
    from sqlalchemy import exc

    if isinstance(error, exc.NoSuchModuleError):
        return f"no SQLAlchemy dialect named {url.drivername!r} is installed"
    if isinstance(error, ModuleNotFoundError):
        return f"its driver, {error.name}, is not installed"
    return str(getattr(error, "orig", None) or error).strip() or type(error).__name__


def _without_secrets(message: str, url: "URL") -> str:
    options = [value for key, values in url.normalized_query.items() if _SECRET_OPTION.search(key) for value in values]
    secrets = [secret for secret in (url.password, *options) if secret]
    spellings = {spell(one) for one in secrets for spell in (str, unquote, quote, quote_plus, lambda s: repr(s)[1:-1])}
    for spelling in sorted(spellings, key=len, reverse=True):
        message = message.replace(spelling, "***")
    return redact(" ".join(message.splitlines()[0].split())).text.rstrip(".")[:400]
