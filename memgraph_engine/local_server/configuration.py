"""How Neo4j and its JVM are set up: private, quiet and small. Written afresh at every start."""

from pathlib import Path

from memgraph_engine.local_server.java import Java
from memgraph_engine.local_server.processes import server_argument
from memgraph_engine.local_server.state import LOOPBACK, ServerFolder, ServerRecord
from memgraph_engine.settings import Settings

_NEO4J_CONF = """\
# Written at every start; edits are lost.
server.default_listen_address={host}
server.default_advertised_address={host}
server.bolt.listen_address={host}:{bolt_port}
server.bolt.advertised_address={host}:{bolt_port}
server.http.listen_address={host}:{http_port}
server.http.advertised_address={host}:{http_port}

# Neo4j reports home and announces itself unless told not to, and the Browser page calls outside services even so.
dbms.usage_report.enabled=false
dbms.fleet_manager.enabled=false
server.fleet_discovery.enabled=false
server.bolt.telemetry.enabled=false
client.allow_telemetry=false
dbms.security.http_static_content_security_policy_header=\
default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; connect-src 'self' ws://{host}:{bolt_port}

# A query reads no file and no URL, and its text is not logged.
dbms.security.allow_csv_import_from_file_urls=false
internal.dbms.cypher_ip_blocklist=0.0.0.0/0,::/0
db.logs.query.enabled=OFF

# Transaction logs are only needed for recovery, and by default outgrow the store.
db.tx_log.preallocate=false
db.tx_log.rotation.size=16MiB
db.tx_log.rotation.retention_policy=keep_none
db.checkpoint=VOLUME
db.checkpoint.interval.volume=64MiB

server.memory.pagecache.size={page_cache_mb}MiB
"""

_JVM_OPTIONS = (
    "--add-modules=jdk.incubator.vector",
    "--enable-native-access=ALL-UNNAMED",
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "-XX:+UseSerialGC",
    "-Xms128m",
    # After running out of memory the server is of no use; the next call starts a new one.
    "-XX:+ExitOnOutOfMemoryError",
)


def write_configuration(folder: ServerFolder, record: ServerRecord, settings: Settings) -> None:
    text = _NEO4J_CONF.format(
        host=LOOPBACK, bolt_port=record.bolt_port, http_port=record.http_port, page_cache_mb=settings.page_cache_mb
    )
    (folder.conf / "neo4j.conf").write_text(text, encoding="ascii")


def server_command(java: Java, library: Path, folder: ServerFolder, settings: Settings) -> list[str]:
    return [
        str(java.executable),
        *_JVM_OPTIONS,
        f"-Xmx{settings.heap_mb}m",
        "-cp",
        str(library / "*"),
        "org.neo4j.server.Neo4jCommunity",
        server_argument(folder),
        f"--config-dir={folder.conf}",
    ]
