"""What an exception says about the code that raised it: did its author mean to refuse the input?"""

import dis
import sys
from itertools import takewhile
from traceback import walk_tb
from types import FrameType

REFUSALS = ValueError, OverflowError, AssertionError, NotImplementedError
SLIPS = LookupError, TypeError, AttributeError, NameError, StopIteration
TOOLKITS = {*sys.stdlib_module_names, "numpy", "scipy", "pandas", "torch", "jax", "refmlc"}
"""Packages that a candidate computes with. What they refuse is not what its author refused."""
ASSERTIONS = "numpy.testing.", "torch.testing.", "torch._check", "torch._assert", "unittest.case."
"""Functions of the toolkits that stand for an `assert` statement in whatever calls them."""


def is_refusal(error: BaseException) -> bool:
    """Whether it is the sort of error with which code turns its input away."""
    if isinstance(error, RuntimeError) and is_deliberate(error):  # Else it is a kernel's crash.
        return True
    # Python never raises a bare Exception by accident, nor a library's own kind of one.
    if next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins") is Exception:
        return True
    # NumPy's AxisError is a ValueError too, but no less an accident than any IndexError.
    return isinstance(error, REFUSALS) and not isinstance(error, LookupError)


def is_from_a_raise(error: BaseException) -> bool:
    """Whether a `raise` or an `assert` statement made it, and not an operation that failed."""
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    return bool(last and last.tb_frame.f_code.co_code[last.tb_lasti] == dis.opmap["RAISE_VARARGS"])


def is_deliberate(error: BaseException) -> bool:
    """Whether the candidate's own code raised it in so many words, as `math.log(0)` does not."""
    first = _first(error)
    callers = [*takewhile(lambda frame: not _name(frame).startswith(ASSERTIONS), _frames(first))]
    return is_from_a_raise(first) and any(map(_is_own, callers[-1:]))


def is_a_slip(error: BaseException) -> bool:
    """Whether it is a programming error, which tells a caller nothing about the input."""
    return isinstance(error, SLIPS) and not is_deliberate(error)


def _first(error: BaseException) -> BaseException:
    """The error that the candidate caught and passed on as this one, or else this one."""
    chain = [error]
    while (caught := _caught_before(chain[-1])) and caught not in chain:
        chain.append(caught)
    return chain[-1]


def _caught_before(error: BaseException) -> BaseException | None:
    caught = error.__cause__ if error.__suppress_context__ else error.__context__
    # Python also links an error that whoever called the candidate happens to be handling.
    handler = _frames(caught)[:1] if caught else []
    return caught if any(_is_own(frame) and frame in _frames(error) for frame in handler) else None


def _frames(error: BaseException) -> list[FrameType]:
    """From the function that caught it to the one that raised it."""
    return [frame for frame, _ in walk_tb(error.__traceback__)]


def _name(frame: FrameType) -> str:
    return f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}"


def _is_own(frame: FrameType) -> bool:
    return _name(frame).partition(".")[0] not in TOOLKITS
