"""Whether an exception is a refusal that its author meant, however it reached the oracle."""

import math
import unittest

import pytest

from refmlc.oracle.calling.exceptions import is_a_slip, is_deliberate, is_refusal


def raised_by(function, *args):
    with pytest.raises(Exception) as caught:
        function(*args)
    return caught.value


def refuses():
    raise ValueError("weights must be positive")


def takes_log_of_zero():
    return math.log(0)


def looks_up_a_missing_class():
    return {}["cat"]


def with_cause(function):
    try:
        function()
    except Exception as error:
        raise RuntimeError("the metric failed") from error


def with_context(function):
    try:
        function()
    except Exception as error:
        raise ValueError(f"the metric failed: {error}")  # noqa: B904


def as_its_own_cause(function):
    try:
        function()
    except Exception as error:
        raise error from error


def in_its_own_words(function):
    try:
        function()
    except Exception:
        raise ValueError("both classes are needed") from None


@pytest.mark.parametrize("passing_on", [with_cause, with_context, as_its_own_cause])
def test_an_error_that_is_passed_on_is_as_deliberate_as_the_first(passing_on):
    assert is_deliberate(raised_by(passing_on, refuses))
    assert not is_deliberate(raised_by(passing_on, takes_log_of_zero))
    assert not is_deliberate(raised_by(passing_on, looks_up_a_missing_class))


def test_a_crash_that_is_wrapped_in_a_runtime_error_is_no_refusal():
    assert is_refusal(raised_by(with_cause, refuses))
    assert not is_refusal(raised_by(with_cause, looks_up_a_missing_class))


def test_an_error_that_disowns_the_first_is_deliberate():
    error = raised_by(in_its_own_words, looks_up_a_missing_class)
    assert is_deliberate(error)
    assert not is_a_slip(error)


def test_an_error_that_the_caller_is_handling_does_not_count():
    try:
        takes_log_of_zero()
    except ValueError:
        error = raised_by(refuses)
    assert error.__context__
    assert is_deliberate(error)


def test_an_assertion_helper_counts_as_an_assert_statement():
    assert is_deliberate(raised_by(lambda: unittest.TestCase().assertGreater(0, 0)))
    numpy = pytest.importorskip("numpy")
    assert is_deliberate(raised_by(lambda: numpy.testing.assert_array_less(0, [0, 1])))
    assert not is_deliberate(raised_by(lambda: numpy.average([1, 2], weights=[1])))
