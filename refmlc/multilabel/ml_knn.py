"""ML-kNN: Bayes' rule, for each label, on how many of a row's neighbours have it."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import update_wrapper
from typing import Protocol

from refmlc.core.errors import InputError
from refmlc.core.inputs import NON_NEGATIVE, Data, Scalar, read_number
from refmlc.learners.rows import Rows
from refmlc.learners.scores import HALF, by_row
from refmlc.multilabel.label_sets import LabelMatrix, read_examples
from refmlc.multilabel.neighbours import Neighbourhoods, read_k
from refmlc.multilabel.strategy import MultilabelModel

Tally = dict[int, Fraction]
"""How many rows had each count of neighbours with the label."""


def posterior(j: int, on: Tally, off: Tally, k: int, s: Fraction) -> Fraction:
    """P(the label is on ∣ j of k neighbours have it), with each frequency smoothed by s.

    >>> posterior(1, {1: Fraction(2)}, {0: Fraction(2)}, k=1, s=Fraction(1))
    Fraction(3, 4)
    """
    n_on, n_off = sum(on.values()), sum(off.values())
    prior = (s + n_on) / (2 * s + n_on + n_off)
    likelihood_on = (s + on.get(j, 0)) / (s * (k + 1) + n_on)
    likelihood_off = (s + off.get(j, 0)) / (s * (k + 1) + n_off)
    return prior * likelihood_on / (prior * likelihood_on + (1 - prior) * likelihood_off)


@dataclass(frozen=True, repr=False)
class MlKnnModel(MultilabelModel):
    """The training rows, and for each label the tallies of the rows that have it and lack it."""

    neighbourhoods: Neighbourhoods
    _tallies: Sequence[tuple[tuple[tuple[int, Fraction], ...], ...]]
    _smoothing: Fraction

    @property
    def k(self) -> int:
        """The number of neighbours."""
        return self.neighbourhoods.k

    def predict(self, X: Data) -> list[list[int]]:
        """The labels whose posterior is at least one half."""
        return self._coded_like_Y([p >= HALF for p in row] for row in self._posteriors(X))

    def predict_proba(self, X: Data) -> list[list[float]]:
        """The posterior of each label, for each row."""
        return [list(map(float, row)) for row in self._posteriors(X)]

    def _posteriors(self, X: Data) -> list[list[Fraction]]:
        counts = zip(*map(self.neighbourhoods.counts, self._inputs.read(X).rows))
        columns = []
        for column, (off, on) in zip(counts, self._tallies):
            given = {
                j: posterior(j, dict(on), dict(off), self.k, self._smoothing) for j in {*column}
            }
            columns.append([given[j] for j in column])
        return by_row(columns)


class MlKnnStrategy(Protocol):
    """`fit_ml_knn`, as users call it."""

    def __call__(
        self,
        X: Data,
        Y: Data,
        *,
        k: int = 10,
        smoothing: Scalar = 1,
        sample_weight: Data | None = None,
    ) -> MlKnnModel: ...


def _reading_arguments(
    body: Callable[[Rows, LabelMatrix, int, Fraction], MlKnnModel],
) -> MlKnnStrategy:
    def fit(
        X: Data, Y: Data, *, k: int = 10, smoothing: Scalar = 1, sample_weight: Data | None = None
    ) -> MlKnnModel:
        if not (s := Fraction(read_number(smoothing, "smoothing", NON_NEGATIVE))):
            raise InputError(
                "smoothing is 0, but must be positive, or a count that no training row had is 0/0"
            )
        rows, labels = read_examples(X, Y, sample_weight)
        return body(rows, labels, read_k(k, rows), s)

    vars(fit)["__signature__"] = inspect.signature(fit)
    update_wrapper(fit, body, assigned=("__module__", "__name__", "__qualname__", "__doc__"))
    return fit


@_reading_arguments
def fit_ml_knn(X: Rows, Y: LabelMatrix, k: int, smoothing: Fraction) -> MlKnnModel:
    """ŷₗ = 1 where P(yₗ = 1 ∣ j of the k nearest rows have l) ≥ 1/2, by Bayes' rule.

    k: the number of neighbours. A training row is not its own.
    smoothing: what is added to each frequency, above 0. At 1 it is Laplace's rule.
    sample_weight: how many rows each row stands for, as a neighbour too.

    >>> X, Y = [[0], [1], [2], [7], [8], [9]], [[0, 1]] * 3 + [[1, 0]] * 3
    >>> fit_ml_knn(X, Y, k=2).predict_proba([[8]])
    [[0.8, 0.2]]

    Spec: multilabel.md#fit_ml_knn
    """
    neighbourhoods = Neighbourhoods.of(X, Y, k)
    # For each label, a tally of the rows where it is off, and one of the rows where it is on.
    tallies: list[list[Tally]] = [[{}, {}] for _ in Y.labels]
    for y, weight, neighbours_with in neighbourhoods.leave_one_out():
        for label in Y.labels:
            tally, j = tallies[label][y[label]], neighbours_with[label]
            tally[j] = tally.get(j, 0) + weight
    return MlKnnModel(X.header, Y.header, neighbourhoods, _frozen(tallies), smoothing)


def _frozen(tallies: list[list[Tally]]) -> list[tuple[tuple[tuple[int, Fraction], ...], ...]]:
    return [tuple(tuple(sorted(tally.items())) for tally in pair) for pair in tallies]
