"""The front end and the graphs against the transformers implementation. Needs the `reference` extra."""

from dataclasses import replace

import numpy as np
import pytest

from lingoscope.arrays import log_softmax
from lingoscope.features.log_mel import log_mel
from lingoscope.methods.neural import encoders, installation
from lingoscope.methods.neural.embedding import embedding
from lingoscope.progress import Monitor
from tests.sounds import RATE, speech

REASON = "install the `reference` extra to compare with transformers"
torch = pytest.importorskip("torch", reason=REASON)
transformers = pytest.importorskip("transformers", reason=REASON)
BASE = encoders.ENCODERS["whisper-base"]


@pytest.fixture(scope="module")
def reference():
    """Speech, its log-mel padded to 30 s, and Whisper's final states and language logits for it."""
    samples = speech("french", 3)
    mel = transformers.WhisperFeatureExtractor()(
        samples, sampling_rate=RATE, return_tensors="pt"
    ).input_features
    whisper = transformers.WhisperForConditionalGeneration.from_pretrained(
        f"openai/{BASE.name}", revision=BASE.revision
    )
    with torch.no_grad():
        output = whisper(mel, decoder_input_ids=torch.tensor([[50258]]))
    return (
        samples,
        mel[0].T.numpy(),
        output.encoder_last_hidden_state[0].numpy(),
        output.logits[0, 0, 50259:50358].numpy(),
    )


def test_log_mel(reference):
    samples, mel, _, _ = reference
    np.testing.assert_allclose(log_mel(np.pad(samples, (0, 30 * RATE - len(samples)))), mel, atol=2e-3)


def test_the_order_of_the_languages():
    tokenizer = transformers.AutoTokenizer.from_pretrained(f"openai/{BASE.name}", revision=BASE.revision)
    codes = [token.strip("<|>") for token in tokenizer.convert_ids_to_tokens(range(50259, 50358))]
    assert tuple("jv" if code == "jw" else code for code in codes) == encoders.WHISPER_LANGUAGES


def test_the_shipped_graphs_follow_padded_whisper(reference):
    samples, _, states, logits = reference
    installation.install(BASE.name, Monitor())
    heard = embedding(BASE.name, samples)
    ours = heard.features[0, -2 * BASE.width : -BASE.width]
    assert np.corrcoef(ours, states[:155].mean(axis=0))[0, 1] > 0.95
    assert np.corrcoef(heard.logits[0], logits)[0, 1] > 0.95
    assert heard.logits.argmax() == logits.argmax()


def test_without_halving_they_follow_it_closely(reference, tmp_path, monkeypatch):
    samples, _, states, logits = reference
    monkeypatch.setitem(encoders.ENCODERS, BASE.name, replace(BASE, full_rate_layers=BASE.layers))
    monkeypatch.setenv("LINGOSCOPE_ENCODERS", str(tmp_path))
    installation.install(BASE.name, Monitor())
    heard = embedding(BASE.name, samples)
    ours = heard.features[0, -2 * BASE.width : -BASE.width]
    assert np.corrcoef(ours, states[:156].mean(axis=0))[0, 1] > 0.99
    assert np.corrcoef(log_softmax(heard.logits[0]), logits)[0, 1] > 0.98
