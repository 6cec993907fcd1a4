"""Every form of training loss reads its targets, scores and options, and names a bad one."""

import math
from functools import partial

import pytest

import refmlc
from refmlc import InputError, UndefinedError, focal_loss, mean_cross_entropy, mean_logistic_loss
from refmlc.exact import formula, gradient
from refmlc.formulas.shared import linear_models, reduction
from tests.refusals import assert_refused, refusals, refused

inf, LOG_2 = math.inf, math.log(2)
BY_CLASS = [partial(mean_cross_entropy, [0]), partial(focal_loss, [0], gamma=0)]
BY_CELL = [partial(mean_logistic_loss, [[0, 1]]), partial(focal_loss, [[0, 1]], gamma=0)]
SOFT = [partial(mean_cross_entropy, [[1, 0]])]


@pytest.mark.parametrize("loss", BY_CLASS + BY_CELL + SOFT)
@pytest.mark.parametrize(
    ("scores", "options", "start"),
    [
        (3, {}, "scores must be"),
        ([[0, math.nan]], {}, r"scores\[0\]\[1\] is missing"),
        ([[0, 0]] * 2, {}, "y has length 1 but scores has length 2"),
        ([[0, 0]], {"sample_weight": [1, 1]}, "y has length 1 but sample_weight has length 2"),
        (
            [[0, 0]],
            {"ignore_index": 2**63 + 1},
            f"ignore_index is .* -9,?223,?372[0-9,]*808 to {2**63:,}",
        ),
        ([[0, 0]], {"reduction": "max"}, "reduction is 'max'"),
        ([[0, 0]], {"zero_division": "warn"}, "zero_division is"),
    ],
)
def test_a_bad_argument_is_named(loss, scores, options, start):
    with pytest.raises(InputError, match=f"^{start}"):
        loss(scores, **options)


@refusals("""
    mean_cross_entropy(3, [[0, 1]])  ->  y must be
    mean_cross_entropy([nan], [[0, 1]])  ->  y[0] is missing
    mean_cross_entropy([[nan, 1]], [[0, 1]])  ->  y[0][0] is missing
    mean_cross_entropy([[2, -1]], [[0, 1]])  ->  y[0][0] is 2 … a probability
    mean_cross_entropy([[9, 9], [0, 0]], [[0, 1]] * 2, ignore_index=9)  ->  y[1] sums to 0
    mean_cross_entropy([0], [[0, 1]], class_weight=[1, -1])  ->  class_weight[1] is -1
    mean_cross_entropy([0], [[0]], class_weight=[1, 1])  ->  class_weight … 2 but scores[0] has
    mean_cross_entropy([0], [[0, 1]], class_weight={-1: 1})  ->  a key of … -1 … from 0 to 1
    focal_loss([0], [[0, 1]], class_weight=[1, -1])  ->  class_weight[1] is -1
    focal_loss([0], [[0, inf]])  ->  scores[0][1] is inf
    focal_loss([0], [0], gamma=-1)  ->  gamma is -1
    focal_loss([0], [0], alpha=2)  ->  alpha is 2, but must be a number from 0 to 1
    focal_loss([0, 2], [0, 0])  ->  y[1] is 2, but must be 0 or 1; if it marks padding
    mean_logistic_loss([0], [0], label_smoothing=2)  ->  label_smoothing is 2, but must be a number
    mean_logistic_loss([0], [0], pos_weight=[1, 1])  ->  pos_weight … 2 but scores[0] has length 1
    mean_logistic_loss([[0, 0], [0, 1.5]], [[0, 0]] * 2)  ->  y[1][1] is 1.5 … be from 0 to 1;
    mean_logistic_loss([[0, 0], [2, 0]], [[0, 0]] * 2)  ->  y[1][0] is 2
    mean_logistic_loss([inf], [0])  ->  y[0] is inf, but must be a finite
    mean_logistic_loss([[0]], [[0, 0]])  ->  y[0] has length 1 but scores[0] has length 2
    kl_divergence([2], [1])  ->  p[0] is 2, but must be a probability
    kl_divergence([[1]], [[2]])  ->  q[0][0] is 2, but must be a probability
    kl_divergence([0.5], [1])  ->  p sums to 0.5
    kl_divergence([[1], [1]], [[1], [0.5]])  ->  q[1] sums to 0.5
    kl_divergence(3, [1])  ->  p must be
    kl_divergence([[1], [1]], [1])  ->  p has length 2 but q has length 1
    kl_divergence([1, 0], [1])  ->  a distribution of p has length 2 but one of q has length 1
    kl_divergence([1], [1], sample_weight=[1, 1])  ->  p's list of distributions has length 1 but
    bayes_threshold(cost_fn=-1)  ->  cost_fn is -1
""")
def test_a_bad_value_is_named_with_its_place(call, words):
    assert_refused(InputError, call, words)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (
            "focal_loss([0], [[0, 1]], alpha=0)",
            InputError,
            "alpha is for targets of 0/1; with class indices, pass class_weight=",
        ),
        (
            "focal_loss([0], [0], class_weight=[1])",
            InputError,
            "class_weight is for class indices; with targets of 0/1, pass alpha=",
        ),
        (
            "focal_loss([0], [[0]])",
            InputError,
            "scores is one column but y is a flat list; flatten the column",
        ),
        (
            "mean_logistic_loss([[0]], [0])",
            InputError,
            "y has rows but scores is a flat list; they must have one shape. Flatten a column, or"
            " use mean_cross_entropy for class indices",
        ),
        (
            "mean_cross_entropy([0.5], [[0, 1]])",
            InputError,
            "y[0] is 0.5, but must be a whole number from 0 to 1",
        ),
        (
            "mean_cross_entropy([9], [[0]], ignore_index=9)",
            UndefinedError,
            "the mean loss has a denominator of 0: every row is ignored or has no weight. Pass"
            " zero_division=0 to put that in its place, or reduction='sum'.",
        ),
        (
            "focal_loss([0, 0], [[0, 0], [-inf, -inf]])",
            UndefinedError,
            "softmax is 0/0 when every score of row 1 is -inf. Give one class a finite score.",
        ),
        (
            "gradient(lambda p: refmlc.kl_divergence(p, [0.5, 0.5]))([1, 0])",
            UndefinedError,
            "kl_divergence has no gradient by a p of 0, where its slope is -inf.",
        ),
        (
            "refmlc.importance_weights([0], [1])",
            UndefinedError,
            "p_train[0] is 0 but p_test[0] is not: no weight can stand in for an input that"
            " training never sees. Leave it out, or collect data there.",
        ),
    ],
)
def test_the_way_out_is_given(call, error, message):
    with pytest.raises(error) as caught:
        eval(call)
    assert str(caught.value).rstrip(".") == message.rstrip(".")


