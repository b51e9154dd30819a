"""The Train workspace, on Common Voice."""

from lingoscope.corpus.corpus import select
from lingoscope.training.corpora import open_corpus

LANGUAGES = ("en", "es", "fr", "de", "ru", "ja")
METHODS = ("gmm", "gmm+trigram", "hmm")
TAUGHT = "Kabyle"


def shoot(studio):
    if studio.speech is None:
        print("train: skipped, as it needs a folder of corpora")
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
    train.teach.name.setText(TAUGHT)
    window.open_paths([clip.path for clip in select(open_corpus(corpus).clips, languages=TAUGHT)[:45]])
    studio.settle()
    train.teach.teach_button.click()
    studio.save("train-teach", dark=True)

    train.show_page("library")
    train.library.list.setCurrentItem(train.library.list.topLevelItem(1))
    studio.save("train-library")
