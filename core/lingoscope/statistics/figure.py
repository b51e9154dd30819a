"""Statistics as a still figure: the timeline, each speaker's languages, and the lengths of stretches."""

from collections.abc import Mapping

import numpy as np
from matplotlib.ticker import FuncFormatter, MaxNLocator

from lingoscope.languages import display_name
from lingoscope.plotting import figure_bytes, new_figure
from lingoscope.statistics.measures import grouped
from lingoscope.statistics.pictures import LENGTH_CLASSES, end_to_end, length_histogram
from lingoscope.statistics.summary import Statistics
from lingoscope.statistics.tables import NO_SPEAKER
from lingoscope.wording import clock

_UNLABELLED = "#d0d4da"


def draw(statistics: Statistics, colors: Mapping[str, str], suffix: str) -> bytes:
    """`colors` has one for each language."""
    names = [name or NO_SPEAKER for name in statistics.speakers]
    rows = 60 + 22 * len(names)
    with new_figure(900, rows + max(rows, 220) + 60) as figure:
        figure.set_layout_engine("constrained")
        axes = figure.subplot_mosaic("tt;sl", height_ratios=[rows, max(rows, 220)])
        timeline, shares, lengths = axes["t"], axes["s"], axes["l"]
        placed = grouped(end_to_end(statistics), lambda segment: segment.speaker)
        for row, name in enumerate(names):
            own = placed.get(name, [])
            fills = [colors.get(segment.language, _UNLABELLED) for segment in own]
            timeline.broken_barh(
                [(s.start, s.end - s.start) for s in own], (row - 0.4, 0.8), facecolors=fills
            )
        histogram, left = length_histogram(statistics), np.zeros(len(names))
        for number, (code, classes) in enumerate(histogram.items()):
            color = colors.get(code, _UNLABELLED)
            seconds = [own.languages.get(code, 0) for own in statistics.speakers.values()]
            shares.barh(range(len(names)), seconds, 0.6, left, color=color, label=display_name(code))
            left += seconds
            width = 0.8 / len(histogram)
            places = np.arange(len(classes)) - 0.4 + number * width
            lengths.bar(places, [len(own) for own in classes], width, align="edge", color=color)
        for each, title in ((timeline, "Who speaks which language when"), (shares, "Speaking time")):
            each.set_yticks(range(len(names)), names)
            each.invert_yaxis()
            each.set_xlim(left=0)
            each.xaxis.set_major_formatter(FuncFormatter(lambda seconds, _: clock(seconds)))
            each.set_title(title, loc="left")
        lengths.set_xticks(range(len(LENGTH_CLASSES)), LENGTH_CLASSES)
        lengths.yaxis.set_major_locator(MaxNLocator(integer=True))
        lengths.set_title("Stretches by length, in seconds", loc="left")
        for each in axes.values():
            each.spines[["top", "right"]].set_visible(False)
        figure.legend(loc="outside lower center", ncols=6, frameon=False)
        return figure_bytes(figure, suffix)
