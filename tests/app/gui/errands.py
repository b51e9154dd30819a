"""Whole tasks, each of which must still succeed after any amount of random use."""

from benchmarks.stalls import run_until
from lingoscope.project.project import Project
from lingoscope.recording.wav import SoundFormat
from tests.sounds import speech


class Errands:
    """Each leaves the window full of results, for the random moves that follow."""

    def __init__(self, window, settle, microphone, corpus, folder):
        self.window, self.microphone, self.corpus, self.folder = window, microphone, corpus, folder
        self.context, self.settle = window.context, lambda: settle(window)
        self.model = None

    def identify(self):
        identify = self._identify_with("fast")
        self.window.open_paths([self.corpus / "fr/june/0.wav"])
        self.settle()
        assert identify.result.language == "fr"

    def sort_an_archive(self):
        archive = self._identify_with("fast").archive
        archive.run.close()
        self.settle()
        self.window.open_paths([self.corpus])
        self.settle()
        assert archive.rows.done == len(archive.rows.rows) >= 9

    def record(self):
        before, panel = len(self.context.project.recordings.all()), self._recorder("take")
        self._speak(panel)
        panel.capture.stop()
        self.finish_takes()
        assert len(self.context.project.recordings.all()) == before + 1

    def begin_a_guided_session(self):
        panel, speakers = self._recorder("guided"), self.context.project.speakers
        panel.speaker.show_speakers({speakers.add(speakers.free_name()).id})
        panel.guided.form.languages.set_chosen(["en", "fa"])
        panel.guided.form.seconds.setValue(10)
        panel.guided.plan()
        self._speak(panel)
        assert panel.capture.take is not None

    def listen_live(self):
        panel = self._recorder("live")
        panel.live.choice.models.set_key("fast")
        panel.live.choice.languages.set_chosen(None)
        self.settle()
        self._speak(panel)
        run_until(lambda: panel.live.latest and panel.live.latest.language == "en", 150)

    def label(self):
        record = self.window.show_workspace("record")
        record.open_paths([self.corpus / "it/carlo/1.wav"])
        self.settle()
        session = record.editor.session
        for start, language in ((0, "it"), (0.8, "fr"), (1.6, "Valley")):
            session.select([])
            session.axis.select(start, start + 0.7)
            session.assign(language)
        labelled = list(session.labels)
        record.editor.commands["undo"].trigger()
        assert session.labels != labelled
        record.editor.commands["redo"].trigger()
        assert self.context.project.labels.of(session.recording.id) == labelled
        self.settle()

    def switch_projects(self):
        project = Project.create(self.folder / f"Project {len(list(self.folder.iterdir()))}")
        self.window.open_paths([project.folder])
        self.settle()
        assert self.context.project.folder == project.folder

    def train(self):
        train = self.window.show_workspace("train")
        train.show_page("corpus")
        train.corpus.bar.target.setCurrentIndex(0)
        train.corpus.bar.open(None)
        self.window.open_paths([self.corpus])
        for method, row in train.corpus.methods.rows.items():
            row.box.setChecked(method == "hmm")
        if form := train.corpus.methods.rows["hmm"].form:
            form.preset.setCurrentIndex(0)
            form.preset.activated.emit(0)
        self.settle()
        train.corpus.methods.train_button.click()
        self.settle()
        assert train.queue.runs[-1].state == "done"
        self.model = self.folder / "trained.lingomodel"
        self.model.write_bytes(train.queue.runs[-1].saved.path.read_bytes())

    def look_inside(self):
        identify = self._identify_with(str(self.model))
        self.window.open_paths([self.corpus / "it/carlo/0.wav"])
        self.settle()
        assert identify.recording.diagnostics.view.panel.isVisible()

    def evaluate(self):
        evaluate = self.window.show_workspace("evaluate")
        evaluate.setup.languages.set_chosen(None)
        evaluate.setup.models.tick(["fast", str(self.model)])
        evaluate.setup.set_plan("split")
        evaluate.setup.set_corpus(self.corpus)
        self.settle()
        evaluate.setup.run_button.click()
        self.settle()
        assert [len(page.evaluation.outcomes) for page in evaluate.results.prepared.pages] == [9, 9]

    def stop_everything(self):
        self.context.player.stop()
        if train := self.window.workspaces.get("train"):
            train.queue.cancel_all()
        if record := self.window.workspaces.get("record"):
            record.capture.capture.stop()
            self.finish_takes()
            record.capture.guided.end_session()
        for job in self.context.jobs.active:
            if job.title:
                job.cancel()
        self.settle()

    def finish_takes(self):
        self.settle()
        while self.window.workspaces["record"].capture.capture.saving:
            self.settle()

    def _identify_with(self, model):
        identify = self.window.show_workspace("identify")
        identify.model_chooser.set_key(model)
        identify.language_chooser.set_chosen(None)
        self.settle()
        return identify

    def _recorder(self, mode):
        record = self.window.show_workspace("record")
        record.commands["new_recording"].trigger()
        record.capture.set_mode(mode)
        record.capture.capture.set_input("", SoundFormat())
        return record.capture

    def _speak(self, panel):
        panel.record()
        self.settle()
        self.microphone.speak(speech("english", 6).repeat(3))
