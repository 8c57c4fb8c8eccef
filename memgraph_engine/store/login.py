"""Where a Neo4j of the user's own is, how to log in to it, and whose certificate to trust."""

import ssl
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from memgraph_engine.errors import InvalidInputError
from memgraph_engine.settings import Settings


@dataclass(frozen=True)
class Login:
    uri: str = field(repr=False)
    user: str
    password: str | None = field(repr=False)
    ca_file: Path | None = None


def login_from(settings: Settings) -> Login:
    uri, password = str(settings.neo4j_uri), settings.neo4j_password
    _check_port(uri)
    if settings.neo4j_ca_file:
        _check_ca_file(settings.neo4j_ca_file, uri)
    return Login(uri, settings.neo4j_user, password.get_secret_value() if password else None, settings.neo4j_ca_file)


def certificate_problem(error: BaseException | None) -> str | None:
    """Why the server's certificate was refused, if it was. The driver buries that under errors of its own."""
    if error is None:
        return None
    if isinstance(error, ssl.SSLCertVerificationError):
        return error.verify_message.rstrip(".")
    causes = error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__]
    return next(filter(None, map(certificate_problem, causes)), None)


def _check_port(uri: str) -> None:
    """The driver takes any port, and one past 65535 would wrap round to another."""
    try:
        _ = urlsplit(uri).port
    except ValueError:  # Its message may quote a password in the address.
        raise InvalidInputError("MGE_NEO4J_URI must have the form bolt://HOST:PORT.") from None


def _check_ca_file(path: Path, uri: str) -> None:
    if not uri.startswith(("bolt+s://", "neo4j+s://")):
        raise InvalidInputError(
            "MGE_NEO4J_CA_FILE is set, and MGE_NEO4J_URI would check no certificate. Begin it with bolt+s:// or "
            "neo4j+s://."
        )
    try:
        ssl.create_default_context(cafile=path)
    except ssl.SSLError:
        raise InvalidInputError(f"MGE_NEO4J_CA_FILE: {path} holds no certificate in PEM form.") from None
    except OSError as error:
        raise InvalidInputError(f"MGE_NEO4J_CA_FILE: {path} cannot be read ({error.strerror}).") from None
