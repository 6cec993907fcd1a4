"""What the metrics do for many classes, many cells or plain counts gives the plain result."""

import math
from fractions import Fraction
from functools import partial

import pytest

import refmlc
from refmlc import InputError, UndefinedError
from refmlc.core.inputs import Weights
from refmlc.metrics.shared import extremes, forecasts, grids, logs, passed, rating
from refmlc.metrics.shared.columns import Column

ROWS = [[0.5, 0.25, 0.25], [0, 0.25, 0.75]]


@pytest.mark.parametrize("few_cells", [5, 6])
def test_a_large_brier_score_is_summed_a_column_at_a_time(monkeypatch, few_cells):
    monkeypatch.setattr(forecasts, "FEW_CELLS", few_cells)
    score = refmlc.brier_score.exact([0, 1], ROWS, labels=range(3), sample_weight=[1, 3])
    assert score == (Fraction(3, 8) + 3 * Fraction(9, 8)) / 4


@pytest.mark.parametrize("width", [256, 257])
def test_more_classes_than_a_byte_holds(width):
    rows = [[int(k == own) for k in range(width)] for own in (0, width - 1)]
    options = {"labels": range(width), "average": None, "zero_division": 0}
    assert refmlc.average_precision([0, width - 1], rows, **options) == [1, *[0] * (width - 2), 1]


@pytest.mark.parametrize("labels", [None, [299, 0], [299, 70_000], [299, -65_535]])
def test_hundreds_of_classes_in_an_array(labels):
    numpy = pytest.importorskip("numpy")
    y = [*range(300)] * 8
    p = [label if at % 3 else 299 - label for at, label in enumerate(y)]
    expected = [
        (sum(a == b == k for a, b in zip(y, p)), y.count(k)) for k in labels or range(300)[::50]
    ]
    counts = refmlc.label_counts(*map(numpy.array, (y, p)), labels=labels)
    assert [(each.tp, each.tp + each.fn) for each in counts[:: 1 if labels else 50]] == expected


@pytest.mark.parametrize("substitute", [0, 1])
@pytest.mark.parametrize("average", ["macro", "weighted", None])
def test_a_rate_with_a_plain_substitute_is_worked_out_on_columns(monkeypatch, substitute, average):
    monkeypatch.setattr(rating, "averaged", None)
    value = refmlc.precision([0, 1], [0, 0], average=average, zero_division=substitute)
    assert value == ([0.5, substitute] if average is None else (0.5 + substitute) / 2)


@pytest.mark.parametrize(
    ("numbers", "edges"),
    [
        ([0.255, -3], [0, 24, 25, 26]),
        ([0, 7], [0, 1, 99, 100]),
        ([0.5] * 33, [0, 49, 50, 51]),
        ([0.5] * 34, range(101)),
    ],
)
def test_of_many_edges_only_those_beside_a_number_are_listed(numbers, edges):
    assert grids.Edges(100, numbers).nearby() == edges


@pytest.mark.parametrize(
    ("numbers", "lowest"),
    [
        ([], 0.699999988079071),
        ([0, 1, 0.5], 0.699999988079071),
        ([0, 1, 0.1], 0.7),
        ([0, 1, 1.5], 0.7),
        ([-0.5, 1], 0.7),
    ],
)
def test_an_edge_is_met_by_its_float32_only_among_float32_probabilities(numbers, lowest):
    assert grids.Edges(10, numbers).lowest([7]) == [lowest]


def test_an_edge_is_met_by_its_fraction_only_among_fractions():
    tenths = [grids.Edges(10, [number]).lowest([1]) for number in (Fraction(1, 3), 0.3)]
    assert tenths == [[Fraction(1, 10)], [0.1]]


def test_extremes():
    column = Column([3, 1, 2], 1, Weights([1, 2, 3], 6), [3, 3, 3])
    assert extremes.largest_from_here_on(column).weights is column.weights
    assert (extremes.reaches(column, Fraction(2, 3)), extremes.argmin(column)) == ({0, 2}, 1)


def test_logs_are_estimated_first_and_written_out_if_they_cancel(monkeypatch):
    ones = Column([1, 1])
    assert logs.total_log(ones, Column([4, 1], 2)).exact() == 0
    assert logs.total_log(ones, Column([0, 1])) == -math.inf
    for column in Column([1, 1], 1, None, [0, 1]), Column([1, 1], 0):
        with pytest.raises(ZeroDivisionError):
            logs.total_log(ones, column)
        with pytest.raises(ZeroDivisionError):
            logs.total_log(column, ones)
    for name in "dot", "log_of_product":
        monkeypatch.setattr(logs, name, None)
    assert logs.total_log(ones, Column([1, 2])).rounded() == math.log(2)
    for column in Column([1] * 1100, 2), Column([1, 1], 2, Weights([1, 3], 4)):
        assert logs.mean_of_logs(column).rounded() == -math.log(2)


