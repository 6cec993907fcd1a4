"""The laws of the training losses, their published values, and torch."""

import math
from fractions import Fraction
from itertools import product
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import refmlc
from refmlc import (
    InputError,
    UndefinedError,
    focal_loss,
    kl_divergence,
    mean_cross_entropy,
    mean_logistic_loss,
)
from refmlc.exact import formula, gradient, log
from tests.refusals import assert_refused, refusals

inf = math.inf
score = st.floats(-50, 50) | st.sampled_from([0, 1, -800, 800])
row = st.lists(score, min_size=3, max_size=3)
classes = st.lists(st.tuples(st.integers(0, 2), row), min_size=1, max_size=3)
label_set = st.lists(st.integers(0, 1), min_size=3, max_size=3)
share = st.integers(0, 8).map(lambda eighths: eighths / 8)


@st.composite
def distribution(draw):
    low, high = sorted([draw(share), draw(share)])
    return [low, high - low, 1 - high]


def columns(rows):
    return map(list, zip(*rows))


@given(label_set, row)
def test_binary_relevances_loss_is_minus_the_log_of_the_independent_joint(y, z):
    surprise = formula(lambda y, z: -log(refmlc.independent_joint([*map(refmlc.sigmoid, z)], y)))
    assert mean_logistic_loss([y], [z], reduction="sum") == surprise(y, z)


@given(classes, label_set)
def test_focal_loss_at_gamma_zero_is_cross_entropy(rows, labels):
    y, z = columns(rows)
    weights = {"class_weight": [1, 2, 0.5]}
    assert focal_loss(y, z, gamma=0, **weights) == mean_cross_entropy(y, z, **weights)
    assert focal_loss(labels, z[0], gamma=0) == mean_logistic_loss(labels, z[0])


@given(label_set, row)
def test_a_larger_gamma_never_raises_the_focal_loss(y, z):
    losses = [focal_loss(y, z, gamma=gamma) for gamma in (0, 0.3, 0.5, 2, 5)]
    assert losses == sorted(losses, reverse=True)


@given(distribution(), row)
def test_cross_entropy_is_entropy_plus_kl(q, z):
    @formula
    def entropy_plus_kl(q, z):
        return -sum(p * log(p) for p in q if p) + kl_divergence(q, refmlc.softmax(z))

    assert mean_cross_entropy([q], [z]) == entropy_plus_kl(q, z)


@given(distribution(), distribution())
def test_kl_is_positive_unless_the_distributions_are_equal(p, q):
    assert kl_divergence(p, q) > 0 if p != q else kl_divergence(p, q) == 0


@given(classes, row, st.sampled_from([-100, 255]))
def test_an_ignored_row_changes_nothing(rows, extra, padding):
    y, z = columns(rows)
    flat = [k % 2 for k in y], [scores[0] for scores in z], extra[0]
    hot = [[int(k == label) for k in range(3)] for label in y]
    for loss, targets, scores, pad, more in [
        (mean_cross_entropy, y, z, padding, extra),
        (mean_cross_entropy, hot, z, [padding] * 3, extra),
        (focal_loss, y, z, padding, extra),
        (focal_loss, *flat[:2], padding, flat[2]),
        (mean_logistic_loss, hot, z, [padding] * 3, extra),
    ]:
        assert loss([*targets, pad], [*scores, more], ignore_index=padding) == loss(targets, scores)


@given(distribution(), row, share)
def test_the_gradient_by_the_scores_is_p_minus_q(y, z, epsilon):
    @formula
    def p_minus_q(y, z, epsilon):
        return [p - (1 - epsilon) * t - epsilon / 3 for p, t in zip(refmlc.softmax(z), y)]

    @formula
    def by_cell(y, z, epsilon):
        return [refmlc.sigmoid(f) - (1 - epsilon) * t - epsilon / 2 for f, t in zip(z, y)]

    options = {"label_smoothing": epsilon, "reduction": "sum"}
    assert gradient(mean_cross_entropy)([y], [z], **options) == [p_minus_q(y, z, epsilon)]
    assert gradient(mean_logistic_loss)(y, z, **options) == by_cell(y, z, epsilon)


