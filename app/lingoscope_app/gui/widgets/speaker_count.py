"""Choosing how many people speak."""

from lingoscope.diarization import MOST_SPEAKERS, SpeakerCount
from lingoscope.wording import counted
from lingoscope_app.gui.widgets.choosers import Choice


class SpeakerCountChoice(Choice):
    def __init__(self) -> None:
        numbers = {number: counted(number, "speaker") for number in range(1, MOST_SPEAKERS + 1)}
        super().__init__("Number of speakers", {"auto": "Estimate how many", **numbers})
        self.setToolTip("Give the number if you know it: that is more accurate")
        self.fit_letters(8)

    @property
    def count_chosen(self) -> SpeakerCount:
        chosen: SpeakerCount = self.currentData()
        return chosen
