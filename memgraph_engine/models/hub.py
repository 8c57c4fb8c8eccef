"""Downloading a model's files from the model hub, once for all processes."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from memgraph_engine.errors import DownloadError


def download(kind: str, model: str, files: Sequence[str], folder: Path, *, revision: str | None, remedy: str) -> None:
    """`kind` and `remedy` are for the messages: what the model is for, and what to do without a network."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # It is read on import.
    from filelock import FileLock
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "download.lock"):
            if all((folder / filename).is_file() for filename in files):
                return
            # A download retries for half a minute on a machine that is offline; this fails at once.
            address = hf_hub_url(model, files[0], revision=revision)
            get_hf_file_metadata(address, timeout=constants.HF_HUB_ETAG_TIMEOUT)
            print(f"Downloading the {kind} model {model} (once)", file=sys.stderr)
            for filename in files:
                hf_hub_download(model, filename, revision=revision, local_dir=folder)
    except Exception as error:  # The hub client raises its HTTP library's errors, which change between versions.
        cause = " ".join(str(error.__cause__ or error).split())
        raise DownloadError(
            f"The {kind} model {model} could not be downloaded ({cause:.160}). "
            f"Check the name and the network, or {remedy}."
        ) from error
