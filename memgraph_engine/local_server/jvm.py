"""The command line of Neo4j's JVM: small when it can be, and quick to start."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from memgraph_engine.local_server.jars import locked_jars
from memgraph_engine.local_server.java import Java
from memgraph_engine.local_server.processes import server_argument
from memgraph_engine.local_server.state import ServerFolder
from memgraph_engine.settings import Settings

_OPTIONS = (
    # Any Java from 21 on will do, and they do not all know the same options.
    "-XX:+IgnoreUnrecognizedVMOptions",
    "--add-modules=jdk.incubator.vector",
    "--enable-native-access=ALL-UNNAMED",
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "--sun-misc-unsafe-memory-access=allow",
    "-Djava.awt.headless=true",
    # In a heap this small, G1 marks without a break and takes a sixth of the processor time.
    "-XX:+UseSerialGC",
    "-Xms256m",
    "-Xmn96m",
    "-XX:MinHeapFreeRatio=25",
    "-XX:MaxHeapFreeRatio=50",
    # Less inlining brings full speed sooner: for its first minutes the JVM compiles more than it works.
    "-XX:MaxInlineLevel=6",
    "-XX:FreqInlineSize=120",
    "-XX:InlineSmallCode=1000",
    "-XX:TrimNativeHeapInterval=30000",
    # After running out of memory the server is of no use; the next call starts a new one.
    "-XX:+ExitOnOutOfMemoryError",
)
# Every jar's checksum has just been checked, so verifying its bytecode would only cost time.
_SKIP_VERIFICATION = ("-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote")


@dataclass(frozen=True)
class Launch:
    """What the supervisor runs, in `directory`. JSON-able."""

    java: list[str]
    arguments: list[str]
    directory: str
    class_path: str
    archive_to_build: str | None


def plan_launch(java: Java, library: Path, folder: ServerFolder, settings: Settings) -> Launch:
    program = [str(java.executable), *_OPTIONS, f"-Xmx{settings.heap_mb}m", *settings.java_options.split()]
    archive = library / f"classes-{_fingerprint(java, library)}.jsa"
    archived = archive.exists()
    arguments = [
        *_SKIP_VERIFICATION,
        f"-XX:SharedArchiveFile={archive}" if archived else f"-XX:DumpLoadedClassList={folder.class_list}",
        f"-XX:ErrorFile={folder.logs / 'jvm-crash.log'}",
        "org.neo4j.server.Neo4jCommunity",
        "--console-mode",
        server_argument(folder),
        f"--config-dir={folder.conf}",
    ]
    # Relative names stay within Windows's limits; a wildcard would have no fixed order, and admit unchecked jars.
    class_path = os.pathsep.join(jar.file_name for jar in locked_jars())
    worth_building = not archived and os.access(library, os.W_OK)
    return Launch(program, arguments, str(library), class_path, str(archive) if worth_building else None)


def _fingerprint(java: Java, library: Path) -> str:
    """Covers what makes the JVM refuse an archive: another build, other options, a jar written since."""
    files = [java.executable, *(library / jar.file_name for jar in locked_jars())]
    facts = (java.version, _OPTIONS, [file.stat().st_mtime_ns for file in files])
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:8]
