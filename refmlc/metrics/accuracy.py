"""How often predictions are wrong, and what the errors cost."""

from refmlc.core.inputs import Data, Label, Scalar, read_cost_matrix, read_flag
from refmlc.core.number import Real, ratio
from refmlc.core.number.special import root
from refmlc.core.rounding import Value
from refmlc.metrics.shared.averaging import Averaged, Together
from refmlc.metrics.shared.columns import Column, mean, product, total
from refmlc.metrics.shared.counts import ClassTable
from refmlc.metrics.shared.frames import COST_HELP, on_rows, read_cost
from refmlc.metrics.shared.measure import Measure, Symbols, metric
from refmlc.metrics.shared.signatures import AdjustableAgreement, Agreement, Typed
from refmlc.metrics.shared.targets import Targets, equal_per_row
from refmlc.metrics.shared.together import TOGETHER_HELP, on_diagonal, together_or_by_label


@metric(on_rows)
def error_rate(y_true: Targets, y_pred: Targets) -> Real:
    """Share of the rows that are predicted wrongly: the mean 0-1 loss.

    >>> error_rate(["cat", "dog", "ship", "dog"], ["cat", "dog", "dog", "dog"])
    0.25

    Spec: counts.md#error_rate
    """
    return 1 - mean(equal_per_row(y_true, y_pred))


@metric(on_rows)
def accuracy(y_true: Targets, y_pred: Targets) -> Real:
    """Share of the rows that are predicted rightly.

    >>> accuracy([1, 0, 1], [1, 1, 1], sample_weight=[1, 6, 1])
    0.25

    Spec: counts.md#accuracy
    """
    return mean(equal_per_row(y_true, y_pred))


def _adjustable(
    measure: Measure,
    y_true: Data,
    y_pred: Data,
    *,
    adjusted: bool = False,
    average: Together | None = "multiclass",
    labels: Data | None = None,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
    zero_division: Scalar | None = None,
) -> Averaged:
    measure = measure.given(zero_division, adjusted=read_flag(adjusted, "adjusted"))
    if adjusted:
        measure = measure._replace(fault="adjusted balanced_accuracy divides by 0")
    return together_or_by_label(measure, y_true, y_pred, average, labels, pos_label, sample_weight)


@Typed[AdjustableAgreement]()
@metric(
    _adjustable,
    undefined_when="y_true has one class",
    explain=TOGETHER_HELP
    | {"adjusted": "whether to rescale it, so that guessing gives 0 and not 1/K."},
)
def balanced_accuracy(recalls: Column, *, adjusted: bool) -> Real:
    """The mean recall of the K classes in `y_true`. `adjusted` rescales it so that chance is 0.

    >>> balanced_accuracy([0, 0, 0, 1], [0, 0, 0, 0])
    0.5

    Spec: agreement.md#balanced_accuracy
    """
    chance = ratio(1, len(recalls))
    return (mean(recalls) - chance) / (1 - chance) if adjusted else mean(recalls)


@Typed[Agreement]()
@metric(on_diagonal, undefined_when="y_true has one class", explain=TOGETHER_HELP)
def geometric_mean(recalls: Column) -> Real:
    """The K-th root of the product of the recalls of the K classes in `y_true`.

    >>> geometric_mean([0, 0, 0, 0, 1], [0, 1, 1, 1, 1])
    0.5

    Spec: agreement.md#geometric_mean
    """
    return root(product(recalls), degree=len(recalls))


def _with_two_costs(
    measure: Measure,
    y_true: Data,
    y_pred: Data,
    *,
    cost_fp: Scalar = 1,
    cost_fn: Scalar = 1,
    pos_label: Label | None = None,
    sample_weight: Data | None = None,
) -> Value:
    costs = {"cost_fp": read_cost(cost_fp, "cost_fp"), "cost_fn": read_cost(cost_fn, "cost_fn")}
    tp, fp, fn, tn = ClassTable(y_true, y_pred, sample_weight, None, pos_label).positive_class()
    return measure.of(Symbols(fp=fp, fn=fn, N=tp + fp + fn + tn, **costs))


@metric(_with_two_costs, explain=COST_HELP)
def asymmetric_loss(fp: Real, fn: Real, N: Real, cost_fp: Real, cost_fn: Real) -> Real:
    """The mean cost of a row when the two errors differ in price: (c_FP·FP + c_FN·FN) / N.

    >>> asymmetric_loss([1, 1, 0, 0], [0, 1, 1, 0], cost_fp=1, cost_fn=9)
    2.5

    Spec: counts.md#asymmetric_loss
    """
    return (cost_fp * fp + cost_fn * fn) / N


def _with_cost_matrix(
    measure: Measure,
    y_true: Data,
    y_pred: Data,
    cost_matrix: Data,
    *,
    labels: Data | None = None,
    sample_weight: Data | None = None,
) -> Value:
    table = ClassTable(y_true, y_pred, sample_weight, labels)
    costs, classes = read_cost_matrix(cost_matrix, table.classes, labels, table.true.order)
    cells = table.cells(classes)
    cost = Column.of([costs[j][k] for j, k in cells])
    return measure.of(Symbols(cost=cost, confusion=Column(list(cells.values()))))


@metric(
    _with_cost_matrix,
    explain={"labels": "the classes of the matrix. By default, its names or the sorted classes."},
)
def expected_cost(cost: Column, confusion: Column) -> Real:
    """The mean cost of a row, where `cost_matrix[i][j]` is the cost of predicting j for class i.

    >>> expected_cost([0, 1, 2, 2], [0, 2, 0, 2], [[0, 1, 4], [1, 0, 1], [4, 1, 0]])
    1.25

    Spec: counts.md#expected_cost
    """
    return total(cost * confusion) / total(confusion)
