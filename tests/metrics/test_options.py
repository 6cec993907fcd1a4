"""Each option reaches each metric that takes it, and does what the conventions say."""

import math
from fractions import Fraction
from functools import partial

import pytest

import refmlc
from refmlc import InputError

NAN = math.nan
TRUE, PREDICTED = [1, 1, 1, 0, 0, 0, 1, 0, 0], [1, 0, 1, 1, 0, 0, 0, 0, 1]
CHANCES = [0.875, 0.25, 0.75, 0.625, 0.125, 0.25, 0.5, 0.375, 0.75]
GROUPS = list("aaabbabba")
CLASSES = [0, 1, 2, 2, 1]
ROWS = [[n / 8 for n in row] for row in [(5, 2, 1), (1, 3, 4), (1, 2, 5), (4, 1, 3), (1, 6, 1)]]
fbeta_score = partial(refmlc.fbeta_score, beta=2)


def each(names):
    return pytest.mark.parametrize("metric", [getattr(refmlc, name) for name in names.split()])


def named(labels):
    """The positive class sorts first, so no default finds it."""
    return ["ham" if label else "spam" for label in labels]


@each("asymmetric_loss binary_counts likelihood_ratios precision")
def test_pos_label_stands_for_1_in_predictions(metric):
    assert metric(named(TRUE), named(PREDICTED), pos_label="ham") == metric(TRUE, PREDICTED)


@each("""roc_curve precision_recall_curve det_curve best_threshold auroc average_precision log_loss
    brier_score hinge_loss reliability_curve calibration_error""")
def test_pos_label_stands_for_1_in_scores(metric):
    assert metric(named(TRUE), CHANCES, pos_label="ham") == metric(TRUE, CHANCES)


@each("""worst_group_balanced_error demographic_parity_gap demographic_parity_ratio
    equalized_odds_gap equalized_odds_ratio""")
def test_pos_label_stands_for_1_in_groups(metric):
    renamed = metric(named(TRUE), named(PREDICTED), GROUPS, pos_label="ham")
    assert renamed == metric(TRUE, PREDICTED, GROUPS)


def test_one_score_a_row_is_for_pos_label_or_else_the_second_of_labels():
    score = partial(refmlc.brier_score, named(TRUE), CHANCES)
    expected = refmlc.brier_score(TRUE, CHANCES)
    assert score(labels=["spam", "ham"]) == expected
    assert score(labels=["ham", "spam"], pos_label="ham") == expected


@each("auroc average_precision reliability_curve calibration_error")
def test_pos_label_picks_one_of_two_columns(metric):
    rows = [[p, 1 - p] for p in CHANCES]
    assert metric(named(TRUE), rows, pos_label="ham") == metric(TRUE, CHANCES)


@each("auroc average_precision hinge_loss reliability_curve calibration_error top_k_accuracy")
def test_labels_says_which_class_each_column_is_for(metric):
    if metric in (refmlc.auroc, refmlc.average_precision):
        metric = partial(metric, average="macro")
    assert metric(CLASSES, [row[::-1] for row in ROWS], labels=[2, 1, 0]) == metric(CLASSES, ROWS)


@each("auroc average_precision")
@pytest.mark.parametrize("average", [None, "micro", "macro", "weighted", "samples"])
def test_labels_picks_multi_label_columns_of_scores(metric, average):
    Y = [[1, 0, 0], [0, 1, 1], [1, 1, 0], [0, 0, 1], [0, 1, 1]]
    picked = [[[row[2], row[0]] for row in matrix] for matrix in (Y, ROWS)]
    assert metric(Y, ROWS, average=average, labels=[2, 0]) == metric(*picked, average=average)


def test_labels_picks_the_columns_of_each_row():
    Y, predicted = [[1, 1, 1], [0, 1, 1]], [[1, 0, 0], [0, 0, 1]]
    assert refmlc.recall(Y, predicted, average="samples", labels=[2, 0]) == (1 / 2 + 1) / 2


@pytest.mark.parametrize(
    "metric",
    [
        refmlc.label_counts,
        refmlc.cohen_kappa,
        lambda *data, **options: refmlc.classification_report(*data, **options, zero_division=0)[
            1:
        ],
        partial(refmlc.expected_cost, cost_matrix=[[0, 1, 2], [3, 0, 4], [5, 6, 0]]),
        partial(refmlc.recall, average=None, zero_division=0),
        partial(fbeta_score, average=None),
    ],
)
def test_listing_the_labels_tells_three_classes_from_a_mix_of_signs_and_bits(metric):
    with pytest.raises(InputError, match=r"0/1 against -1/\+1"):
        metric([0, 1, 1], [-1, 1, -1])
    listed = metric([0, 1, 1], [-1, 1, -1], labels=[1, -1, 0])
    assert listed == metric([2, 0, 0], [1, 0, 1])