@given(classes, share)
def test_one_hot_rows_equal_class_indices(rows, epsilon):
    y, z = columns(rows)
    options = {"class_weight": {0: 3, 2: 0.5}, "label_smoothing": epsilon}
    hot = [[k == label for k in range(3)] for label in y]
    assert mean_cross_entropy(hot, z, **options) == mean_cross_entropy(y, z, **options)


def test_worked_examples():
    z = [0, math.log(2), math.log(5)]
    padded = mean_cross_entropy([2, -100], [z, [0, 0, 0]], label_smoothing=0.25, ignore_index=-100)
    assert padded == pytest.approx(0.680481, abs=5e-7)
    assert mean_logistic_loss([0.25], [math.log(3)], pos_weight=3) == pytest.approx(
        1.255482, abs=5e-7
    )
    masked = mean_cross_entropy([[0.5, 0.5, 0]], [[0, math.log(3), -inf]])
    assert masked == pytest.approx(0.836988, abs=5e-7)
    assert gradient(focal_loss)([1], [40], gamma=0.5)[0] / math.exp(-60) == pytest.approx(
        -1.5, rel=1e-12
    )


def test_masked_scores_have_a_gradient():
    assert gradient(mean_cross_entropy)([0], [[0, 0, -inf]]) == [[-0.5, 0.5, 0]]
    assert gradient(focal_loss)([0], [[3, -inf]], gamma=0.5) == [[0, 0]]
    assert gradient(mean_logistic_loss)([0, 1], [-inf, 0]) == [0, -0.25]


def test_a_wide_row_of_few_values_has_the_loss_of_its_counts():
    z = [0.5, -2.0, 0.5, -inf] * 500
    expected = formula(lambda: log(1000 * refmlc.exact.exp(0.5) + 500 * refmlc.exact.exp(-2)) + 2)
    assert mean_cross_entropy([1], [z]) == refmlc.cross_entropy(1, z) == expected()
    assert refmlc.softmax.exact([7] * 50 + [-inf]) == [Fraction(1, 50)] * 50 + [0]


@given(classes, st.sampled_from(["mean", "sum", "none"]))
def test_a_batch_too_large_to_record_has_the_same_loss(rows, reduction):
    y, z = columns(rows * 3)
    hot = [[int(k == label) for k in range(3)] for label in y]
    options = {"reduction": reduction, "sample_weight": range(1, len(y) + 1)}

    def losses():
        return mean_cross_entropy(y, z, **options), mean_logistic_loss(hot, z, **options)

    expected = losses()
    with patch("refmlc.formulas.shared.reduction.MOST_RECORDED", 6):
        assert losses() == expected
        with patch("refmlc.core.number.reals.FIRST_BITS", 30):  # So that they are computed again.
            assert losses() == expected


def test_weights_in_a_series_are_not_read_in_another_order():
    pandas = pytest.importorskip("pandas")
    with pytest.raises(InputError, match="class_weight has the names"):
        mean_cross_entropy([0], [[0, 1]], class_weight=pandas.Series({1: 2, 0: 1}))
    Y = pandas.DataFrame({"a": [1], "b": [0]})
    with pytest.raises(InputError, match="pos_weight has the names"):
        mean_logistic_loss(Y, [[0, 1]], pos_weight=pandas.Series({"b": 2, "a": 1}))


