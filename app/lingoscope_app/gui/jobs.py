"""Long work on threads, with everything that it reports delivered on the window's thread."""

import gc
import sys
import threading
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from shiboken6 import isValid

from lingoscope.errors import Cancelled, LingoscopeError
from lingoscope.files import cause
from lingoscope.progress import CurvePoint, Monitor

Outcome = TypeVar("Outcome")

_DELIVERY_MS = 10
_COLLECTION_MS = 1000
_PATIENCE_SECONDS = 5.0  # at exit, for cancelled work that is stuck in a call that we cannot interrupt


@dataclass(frozen=True)
class JobMonitor(Monitor):
    """A monitor that can also `send` partial results to the window."""

    send: Callable[[Any], None] = field(kw_only=True)


class Job(QObject):
    """One piece of work. Its thread only fills queues, and never touches Qt."""

    progressed = Signal(float, str)
    finished = Signal()

    def __init__(self, work: Callable[[JobMonitor], Any], title: str, cancellable: bool) -> None:
        super().__init__()
        self.title, self.cancellable = title, cancellable
        self.running = True
        self.progress = (0.0, "")
        self.outcome: Any = None
        self.error: BaseException | None = None
        self.partials: deque[Any] = deque()
        self.points: deque[CurvePoint] = deque()
        self.warnings: deque[str] = deque()
        self.monitor = JobMonitor(
            self._note_progress, self.points.append, self.warnings.append, send=self.partials.append
        )
        # Held here, so that the widgets which the work refers to are let go on the window's thread.
        self._work = work
        self.worker = threading.Thread(target=self._run, name=f"job {title}", daemon=True)

    @property
    def cancelled(self) -> bool:
        return self.monitor.cancelled

    def cancel(self) -> None:
        """Stop the work and drop whatever it has yet to deliver."""
        if self.cancellable and self.running:
            self.monitor.cancel()

    def let_go(self) -> None:
        """Free what the work refers to, though a view may keep the job itself."""
        self.outcome = self.error = None
        self._work = lambda _: None

    def _note_progress(self, fraction: float, stage: str) -> None:
        self.progress = (fraction, stage)

    def _run(self) -> None:
        try:
            self.outcome = self._work(self.monitor)
        except BaseException as error:
            self.error = error


@dataclass
class _Order:
    """Who wants a job's results."""

    key: Hashable
    owner: QObject | None
    on_done: Callable[[Any], object] | None
    on_partial: Callable[[list[Any]], object] | None
    on_points: Callable[[list[CurvePoint]], object] | None
    on_warning: Callable[[str], object]
    on_error: Callable[[str], object]
    on_finished: Callable[[], object] | None
    superseded: bool = False
    progress: tuple[float, str] = (0.0, "")


