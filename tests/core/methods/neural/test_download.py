"""Installing an encoder, against a mock of the hub on this machine."""

import hashlib
import random
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import safetensors.numpy
from huggingface_hub import constants
from huggingface_hub.utils import _http

from lingoscope.errors import Cancelled, ModelError, UsageError
from lingoscope.methods.neural import conversion, encoders, installation
from lingoscope.progress import Monitor

NAME = "whisper-base"
CONTENT = random.Random(0).randbytes(1_000_000)


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, (first, last) = self.server, map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        hub.offsets.append(first)
        if hub.refusals:
            return self.send_error(hub.refusals.pop())
        body = hub.content[first : last + 1] if hub.status == 206 else hub.content
        self.send_response(hub.status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: hub.most])
        return hub.may_close.wait()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Serves a small stand-in for the weights, whose graphs are just their names."""
    content = safetensors.numpy.save({"weights": np.frombuffer(CONTENT, "u1")})
    checksum = hashlib.sha256(content).hexdigest()
    small = replace(encoders.ENCODERS[NAME], spans=((0, len(content)),), sha256=checksum)
    monkeypatch.setitem(encoders.ENCODERS, NAME, small)
    monkeypatch.setattr(conversion, "encoder_graph", lambda *_: b"encoder")
    monkeypatch.setattr(conversion, "decoder_graph", lambda *_: b"decoder")
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.content, server.status, server.most, server.offsets = content, 206, None, []
        server.may_close = threading.Event()
        server.may_close.set()
        server.refusals, server.waits = [], []
        address = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
        monkeypatch.setattr(_http, "time", SimpleNamespace(sleep=server.waits.append))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setenv("LINGOSCOPE_ENCODERS", str(tmp_path / "encoders"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.may_close.set()
        server.shutdown()


def test_it_downloads_once_with_progress_and_keeps_only_the_graphs(hub):
    fractions = []
    installation.install(NAME, Monitor(on_progress=lambda fraction, _: fractions.append(fraction)))
    installation.install(NAME, Monitor())
    assert hub.offsets == [0]
    assert len(set(fractions)) > 3 and fractions == sorted(fractions)
    assert installation.graph_path(NAME, "decoder").read_bytes() == b"decoder"
    assert not list(encoders.ENCODERS[NAME].folder.glob("*.part"))


def test_a_dropped_connection_is_resumed(hub):
    hub.most = 400_000
    installation.install(NAME, Monitor())
    assert hub.offsets == [0, 400_000, 800_000]


@pytest.mark.parametrize("status", [206, 200], ids=["with ranges", "without ranges"])
def test_a_stalled_download_can_be_cancelled_and_taken_up_again(hub, status):
    hub.most = 300_000
    hub.may_close.clear()
    monitor = Monitor(on_progress=lambda fraction, _: fraction > 0.24 and monitor.cancel())
    with pytest.raises(Cancelled):
        installation.install(NAME, monitor)
    assert not installation.is_installed(NAME)
    hub.most, hub.status = None, status
    hub.may_close.set()
    installation.install(NAME, Monitor())
    assert installation.is_installed(NAME)
    assert 290_000 < hub.offsets[1] <= 300_000


def test_wrong_bytes_are_refused_and_not_kept(hub):
    genuine, hub.content = hub.content, hub.content[::-1]
    with pytest.raises(ModelError, match="does not match its checksum"):
        installation.install(NAME, Monitor())
    hub.content = genuine
    installation.install(NAME, Monitor())
    assert hub.offsets == [0, 0]


def test_a_failure_names_its_cause_and_the_way_round(hub):
    hub.refusals = [503] * 20
    with pytest.raises(ModelError, match=r"answered 503.*download --from"):
        installation.install(NAME, Monitor())


def test_offline_means_no_request(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ModelError, match="HF_HUB_OFFLINE"):
        installation.install(NAME, Monitor())
    assert not hub.offsets


def test_a_folder_serves_instead_of_the_network(hub, tmp_path):
    folder = tmp_path / "stick"
    with pytest.raises(UsageError, match="does not exist"):
        installation.install(NAME, Monitor(), folder)
    folder.mkdir()
    (folder / "model.safetensors").write_bytes(hub.content[:-1])
    with pytest.raises(ModelError, match="holds no complete"):
        installation.install(NAME, Monitor(), folder)
    (folder / "model.safetensors").write_bytes(hub.content)
    installation.install(NAME, Monitor(), folder)
    assert installation.is_installed(NAME) and not hub.offsets
    assert (folder / "model.safetensors").read_bytes() == hub.content


def test_a_damaged_copy_is_named_and_then_replaced(hub):
    installation.install(NAME, Monitor())
    installation.graph_path(NAME, "encoder").write_bytes(b"encodes")
    with pytest.raises(ModelError, match="is damaged"):
        installation.graph_path(NAME, "encoder")
    installation.install(NAME, Monitor())
    assert installation.graph_path(NAME, "encoder").read_bytes() == b"encoder"


def test_a_busy_server_is_given_time(hub):
    hub.refusals = [502, 429]
    installation.install(NAME, Monitor())
    assert installation.is_installed(NAME)
    assert len(hub.waits) == 2 and 0 < hub.waits[0] < hub.waits[1]


@pytest.mark.parametrize("offline", [False, True], ids=["downloaded", "from the whole file"])
def test_only_the_needed_tensors_are_fetched_checked_and_read(hub, monkeypatch, tmp_path, offline):
    wanted = np.arange(6, dtype="f4").reshape(2, 3)
    hub.content = safetensors.numpy.save({"a": np.ones(1000, "f4"), "model.b.weight": wanted})
    header, tail = len(hub.content) - 4000 - wanted.nbytes, len(hub.content) - wanted.nbytes
    checksum = hashlib.sha256(hub.content[:header] + hub.content[tail:]).hexdigest()
    spans = ((0, header), (tail, len(hub.content)))
    part = replace(encoders.ENCODERS[NAME], spans=spans, sha256=checksum, decoder=False)
    monkeypatch.setitem(encoders.ENCODERS, NAME, part)
    monkeypatch.setattr(conversion, "encoder_graph", lambda weights, *_: (weights / "b").weight.tobytes())
    (tmp_path / "model.safetensors").write_bytes(hub.content)
    installation.install(NAME, Monitor(), tmp_path if offline else None)
    assert installation.graph_path(NAME, "encoder").read_bytes() == wanted.tobytes()
    assert hub.offsets == ([] if offline else [0, tail])


def test_a_copy_in_the_hubs_cache_is_used(hub):
    encoder = encoders.ENCODERS[NAME]
    snapshot = Path(constants.HF_HUB_CACHE, f"models--openai--{NAME}", "snapshots", encoder.revision)
    snapshot.mkdir(parents=True)
    (snapshot / "model.safetensors").write_bytes(hub.content)
    installation.install(NAME, Monitor())
    assert installation.is_installed(NAME) and not hub.offsets
