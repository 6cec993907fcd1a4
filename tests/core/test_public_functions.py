import inspect
import math
import pickle
from fractions import Fraction

import pytest

import refmlc
from refmlc.core.rounding import Given, rational


def test_the_callers_numbers_come_back_as_floats_or_fractions():
    numbers = Given([math.inf, 2**53 + 1, Fraction(1, 3), -0.0, -(10**400)])
    assert str(numbers.rounded()) == str([math.inf, 2.0**53, 1 / 3, 0.0, -math.inf])
    assert numbers.exact() == [math.inf, 2**53 + 1, Fraction(1, 3), 0, -(10**400)]
    assert math.isnan(rational(math.nan).exact())


FUNCTIONS = [value for name in refmlc.__all__ if inspect.isfunction(value := getattr(refmlc, name))]


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_a_function_and_its_twin_pickle_by_name(function):
    for each in (function, getattr(function, "exact", function)):
        assert pickle.loads(pickle.dumps(each)) is each


def test_help_shows_the_real_signature_and_the_formula():
    for function, returns in [(refmlc.accuracy, float), (refmlc.accuracy.exact, Fraction)]:
        assert inspect.signature(function).return_annotation is returns
        assert function.__name__ == "accuracy"
        assert function.__doc__.startswith("Share of the rows")
    parameters = inspect.signature(refmlc.precision).parameters
    assert list(parameters)[:3] == ["y_true", "y_pred", "average"]
    assert refmlc.precision.__module__ == "refmlc.metrics.rates"
    assert "return tp / (tp + fp)" in inspect.getsource(refmlc.precision)
    assert "average: " in refmlc.precision.__doc__ and "max_fpr: " in refmlc.auroc.__doc__


def test_a_call_that_does_not_fit_is_reported_under_the_metrics_name():
    with pytest.raises(TypeError, match=r"^precision\(\): .*unexpected keyword argument 'weights'"):
        refmlc.precision([1], [1], weights=[1])


def test_an_unrounded_result_can_be_computed_with():
    third = refmlc.precision.unrounded([1, 0, 0], [1, 1, 1])
    assert (3 * third - 1).exact() == 0
