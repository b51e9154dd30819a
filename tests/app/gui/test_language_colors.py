from itertools import combinations

import numpy as np
import pytest
from PySide6.QtGui import QColor

from lingoscope_app.gui.language_colors import PALETTE, LanguageColors
from lingoscope_app.gui.settings import user_settings

_TO_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.63]])
_TO_OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])


def oklab(name):
    """Ottosson's colour space, in which about 0.02 is just noticeable."""
    srgb = np.array(QColor(name).getRgbF()[:3])
    linear = np.where(srgb > 0.04045, ((srgb + 0.055) / 1.055) ** 2.4, srgb / 12.92)
    return _TO_OKLAB @ np.cbrt(_TO_CONES @ linear)


@pytest.mark.parametrize("dark", [False, True])
def test_the_colours_are_far_apart_and_none_is_grey(dark):
    colors = [oklab(entry[dark]) for entry in PALETTE]
    assert min(np.linalg.norm(a - b) for a, b in combinations(colors, 2)) > 0.12
    assert min(np.hypot(*color[1:]) for color in colors) > 0.06


def test_languages_that_meet_differ_and_keep_their_colours_after_a_restart(make_window):
    labels, colors = ["uk", "te", "th", "my dialect", "a, b: c", "en", "es"], LanguageColors()
    colors.keep_apart(["es"])
    spanish = colors.color("es", False)
    assert colors.color("uk", False) == spanish
    assert colors.keep_apart(labels)
    worn = [colors.color(label, False) for label in labels]
    assert len(set(worn)) == len(labels) and worn[-1] == spanish

    restarted = LanguageColors()
    assert not restarted.keep_apart(reversed(labels))
    assert [restarted.color(label, False) for label in labels] == worn


def test_a_damaged_setting_is_passed_over(make_window):
    user_settings().setValue("language_colors", ["99:en", "x", "-1:es", "3:fr"])
    colors = LanguageColors()
    assert [colors.color(code, False) for code in ("en", "es", "fr")] == [PALETTE[n][0] for n in (0, 1, 3)]
