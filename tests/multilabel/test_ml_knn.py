from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refmlc import InputError, fit_ml_knn
from refmlc.multilabel.neighbours import Neighbourhoods
from tests.multiclass.learners import PROBES, TAGS, X, bits, outputs

cells = st.integers(-2, 2) | st.sampled_from([0.1, 0.1 + 2**-56, 5e-324, 1.7e308, -1.7e308])
points = st.tuples(cells, cells)
examples = st.lists(
    st.tuples(points, st.integers(0, 3).map(lambda number: bits(number, 2))), min_size=4, max_size=8
)


def by_the_paper(data, new, k, s):
    """Zhang and Zhou's pseudo-code, step by step, on exact distances."""
    data, m = sorted(data), len(data)

    def count(x, label, others):
        def distance(example):
            return sum((Fraction(a) - Fraction(b)) ** 2 for a, b in zip(x, example[0]))

        return sum(y[label] for _, y in sorted(others, key=distance)[:k])

    posteriors = []
    for label in range(2):
        prior = Fraction(s + sum(y[label] for _, y in data)) / (2 * s + m)
        c = [[0] * (k + 1), [0] * (k + 1)]
        for i, (x, y) in enumerate(data):
            c[y[label]][count(x, label, data[:i] + data[i + 1 :])] += 1
        j = count(new, label, data)
        off, on = (Fraction(s + c[b][j]) / (s * (k + 1) + sum(c[b])) for b in (0, 1))
        posteriors.append(prior * on / (prior * on + (1 - prior) * off))
    return posteriors


@given(examples, points, st.integers(1, 3), st.sampled_from([1, 2, Fraction(1, 3)]))
def test_ml_knn_is_the_papers_algorithm(data, new, k, s):
    expected = by_the_paper(data, new, k, s)
    assert outputs(fit_ml_knn(*zip(*data), k=k, smoothing=s), [new]) == {
        "predict": [[int(2 * p >= 1) for p in expected]],
        "predict_proba": [list(map(float, expected))],
    }


@given(examples, points, st.lists(st.integers(0, 3), min_size=4, max_size=4))
def test_ml_knn_takes_weights_as_repeats_in_any_row_order(data, new, counts):
    weights = [1, 2, 1, 1, *counts][: len(data)]
    repeated = [example for example, weight in zip(data, weights) for _ in range(weight)]
    weighted = fit_ml_knn(*zip(*data), k=3, sample_weight=weights)
    assert outputs(weighted, [new]) == outputs(fit_ml_knn(*zip(*repeated[::-1]), k=3), [new])


def test_a_row_is_not_its_own_neighbour():
    # Each row's nearest other row has the opposite label, and the model learns just that.
    model = fit_ml_knn([[0], [1], [10], [11]], [[0], [1], [0], [1]], k=1)
    assert outputs(model, [[0], [1]]) == {"predict": [[1], [0]], "predict_proba": [[0.75], [0.25]]}


def test_a_count_of_fractional_weights_is_rounded_half_up():
    def count(weight):
        model = fit_ml_knn([[0], [1], [2]], [[1], [0], [0]], k=1, sample_weight=[weight, 1, 1])
        return model.neighbourhoods.counts([0])

    assert (count(0.25), count(0.5)) == ([0], [1])


def test_a_constant_label_is_predicted_and_signs_come_back():
    model = fit_ml_knn([[0], [1], [2]], [[1, -1]] * 3, k=2)
    assert (model.k, model.predict(PROBES)) == (2, [[1, -1]] * len(PROBES))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "k is 10, but X has 6 rows, and a row is not its own neighbour"),
        ({"k": 6}, "k is 6, but X has 6 rows"),
        ({"k": 3, "sample_weight": [0.5] * 6}, "k is 3, but X weighs 3 rows"),
        ({"k": 0}, "k is 0, but must be a whole number of at least 1"),
        ({"k": 1, "smoothing": 0}, "smoothing is 0, but must be positive"),
        ({"k": 1, "smoothing": -1}, "smoothing is -1"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match="^" + message):
        fit_ml_knn(X, TAGS, **options)


def test_the_oracle_does_not_judge_what_a_tie_in_distance_could_change():
    from refmlc.oracle.reference.margins import clear_predictions

    inputs = {"X": [[0], [1], [10], [11]], "Y": [[0], [0], [1], [1]], "k": 1}
    new = {"X_new": [[0.5], [5.5], [12]]}
    assert clear_predictions(fit_ml_knn, inputs | new) == ([[0], [0], [1]], [True, False, True])
    inputs["X"] = [[0], [1], [2], [11]]  # The second row is as near to a 0 as to a 1.
    assert clear_predictions(fit_ml_knn, inputs | new)[1] == [False] * 3


def test_ten_neighbours_and_laplaces_smoothing_are_the_default():
    rows, Y = [[k] for k in range(12)], [[k % 3 == 0] for k in range(12)]
    usual, given = fit_ml_knn(rows, Y), fit_ml_knn(rows, Y, k=10, smoothing=1)
    assert usual.predict_proba(rows) == given.predict_proba(rows)


def neighbourhoods(weights, k, scale=1):
    """Points at 1, −1, 3, 5 and so on, of which only the second has the label."""
    points = [(1,), (-1,), (3,), (5,)][: len(weights)]
    return Neighbourhoods(points, [(point == (-1,),) for point in points], weights, scale, k)


def test_a_count_of_weighted_neighbours_is_rounded_with_a_half_going_up():
    assert [neighbourhoods((10 - on, on), 1, 10).counts([0]) for on in (0, 4, 5)] == [[0], [0], [1]]


def test_a_tie_needs_rows_that_are_left_out():
    ties = [neighbourhoods((2, 2, 2), k, 2).has_tie([0], None, 1e-9) for k in (1, 2)]
    assert ties == [True, False]
    assert not neighbourhoods((1, 1), 1).has_tie([0.2], None, 0.1)
