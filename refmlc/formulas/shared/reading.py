"""Each reader checks the arguments of a public formula, makes them exact and applies its body."""

import math
from collections.abc import Callable

from refmlc.core.arguments import (
    MOST_NUMBERS,
    exact_index,
    exact_matrix,
    exact_number,
    exact_vector,
    exact_weights,
    without_reals,
)
from refmlc.core.errors import InputError, UndefinedError
from refmlc.core.inputs import (
    EXTENDED,
    NON_NEGATIVE,
    PROBABILITY,
    SCORE,
    Data,
    Scalar,
    column_names,
    holds_rows,
    read_data,
    read_label,
    read_signs,
    require_aligned,
    require_distribution,
    require_same_length,
    require_same_names,
    row_names,
)
from refmlc.core.inputs.sequences import require_at_most
from refmlc.core.number import Real, Vector, enclosures, real, times, total
from refmlc.core.number.derivatives import varies

MASKED = real(-math.inf)


def a_score(body: Callable[[Real], Real], z: Scalar) -> Real:
    return body(exact_number(z, "z", EXTENDED))


class _ZeroFromBelow(Real):
    def __init__(self) -> None:
        self.enclosure, self.operation = enclosures.ZERO, None

    def rounded(self) -> float:
        return -0.0


def a_score_for_a_logarithm(body: Callable[[Real], Real], z: Scalar) -> Real:
    """The log of a probability that tends to 1 rounds to -0.0, at z = inf as at z = 800."""
    return a_score(body, z) or _ZeroFromBelow()


def any_scores(body: Callable[[Vector], Real], z: Data) -> Real:
    return body(exact_vector(z, "z", SCORE))


def class_scores(body: Callable[[Vector], Vector], z: Data) -> Vector:
    return body(with_a_finite_score(exact_vector(z, "z", SCORE)))


def with_a_finite_score(scores: Vector, place: str = "") -> Vector:
    if all(score == MASKED for score in scores):
        raise UndefinedError(
            f"softmax is 0/0 when every score{place} is -inf", "Give one class a finite score"
        )
    return scores


def a_sign_and_a_score(body: Callable[[int, Real], Real], y: Scalar, score: Scalar) -> Real:
    label = y if type(y) is int else read_label(without_reals(y), "y")
    if label not in (-1, 0, 1):
        raise InputError(f"y is {label!r}, but must be 1, or else -1 or 0")
    return body(1 if label == 1 else -1, exact_number(score, "score", EXTENDED))


def a_class_and_scores(body: Callable[[int, Vector], Real], y: Scalar, scores: Data) -> Real:
    z = with_a_finite_score(exact_vector(scores, "scores", SCORE))
    if type(scores) is not list:
        require_same_names("the order of the classes", range(len(z)), "scores", row_names(scores))
    return body(exact_index(y, "y", len(z)), z)


def a_model_and_an_input(
    body: Callable[[Vector, Vector, Real], Real], weights: Data, x: Data, intercept: Scalar = 0
) -> Real:
    require_aligned(weights=weights, x=x)
    w, inputs = exact_vector(weights, "weights"), exact_vector(x, "x")
    require_same_length("weights", len(w), "x", len(inputs))
    return body(w, inputs, exact_number(intercept, "intercept"))


def two_costs(
    body: Callable[[Real, Real], Real], *, cost_fp: Scalar = 1, cost_fn: Scalar = 1
) -> Real:
    false_alarm = exact_number(cost_fp, "cost_fp", NON_NEGATIVE)
    miss = exact_number(cost_fn, "cost_fn", NON_NEGATIVE)
    if not false_alarm and not miss:
        raise UndefinedError(
            "cost_fp / cost_fn is 0/0, so no threshold is best", "Make one positive"
        )
    return body(false_alarm, miss)


def binary_labels(y: object) -> list[int]:
    """0/1 or −1/+1, as 0/1."""
    return [int(label == 1) for label in read_signs(without_reals(y), "y").values]


def marginals_and_labels(
    body: Callable[[Vector, list[int]], Real], marginals: Data, y: Data
) -> Real:
    require_aligned(marginals=marginals, y=y)
    probabilities, labels = exact_vector(marginals, "marginals", PROBABILITY), binary_labels(y)
    require_same_length("marginals", len(probabilities), "y", len(labels))
    return body(probabilities, labels)


def two_distributions(
    body: Callable[[Vector, Vector], Real], p: Data, q: Data, *, sample_weight: Data | None = None
) -> Real:
    require_aligned(p=p, q=q, sample_weight=sample_weight)
    require_same_names("p", column_names(p), "q", column_names(q))
    first, second = distributions(p, "p"), distributions(q, "q")
    require_same_length("p", len(first), "q", len(second))
    require_same_length("a distribution of p", len(first[0]), "one of q", len(second[0]))
    weights = exact_weights(sample_weight, len(first), "p's list of distributions")
    if any(p_k.operation and not p_k and varies(p_k) for row in first for p_k in row):
        raise UndefinedError("kl_divergence has no gradient by a p of 0, where its slope is -inf")
    return total(map(times, weights, map(body, first, second))) / total(weights)


def distributions(values: object, name: str) -> list[Vector]:
    """One distribution, or a row for each of several."""
    data = read_data(values, name)
    require_at_most(MOST_NUMBERS // 2, data, name)
    if is_matrix := holds_rows(data):
        rows = exact_matrix(data, name, PROBABILITY).rows
    else:
        rows = [exact_vector(data, name, PROBABILITY)]
    require_sums_of_one(rows, lambda row: f"{name}[{row}]" if is_matrix else name)
    return rows


def require_sums_of_one(rows: list[Vector], place: Callable[[int], str]) -> None:
    require_distribution([[cell.rounded() for cell in row] for row in rows], place)
