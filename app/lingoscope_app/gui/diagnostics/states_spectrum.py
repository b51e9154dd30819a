"""A state's spectrum."""

from lingoscope.arrays import Floats
from lingoscope.methods.markov.states import HERTZ
from lingoscope_app.gui.theme import faded, theme, zoomed
from lingoscope_app.gui.widgets.plot import ThemedPlot

_DECIBELS = 28


class SpectrumPlot(ThemedPlot):
    def __init__(self) -> None:
        super().__init__("The state's spectrum")
        self.setToolTip("The state's mean spectrum in training, over the mean of all states in grey")
        self.spectra: tuple[Floats, Floats] | None = None
        self.getAxis("bottom").setTicks([[(1000 * kilo, f"{kilo} kHz") for kilo in (1, 2, 3)]])
        self.getAxis("left").setTicks([[(-20, "−20"), (0, "0 dB"), (20, "+20")]])
        self.setRange(xRange=(0, HERTZ[-1]), yRange=(-_DECIBELS, _DECIBELS), padding=0)
        theme().changed.connect(self._draw)

    def set_spectra(self, spectra: tuple[Floats, Floats] | None) -> None:
        """Its own and the mean of all states'."""
        self.spectra = spectra
        self.setAccessibleDescription(f"Highest at {HERTZ[spectra[0].argmax()]:.0f} Hz" if spectra else "")
        self.setVisible(spectra is not None)
        self._draw()

    def _draw(self) -> None:
        self.clear()
        self.setFixedHeight(zoomed(112))
        self.setBackground(theme().colors.window)
        if self.spectra:
            (own, mean), colors = self.spectra, theme().colors
            self.line(HERTZ, mean, colors.faint, width=1.2)
            curve = self.line(HERTZ, own.clip(-_DECIBELS, _DECIBELS), colors.accent, width=zoomed(2))
            curve.setFillLevel(-_DECIBELS)
            curve.setFillBrush(faded(colors.accent, 0.14))
