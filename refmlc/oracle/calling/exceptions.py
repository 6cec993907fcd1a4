"""What an exception says about the code that raised it: did its author mean to refuse the input?"""

import dis
import sys
from types import TracebackType

REFUSALS = ValueError, OverflowError, AssertionError, NotImplementedError
SLIPS = LookupError, TypeError, AttributeError, NameError, StopIteration
TOOLKITS = {*sys.stdlib_module_names, "numpy", "scipy", "pandas", "torch", "jax", "refmlc"}
"""Packages that a candidate computes with. What they refuse is not what its author refused."""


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
    last = _origin(error)
    return bool(last and last.tb_frame.f_code.co_code[last.tb_lasti] == dis.opmap["RAISE_VARARGS"])


def is_deliberate(error: BaseException) -> bool:
    """Whether the candidate's own code raised it in so many words, as `math.log(0)` does not."""
    last = _origin(error)
    module = str(last.tb_frame.f_globals.get("__name__")) if last else ""
    return is_from_a_raise(error) and module.partition(".")[0] not in TOOLKITS


def is_a_slip(error: BaseException) -> bool:
    """Whether it is a programming error, which tells a caller nothing about the input."""
    return isinstance(error, SLIPS) and not is_deliberate(error)


def _origin(error: BaseException) -> TracebackType | None:
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    return last
