"""Our own routes: `POST /mge/v1/<call>` for each call of the Python API."""
