from tests.cli.runner import mge  # noqa: F401
