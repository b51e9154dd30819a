"""How common each language is in the world.

The corpora give Interlingua as many clips as Spanish. Users do not, and with even odds the rare languages
would take many recordings from the common ones that they resemble.
"""

import numpy as np

from lingoscope.methods.neural.encoders import WHISPER_LANGUAGES

# Model-written orders of magnitude for the number of speakers, in millions. Any other language counts as 3.
_MILLIONS = {
    1000: "en zh",
    300: "es fr ar hi pt ru bn id ur",
    100: "de ja ko vi tr it fa sw yue te ta mr pa th tl ha jv",
    30: "pl uk nl ro ms gu kn ml or my am om yo ig uz ps sd ff az ne ceb zu ln su mg",
    10: "cs sv el hu ca he sr bg kk km si so af as rw xh sn ny wo lg tg ht nso ckb",
    1: "et lv sl mk eu cy tt ba ast kea cv",
    0.3: "is mt lb fy br ga oc dv sah cnh ab mi yi",
    0.03: "eo rm hsb fo haw la sa",
    0.003: "ia vot",
}
SPEAKERS_WEIGHT = 0.3
RANK_WEIGHT = 0.2


def commonness(labels: tuple[str, ...]) -> np.ndarray:
    """Log odds against a small language, from the number of speakers and from the place in Whisper's
    vocabulary, which lists languages roughly by how much of each is recorded."""
    millions = {language: size for size, languages in _MILLIONS.items() for language in languages.split()}
    speakers = np.array([millions.get(label, 3) / 3 for label in labels])
    last = len(WHISPER_LANGUAGES)
    ranks = np.minimum(np.arange(len(labels)) + 1, last)
    return (SPEAKERS_WEIGHT * np.log(speakers) + RANK_WEIGHT * np.log(last / ranks)).astype(np.float32)