@pytest.mark.slow
@pytest.mark.parametrize("soft", [False, True])
@pytest.mark.parametrize("reduction", ["mean", "sum", "none"])
def test_values_and_gradients_agree_with_torch_under_every_option(reduction, soft):
    torch = pytest.importorskip("torch")
    functional, source = torch.nn.functional, Random(0)

    def tensor(values):
        return None if values is None else torch.tensor(values, dtype=torch.float64)

    def assert_agree(loss, y, z, options, theirs):
        """`theirs` gives each row's or cell's loss, and the denominator of the mean."""
        logits = tensor(z).requires_grad_()
        losses, denominator = theirs(logits)
        reduced = {"none": losses, "sum": losses.sum(), "mean": losses.sum() / denominator}[
            reduction
        ]
        close = {"rtol": 1e-12, "atol": 1e-14}
        torch.testing.assert_close(tensor(loss(y, z, **options)), reduced.detach(), **close)
        if reduction != "none":
            [slopes] = torch.autograd.grad(reduced, logits)
            torch.testing.assert_close(tensor(gradient(loss)(y, z, **options)), slopes, **close)

    for w, epsilon, rows, padding in product(
        [None, [1, 3, 0.25]], [0, 0.1], [None, [2, 0, 0.5, 1]], [None, -100]
    ):
        z = [[source.gauss(0, 3) for _ in range(3)] for _ in range(4)]
        indices = [0, 2, 1, padding or 2]
        cells = [[source.random() if soft else source.randrange(2) for _ in "abc"] for _ in z]
        shared = {"sample_weight": rows, "ignore_index": padding, "reduction": reduction}
        weight = tensor(rows or [1] * 4) * (torch.tensor(indices) >= 0)
        y = [refmlc.softmax(each) for each in cells] if soft else indices
        target = tensor(y) if soft else torch.tensor(y)
        hot = target if soft else functional.one_hot(target.clamp(min=0), 3).double()
        if padding and soft:
            y = [*y[:3], [padding] * 3]
        padded = [*cells[:3], [padding] * 3] if padding else cells

        def cross_entropy(logits, w=w, epsilon=epsilon, weight=weight, target=target, hot=hot):
            losses = functional.cross_entropy(
                logits, target, tensor(w), label_smoothing=epsilon, reduction="none"
            )
            return weight * losses, weight @ hot @ tensor(w or [1] * 3)

        def logistic(logits, w=w, epsilon=epsilon, weight=weight, cells=cells):
            q = (1 - epsilon) * tensor(cells) + epsilon / 2
            losses = functional.binary_cross_entropy_with_logits(
                logits, q, weight[:, None], pos_weight=tensor(w), reduction="none"
            )
            return losses, 3 * weight.sum()

        smoothing = shared | {"label_smoothing": epsilon}
        assert_agree(mean_cross_entropy, y, z, smoothing | {"class_weight": w}, cross_entropy)
        assert_agree(mean_logistic_loss, padded, z, smoothing | {"pos_weight": w or 1}, logistic)
        if soft:
            continue
        if rows is None:  # For class indices, torch's own reductions are the same as ours.
            theirs = functional.cross_entropy(
                tensor(z), target, tensor(w), label_smoothing=epsilon, reduction=reduction
            )
            torch.testing.assert_close(
                tensor(mean_cross_entropy(y, z, **smoothing, class_weight=w)),
                theirs,
                rtol=1e-12,
                atol=0,
            )
        gamma, alpha = 0.5 if epsilon else 2, 0.25 if w else None

        def by_softmax(logits, w=w, gamma=gamma, weight=weight, target=target, hot=hot):
            losses = functional.cross_entropy(logits, target.clamp(min=0), reduction="none")
            weights = weight * (hot @ tensor(w or [1] * 3))
            return weights * (-torch.expm1(-losses)) ** gamma * losses, weights.sum()

        def by_sigmoid(logits, alpha=alpha, gamma=gamma, weight=weight, cells=cells):
            losses = functional.binary_cross_entropy_with_logits(
                logits, tensor(cells), reduction="none"
            )
            shares = 1 if alpha is None else (1 - alpha - tensor(cells)).abs()
            return weight[:, None] * shares * (
                -torch.expm1(-losses)
            ) ** gamma * losses, 3 * weight.sum()

        assert_agree(focal_loss, y, z, shared | {"gamma": gamma, "class_weight": w}, by_softmax)
        assert_agree(focal_loss, padded, z, shared | {"gamma": gamma, "alpha": alpha}, by_sigmoid)


