"""The Train workspace, on Common Voice and on Debian's asterisk-core-sounds-fr-wav."""

import os
from pathlib import Path

LANGUAGES = ("en", "es", "fr", "de", "ru", "ja")
METHODS = ("gmm", "gmm+trigram", "hmm")
CANADIAN = Path(os.environ.get("LINGOSCOPE_DEBIAN", "/"), "usr/share/asterisk/sounds/fr_CA_f_June")


def shoot(studio):
    if studio.speech is None or not CANADIAN.is_dir():
        print("train: skipped, as it needs a folder of corpora and the French telephone prompts")
        return
    corpus = studio.speech / "commonvoice"
    window = studio.open("train")
    train = window.workspaces["train"]
    page = train.corpus
    window.open_paths([corpus])
    page.bar.languages.set_chosen(LANGUAGES)
    for method, row in page.methods.rows.items():
        row.box.setChecked(method in METHODS)
    studio.settle()
    page.methods.train_button.click()
    last = train.queue.runs[-1]
    studio.wait_until(lambda: (last.curves and last.fraction > 0.6) or not last.active)
    studio.save("train", settle=False)
    studio.settle()

    train.show_page("teach")
    train.teach.name.setText("fr-CA")
    window.open_paths(sorted(path for path in CANADIAN.glob("conf-*.wav") if path.stat().st_size > 40_000))
    studio.settle()
    train.teach.teach_button.click()
    studio.save("train-teach", dark=True)

    train.show_page("library")
    train.library.list.setCurrentItem(train.library.list.topLevelItem(1))
    studio.save("train-library")
