from tests.cli.runner import mge, mge_alone  # noqa: F401