def test_kl_divergence_has_no_slope_by_a_p_of_zero_unless_that_is_a_mask():
    with pytest.raises(UndefinedError, match="no gradient by a p of 0"):
        gradient(lambda p: kl_divergence(p, [0.5, 0.5]))([1, 0])
    assert gradient(lambda z: kl_divergence(refmlc.softmax(z), [0.5, 0.5]))([0, -inf]) == [0, 0]


def test_kl_divergence_agrees_with_scipy():
    stats = pytest.importorskip("scipy.stats")
    p, q = [0.5, 0.5, 0], [0.125, 0.25, 0.625]
    assert kl_divergence(p, q) == pytest.approx(stats.entropy(p, q), rel=1e-14)
    assert kl_divergence(q, p) == stats.entropy(q, p) == inf


@refusals("""
    mean_cross_entropy([-100], [[0, 1]])  ->  y[0] is -100, … pass it as ignore_index=
    mean_cross_entropy([[0.5, 0.25]], [[0, 1]])  ->  y[0] sums to 0.75
    mean_cross_entropy([[0.5, 0.5]], [[0, 1, 2]])  ->  y[0] has length 2 but scores[0] has length 3
    mean_cross_entropy([0], [[0, 1]], label_smoothing=2)  ->  label_smoothing is 2, but must be
    mean_cross_entropy([0], [[0, 1]], class_weight=[1])  ->  class_weight has length 1
    mean_cross_entropy([0], [[0, 1]], class_weight={2: 1})  ->  a key of class_weight is 2
    mean_cross_entropy([0], [[0, 1]], reduction="batchmean")  ->  reduction is 'batchmean'
    mean_logistic_loss([1, -1], [0, 0])  ->  y[1] is -1, but must be from 0 to 1
    mean_logistic_loss([1], [[0]])  ->  scores has rows but y is a flat list
    mean_logistic_loss([[1, 0]], [[0, 0]], pos_weight=-1)  ->  pos_weight is -1
    focal_loss([[0.5]], [[0]])  ->  y[0][0] is 0.5, but must be 0 or 1
    focal_loss([0], [[0, 1]], alpha=0.25)  ->  alpha is for targets of 0/1
    focal_loss([0], [[0]])  ->  scores is one column but y is a flat list; flatten
    focal_loss([0], [0], class_weight=[1, 2])  ->  class_weight is for class indices
    kl_divergence([0.5, 0.5], [-0.7, -0.7])  ->  q[0] is -0.7, but must be a probability
    mean_cross_entropy([0], [[0] * 3000] * 2000)  ->  scores is too large
    softmax([0] * 2_200_000)  ->  z is too large
    exact.gradient(log_sum_exp)([0] * 600_000)  ->  z is too large
    softmax_gradient([[0]] * 9000, [0] * 9000, [[0]] * 60)  ->  X is too large for an exact gradient
    kl_divergence([1, 0], [1, 0, 0])  ->  a distribution of p has length 2
""")
def test_bad_input_is_refused_with_its_cause(call, words):
    assert_refused(InputError, call, words)


def test_a_mean_over_nothing_but_padding_is_undefined():
    arguments = [-100], [[0, 1]]
    with pytest.raises(UndefinedError, match="every row is ignored"):
        mean_cross_entropy(*arguments, ignore_index=-100)
    assert mean_cross_entropy(*arguments, ignore_index=-100, zero_division=0) == 0
    assert mean_cross_entropy(*arguments, ignore_index=-100, reduction="sum") == 0
