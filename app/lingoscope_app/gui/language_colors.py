"""Which of sixteen colours each language wears. None of them is grey, which means "not speech"."""

import zlib
from collections import Counter
from collections.abc import Iterable

from lingoscope.languages import UNDETERMINED
from lingoscope_app.gui.settings import stored_list, user_settings

# On light, on dark, and the languages that start with it; related languages start apart,
# and the first of each row never changes its colour.
# The first nine follow Okabe and Ito's and Paul Tol's palettes for colour-blind readers.
PALETTE = (
    ("#0072b2", "#3d8fe0", "en"),
    ("#e69f00", "#f0a020", "es uk te th sl nn hy yo ckb"),
    ("#009e73", "#1fb086", "fr pl ur fi bg lo uz sn haw"),
    ("#cc79a7", "#dd8fba", "it tr sv ml be ms ha ne ga"),
    ("#d55e00", "#ea6424", "ru ca da gu sw yue jv cy ps"),
    ("#56b4e9", "#9ad4ff", "de id hr bn gl kk am km lv"),
    ("#332288", "#7a5cf0", "zh cs no mr az eu so mk oc"),
    ("#e3d830", "#f5ea50", "ja ro sr kn tg af tl et br"),
    ("#882255", "#a83a68", "fa sk is pa su ka ln ast mn"),
    ("#a23bd6", "#cf5cf0", "ta he bs lb la tt my ceb xh"),
    ("#1c6420", "#3f8a2c", "vi el lt si yi ky ht zu"),
    ("#7a4a12", "#9c6a30", "ko hu fo sd mt ba mg eo"),
    ("#8fbf26", "#9ccc3c", "pt sq as tk fy bo rw"),
    ("#e6287f", "#ff4090", "ar sa mi hsb cv ig"),
    ("#4fe0c4", "#40f0d0", "hi kab rm sah lg"),
    ("#ffc2ad", "#ffc4b0", "nl or ia om wo"),
)
_UNKNOWN = ("#a8935f", "#b5a273")
_FIRST_SLOTS = {code: slot for slot, (*_, codes) in enumerate(PALETTE) for code in codes.split()}
_FIXED = {codes.split()[0] for *_, codes in PALETTE}
_SETTING = "language_colors"


class LanguageColors:
    """A language keeps its colour until it meets another that wears the same. The newcomer then moves."""

    def __init__(self) -> None:
        stored = (entry.partition(":") for entry in stored_list(_SETTING))
        slots = {str(slot): slot for slot in range(len(PALETTE))}
        self._seen = {label: slots[slot] for slot, _, label in stored if slot in slots}

    def color(self, label: str, dark: bool) -> str:
        return (_UNKNOWN if label == UNDETERMINED else PALETTE[self._slot(label)])[dark]

    def keep_apart(self, labels: Iterable[str]) -> bool:
        """Give the first sixteen of `labels` different colours, and say whether any had to move."""
        shown = [label for label in dict.fromkeys(labels) if label and label != UNDETERMINED][: len(PALETTE)]
        before = dict(self._seen)
        for label in shown:
            self._seen.setdefault(label, self._slot(label))
        worn = {self._seen[label] for label in shown}
        taken, moved = set[int](), False
        for label in sorted(
            (each for each in self._seen if each in shown), key=lambda each: each not in _FIXED
        ):
            if self._seen[label] in taken:
                wearers = Counter(self._seen.values())
                free = (slot for slot in reversed(range(len(PALETTE))) if slot not in worn | taken)
                self._seen[label], moved = min(free, key=wearers.__getitem__), True
            taken.add(self._seen[label])
        if self._seen != before:
            user_settings().setValue(_SETTING, [f"{slot}:{label}" for label, slot in self._seen.items()])
        return moved

    def _slot(self, label: str) -> int:
        # Only English starts with the first colour, since it meets every language.
        by_name = 1 + zlib.crc32(ascii(label).encode()) % (len(PALETTE) - 1)
        return self._seen.get(label, _FIRST_SLOTS.get(label, by_name))
