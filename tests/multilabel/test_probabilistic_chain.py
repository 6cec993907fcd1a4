import math
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refmlc import InputError, chain_rule_joint, fit_classifier_chain, fit_probabilistic_chain
from refmlc.multilabel.inference import best_for_f1_score
from tests.multiclass.learners import TAGS, X, lookup, scores

BEGINNINGS = [labels for size in range(4) for labels in product((0, 1), repeat=size)]
GAINS = {
    "subset_accuracy": lambda y, h: y == h,
    "hamming_loss": lambda y, h: -sum(a != b for a, b in zip(y, h)),
    "f1_score": lambda y, h: (
        Fraction(2 * sum(a & b for a, b in zip(y, h)), sum(y + h)) if any(y + h) else 1
    ),
}


def tables(values):
    """An answer for each beginning of a set of up to four labels."""
    return st.lists(values, min_size=15, max_size=15).map(lambda v: dict(zip(BEGINNINGS, v)))


conditionals = tables(st.integers(0, 8).map(lambda eighths: eighths / 8))
widths = st.integers(1, 4)


def chain_of(conditional, width, method="predict_proba", fit=fit_probabilistic_chain, **options):
    Y = [[0] * width, [1] * width]
    return fit([[0], [1]], Y, learner=lookup(conditional, method), **options)


def enumerated(table, width):
    return {y: chain_rule_joint.exact(table.get, y) for y in product((0, 1), repeat=width)}


@given(conditionals, widths)
def test_the_joint_is_the_chain_rule_and_sums_to_one(table, width):
    model, joint = chain_of(table.get, width), enumerated(table, width)
    [ours] = model.predict_joint([[0]])
    assert list(ours.items()) == [(y, p) for y, p in joint.items() if p]
    assert sum(ours.values()) == 1
    marginals = [sum(p for y, p in joint.items() if y[label]) for label in range(width)]
    assert model.predict_proba([[0]]) == [marginals]


@given(conditionals, widths)
def test_each_prediction_is_optimal_against_enumeration(table, width):
    joint = {y: int(p * 8**width) for y, p in enumerated(table, width).items()}
    for metric, gain in GAINS.items():
        expected = {h: sum(p * gain(y, h) for y, p in joint.items() if p) for h in joint}
        [ours] = chain_of(table.get, width, metric=metric).predict([[0]])
        size = sum if metric == "f1_score" else len
        assert tuple(ours) == max(joint, key=lambda h: (expected[h], size(h), h))


@given(tables(scores), widths, st.sampled_from(list(GAINS)))
def test_a_beam_of_one_is_the_greedy_chain(table, width, metric):
    order = range(width)[::-1]
    beam = chain_of(table.get, width, "decision_function", beam=1, metric=metric, order=order)
    greedy = chain_of(table.get, width, "decision_function", fit_classifier_chain, order=order)
    assert beam.predict([[0]]) == greedy.predict([[0]])


@given(conditionals, widths)
def test_a_beam_that_holds_every_set_is_exact(table, width):
    wide, exact = chain_of(table.get, width, beam=2**width), chain_of(table.get, width)
    assert wide.predict_joint([[0]]) == exact.predict_joint([[0]])
    assert wide.predict([[0]]) == exact.predict([[0]])


def test_greedy_mode_and_marginals_can_all_differ():
    table = {(): 0.6, (0,): 0, (1,): 0.55}
    model = chain_of(table.get, 2)
    assert model.predict([[0]]) == [[0, 0]]
    assert model.predict([[0]], metric="hamming_loss") == [[1, 0]]
    assert chain_of(table.get, 2, beam=1).predict([[0]]) == [[1, 1]]
    [held] = chain_of(table.get, 2, beam=2).predict_joint([[0]])
    assert held == pytest.approx({(0, 0): 40 / 73, (1, 1): 33 / 73}, rel=1e-12)


