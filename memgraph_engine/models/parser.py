"""spaCy's small English pipeline, fetched on first use. It is not on PyPI, so it comes from conda-forge."""

import asyncio
import logging
import tempfile
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from memgraph_engine.errors import DownloadError, ModelError
from memgraph_engine.settings import Settings

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

MODEL = "en_core_web_sm-3.8.0"
_CHANNEL = "conda-forge"
_ARCHIVE = "noarch/spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0.conda"
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"
_DOWNLOAD_SECONDS = 600
_BATCH = 64
_MAX_NEW_STRINGS = 200_000

_log = logging.getLogger(__name__)
_lock = threading.Lock()
_parsers: dict[Path, "Parser"] = {}


class Parser:
    """Thread-safe. It loads its model when first used."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._pipeline: Language | None = None
        self._string_limit = 0

    def parse(self, texts: Sequence[str]) -> list["Doc"]:
        if not texts:
            return []
        with self._lock:
            return list(self._loaded().pipe(texts, batch_size=_BATCH))

    @cached_property
    def dictionary(self) -> Mapping[str, frozenset[str]]:
        """The base forms of common English words, under "noun", "verb", "adj" and "adv"."""
        with self._lock:
            lemmatizer: Any = self._loaded().get_pipe("lemmatizer")
        index, irregular = (lemmatizer.lookups.get_table(name) for name in ("lemma_index", "lemma_exc"))
        return {part: frozenset([*index[part], *irregular[part]]) for part in ("noun", "verb", "adj", "adv")}

    def _loaded(self) -> "Language":
        # spaCy keeps every word that it has met, so a long-lived process starts afresh now and then.
        if self._pipeline is None or len(self._pipeline.vocab.strings) > self._string_limit:
            self._pipeline = _load(install(self._settings))
            self._string_limit = len(self._pipeline.vocab.strings) + _MAX_NEW_STRINGS
        return self._pipeline


def load_parser(settings: Settings) -> Parser:
    """The parser that the process shares."""
    with _lock:
        return _parsers.setdefault(settings.cache_dir, Parser(settings))


def install(settings: Settings) -> Path:
    """The model's folder, downloaded if it is not there. Several processes may call this at once."""
    folder = settings.cache_dir / "parser" / MODEL
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / "download.lock"):
            if not folder.is_dir():
                _log.info("Downloading the English parser (13 MB)")
                with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                    _download(settings.conda_mirror, Path(scratch))
                    (Path(scratch) / "site-packages" / "en_core_web_sm" / MODEL).rename(folder)
    except OSError as error:
        raise DownloadError(f"The English parser cannot be saved in {folder.parent}: {error.strerror}.") from error
    return folder


def _download(mirror: str | None, target: Path) -> None:
    from rattler import Channel, Client
    from rattler.package_streaming import download_and_extract

    async def fetch() -> bytes:
        url = f"{Channel(mirror or _CHANNEL).base_url.rstrip('/')}/{_ARCHIVE}"
        digest, _ = await asyncio.wait_for(download_and_extract(Client(), url, target), _DOWNLOAD_SECONDS)
        return digest

    try:
        with ThreadPoolExecutor(1) as thread:  # The caller's thread may already run an event loop.
            digest = thread.submit(lambda: asyncio.run(fetch())).result()
    except Exception as error:  # rattler's errors share no root.
        cause = " ".join(str(error).split())[:160] or type(error).__name__
        raise DownloadError(
            f"The English parser could not be downloaded ({cause}). Check the network, or set MGE_CONDA_MIRROR."
        ) from error
    if digest.hex() != _SHA256:
        raise DownloadError("The English parser's download has the wrong checksum. Check MGE_CONDA_MIRROR.")


def _load(folder: Path) -> "Language":
    import spacy

    try:
        # Only the tagger is used: the dependency parser and the entity recogniser go astray in lower-case chat.
        return spacy.load(folder, exclude=["parser", "ner", "senter"])
    except (OSError, ValueError) as error:
        raise ModelError(f"The parser in {folder} cannot be loaded. Delete that folder to fetch it again.") from error
