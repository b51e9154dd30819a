"""Fetching an encoder's weights, with progress, cancel and resume. The only code that uses the network.

huggingface_hub supplies the address, the client and the waiting after a 429 or 5xx. Its own downloader
cannot fetch part of a file.
"""

import queue
import threading
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path

from huggingface_hub import constants, hf_hub_url
from huggingface_hub.utils import build_hf_headers, http_stream_backoff  # type: ignore[attr-defined]

from lingoscope.methods.neural.checkpoint import WEIGHTS
from lingoscope.methods.neural.encoders import Encoder
from lingoscope.progress import Monitor

_ATTEMPTS_WITHOUT_PROGRESS = 2


class DownloadError(Exception):
    """Its message is a cause, fit for the middle of a sentence."""


def url(encoder: Encoder) -> str:
    return hf_hub_url(encoder.repository, WEIGHTS, revision=encoder.revision)


def download(encoder: Encoder, path: Path, stage: str, monitor: Monitor) -> None:
    """Add to `path` what it lacks of the encoder's spans, one after another."""
    if constants.HF_HUB_OFFLINE:
        raise DownloadError("HF_HUB_OFFLINE is set")
    failures = goal = 0
    with path.open("ab") as file:
        for start, end in encoder.spans:
            goal += end - start
            while (had := file.tell()) < goal:
                try:
                    monitor.report(had / encoder.size, stage)
                    for piece in _pieces(url(encoder), end - (goal - had), end, monitor):
                        file.write(piece[: goal - file.tell()])
                        monitor.report(file.tell() / encoder.size, stage)
                        if file.tell() == goal:
                            break
                    else:
                        raise DownloadError("the connection closed early")
                except DownloadError:
                    failures = 0 if file.tell() > had else failures + 1
                    if failures == _ATTEMPTS_WITHOUT_PROGRESS:
                        raise


def _pieces(address: str, start: int, end: int, monitor: Monitor) -> Iterator[bytes]:
    """The bytes from `start` on. A thread reads them, so that a stalled network cannot delay a cancel."""
    arrived: queue.Queue[bytes | DownloadError] = queue.Queue()
    room, reader = threading.Semaphore(64), monitor.child()

    def read() -> None:
        try:
            for piece in _response(address, start, end):
                room.acquire()
                if reader.cancelled:
                    return
                arrived.put(piece)
            arrived.put(b"")
        except Exception as error:  # the client's errors share no narrower base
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


def _response(address: str, start: int, end: int) -> Iterator[bytes]:
    headers = build_hf_headers(token=False, library_name="lingoscope")
    headers |= {"Range": f"bytes={start}-{end - 1}", "Accept-Encoding": "identity"}
    timeout = constants.HF_HUB_DOWNLOAD_TIMEOUT
    with http_stream_backoff("GET", address, headers=headers, timeout=timeout, max_retries=3) as response:
        response.raise_for_status()
        unwanted = 0 if response.status_code == HTTPStatus.PARTIAL_CONTENT else start
        for piece in response.iter_bytes():
            if len(piece) > unwanted:
                yield piece[unwanted:]
            unwanted = max(unwanted - len(piece), 0)


def _cause(error: Exception) -> str:
    if (response := getattr(error, "response", None)) is not None:
        return f"the server answered {response.status_code} {response.reason_phrase}"
    return f"the connection failed ({error})"