class JobRunner(QObject):
    started = Signal(Job)
    warned = Signal(str)
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._orders: dict[Job, _Order] = {}
        self._closed = False
        self._delivery = QTimer(self, interval=_DELIVERY_MS)
        self._delivery.timeout.connect(self._deliver)
        # The collector runs on whichever thread allocates, and a widget deleted on a worker crashes.
        gc.disable()
        # The window's thread asks for the interpreter many times in a frame, and waits this long each time.
        sys.setswitchinterval(0.001)
        self._collection = QTimer(self, interval=_COLLECTION_MS)
        self._collection.timeout.connect(self._collect)
        self._collection.start()

    def start(
        self,
        work: Callable[[JobMonitor], Outcome],
        *,
        title: str = "",
        key: Hashable = None,
        owner: QObject | None = None,
        cancellable: bool = True,
        on_done: Callable[[Outcome], object] | None = None,
        on_partial: Callable[[list[Any]], object] | None = None,
        on_points: Callable[[list[CurvePoint]], object] | None = None,
        on_progress: Callable[[float, str], object] | None = None,
        on_warning: Callable[[str], object] | None = None,
        on_error: Callable[[str], object] | None = None,
        on_finished: Callable[[], object] | None = None,
    ) -> Job:
        """Run `work` on a thread.

        A job with a `title` shows in the window's header. A later job with the same `key` supersedes this
        one, as does the deletion of `owner`: then nothing more is delivered. Otherwise `on_finished`
        comes last, however the work ended. Errors that users cannot act on go to `sys.excepthook`.
        """
        self.drop(key)
        job = Job(work, title, cancellable)
        if self._closed:
            job.running = False
            return job
        warn, fail = on_warning or self.warned.emit, on_error or self.failed.emit
        self._orders[job] = _Order(key, owner, on_done, on_partial, on_points, warn, fail, on_finished)
        if on_progress:
            job.progressed.connect(on_progress)
        job.worker.start()
        self._delivery.start()
        self.started.emit(job)
        return job

    def drop(self, key: Hashable) -> None:
        """Supersede the job with this key by nothing."""
        for job, order in self._orders.items():
            if key is not None and order.key == key:
                order.superseded = True
                job.cancel()

    @property
    def active(self) -> list[Job]:
        return list(self._orders)

    @property
    def idle(self) -> bool:
        return not self._orders

    def close(self) -> None:
        """Cancel everything and wait for the threads. Nothing is delivered or started afterwards."""
        self._closed = True
        self._delivery.stop()
        self._collection.stop()
        for job, order in self._orders.items():
            order.superseded = True
            job.cancel()
        for job in self._orders:
            job.worker.join(_PATIENCE_SECONDS if job.cancellable else None)
            job.running = False
        self._orders.clear()
        gc.enable()

    def _deliver(self) -> None:
        # A callback may open a dialog, and Qt does not fire a timer again from inside its own slot.
        for job in self.active:
            QTimer.singleShot(0, self, lambda job=job: self._deliver_one(job))
        if self.idle:
            self._delivery.stop()

    def _deliver_one(self, job: Job) -> None:
        order = self._orders.get(job)
        if order is None:
            return
        if order.owner is not None and not isValid(order.owner):
            order.superseded = True
            job.cancel()
        ended = not job.worker.is_alive()
        if ended:
            del self._orders[job]
        try:
            self._deliver_reports(job, order)
            if ended:
                job.running = False
                self._deliver_outcome(job, order)
        finally:
            if ended:
                job.running = False
                if order.on_finished and not order.superseded:
                    order.on_finished()
                job.finished.emit()
                job.let_go()

    def _deliver_reports(self, job: Job, order: _Order) -> None:
        if job.progress != order.progress and _wanted(job, order):
            order.progress = job.progress
            job.progressed.emit(*order.progress)
        for queue, receive in ((job.points, order.on_points), (job.partials, order.on_partial)):
            if (items := _drained(queue)) and receive and _wanted(job, order):
                receive(items)
        for warning in _drained(job.warnings):
            if _wanted(job, order):
                order.on_warning(warning)

    def _deliver_outcome(self, job: Job, order: _Order) -> None:
        error = job.error
        if error and not isinstance(error, Cancelled | LingoscopeError | OSError):
            raise error
        if isinstance(error, Cancelled) or not _wanted(job, order):
            return
        if isinstance(error, OSError):
            order.on_error(f"{error.filename or 'A file'} cannot be used: {cause(error)}.")
        elif error:
            order.on_error(str(error))
        elif order.on_done:
            order.on_done(job.outcome)

    def _collect(self) -> None:
        counts, thresholds = gc.get_count(), gc.get_threshold()
        if counts[0] > thresholds[0]:
            gc.collect(max(age for age in range(3) if counts[age] > thresholds[age]))


def _wanted(job: Job, order: _Order) -> bool:
    return not (job.cancelled or order.superseded)


def _drained(queue: deque[Outcome]) -> list[Outcome]:
    return [queue.popleft() for _ in range(len(queue))]
