"""Laws of the metrics that correct for chance."""

from fractions import Fraction
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from refmlc import (
    auroc,
    balanced_accuracy,
    cohen_kappa,
    likelihood_ratios,
    matthews_correlation,
    negative_predictive_value,
    precision,
)
from tests.drawing import (
    BOTH_CLASSES,
    binary_with_both,
    bits,
    classes,
    columns,
    positive,
    rows_of,
    weighted_mean,
)

varied = columns(classes, classes, holding=[(0, 1), (1, 0)])
penalties = st.sampled_from([None, "linear", "quadratic"])


@given(binary_with_both)
def test_balanced_accuracy_is_the_roc_area_of_hard_predictions(data):
    """With two classes it is the ROC area of the hard predictions"""
    y, p, w = data
    assert balanced_accuracy.exact(y, p, sample_weight=w) == auroc.exact(y, p, sample_weight=w)


@given(rows_of(positive, 3), rows_of(positive, 3), penalties)
def test_a_prediction_independent_of_the_truth_scores_zero(true, predicted, penalty):
    """A prediction that is independent of the truth scores 0 (balanced accuracy, if adjusted)"""
    y, p = zip(*product(range(3), repeat=2))
    w = [Fraction(a) * Fraction(b) for a, b in product(true, predicted)]
    assert balanced_accuracy.exact(y, p, adjusted=True, sample_weight=w) == 0
    assert matthews_correlation(y, p, sample_weight=w) == 0
    assert cohen_kappa.exact(y, p, weights=penalty, sample_weight=w) == 0


@given(varied, penalties)
def test_agreement_is_symmetric_and_one_when_perfect(data, penalty):
    """It is symmetric in its arguments, lies from −1 to 1, and is 1 for a perfect prediction"""
    y, p, w = data
    for metric, options in (matthews_correlation, {}), (cohen_kappa.exact, {"weights": penalty}):
        pairs = (y, p), (p, y), (y, y)
        forward, backward, perfect = (metric(*pair, sample_weight=w, **options) for pair in pairs)
        assert -1 <= forward == backward <= perfect == 1


@given(columns(bits, bits, holding=[(0, 0), (1, 1)]))
def test_inverting_a_binary_prediction_negates_the_correlation(data):
    """Inverting a binary prediction changes only its sign"""
    y, p, w = data
    inverted = matthews_correlation(y, [1 - guess for guess in p], sample_weight=w)
    assert inverted == -matthews_correlation(y, p, sample_weight=w)


@given(columns(bits, bits, holding=[(*truth, guess) for truth in BOTH_CLASSES for guess in (0, 1)]))
def test_likelihood_ratios_update_the_odds(data):
    """The odds of a positive after a prediction are the odds before it times its ratio"""
    y, p, w = data

    def odds(chance):
        return chance / (1 - chance)

    prior, ratios = odds(weighted_mean(y, w)), likelihood_ratios.exact(y, p, sample_weight=w)
    assert prior * ratios.positive == odds(precision.exact(y, p, sample_weight=w))
    assert prior * ratios.negative == 1 / odds(
        negative_predictive_value.exact(y, p, sample_weight=w)
    )
