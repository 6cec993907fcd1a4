"""How unevenly a classifier treats groups."""

from collections.abc import Callable, Iterable

from refmlc.core.inputs import Data, Label, Labels, Scalar, read_groups, require_aligned
from refmlc.core.number import Real
from refmlc.core.rounding import NAN, Value
from refmlc.metrics.groups import compare, group_gap, group_ratio
from refmlc.metrics.rates import false_negative_rate, false_positive_rate, recall, selection_rate
from refmlc.metrics.shared.columns import mean_by_group
from refmlc.metrics.shared.counts import Counts, counts_by_group
from refmlc.metrics.shared.measure import Measure, Outcome, Symbols, measure_of, metric, place
from refmlc.metrics.shared.signatures import Rate
from refmlc.metrics.shared.targets import LabelSets, Targets, equal_per_row, read_targets

OfRate = Callable[[Rate], Outcome]


class GroupRates:
    """The binary counts of each group, with one positive label for all of them."""

    def __init__(self, counts: dict[Label, Counts], zero_division: object) -> None:
        self.counts, self.zero_division = counts, zero_division

    def _in_each_group(self, rate: Rate) -> list[Outcome]:
        measure = measure_of(rate).given(self.zero_division)
        return [measure.of(counts, place("group", name)) for name, counts in self.counts.items()]

    def in_each_group(self, *rates: Rate) -> list[tuple[Real, ...]]:
        """Some rates for each group. A group is left out if one of them is NaN."""
        return [each for each in zip(*map(self._in_each_group, rates)) if NAN not in each]

    def group_gap(self, rate: Rate) -> Outcome:
        return compare(measure_of(group_gap), self._in_each_group(rate))

    def group_ratio(self, rate: Rate) -> Outcome:
        measure = measure_of(group_ratio)._replace(fault=f"the ratio of {rate.__name__} is 0/0")
        return compare(measure.given(self.zero_division), self._in_each_group(rate))


def largest(values: Iterable[Outcome]) -> Outcome:
    """The largest value that is not NaN."""
    return max((value for value in values if isinstance(value, Real)), default=NAN)


def smallest(values: Iterable[Outcome]) -> Outcome:
    """The smallest value that is not NaN."""
    return min((value for value in values if isinstance(value, Real)), default=NAN)


def _on_grouped_rows(
    measure: Measure, y_true: Data, y_pred: Data, groups: Data, *, sample_weight: Data | None = None
) -> Value:
    require_aligned(y_true=y_true, y_pred=y_pred, groups=groups, sample_weight=sample_weight)
    true, predicted = read_targets(y_true, y_pred, sample_weight)
    length = true.matrix.height if isinstance(true, LabelSets) else len(true.labels)
    return measure.of(Symbols(y_true=true, y_pred=predicted, groups=read_groups(groups, length)))


@metric(_on_grouped_rows)
def worst_group_error(y_true: Targets, y_pred: Targets, groups: Labels) -> Real:
    """The largest error rate of any group.

    >>> worst_group_error([1, 0, 1, 0], [1, 0, 1, 1], ["a", "a", "b", "b"])
    0.5

    Spec: groups.md#worst_group_error
    """
    return max(1 - accuracy for accuracy in mean_by_group(equal_per_row(y_true, y_pred), groups))


def _on_group_rates(
    measure: Measure,
    y_true: Data,
    y_pred: Data,
    groups: Data,
    *,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
) -> Value:
    counts = counts_by_group(y_true, y_pred, groups, pos_label, sample_weight)
    return measure.of(GroupRates(counts, zero_division))


@metric(_on_group_rates)
def worst_group_balanced_error(in_each_group: Callable[..., list[tuple[Real, ...]]]) -> Outcome:
    """The largest (FPR + FNR) / 2 of any group.

    >>> worst_group_balanced_error([1, 0, 1, 0], [1, 0, 1, 1], "a a b b".split())
    0.5

    Spec: groups.md#worst_group_balanced_error
    """
    rates = in_each_group(false_positive_rate, false_negative_rate)
    return largest((fpr + fnr) / 2 for fpr, fnr in rates)


@metric(_on_group_rates)
def demographic_parity_gap(group_gap: OfRate) -> Outcome:
    """The largest selection rate of a group less the smallest.

    >>> demographic_parity_gap([1, 0, 1, 0], [1, 0, 1, 1], "a a b b".split())
    0.5

    Spec: groups.md#demographic_parity_gap
    """
    return group_gap(selection_rate)


@metric(_on_group_rates)
def equal_opportunity_gap(group_gap: OfRate) -> Outcome:
    """The largest true positive rate of a group less the smallest.

    >>> equal_opportunity_gap([1, 1, 1, 1], [1, 0, 1, 1], "a a b b".split())
    0.5

    Spec: groups.md#equal_opportunity_gap
    """
    return group_gap(recall)


@metric(_on_group_rates)
def equalized_odds_gap(group_gap: OfRate) -> Outcome:
    """The larger of the gap in true positive rates and the gap in false positive rates.

    >>> equalized_odds_gap([1, 0, 1, 0], [1, 0, 1, 1], "a a b b".split())
    1.0

    Spec: groups.md#equalized_odds_gap
    """
    return largest([group_gap(recall), group_gap(false_positive_rate)])


@metric(_on_group_rates)
def demographic_parity_ratio(group_ratio: OfRate) -> Outcome:
    """The smallest selection rate of a group over the largest.

    >>> demographic_parity_ratio([1, 0, 1, 0], [1, 0, 1, 1], "a a b b".split())
    0.5

    Spec: groups.md#demographic_parity_ratio
    """
    return group_ratio(selection_rate)


@metric(_on_group_rates)
def equalized_odds_ratio(group_ratio: OfRate) -> Outcome:
    """The smaller of the ratio of true positive rates and the ratio of false positive rates.

    >>> equalized_odds_ratio([1, 0, 1, 0], [1, 0, 1, 1], "a a b b".split())
    0.0

    Spec: groups.md#equalized_odds_ratio
    """
    return smallest([group_ratio(recall), group_ratio(false_positive_rate)])
