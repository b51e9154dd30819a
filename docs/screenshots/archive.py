"""A review of read sentences in many languages, with a mixed, a damaged and a wrongly tagged file."""

import csv
import shutil

from lingoscope.archive.retagging import write_tagged_copy
from lingoscope.progress import Monitor
from lingoscope_app.gui.archive.columns import CONFIDENCE

_BOXES = {
    "Box 1": "pt es ca",
    "Box 2": "uk ru pl",
    "Box 3": "cy en br",
    "Box 4": "ta hi",
}


def shoot(studio):
    corpus, folder = studio.speech / "commonvoice", studio.folder / "Radio features"
    with (corpus / "manifest.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == "test"]
    for box, languages in _BOXES.items():
        (folder / box).mkdir(parents=True)
        clips = [row for code in languages.split() for row in [r for r in rows if r["language"] == code][:4]]
        for number, row in enumerate(clips, 1):
            shutil.copy(corpus / row["path"], folder / box / f"voice {number}.opus")
    shutil.copy(studio.samples / "english-then-spanish.flac", folder / "Box 1" / "interview.flac")
    write_tagged_copy(studio.samples / "french.flac", folder / "Box 2" / "jingle.flac", {0: "en"}, Monitor())
    (folder / "Box 2" / "empty.wav").touch()
    window = studio.open("identify")
    window.open_paths([folder])
    studio.settle()
    archive = window.current.archive
    archive.table.sort_by(CONFIDENCE)
    truth = {
        (corpus / row["path"]).read_bytes(): row["language"]
        for row in rows
        if row["language"] in " ".join(_BOXES.values())
    }
    for _ in range(3):
        archive.review.decide(truth.get((folder / archive.review.row.name).read_bytes()))
    studio.save("archive")
