"""Bounds on the time and memory that one request may take."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn


class OutOfTime(BaseException):
    """Not an Exception, so that no handler on the way takes it for a fault of the input."""


def _expire(*_: object) -> NoReturn:
    raise OutOfTime


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise `OutOfTime` after this much processor time, so that a busy machine changes nothing."""
    previous = signal.signal(signal.SIGPROF, _expire)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


@contextmanager
def memory_limit(mebibytes: int) -> Iterator[None]:
    """Make the process raise `MemoryError` before the system would have to kill it."""
    import resource  # Windows lacks it, and the other commands must still load there.

    previous = resource.getrlimit(resource.RLIMIT_AS)
    with suppress(ValueError):  # The system has a lower limit, or takes none.
        resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, previous[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, previous)
