"""Identify, on the bundled sample that changes language."""


def shoot(studio):
    window = studio.open("identify")
    identify = window.current
    studio.save("identify-welcome")
    for name in ("french", "russian", "italian", "english-then-spanish"):
        window.open_paths([studio.samples / f"{name}.flac"])
        studio.settle()
    studio.save("identify")
    axis = identify.recording.axis
    axis.show(6, 15)
    axis.select(7.2, 10.2)
    axis.move_cursor(7.2)
    identify.recording.stack.spectrogram.band.setCurrentIndex(1)
    studio.save("identify-selection", dark=True)