@pytest.mark.parametrize("loss", BY_CLASS + BY_CELL + SOFT)
@pytest.mark.parametrize("most", [1, 2, 100])
def test_a_large_batch_is_summed_in_parts_that_keep_no_steps(monkeypatch, loss, most):
    monkeypatch.setattr(reduction, "MOST_RECORDED", most)
    parts, unrecorded = [], reduction.unrecorded
    monkeypatch.setattr(
        reduction, "unrecorded", lambda part, steps: parts.append(steps) or unrecorded(part, steps)
    )
    each = [1, 1] if loss in BY_CELL else [2]
    assert (loss([[0, 0]]), parts) == (LOG_2, each * (most == 1))
    by_row = [[LOG_2] * 2] if loss in BY_CELL else [LOG_2]
    assert (loss([[0, 0]], reduction="none"), parts) == (by_row, each * 2 * (most == 1))
    assert (formula(lambda z: loss(z))([[0, 0]]), parts) == (LOG_2, each * 2 * (most == 1))


def test_each_part_of_a_large_batch_has_as_many_rows_as_fit(monkeypatch):
    monkeypatch.setattr(reduction, "MOST_RECORDED", 5)
    total = mean_cross_entropy.unrounded([0] * 5, [[0, 0]] * 5, reduction="sum")
    assert [part.operation.steps for part in total.operands] == [4, 4, 4]
    assert total.rounded() == 5 * LOG_2


def test_limits_are_inclusive(monkeypatch):
    monkeypatch.setattr(reduction, "MOST_DIFFERENTIATED", 2)
    assert gradient(mean_logistic_loss)([0, 0], [0, 0]) == [0.25, 0.25]
    assert mean_logistic_loss([0] * 3, [0] * 3) == LOG_2
    with refused(
        "scores is too large: inside a formula or a gradient, a loss takes at most 2 rows or cells"
    ):
        gradient(mean_logistic_loss)([0] * 3, [0] * 3)
    monkeypatch.setattr(linear_models, "MOST_PRODUCTS", 101)
    assert refmlc.logistic_gradient([[2]], [0], [0]) == ([1], 0.5)
    with pytest.raises(InputError, match=r"^X is too large for an exact gradient"):
        refmlc.logistic_gradient([[2, 2]], [0], [0, 0])


def test_what_has_no_weight_or_is_padding_is_not_computed():
    masked = [[0, 0], [-inf, -inf]]
    assert mean_cross_entropy([0, 0], masked, sample_weight=[1, 0]) == LOG_2
    assert mean_cross_entropy([0, 1], masked, ignore_index=1) == LOG_2
    assert focal_loss([0, 1], masked, class_weight={1: 0}, gamma=0) == LOG_2
    assert mean_cross_entropy([[1, 0], [0, 0]], masked, ignore_index=0) == LOG_2
    assert math.isnan(
        mean_cross_entropy([[9, 9]], [[0, 0]], ignore_index=9, zero_division=math.nan)
    )


def test_the_help_of_a_loss_explains_padding_and_reduction():
    @reduction.training_loss(lambda body, y: body(y))
    def loss(y):
        """A loss."""
        return y

    assert " ".join(loss.__doc__.split()) == (
        "A loss. ignore_index: a truth that marks padding, such as -100. Such a row or cell is in"
        ' neither the sum nor the denominator, and is 0 under "none". reduction: "mean", "sum", or'
        " \"none\" for each row's or cell's loss times its weight."
    )
    assert loss(1) == 1


def test_the_log_of_a_certain_probability_is_zero_from_below():
    assert repr(refmlc.log_sigmoid(inf)) == "-0.0"


def test_alpha_weighs_the_positives_and_padding_costs_nothing():
    options = {"reduction": "none", "ignore_index": 9}
    weighted = focal_loss([1, 0, 9], [0, 0, 0], gamma=0, alpha=0.25, **options)
    assert weighted == [LOG_2 / 4, pytest.approx(0.75 * LOG_2, rel=1e-15), 0]
    assert mean_logistic_loss([1, 9], [0, 0], **options) == [LOG_2, 0]
