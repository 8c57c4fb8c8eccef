"""The generated password, given to Neo4j as a hash so that it is never in a command line."""

import hashlib
import secrets

from memgraph_engine.errors import StoreError
from memgraph_engine.local_server.state import USER, ServerFolder
from memgraph_engine.private_files import write_private

_HASH_ROUNDS = 1024


def is_lost(folder: ServerFolder) -> bool:
    """Whether the database has a password that the folder no longer holds."""
    return _has_users(folder) and not (folder.password.is_file() and folder.password.read_bytes().strip())


def lost_password_remedy(folder: ServerFolder) -> str:
    return (
        "Restore it, or run `mge db stop` and delete the folders databases/system and transactions/system "
        f"in {folder.data}: that makes a new password and keeps the memories."
    )


def prepare_password(folder: ServerFolder) -> None:
    if is_lost(folder):
        raise StoreError(
            f"The local Neo4j's password is missing from {folder.password}. {lost_password_remedy(folder)}"
        )
    if _has_users(folder):
        folder.password.chmod(0o600)
        return
    password = secrets.token_urlsafe(24)
    write_private(folder.password, password + "\n")
    # What `neo4j-admin dbms set-initial-password` writes, without its JVM.
    initial_users = folder.data / "dbms" / "auth.ini"
    initial_users.parent.mkdir(parents=True, exist_ok=True)
    write_private(initial_users, f"{USER}:{_credential(password)}:\n")


def _has_users(folder: ServerFolder) -> bool:
    return (folder.data / "databases" / "system").exists()


def _credential(password: str) -> str:
    salt = secrets.token_bytes(32)
    digest = salt + password.encode()
    for _ in range(_HASH_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    return f"SHA-256,{digest.hex()},{salt.hex()},{_HASH_ROUNDS}"
