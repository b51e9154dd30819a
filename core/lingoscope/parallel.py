"""Spreading work over the cores."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_blas_lock = threading.Lock()
_blas_limit = ExitStack()
_blas_users = 0


@lru_cache(maxsize=1)
def _blas_libraries(modules: int) -> ThreadpoolController:
    """Finding them takes milliseconds, and only an import can add one."""
    return ThreadpoolController()


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Keep BLAS to one thread, whose own pool fights ours. The limit is process-wide, hence the count."""
    global _blas_users
    with _blas_lock:
        if _blas_users == 0:
            _blas_limit.enter_context(_blas_libraries(len(sys.modules)).limit(limits=1, user_api="blas"))
        _blas_users += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users -= 1
            if _blas_users == 0:
                _blas_limit.close()


def ordered_map(
    function: Callable[[Item], Outcome],
    items: Iterable[Item],
    *,
    ahead: int = 2 * CORES,
    on_exit: Callable[[], None] | None = None,
) -> Generator[Outcome, None, None]:
    """Like `map`, on a thread per core, taking at most `ahead` items early so that memory stays flat.

    Leaving early waits for the calls under way. `on_exit` runs first, and can cancel them.
    """
    pending: deque[Future[Outcome]] = deque()
    with single_threaded_blas():
        pool = ThreadPoolExecutor(CORES, thread_name_prefix="lingoscope")
        try:
            for item in items:
                pending.append(pool.submit(function, item))
                while pending and (len(pending) >= ahead or pending[0].done()):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            if on_exit:
                on_exit()
            pool.shutdown(cancel_futures=True)
