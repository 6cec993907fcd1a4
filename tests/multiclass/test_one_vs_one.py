from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refmlc import fit_logistic, fit_one_vs_one
from refmlc.multiclass.coupling import couple
from tests.multiclass.learners import PROBES, Recorder, scores, scripted

PAIRS = list(combinations(range(4), 2))


def duelling(values, n_classes, method="decision_function"):
    return fit_one_vs_one([[0]] * n_classes, range(n_classes), learner=scripted(values, method))


def test_each_pair_sees_only_its_own_rows():
    learner = Recorder()
    fit_one_vs_one([[1], [2], [3]], ["z", "x", "y"], learner=learner, sample_weight=[4, 5, 6])
    assert learner.calls == [
        ([[2], [3]], [0, 1], [5, 6]),
        ([[1], [2]], [1, 0], [4, 5]),
        ([[1], [3]], [1, 0], [4, 6]),
    ]


@given(st.lists(scores, min_size=6, max_size=6))
def test_one_vs_one_takes_votes_then_margin_then_the_first(values):
    table = dict(zip(PAIRS, map(Fraction, values)))

    def standing(k):
        above, below = [table[i, k] for i in range(k)], [table[k, j] for j in range(k + 1, 4)]
        return sum(f >= 0 for f in above) + sum(f < 0 for f in below), sum(above) - sum(below), -k

    assert duelling(values, 4).predict([[0]]) == [max(range(4), key=standing)]


def test_a_circle_of_wins():
    assert duelling([1, -1, 1], 3).predict([[0]]) == [0]
    assert duelling([1, -1, 2], 3).predict([[0]]) == [2]
    assert duelling([1, -1, 2], 3).decision_function([[0]]) == [
        pytest.approx([1, 5 / 6, 7 / 6], rel=1e-12)
    ]
    assert duelling([1, 0, 1], 3, "predict").decision_function([[0]]) == [[1, 1, 1]]
    assert duelling([1, 1, 0], 3, "predict").decision_function([[0]]) == [[0, 2, 1]]


def test_two_classes_are_the_binary_model():
    rows, y = [[-2], [0], [1], [3]], [5, 7, 5, 7]
    model, binary = fit_one_vs_one(rows, y), fit_logistic(rows, y)
    assert model.predict(PROBES) == binary.predict(PROBES)
    assert model.predict_proba([*PROBES, [900]]) == binary.predict_proba([*PROBES, [900]])


@given(st.lists(st.integers(1, 1000), min_size=2, max_size=6))
def test_coupling_recovers_a_distribution_from_its_pairs(counts):
    within = [second / (first + second) for first, second in combinations(counts, 2)]
    coupled = duelling(within, len(counts), "predict_proba").predict_proba([[0]])
    assert coupled == [pytest.approx([count / sum(counts) for count in counts], abs=1e-13)]


@given(st.lists(st.floats(0, 1) | st.sampled_from([0, 1]), min_size=6, max_size=6))
def test_no_shift_of_probability_improves_the_coupling(seconds):
    def misfit(p):
        return sum((r * p[i] - (1 - r) * p[j]) ** 2 for (i, j), r in zip(PAIRS, seconds))

    best = couple(4, [(1 - r, r) for r in seconds])
    assert min(best) >= 0 and sum(best) == pytest.approx(1, abs=1e-15)
    for i, j in PAIRS:
        for step in (1e-6, -1e-6):
            moved = [p + step * ((k == i) - (k == j)) for k, p in enumerate(best)]
            assert misfit(moved) > misfit(best)
