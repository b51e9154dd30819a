"""The Train workspace, on Common Voice."""

LANGUAGES = ("en", "es", "fr", "de", "ru", "zh", "ja")
NEW_LANGUAGE = ("rw", "Kinyarwanda")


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
    studio.settle()
    for method, row in page.methods.rows.items():
        row.box.setChecked(method in ("hmm", "gmm", "vote"))
    page.methods.rows["hmm"].settings_button.click()
    studio.settle()
    page.methods.train_button.click()
    last = train.queue.runs[-1]
    studio.wait_until(lambda: len(last.curves.get("Loss", {}).get("held out", ())) > 25 or not last.active)
    studio.save("train", settle=False)
    studio.settle()
