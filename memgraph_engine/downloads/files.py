"""Download files in parallel, resuming what was interrupted and checking every checksum."""

import re
import ssl
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

import httpx
import truststore
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn, TransferSpeedColumn
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_fixed

from memgraph_engine.downloads.checksums import sha256_of
from memgraph_engine.errors import DownloadError

_CONNECTIONS = 8
_ATTEMPTS = 3
_TIMEOUT = httpx.Timeout(10, connect=5)


@dataclass(frozen=True)
class RemoteFile:
    url: str
    target: Path
    size: int
    sha256: str


def download_files(files: Sequence[RemoteFile], *, title: str, remedy: str) -> None:
    """Fetch every file. A target appears only once it is whole and checked.

    The caller holds a lock on the targets. `remedy` ends the message of a DownloadError.
    """
    abandoned = threading.Event()
    total = sum(file.size for file in files)
    with _client() as client, _progress(title, total) as progress, ThreadPoolExecutor(_CONNECTIONS) as pool:
        bar = progress.add_task(title, total=total)
        transfers = [_Transfer(file, client, abandoned, lambda count: progress.advance(bar, count)) for file in files]
        running = {pool.submit(transfer.run): transfer.file for transfer in transfers}
        try:
            for finished in as_completed(running):
                try:
                    finished.result()
                except (httpx.HTTPError, httpx.InvalidURL, OSError, _ChecksumError) as error:
                    raise _failure(running[finished].url, error, remedy) from None
        finally:
            abandoned.set()


def check_reachable(url: str, *, remedy: str) -> None:
    """Raise DownloadError within seconds unless a server answers there, whatever its answer."""
    try:
        with _client() as client:
            client.head(url)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise _failure(url, error, remedy) from None


def without_credentials(text: str) -> str:
    return re.sub(r"://[^/\s]*@", "://", text)


class _ChecksumError(Exception):
    def __init__(self, *, resumed: bool) -> None:
        super().__init__("its SHA-256 checksum is not the expected one")
        self.resumed = resumed


class _Transfer:
    """One file on its way, kept beside its target as NAME.part."""

    def __init__(
        self, file: RemoteFile, client: httpx.Client, abandoned: threading.Event, advance: Callable[[int], None]
    ) -> None:
        self.file = file
        self._partial = file.target.with_name(file.target.name + ".part")
        self._client = client
        self._abandoned = abandoned
        self._advance = advance
        self._reported = 0

    def run(self) -> None:
        retry = retry_if_exception(_may_pass)
        Retrying(retry=retry, stop=stop_after_attempt(_ATTEMPTS), wait=wait_fixed(0.3), reraise=True)(self._attempt)

    def _attempt(self) -> None:
        if self._abandoned.is_set():
            return
        kept = self._partial.stat().st_size if self._partial.exists() else 0
        if kept < self.file.size:
            self._receive(kept)
        if self._abandoned.is_set():
            return
        if sha256_of(self._partial) != self.file.sha256:
            self._partial.unlink()
            raise _ChecksumError(resumed=kept > 0)
        self._report(self.file.size)
        self._partial.replace(self.file.target)

    def _receive(self, kept: int) -> None:
        headers = {"Range": f"bytes={kept}-"} if kept else {}
        with self._client.stream("GET", self.file.url, headers=headers) as response:
            response.raise_for_status()
            # A server may ignore the range and send the whole file.
            resuming = response.status_code == httpx.codes.PARTIAL_CONTENT
            with self._partial.open("ab" if resuming else "wb") as output:
                for chunk in response.iter_bytes():
                    output.write(chunk)
                    self._report(output.tell())
                    if self._abandoned.is_set() or output.tell() > self.file.size:
                        return

    def _report(self, received: int) -> None:
        self._advance(received - self._reported)
        self._reported = received


def _may_pass(error: BaseException) -> bool:
    """Whether another attempt is worth its time. A timeout is not: three of them would feel like a hang."""
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.is_server_error or error.response.status_code == httpx.codes.TOO_MANY_REQUESTS
    if isinstance(error, _ChecksumError):
        return error.resumed
    return isinstance(error, httpx.NetworkError | httpx.RemoteProtocolError)


def _failure(url: str, error: Exception, remedy: str) -> DownloadError:
    return DownloadError(without_credentials(f"Could not download {url}: {_cause(error)}. {remedy}"))


def _cause(error: Exception) -> str:
    if isinstance(error, httpx.HTTPStatusError):
        return f"the server answered {error.response.status_code} {error.response.reason_phrase}"
    if isinstance(error, httpx.TimeoutException):
        return "the server did not answer in time"
    return str(error).rstrip(".") or type(error).__name__


def _client() -> httpx.Client:
    # The system's trust store and SSL_CERT_FILE are where a company proxy's certificate is found.
    trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trust.load_default_certs()
    # Ranges count the bytes as sent, so they must not be compressed on the way.
    return httpx.Client(verify=trust, timeout=_TIMEOUT, follow_redirects=True, headers={"Accept-Encoding": "identity"})


def _progress(title: str, total: int) -> Progress:
    console = Console(stderr=True)
    if not console.is_terminal:
        print(f"Downloading {title} ({total / 1e6:.0f} MB)...", file=sys.stderr, flush=True)
    columns = (BarColumn(), DownloadColumn(), TransferSpeedColumn(), TimeRemainingColumn())
    return Progress(
        "Downloading {task.description}",
        *columns,
        console=console,
        disable=not console.is_terminal,
        redirect_stdout=False,
    )
