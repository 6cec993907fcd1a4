"""The decorators that join a formula to a frame, on formulas and frames of a test's own."""

import inspect
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

import pytest

from refmlc import UndefinedError
from refmlc.core.rounding import Value
from refmlc.metrics.shared.measure import (
    Symbols,
    in_floats_only,
    measure_of,
    metric,
    recorded,
    without_rounding,
)
from refmlc.metrics.shared.rating import rate
from refmlc.metrics.shared.signatures import Typed

Number = TypeVar("Number")


def frame(measure, top: int, bottom: int = 3, *, zero_division: float | None = None) -> Value:
    return measure.given(zero_division).of(Symbols(part=top, whole=bottom))


def share(part, whole):
    """A quotient."""
    return part / whole


def test_a_metric_has_the_formulas_name_and_the_frames_arguments():
    function = metric(frame, undefined_when="nothing", explain={"top": "the part."})(share)
    assert (function(1), function.exact(1, bottom=6)) == (1 / 3, Fraction(1, 6))
    for name in "__module__", "__name__", "__qualname__":
        assert getattr(function, name) == getattr(share, name)
    assert function.__doc__.startswith("A quotient.\n\n    zero_division: ")
    assert "top: the part." in function.__doc__
    assert list(inspect.signature(function).parameters) == ["top", "bottom", "zero_division"]
    assert function.__annotations__ == {"top": int, "bottom": int, "zero_division": float | None}
    assert (measure_of(function).formula, measure_of(function).on_columns) == (share, False)
    assert in_floats_only(function) is Typed()(function) is function
    assert not hasattr(function, "exact")


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({}, "share is 0/0: "),
        ({"undefined_when": "no rows"}, "share is 0/0: no rows"),
        (
            {"undefined_when": lambda seen: f"{seen.part} left", "fault": "it fails"},
            "it fails: 1 left",
        ),
    ],
)
def test_a_division_by_zero_is_given_its_cause(keywords, cause):
    function = metric(frame, **keywords)(share)
    with pytest.raises(UndefinedError) as caught:
        function(1, 0)
    assert (caught.value.cause, function(1, 0, zero_division=1)) == (cause, 1)


def test_a_type_error_is_renamed_only_if_the_call_does_not_fit():
    function = without_rounding(lambda body, top, *, bottom: body(top, bottom))(share)
    assert function(Fraction(1), bottom=3) == Fraction(1, 3)
    with pytest.raises(TypeError, match=r"^share\(\): missing a required .*'bottom'"):
        function(1)
    with pytest.raises(TypeError, match=r"^unsupported operand"):
        function(1, bottom="a")


class Pair(NamedTuple, Generic[Number]):
    first: Number
    second: Number


def test_several_results_are_the_fields_of_a_record():
    def both_ways(measure, top, *, zero_division=None):
        return [frame(measure, *pair, zero_division=zero_division) for pair in ((top, 3), (3, top))]

    function = metric(recorded(both_ways, Pair[float], Pair[Fraction]))(share)
    assert repr(function(0, zero_division=1)) == "Pair(first=0.0, second=1.0)"
    assert "zero_division: " in function.__doc__
    signatures = map(inspect.signature, (function, function.exact))
    assert [(*each.parameters, each.return_annotation) for each in signatures] == [
        ("top", "zero_division", Pair[kind]) for kind in (float, Fraction)
    ]


def test_a_rate_works_on_whole_columns_unless_it_says_otherwise():
    def hits(tp, fn):
        return tp / (tp + fn)

    usual, other = rate(undefined_when="none"), rate(undefined_when="none", on_columns=False)
    assert [measure_of(publish(hits)).on_columns for publish in (usual, other)] == [True, False]
    assert usual(hits)([1, 1], [1, 0]) == 0.5
    with pytest.raises(UndefinedError, match=r"^hits is 0/0: none"):
        usual(hits)([0], [0])
