"""The recording page. The bundled speech stands in for a microphone; the verdicts are the model's own."""

import sys

import numpy as np
from pytest import MonkeyPatch

from lingoscope.audio.source import resample
from tests.microphones import RATE, FakeSounddevice
from tests.sounds import speech


def shoot(studio):
    device = FakeSounddevice()
    with MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "sounddevice", device)
        for scene in (_free_take, _guided, _live):
            window = studio.open("record")
            studio.settle()
            window.context.actions["new_recording"].trigger()
            scene(studio, window.workspaces["record"].capture, device)
            studio.close()


def _start(studio, panel):
    studio.settle()
    panel.record()
    studio.wait_until(lambda: panel.capture.run and panel.capture.run.started)


def _say(studio, panel, device, name, start, end):
    sound = resample(speech(name), 16000, RATE)[round(start * RATE) : round(end * RATE)]
    history = panel.capture.recorder.history
    for block in np.array_split(sound, round((end - start) / 0.4)):
        heard = history.count + len(block)
        device.speak(block)
        studio.wait_until(lambda heard=heard: history.count == heard or not panel.capture.run)
        if panel.live.listener:
            studio.wait_until(lambda: panel.live.latest and history.seconds - panel.live.latest.time < 0.36)
    studio.wait_until(lambda: not panel.capture.run or panel.scope.sound.length == history.count)


def _free_take(studio, panel, device):
    panel.speaker.show_speakers({studio.window.context.project.speakers.add("Speaker 1", consent="given").id})
    panel.mark("en")
    _start(studio, panel)
    _say(studio, panel, device, "english-then-spanish", 0, 10.5)
    panel.mark("es")
    _say(studio, panel, device, "english-then-spanish", 10.5, 18)
    studio.save("record-take")


def _guided(studio, panel, device):
    panel.set_mode("guided")
    panel.speaker.show_speakers({studio.window.context.project.speakers.all()[0].id})
    panel.guided.form.languages.set_chosen(["en", "es"])
    _start(studio, panel)
    _say(studio, panel, device, "english-then-spanish", 0, 10.4)
    panel.capture.stop()
    _start(studio, panel)
    _say(studio, panel, device, "spanish", 0, 7.6)
    studio.save("record-guided")


def _live(studio, panel, device):
    panel.set_mode("live")
    _start(studio, panel)
    studio.wait_until(lambda: panel.live.listener)
    _say(studio, panel, device, "english", 0, 7.6)
    _say(studio, panel, device, "russian", 0, 7.2)
    studio.save("record-live", dark=True)
