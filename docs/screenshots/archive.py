"""An archive of Asterisk prompts in five languages, with a mixed and a damaged recording among them."""

import os
import shutil
from pathlib import Path

from lingoscope_app.gui.archive.rows import LENGTH

_VOICES = {
    "en_US_f_Allison": 14,
    "es_MX_f_Allison": 11,
    "fr_CA_f_June": 8,
    "it_IT_m_Carlo": 6,
    "ru_RU_f_IvrvoiceRU": 5,
}


def shoot(studio):
    sounds = Path(os.environ.get("LINGOSCOPE_DEBIAN", "/"), "usr/share/asterisk/sounds")
    folder = studio.folder / "Telephone prompts"
    for number, (voice, count) in enumerate(_VOICES.items(), 1):
        (folder / f"box {number}").mkdir(parents=True)
        prompts = [path for path in sorted((sounds / voice).glob("*.wav")) if path.stat().st_size > 60_000]
        for path in prompts[number::5][:count]:
            shutil.copy(path, folder / f"box {number}")
    shutil.copy(studio.samples / "english-then-spanish.flac", folder / "box 1" / "demo.flac")
    (folder / "box 1" / "empty.wav").touch()
    window = studio.open("identify")
    window.open_paths([folder])
    studio.settle()
    for _ in range(2):
        window.current.archive.table.sort_by(LENGTH)
    studio.save("archive")
