"""Playing slower or faster at the same pitch, by FFmpeg's waveform-similarity overlap-add."""

from collections.abc import Iterator
from contextlib import suppress

import av
import numpy as np

from lingoscope.arrays import Floats


def at_speed(blocks: Iterator[Floats], rate: int, speed: float) -> Iterator[Floats]:
    """Blocks (channels, samples) of one or two channels, at a `speed` of 0.5 or more."""
    if speed == 1:
        yield from blocks
        return
    graph, channels = None, 0
    for block in blocks:
        channels, layout = len(block), "mono" if len(block) == 1 else "stereo"
        if graph is None:
            graph = av.filter.Graph()
            source = graph.add_abuffer(sample_rate=rate, format="flt", layout=layout)
            graph.link_nodes(source, graph.add("atempo", str(speed)), graph.add("abuffersink")).configure()
        frame = av.AudioFrame.from_ndarray(block.T.astype(np.float32).reshape(1, -1), "flt", layout)
        frame.sample_rate = rate
        graph.push(frame)
        yield from _ready(graph, channels)
    if graph is not None:
        graph.push(None)
        yield from _ready(graph, channels)


def _ready(graph: "av.filter.Graph", channels: int) -> Iterator[Floats]:
    with suppress(av.BlockingIOError, av.EOFError):
        while True:
            yield np.asarray(graph.pull().to_ndarray(), np.float32).reshape(-1, channels).T
