"""The commands of the page on which one recording is labelled."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence

from lingoscope.tiers import LANGUAGE, SPEAKER
from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.record.session import Session
from lingoscope_app.gui.settings import user_settings


def editor_actions(session: Session, type_text: Callable[[], object]) -> list[Action]:
    key, history = QKeySequence.StandardKey, partial(Action, section="undo")
    edit, go = partial(Action, section="edit"), partial(Action, section="step")
    review = partial(Action, section="suggestions")
    undo, redo = (partial(session.undo_or_redo, redo=forward) for forward in (False, True))
    also = partial(session.step, extend=True)

    def switch_digits() -> None:
        session.set_tier(LANGUAGE if session.tier == SPEAKER else SPEAKER)

    return [
        history("undo", "Edit", "Undo", undo, key.Undo, "undo"),
        history("redo", "Edit", "Redo", redo, (key.Redo, "Ctrl+Y"), "redo"),
        edit(
            "switch_digits", "Label", "Switch the digits between languages and speakers", switch_digits, "K"
        ),
        edit("type_text", "Label", "Type text", type_text, "T"),
        edit("split", "Label", "Split at the cursor", session.split, "S", "split"),
        edit("merge", "Label", "Merge", session.merge, "M", "merge"),
        edit("snap", "Label", "Snap boundaries to pauses", session.snap, "B"),
        edit("delete", "Label", "Delete the segment", session.delete, ("Del", "Backspace"), "trash"),
        _switch(session, "snapping", "Snap while labelling", "edit", "magnet"),
        go("next_phrase", "Label", "Next unlabelled phrase", session.next_phrase, "N"),
        go("next_segment", "Label", "Next segment", partial(session.step, 1), "Down"),
        go("previous_segment", "Label", "Previous segment", partial(session.step, -1), "Up"),
        go("add_next", "Label", "Also select the next", partial(also, 1), "Shift+Down"),
        go("add_previous", "Label", "Also select the previous", partial(also, -1), "Shift+Up"),
        _switch(session, "play_on_step", "Play when stepping", "step"),
        review("review", "Label", "Next least certain suggestion", session.review, "U"),
        review("accept", "Label", "Accept the suggestion", session.accept, ("Return", "Enter")),
        review("accept_all", "Label", "Accept all suggestions", session.accept_all, "Ctrl+Return"),
        review("reject_all", "Label", "Reject all suggestions", session.reject_all),
    ]


def _switch(session: Session, name: str, text: str, section: str, icon: str | None = None) -> Action:
    """For the session's attribute of this name, which the user's settings keep."""

    def run(checked: bool) -> None:
        user_settings().setValue(f"label/{name}", checked)
        setattr(session, name, checked)
        session.selected.emit()

    setattr(session, name, checked := bool(user_settings().value(f"label/{name}", True, bool)))
    return Action(name, "Label", text, run, icon=icon, checked=checked, section=section)