@pytest.mark.parametrize(
    ("weights", "bits", "terms"),
    [
        (None, 8, [(1, 1, 6, 64), (1, 1, 35, 64)]),
        (None, 12, [(1, 1, 30, 512), (1, 1, 7, 8)]),
        (None, 1, [(1, 1, k, 8) for k in (2, 3, 5, 7)]),
        ([1, 1, 4, 4], 99, [(1, 1, 6, 64), (4, 1, 35, 64)]),
        ([1, 1, 4, 5], 99, [(1, 1, 2, 8), (1, 1, 3, 8), (4, 1, 5, 8), (5, 1, 7, 8)]),
    ],
)
def test_entries_of_one_weight_share_a_logarithm(monkeypatch, weights, bits, terms):
    monkeypatch.setattr(logs, "PRODUCT_BITS", bits)
    assert list(logs._terms(Column([2, 3, 5, 7], 8), Weights(weights, 4))) == terms


def test_only_the_packages_own_functions_are_trusted_with_counts():
    metrics = refmlc.recall, refmlc.recall.exact, refmlc.recall.unrounded, len, partial(len), 3
    assert list(map(passed.is_ours, metrics)) == [True, True, False, False, False, False]
    assert passed.unrounded(refmlc.argmax) is refmlc.argmax
    assert passed.unrounded(partial(refmlc.recall, [1]))([1]).exact() == 1


def test_an_error_in_a_group_keeps_its_advice():
    def metric(y, p):
        raise UndefinedError("it fails", "Try again")

    with pytest.raises(UndefinedError, match=r"^in the rows of group 0, it fails\. Try again\.?$"):
        refmlc.by_group(metric, [1], [1], [0])


@pytest.mark.parametrize(
    ("call", "error", "start"),
    [
        ("auroc([0, 1], [0, 1], max_fpr=1.5)", InputError, "max_fpr is 1.5"),
        ("roc_curve([0, 1], [0])", InputError, "y_true has length 2 but y_score has length 1"),
        ("recall([0], [0], average='samples')", InputError, "average is 'samples', which needs"),
        ("ndcg([iter([1]), 3], [[0], [0]])", InputError, r"y_true\b"),
        ("auroc([[0], [1]], [[0], [1]])", InputError, "average is 'binary', .* flatten"),
        ("precision([0, 1], [0, 0], average=None)", UndefinedError, "precision is 0/0 for label 1"),
        ("auroc([1], [0], average=None)", UndefinedError, "auroc is 0/0 for label 'positive'"),
        ("average_precision([0], [0])", UndefinedError, ".*: y_true has no positives"),
        ("roc_curve([0], [0])", UndefinedError, "the curve's share of the positives is 0/0"),
        ("best_threshold([0], [0], criterion='f1')", UndefinedError, "no threshold has a best F1"),
        (
            "matthews_correlation([0, 1], [0, 0], average='macro')",
            UndefinedError,
            ".*: y_pred has one class",
        ),
    ],
)
def test_causes(call, error, start):
    with pytest.raises(error, match=f"^{start}"):
        eval(call, vars(refmlc))


def test_defaults_and_substitutes():
    y, scores = [0, 1, 0, 1], [1, 2, 3, 4]
    # Up to a rate of 1/2 the area is 1/4, a third of the way from chance's 1/8 to 1/2.
    assert refmlc.auroc.exact(y, scores, max_fpr=0.5) == Fraction(2, 3)
    assert refmlc.average_precision(y, scores, thresholds=[2.5]) == 0.5
    assert refmlc.average_precision([0], [0], zero_division=1) == 1
    assert refmlc.roc_curve([0], [0], zero_division=1).tpr == [1, 1]
    assert refmlc.equal_error_rate([0, 1], [0, 0]) == 0.5
    assert "thresholds: " in refmlc.average_precision.__doc__


def test_a_report_notes_ten_undefined_cells_and_counts_the_rest():
    def notes(classes):
        report = str(refmlc.classification_report(range(classes), [0] * classes))
        assert " undefined " in report
        return report.partition("\n\n")[2].splitlines()

    assert (len(notes(11)), notes(12)[10]) == (10 + 1, "1 more cells are 0/0.")


def test_rows_of_hundreds_of_labels():
    Y, none = [[1] * 300, [1] + [0] * 299, [0] * 300], [[0] * 300] * 3
    assert refmlc.recall.exact(Y, Y[:1] * 3, average="samples", zero_division=0) == Fraction(2, 3)
    assert refmlc.subset_accuracy.exact(Y, none) == Fraction(1, 3)
    assert refmlc.label_cardinality.exact(Y) == Fraction(301, 3)
