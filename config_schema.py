"""Hermes's settings panel, for a clone that `hermes plugins install` made. Hermes loads this outside any package."""

import runpy
from pathlib import Path

CONFIG_SCHEMA = runpy.run_path(str(Path(__file__).parent / "adapters/hermes/plugin/config_schema.py"))["CONFIG_SCHEMA"]
