"""A tiny corpus of the bundled speech."""

from tests.sounds import RATE, save, speech

VOICES = {
    "en": ("english", "ann", "female"),
    "fr": ("french", "june", "female"),
    "it": ("italian", "carlo", "male"),
}
QUICK = {"components": 4, "iterations": 2}
_TAKES, _SECONDS = 3, 2.5


def write_corpus(folder):
    """Three takes in each of `<language>/<speaker>/`, and `rows.csv`, a manifest of them."""
    rows = ["path,language,speaker,gender"]
    for code, (name, speaker, gender) in VOICES.items():
        (folder / code / speaker).mkdir(parents=True)
        for take in range(_TAKES):
            path = f"{code}/{speaker}/{take}.wav"
            save(folder / path, speech(name)[int(take * _SECONDS * RATE) :][: int(_SECONDS * RATE)])
            rows.append(f"{path},{code},{speaker},{gender}")
    (folder / "rows.csv").write_text("\n".join(rows) + "\n", encoding="utf-8")
    return folder
