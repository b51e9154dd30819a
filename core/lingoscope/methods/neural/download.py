"""Fetching one large file, with progress, cancel and resume. The only code that uses the network."""

import http.client
import os
import queue
import ssl
import threading
import urllib.error
import urllib.request
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path

import certifi

from lingoscope.progress import Monitor

_PIECE = 1 << 18
_ATTEMPTS_WITHOUT_PROGRESS = 3


class DownloadError(Exception):
    """Its message is a cause, fit for the middle of a sentence."""


def download(url: str, path: Path, size: int, stage: str, monitor: Monitor) -> None:
    """Add to `path` what it lacks of the `size` bytes at `url`."""
    failures = 0
    with path.open("ab") as file:
        while (had := file.tell()) < size:
            try:
                monitor.report(had / size, stage)
                for piece in _pieces(url, had, monitor):
                    file.write(piece[: size - file.tell()])
                    monitor.report(file.tell() / size, stage)
                    if file.tell() == size:
                        return
                raise DownloadError("the connection closed early")
            except DownloadError:
                failures = 0 if file.tell() > had else failures + 1
                if failures == _ATTEMPTS_WITHOUT_PROGRESS:
                    raise


def _pieces(url: str, offset: int, monitor: Monitor) -> Iterator[bytes]:
    """The bytes from `offset` on. A thread reads them, so that a stalled network cannot delay a cancel."""
    arrived: queue.Queue[bytes | DownloadError] = queue.Queue()
    room, reader = threading.Semaphore(16), monitor.child()

    def read() -> None:
        try:
            for piece in _response(url, offset):
                room.acquire()
                if reader.cancelled:
                    return
                arrived.put(piece)
            arrived.put(b"")
        except (OSError, ValueError, http.client.HTTPException) as error:
            arrived.put(DownloadError(_cause(error)))

    threading.Thread(target=read, name="download", daemon=True).start()
    try:
        while True:
            monitor.check()
            try:
                item = arrived.get(timeout=0.1)
            except queue.Empty:
                continue
            if isinstance(item, DownloadError):
                raise item
            if not item:
                return
            room.release()
            yield item
    finally:
        reader.cancel()
        room.release()


def _response(url: str, offset: int) -> Iterator[bytes]:
    trust = ssl.create_default_context()
    trust.load_verify_locations(certifi.where())  # Python on macOS comes with no certificates
    request = urllib.request.Request(url, headers={"Range": f"bytes={offset}-", "User-Agent": "lingoscope"})
    timeout = float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT") or 20)
    with urllib.request.urlopen(request, timeout=timeout, context=trust) as response:
        unwanted = 0 if response.status == HTTPStatus.PARTIAL_CONTENT else offset
        while piece := response.read1(_PIECE):
            if len(piece) > unwanted:
                yield piece[unwanted:]
            unwanted = max(unwanted - len(piece), 0)


def _cause(error: Exception) -> str:
    if isinstance(error, urllib.error.HTTPError):
        error.close()
        return f"the server answered {error.code} {error.reason}"
    return f"the connection failed ({getattr(error, 'reason', error)})"
