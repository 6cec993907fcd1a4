"""Where on a curve to operate: any metric at each threshold, and the best that qualifies."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import count, repeat
from operator import ge
from typing import Generic, NamedTuple, cast

from refmlc.core.errors import InputError, UndefinedError
from refmlc.core.inputs import (
    Data,
    Label,
    PlainNumber,
    Scalar,
    read_callable,
    read_choice,
    read_data,
    read_number,
)
from refmlc.core.inputs.sequences import describe, show
from refmlc.core.number import Real, real
from refmlc.core.rounding import Each, Exact, Given, Number, rational
from refmlc.metrics import rates
from refmlc.metrics.curves import CURVE_HELP, Thresholds
from refmlc.metrics.shared.columns import Column
from refmlc.metrics.shared.extremes import argmax, defined_places, picked, reaches
from refmlc.metrics.shared.grids import on_grid, read_grid
from refmlc.metrics.shared.measure import Measure, Symbols, measure_of, metric, recorded
from refmlc.metrics.shared.passed import (
    AnyMetric,
    Rows,
    called,
    is_ours,
    reusable,
    unrounded,
    with_zero_division,
)
from refmlc.metrics.shared.scored import read_binary_scores
from refmlc.metrics.shared.sweep import Sweep, sweep

Result = Exact[object, object]

GOALS = (
    rates.precision,
    rates.recall,
    rates.specificity,
    rates.negative_predictive_value,
    rates.f1_score,
    rates.jaccard_score,
    rates.informedness,
    rates.markedness,
)
"""The rates of which more is better."""
PLAIN_RATES = (
    *GOALS,
    rates.false_positive_rate,
    rates.false_negative_rate,
    rates.false_discovery_rate,
    rates.false_omission_rate,
    rates.selection_rate,
)
"""The rates that are arithmetic on the four counts, and take no option of their own."""
RATES = {rate.__name__: measure_of(rate) for rate in GOALS}
ROWLESS_OPTIONS = {
    *("average", "labels", "zero_division", "beta", "adjusted"),
    *("weights", "cost_fp", "cost_fn", "normalize"),
}


class MetricCurve(NamedTuple, Generic[Number]):
    """A metric's value at each threshold."""

    values: list[Number]
    thresholds: list[Number]


class OperatingPoint(NamedTuple, Generic[Number]):
    """The best value of a rate, and the threshold that gives it."""

    value: Number
    threshold: Number


class _Answer(NamedTuple):
    """What a metric returned, which is past rounding."""

    answer: object

    def rounded(self) -> object:
        return self.answer

    def exact(self) -> object:
        return rational(self.answer).exact() if isinstance(self.answer, float) else self.answer


def _needs_only_counts(metric: AnyMetric, options: set[str]) -> bool:
    """Whether it is one of ours, and is given nothing else that has an item for each row."""
    if isinstance(metric, partial):
        return not metric.args and _needs_only_counts(metric.func, options | {*metric.keywords})
    return is_ours(metric) and options <= ROWLESS_OPTIONS


def _at_once(metric: AnyMetric, points: Sweep, options: Mapping[str, object]) -> Column | None:
    """One of the `PLAIN_RATES` at every threshold, which takes no call for each."""
    is_plain = options.keys() <= {"sample_weight", "zero_division"}
    if is_plain and any(metric is rate for rate in PLAIN_RATES):
        return cast(Column, measure_of(metric).result(points))
    return None


def _on_each_classifier(
    measure: Measure,
    /,
    metric: AnyMetric,
    y_true: Data,
    y_score: Data,
    *,
    thresholds: int | Data | None = None,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
    **options: object,
) -> Sequence[Result]:
    measure, function = measure.given(zero_division), unrounded(read_callable(metric, "metric"))
    options = reusable(options) | with_zero_division(metric, zero_division)
    if sample_weight is not None:
        options["sample_weight"] = sample_weight = read_data(sample_weight, "sample_weight")
    truth, scores, weights = data = read_binary_scores(y_true, y_score, pos_label, sample_weight)
    if (grid := read_grid(thresholds)) is None:
        lowest = (points := sweep(*data)).thresholds
    else:
        points, lowest = on_grid(data, grid)
    place = dict(zip(points.thresholds, count()))
    known = _at_once(metric, points, options)
    if known is not None and known.is_defined():  # Each value is known by its place in the column.
        symbols = Symbols(metric_of_scores_at_least=place.__getitem__, thresholds=points.thresholds)
        places, cuts = cast("tuple[list[int], Thresholds]", measure.result(symbols))
        return picked(known, places), Given(cuts)

    def every_row(threshold: PlainNumber) -> Rows:
        predicted = bytes(map(ge, scores, repeat(lowest[place[threshold]])))
        return Rows(list(truth), list(predicted), options)

    def four_rows(threshold: PlainNumber) -> Rows:
        """To our own metrics, a row of weight 3 is three rows. So one for each count will do."""
        tp, fp = points.hits[place[threshold]], points.false_alarms[place[threshold]]
        counts = [tp, fp, points.positives - tp, points.negatives - fp]
        sizes = counts if weights.scale == 1 else [Fraction(n, weights.scale) for n in counts]
        return Rows([1, 0, 1, 0], [1, 1, 0, 0], options | {"sample_weight": sizes})

    rows_at = four_rows if _needs_only_counts(metric, {*options} - {"sample_weight"}) else every_row

    def metric_of_scores_at_least(threshold: PlainNumber) -> Result:
        if known is not None:
            try:
                return known[place[threshold]]
            except ZeroDivisionError:
                pass  # The call below deals with 0/0.
        value = called(function, rows_at(threshold), "at the threshold", threshold)
        return cast(Result, value) if hasattr(value, "rounded") else _Answer(value)

    symbols = Symbols(
        metric_of_scores_at_least=metric_of_scores_at_least, thresholds=points.thresholds
    )
    values, cuts = cast("tuple[list[Result], Thresholds]", measure.result(symbols))
    return Each(values), Given(cuts)


