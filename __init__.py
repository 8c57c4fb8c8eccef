"""Makes a clone of this repository a Hermes MemoryProvider, which is what `hermes plugins install URL` expects.

cli.py, config_schema.py and plugin.yaml are here for the same reason. The plugin itself is in adapters/hermes/plugin.
"""

from importlib import import_module
from typing import Any


def register(ctx: Any) -> None:
    import_module(".adapters.hermes.plugin", __name__).register(ctx)
