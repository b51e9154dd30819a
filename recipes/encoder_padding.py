"""Remake what stands in for Whisper's padding. Needs the `reference` extra.

    python -m recipes.encoder_padding SPEECH_FOLDER ENCODER...

Whisper pads every recording to 30 s, and its attention rests on that padding. The padding hardly depends
on the speech, so it is computed here once, after a few training clips, and clustered into a handful of keys
and values. Each cluster's log weight makes it count as often as the positions that it replaces.
Users' models depend on a released encoder's padding, so run this only for a new encoder.
"""

import csv
import sys
from pathlib import Path

import numpy as np
import safetensors.numpy
import torch
from transformers import WhisperModel

from lingoscope.audio.decode import AudioFile
from lingoscope.audio.speech import SpeechReader
from lingoscope.features.log_mel import RATE, log_mel
from lingoscope.k_means import k_means
from lingoscope.methods.neural.encoders import ENCODERS, Encoder

CLIPS = 4
FIRST_PADDED = 250  # of 1,500 positions, 50 a second
KEYS_PER_HEAD = 16
STATES = 48


def clusters(points: np.ndarray, count: int) -> np.ndarray:
    """(count, points) membership by k-means. Farthest-first seeds give the few outlying positions, which
    draw most of the attention, clusters of their own."""
    centroids = points[:1]
    while len(centroids) < count:
        centroids = np.vstack([centroids, points[_distances(points, centroids).min(axis=1).argmax()]])
    return k_means(points, centroids, rounds=8, smoothing=0)[1]


def _distances(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return (points**2).sum(axis=1)[:, None] - 2 * points @ centroids.T + (centroids**2).sum(axis=1)


def _means(members: np.ndarray, points: np.ndarray) -> np.ndarray:
    return members @ points / members.sum(axis=-1, keepdims=True)


def padding(encoder: Encoder, mels: np.ndarray) -> dict[str, np.ndarray]:
    model = WhisperModel.from_pretrained(encoder.repository, revision=encoder.revision).encoder
    model.layers = model.layers[: encoder.layers]
    seen = {}
    for layer in model.layers:
        for projection in (layer.self_attn.k_proj, layer.self_attn.v_proj):
            projection.register_forward_hook(lambda module, _, output: seen.update({module: output}))
    with torch.no_grad():
        states = model(torch.from_numpy(mels)).last_hidden_state.mean(0)[FIRST_PADDED:].numpy()
    found = {}
    if encoder.decoder:
        members = clusters(states, STATES)
        found = {"states": _means(members, states), "log_weights": np.log(members.sum(axis=-1))}
    for number, layer in enumerate(model.layers):
        keys, values = (
            seen[projection].mean(0)[FIRST_PADDED:].reshape(len(states), -1, 64).transpose(0, 1).numpy()
            for projection in (layer.self_attn.k_proj, layer.self_attn.v_proj)
        )
        members = np.array([clusters(head, KEYS_PER_HEAD) for head in keys])
        found[f"keys{number}"], found[f"values{number}"] = _means(members, keys), _means(members, values)
        found[f"log_weights{number}"] = np.log(members.sum(axis=-1))
    return {name: array.astype(np.float16) for name, array in found.items()}


def main() -> None:
    corpus = Path(sys.argv[1], "commonvoice")
    with (corpus / "manifest.csv").open(encoding="utf-8") as file:
        paths = [corpus / row["path"] for row in csv.DictReader(file) if row["split"] == "train"]
    chosen = paths[500 :: len(paths) // CLIPS][:CLIPS]
    speech = [next(iter(SpeechReader(AudioFile(path)))).samples[: 4 * RATE] for path in chosen]
    mels = np.array([log_mel(np.pad(samples, (0, 30 * RATE - len(samples)))).T for samples in speech])
    for encoder in (ENCODERS[name] for name in sys.argv[2:]):
        safetensors.numpy.save_file(padding(encoder, mels), encoder.padding)


if __name__ == "__main__":
    main()