@metric(
    recorded(_on_each_classifier, MetricCurve[float], MetricCurve[Fraction]), explain=CURVE_HELP
)
def metric_at_thresholds(
    metric_of_scores_at_least: Callable[[PlainNumber], Result], thresholds: Thresholds
) -> tuple[list[Result], Thresholds]:
    """A metric of the predictions score ≥ τ, at each distinct score τ from the highest down.

    The metric is given the truth and the predictions as 0 and 1, with any other `options`.

    >>> from refmlc import accuracy
    >>> metric_at_thresholds(accuracy, [1, 0, 1, 0], [0.8, 0.4, 0.3, 0.1])
    MetricCurve(values=[0.75, 0.5, 0.75, 0.5], thresholds=[0.8, 0.4, 0.3, 0.1])

    Spec: curves.md#metric_at_thresholds
    """
    return [metric_of_scores_at_least(threshold) for threshold in thresholds], thresholds


def _read_floors(at_least: object) -> dict[str, PlainNumber]:
    if not isinstance(at_least, Mapping):
        raise InputError(
            f"at_least must be a dict such as {{'precision': 0.9}}, not the {describe(at_least)}"
        )
    floors = {}
    for name, floor in at_least.items():
        read_choice(name, "a key of at_least", tuple(RATES))
        floors[name] = read_number(floor, f"at_least[{name!r}]")
        if floors[name] > 1:
            raise InputError(f"at_least[{name!r}] is {show(floor)}, but no rate is above 1")
    return floors


def _on_rates(
    measure: Measure,
    y_true: Data,
    y_score: Data,
    *,
    maximize: str = "recall",
    at_least: Mapping[str, Scalar] = {"precision": 0.9},
    thresholds: int | Data | None = None,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
) -> Sequence[Real]:
    read_choice(maximize, "maximize", tuple(RATES))
    floors, grid = _read_floors(at_least), read_grid(thresholds)
    data = read_binary_scores(y_true, y_score, pos_label, sample_weight)
    points = sweep(*data).from_infinity() if grid is None else on_grid(data, grid)[0]
    curves = {name: cast(Column, RATES[name].result(points)) for name in (maximize, *floors)}
    symbols = Symbols(
        goal=curves[maximize],
        floors=[(curves[name], floor) for name, floor in floors.items()],
        thresholds=points.thresholds,
    )
    try:
        return cast("Sequence[Real]", measure.result(symbols))
    except ZeroDivisionError:
        raise UndefinedError(_why_none_qualifies(curves, floors)) from None


def _why_none_qualifies(curves: Mapping[str, Column], floors: Mapping[str, PlainNumber]) -> str:
    for name, curve in curves.items():
        if not (places := defined_places(curve)):
            return f"{name} is 0/0 at every threshold: {RATES[name].cause}"
        if name in floors and not reaches(curve, floors[name]):
            best = curve[argmax(curve, among=places)].rounded()
            return f"no threshold has {name} of at least {show(floors[name])}: the most is {best}"
    wanted = " and ".join(f"{name} of at least {show(floor)}" for name, floor in floors.items())
    return f"no threshold at which {next(iter(curves))} is defined has {wanted}"


@metric(
    recorded(_on_rates, OperatingPoint[float], OperatingPoint[Fraction]),
    explain={
        "maximize": f"the name of a rate: {', '.join(RATES)}.",
        "at_least": "the least value that each of some of those rates may have.",
        "thresholds": """those to choose from: a list, or how many to space evenly from 0 to 1.
        By default, every distinct score and `inf`.""",
    },
)
def operating_point(
    goal: Column, floors: Iterable[tuple[Column, PlainNumber]], thresholds: Thresholds
) -> tuple[Real, Real]:
    """The best value of one rate while others reach their floors, and its highest threshold.

    >>> operating_point([1, 1, 0, 1, 0], [5, 4, 3, 2, 1], at_least={"precision": 0.75})
    OperatingPoint(value=1.0, threshold=2.0)

    Spec: curves.md#operating_point
    """
    allowed = defined_places(goal).intersection(*(reaches(rate, floor) for rate, floor in floors))
    best = argmax(goal, among=allowed)
    return goal[best], real(thresholds[best])
