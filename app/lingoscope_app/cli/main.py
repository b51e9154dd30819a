"""The `lingoscope` process. It imports next to nothing until it is ready for Ctrl+C."""

import os
import signal
import sys
import time
from _thread import start_new_thread
from collections.abc import Sequence

_INTERRUPTED = 130
_PATIENCE_SECONDS = 1


def main(argv: Sequence[str] | None = None) -> int:
    # The engine spreads work over the cores itself; BLAS's own threads would only fight it.
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    with _CtrlC():
        from lingoscope_app.cli.commands import run

        return run(list(sys.argv[1:] if argv is None else argv))
    return _INTERRUPTED


class _CtrlC:
    """Ends the block quietly. Libraries may swallow the interrupt, or turn it into an error of their own."""

    def __enter__(self) -> None:
        self._pressed = self._left = False
        self._hook = sys.unraisablehook
        self._heeded = signal.getsignal(signal.SIGINT) is signal.default_int_handler  # not in the background
        if self._heeded:
            signal.signal(signal.SIGINT, self._interrupt)

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        self._left = True
        sys.unraisablehook = self._hook
        if self._heeded:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        stopped = isinstance(error, KeyboardInterrupt) or (self._pressed and error is not None)
        if stopped:
            _say_stopped()
        return stopped

    def _interrupt(self, *_: object) -> None:
        if not self._pressed:  # a second press would only cut the tidying up short
            self._pressed = True
            sys.unraisablehook = lambda _: None
            start_new_thread(self._insist, ())  # unlike `threading`, this takes no lock that we may hold
            raise KeyboardInterrupt

    def _insist(self) -> None:
        time.sleep(_PATIENCE_SECONDS)
        if not self._left:
            _say_stopped()
            os._exit(_INTERRUPTED)


def _say_stopped() -> None:
    if sys.stderr:
        print("\n" * sys.stderr.isatty() + "Stopped.", file=sys.stderr, flush=True)
