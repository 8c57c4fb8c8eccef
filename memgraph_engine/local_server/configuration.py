"""How Neo4j is set up: private, quiet and small. Written afresh at every start."""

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

# Copies of recent queries live just long enough to reach the old generation, and would swell the heap to its limit.
internal.datacollector.max_recent_query_count=0

# Transaction logs are only needed for recovery, and by default outgrow the store.
db.tx_log.preallocate=false
db.tx_log.rotation.size=16MiB
db.tx_log.rotation.retention_policy=keep_none
db.checkpoint=VOLUME
db.checkpoint.interval.volume=64MiB

# By default a stop waits ten seconds for nothing, and a start writes a long report.
internal.dbms.bolt.netty_server_shutdown_quiet_period_duration=0s
internal.dbms.dump_diagnostics=false

# Each commit leaves a Lucene segment. By default the vector index keeps fifty of a size, and a search visits them all,
# while the full-text indexes merge theirs at nearly every commit.
internal.dbms.index.vector.standard_merge_factor=6
internal.dbms.index.lucene.merge_factor=4

server.http.x_forward.enabled=false
server.memory.pagecache.size={page_cache_mb}MiB
"""


def write_configuration(folder: ServerFolder, record: ServerRecord, settings: Settings) -> None:
    text = _NEO4J_CONF.format(
        host=LOOPBACK, bolt_port=record.bolt_port, http_port=record.http_port, page_cache_mb=settings.page_cache_mb
    )
    (folder.conf / "neo4j.conf").write_text(text, encoding="ascii")
