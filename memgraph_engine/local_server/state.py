"""The server's folder under MGE_HOME, and the record that processes share about the server in it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from memgraph_engine.private_files import write_private

LOOPBACK = "127.0.0.1"
USER = "neo4j"


@dataclass(frozen=True)
class ServerRecord:
    """The latest start. It outlives the server, so that the next start can take the same ports."""

    bolt_port: int
    http_port: int
    version: str
    idle_seconds: float
    pid: int = 0
    supervisor_pid: int = 0
    stopping: bool = False

    @property
    def uri(self) -> str:
        return f"bolt://{LOOPBACK}:{self.bolt_port}"

    @property
    def http_url(self) -> str:
        return f"http://{LOOPBACK}:{self.http_port}"


class ServerFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.conf = root / "conf"
        self.data = root / "data"
        # The Neo4j release that last opened the data.
        self.data_version = self.data / "neo4j-version"
        self.backups = root / "backups"
        self.logs = root / "logs"
        self.holds = root / "holds"
        self.console_log = self.logs / "console.log"
        self.class_list = root / "loaded-classes.txt"
        self.password = root / "password"
        self.record = root / "server.json"
        self.last_use = root / "last-use"
        self.failed_start = root / "failed-start"
        # Whoever starts or stops the server holds this.
        self.lock = root / "server.lock"

    @classmethod
    def under(cls, home: Path) -> "ServerFolder":
        return cls(home / "neo4j")

    def create(self) -> None:
        self.root.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in (self.root, self.conf, self.logs, self.holds):
            folder.mkdir(mode=0o700, exist_ok=True)
        self.root.chmod(0o700)
        self.last_use.touch()

    def read_record(self) -> ServerRecord | None:
        """None if there is none or it is damaged: a start then looks for the processes themselves."""
        try:
            return ServerRecord(**json.loads(self.record.read_bytes()))
        except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
            return None

    def write_record(self, record: ServerRecord) -> None:
        write_private(self.record, json.dumps(asdict(record), indent=2) + "\n")

    def log_tail(self, lines: int = 15) -> list[str]:
        """The end of the last start's output, without the stack frames that would crowd out the causes."""
        try:
            text = self.console_log.read_text(encoding="utf-8", errors="replace")
        except FileNotFoundError:
            return []
        return [line for line in text.splitlines() if line.strip() and not line.startswith("\t")][-lines:]
