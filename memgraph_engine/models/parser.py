"""spaCy's medium English pipeline, fetched on first use. It is not on PyPI, so it comes from conda-forge."""

import tempfile
import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from memgraph_engine.errors import DownloadError, ModelError
from memgraph_engine.settings import Settings

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

MODEL = "en_core_web_md-3.8.0"
_CHANNEL = "conda-forge"
_ARCHIVE = "spacy-model-en_core_web_md-3.8.0-pyhd8ed1ab_0.conda"
_SHA256 = "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c"
_SIZE = 30_413_130
_BATCH = 64
_MAX_NEW_STRINGS = 200_000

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
    def dictionary(self) -> frozenset[str]:
        """The base forms of common English words."""
        with self._lock:
            lemmatizer: Any = self._loaded().get_pipe("lemmatizer")
        index = lemmatizer.lookups.get_table("lemma_index")
        return frozenset(word for part in ("noun", "verb", "adj", "adv") for word in index[part])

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
                _download(settings.conda_mirror, folder)
    except OSError as error:
        raise DownloadError(f"The English parser cannot be saved in {folder.parent}: {error.strerror}.") from error
    return folder


def _download(mirror: str | None, folder: Path) -> None:
    """Only the one archive is fetched, so there is no index to read and no dependency to solve."""
    from rattler import Channel
    from rattler.package_streaming import extract

    from memgraph_engine.downloads.files import RemoteFile, download_files

    if mirror and not mirror.startswith(("http://", "https://")):
        raise DownloadError("MGE_CONDA_MIRROR is not an http or https address.")
    channel = (mirror or Channel(_CHANNEL).base_url).rstrip("/")
    archive = RemoteFile(f"{channel}/noarch/{_ARCHIVE}", folder.with_name(_ARCHIVE), _SIZE, _SHA256)
    download_files([archive], title="English parser", remedy="Check the network or MGE_CONDA_MIRROR and try again.")
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        extract(archive.target, Path(scratch))
        (Path(scratch) / "site-packages" / "en_core_web_md" / MODEL).rename(folder)
    archive.target.unlink()


def _load(folder: Path) -> "Language":
    import spacy

    try:
        return spacy.load(folder, exclude=["senter"])
    except (OSError, ValueError) as error:
        raise ModelError(f"The parser in {folder} cannot be loaded. Delete that folder to fetch it again.") from error
