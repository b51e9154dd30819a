"""Installing an encoder, against a mock of the hub on this machine."""

import hashlib
import random
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import safetensors.numpy

from lingoscope.errors import Cancelled, ModelError, UsageError
from lingoscope.methods.neural import conversion, encoders
from lingoscope.progress import Monitor

NAME = "whisper-base"
CONTENT = random.Random(0).randbytes(1_000_000)


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, first = self.server, int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        hub.offsets.append(first)
        if hub.status >= 400:
            return self.send_error(hub.status)
        body = hub.content[first if hub.status == 206 else 0 :]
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
    small = replace(encoders.ENCODERS[NAME], size=len(content), sha256=hashlib.sha256(content).hexdigest())
    monkeypatch.setitem(encoders.ENCODERS, NAME, small)
    monkeypatch.setattr(conversion, "encoder_graph", lambda *_: b"encoder")
    monkeypatch.setattr(conversion, "decoder_graph", lambda *_: b"decoder")
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.content, server.status, server.most, server.offsets = content, 206, None, []
        server.may_close = threading.Event()
        server.may_close.set()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setenv("LINGOSCOPE_ENCODERS", str(tmp_path / "encoders"))
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.may_close.set()
        server.shutdown()


def test_it_downloads_once_with_progress_and_keeps_only_the_graphs(hub):
    fractions = []
    encoders.install(NAME, Monitor(on_progress=lambda fraction, _: fractions.append(fraction)))
    encoders.install(NAME, Monitor())
    assert hub.offsets == [0]
    assert len(set(fractions)) > 3 and fractions == sorted(fractions)
    assert encoders.graph_path(NAME, "decoder").read_bytes() == b"decoder"
    assert not list(encoders.ENCODERS[NAME].folder.glob("*.part"))


def test_a_dropped_connection_is_resumed(hub):
    hub.most = 400_000
    encoders.install(NAME, Monitor())
    assert hub.offsets == [0, 400_000, 800_000]


@pytest.mark.parametrize("status", [206, 200], ids=["with ranges", "without ranges"])
def test_a_stalled_download_can_be_cancelled_and_taken_up_again(hub, status):
    hub.most = 300_000
    hub.may_close.clear()
    monitor = Monitor(on_progress=lambda fraction, _: fraction > 0.24 and monitor.cancel())
    with pytest.raises(Cancelled):
        encoders.install(NAME, monitor)
    assert not encoders.is_installed(NAME)
    hub.most, hub.status = None, status
    hub.may_close.set()
    encoders.install(NAME, Monitor())
    assert encoders.is_installed(NAME)
    assert 290_000 < hub.offsets[1] <= 300_000


def test_wrong_bytes_are_refused_and_not_kept(hub):
    genuine, hub.content = hub.content, hub.content[::-1]
    with pytest.raises(ModelError, match="does not match its checksum"):
        encoders.install(NAME, Monitor())
    hub.content = genuine
    encoders.install(NAME, Monitor())
    assert hub.offsets == [0, 0]


def test_a_failure_names_its_cause_and_the_way_round(hub):
    hub.status = 503
    with pytest.raises(ModelError, match=r"answered 503.*download --from"):
        encoders.install(NAME, Monitor())


def test_offline_means_no_request(hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(ModelError, match="HF_HUB_OFFLINE"):
        encoders.install(NAME, Monitor())
    assert not hub.offsets


def test_a_folder_serves_instead_of_the_network(hub, tmp_path):
    folder = tmp_path / "stick"
    with pytest.raises(UsageError, match="does not exist"):
        encoders.install(NAME, Monitor(), folder)
    folder.mkdir()
    (folder / "model.safetensors").write_bytes(hub.content[:-1])
    with pytest.raises(ModelError, match="holds no complete"):
        encoders.install(NAME, Monitor(), folder)
    (folder / "model.safetensors").write_bytes(hub.content)
    encoders.install(NAME, Monitor(), folder)
    assert encoders.is_installed(NAME) and not hub.offsets
    assert (folder / "model.safetensors").read_bytes() == hub.content


def test_a_damaged_copy_is_named_and_then_replaced(hub):
    encoders.install(NAME, Monitor())
    encoders.graph_path(NAME, "encoder").write_bytes(b"encodes")
    with pytest.raises(ModelError, match="is damaged"):
        encoders.graph_path(NAME, "encoder")
    encoders.install(NAME, Monitor())
    assert encoders.graph_path(NAME, "encoder").read_bytes() == b"encoder"