def test_fbeta_takes_the_options_of_a_rate():
    assert fbeta_score(named(TRUE), named(PREDICTED), pos_label="ham") == 10 / (10 + 2 + 8)
    assert fbeta_score([0], [0], zero_division=1) == 1


@each("matthews_correlation cohen_kappa hamming_loss")
def test_a_weight_repeats_a_prediction(metric):
    weighted = metric(TRUE, PREDICTED, sample_weight=[3, 0, *[1] * 7])
    assert weighted == metric([1, 1, 1, *TRUE[2:]], [1, 1, 1, *PREDICTED[2:]])


@pytest.mark.parametrize(
    "metric",
    [
        refmlc.hinge_loss,
        partial(refmlc.auroc, average="micro"),
        partial(refmlc.auroc, multi_class="ovo", average="weighted"),
    ],
)
def test_a_weight_repeats_a_row_of_scores(metric):
    weighted = metric(CLASSES, ROWS, sample_weight=[1, 3, 1, 1, 1])
    assert weighted == metric([*CLASSES, 1, 1], [*ROWS, ROWS[1], ROWS[1]])


def test_a_class_of_weight_0_needs_no_column():
    score = refmlc.brier_score([*CLASSES, 7], [*ROWS, ROWS[0]], sample_weight=[1] * 5 + [0])
    assert score == refmlc.brier_score(CLASSES, ROWS)


def test_a_group_of_weight_0_is_left_out():
    data = [0, 1], [0, 0], ["a", "b"]
    assert refmlc.by_group(refmlc.accuracy, *data, sample_weight=[1, 0]) == {"a": 1}


@pytest.mark.parametrize("substitute", [0, 1, NAN])
@pytest.mark.parametrize(
    "call",
    [
        partial(refmlc.balanced_accuracy, [0], [1], adjusted=True),
        partial(refmlc.matthews_correlation, [0], [0]),
        partial(refmlc.cohen_kappa, [0], [0]),
        partial(refmlc.label_lift, [[1, 0]], 0, 1),
        partial(refmlc.auroc, [1], [0]),
        partial(refmlc.ranking_loss, [[1]], [[0]]),
        partial(refmlc.demographic_parity_ratio, [1], [0], ["a"]),
        lambda **options: refmlc.likelihood_ratios([0, 1], [0, 0], **options).positive,
        lambda **options: refmlc.confusion_matrix([0], [1], normalize="true", **options)[1][0],
        lambda **options: refmlc.roc_curve([1], [0], **options).fpr[1],
        lambda **options: refmlc.roc_curve([0], [0], **options).tpr[1],
        lambda **options: refmlc.det_curve([1], [0], **options).fpr[1],
        lambda **options: refmlc.det_curve([0], [0], **options).fnr[1],
        lambda **options: refmlc.precision_recall_curve([0], [0], **options).recall[0],
        lambda **options: refmlc.importance_weights([0], [0], **options)[0],
    ],
)
def test_zero_division_takes_the_place_of_0_over_0(call, substitute):
    assert str(call(zero_division=substitute)) == str(float(substitute))


@pytest.mark.parametrize(
    ("metric", "with_0", "with_1", "left_out"),
    [
        (refmlc.equal_opportunity_gap, "2/3", "1/3", "0"),
        (refmlc.equalized_odds_gap, "2/3", "1/2", "1/2"),
        (refmlc.equalized_odds_ratio, "0", "1/2", "1/2"),
        (refmlc.worst_group_balanced_error, "1/2", "1", "5/12"),
    ],
)
def test_zero_division_stands_for_a_rate_that_a_group_lacks(metric, with_0, with_1, left_out):
    # Group a has TPR 2/3 and FPR 1/2. Group b has no positives, and FPR 1.
    data = [1, 1, 1, 0, 0, 0], [1, 1, 0, 1, 0, 1], list("aaaaab")
    results = [metric.exact(*data, zero_division=substitute) for substitute in (0, 1, NAN)]
    assert results == list(map(Fraction, (with_0, with_1, left_out)))


@each("demographic_parity_gap demographic_parity_ratio")
def test_zero_division_is_checked_even_where_it_is_not_needed(metric):
    with pytest.raises(InputError, match=r"^zero_division is 'warn'"):
        metric([1], [1], ["a"], zero_division="warn")


def test_ndcg_leaves_out_rows_without_a_true_label():
    assert refmlc.ndcg([[0, 0], [1, 0], [0, 1]], [[1, 0]] * 3, k=1, zero_division=NAN) == 1 / 2


def test_one_vs_one_leaves_out_the_pairs_of_absent_classes():
    rows, options = [[2, 1, 0, 0], [1, 0, 0, 0]], {"labels": range(4), "zero_division": NAN}
    assert refmlc.auroc([0, 1], rows, multi_class="ovo", **options) == (1 + 0) / 2