def test_outputs_are_in_column_order_and_in_the_callers_signs():
    learner = lookup({(): 0.25, (0,): 1, (1,): 0.5, (0, 1): 0, (1, 0): 0, (1, 1): 0}.get)
    model = fit_probabilistic_chain(
        [[0], [1]], [[-1] * 3, [1] * 3], order=[1, 2, 0], learner=learner
    )
    assert model.predict_joint([[0]]) == [
        {(-1, -1, 1): 0.75, (-1, 1, -1): 0.125, (-1, 1, 1): 0.125}
    ]
    assert model.predict_proba([[0]]) == [[0, 0.25, 0.875]]


def test_each_row_has_its_own_joint_under_logistic_links():
    model = fit_probabilistic_chain(X, TAGS)
    links = model.chain.models
    for x, mode, joint in zip(X, model.predict(X), model.predict_joint(X), strict=True):
        assert len(joint) == 8 and tuple(mode) == max(joint, key=joint.get)
        for y, p in joint.items():
            factors = [
                link.predict_proba([[*x, *y[:at]]])[0][y[at]] for at, link in enumerate(links)
            ]
            assert p == pytest.approx(math.prod(factors), rel=1e-14)


def test_the_mode_is_found_without_visiting_every_set():
    asked = []

    def conditional(labels):
        asked.append(labels)
        return 0.99

    assert chain_of(conditional, 16).predict([[0]]) == [[1] * 16] and len(asked) == 32


def test_a_wide_level_is_asked_in_batches(monkeypatch):
    monkeypatch.setattr("refmlc.multilabel.probabilistic_chain.BATCH_ROWS", 3)
    table = {labels: (1 + at % 3) / 4 for at, labels in enumerate(BEGINNINGS)}
    assert chain_of(table.get, 4).predict_joint([[0]] * 2) == [enumerated(table, 4)] * 2


def test_only_as_many_rows_go_in_step_as_fill_a_batch(monkeypatch):
    monkeypatch.setattr("refmlc.multilabel.probabilistic_chain.BATCH_ROWS", 16)
    lengths = []
    chain_of(lambda labels: lengths.append(len(labels)) or 0.5, 3).predict_joint([[0]] * 3)
    # A row has 8 sets, so two rows go first, and then the third.
    assert lengths == [0] * 2 + [1] * 4 + [2] * 8 + [0] + [1] * 2 + [2] * 4


def test_a_marginal_of_one_half_is_on():
    assert chain_of(lambda _: 0.5, 1, metric="hamming_loss").predict([[0]]) == [[1]]


@pytest.mark.slow
def test_a_beam_does_not_underflow():
    model = chain_of(lambda _: 0.5, 1100, beam=1)  # Each set has probability 2^-1100.
    assert model.predict_joint([[0]]) == [{(1,) * 1100: 1}]


def test_the_best_f1_can_be_the_empty_set():
    assert best_for_f1_score({(0, 0): 2, (1, 1): 1}) == (0, 0)
    assert best_for_f1_score({(0, 0): 1, (1, 1): 1}) == (1, 1)
    assert best_for_f1_score({(0,): 5, (1,): 4}) == (0,)


def test_a_tie_in_f1_is_exact_however_large_the_weights():
    assert best_for_f1_score({(0,): 2**53 + 1, (1,): 2**53 + 1}) == (1,)


def test_exact_inference_is_refused_before_any_fit():
    with pytest.raises(InputError, match=r"^Y has 17 labels, .* at most 16 labels; .* beam=10"):
        fit_probabilistic_chain([[0], [1]], [[0] * 17, [1] * 17], learner=lambda X, y: 1 / 0)


def test_bad_options_are_refused():
    with pytest.raises(InputError, match=r"^beam is 0, but .* from 1 to 65,536"):
        fit_probabilistic_chain(X, TAGS, beam=0)
    with pytest.raises(InputError, match=r"^metric is 'f1', but must be one of"):
        fit_probabilistic_chain(X, TAGS, metric="f1")
    with pytest.raises(InputError, match=r"^metric is 'f1', but must be one of"):
        chain_of(lambda _: 1, 1).predict([[0]], metric="f1")
