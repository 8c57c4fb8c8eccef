"""The stated limits of the HTTP server. Those on text, metadata and filters are the engine's."""

MAX_BODY_BYTES = 8_000_000
MAX_UPLOAD_BYTES = 4_000_000_000
"""For the routes that import a file, which goes to disk as it arrives."""
MAX_BATCH = 1_000
MAX_PAGE = 10_000
MAX_REQUESTS_AT_ONCE = 128
"""For each key."""
MAX_WAITING_JOBS = 10_000
REQUESTS_PER_SECOND = 200
BURST_SECONDS = 10
"""A key that has been quiet may spend this many seconds' worth at once."""
