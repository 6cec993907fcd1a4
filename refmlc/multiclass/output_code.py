"""Error-correcting output codes: the class whose word is nearest to the models' answers."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from operator import getitem
from typing import Literal, Unpack

from refmlc.core.inputs import (
    Data,
    Label,
    PlainNumber,
    common_scale,
    flattened,
    in_rows,
    read_choice,
)
from refmlc.learners.draws import read_seed
from refmlc.learners.fitted import Fitted
from refmlc.learners.rows import Rows
from refmlc.learners.scores import bounded
from refmlc.learners.strategy import Training, options_read_by
from refmlc.learners.training import Trainer
from refmlc.linear.features import Features
from refmlc.multiclass.code_books import CodeBook, read_code
from refmlc.multiclass.reduction import Reduction, classes_in, multiclass_strategy

Decoding = Literal["loss", "hamming", "euclidean"]
Terms = tuple[PlainNumber, ...]
Cost = Callable[[int, float], Terms]
"""The cost of a model's answer to a class with some mark, as terms that are added exactly."""

MARKS = 0, 1, -1  # In this order, a mark is its own index.


def loss_cost(mark: int, score: float) -> tuple[float, float]:
    """log(1 + e^(−m·f)), in two parts, so that loss(f) − loss(−f) is −f however small f is."""
    margin = mark * score
    return max(-margin, 0.0), math.log1p(math.exp(-abs(margin)))


def hamming_cost(mark: int, sign: float) -> tuple[float]:
    """0 if the two agree, 1 if they differ, and 1/2 for a class that the model did not see."""
    return ((1 - mark * sign) / 2,)


def euclidean_cost(mark: int, score: float) -> tuple[Fraction]:
    """(m − f)²."""
    return ((mark - Fraction(score)) ** 2,)


COSTS: dict[Decoding, Cost] = {
    "loss": loss_cost,
    "hamming": hamming_cost,
    "euclidean": euclidean_cost,
}


def distances(book: CodeBook, scores: Sequence[float], cost: Cost) -> list[Fraction]:
    """Σⱼ cost(Mₖⱼ, fⱼ) for each word Mₖ, exactly. A column has three costs, however many words.

    >>> list(map(float, distances(((1, 1, 1), (-1, 0, 1)), [1, -1, 1], hamming_cost)))
    [1.0, 1.5]
    """
    costs = [[cost(mark, f) for mark in MARKS] for f in scores]
    return sums_by_word(book, costs)  # For each word, Σⱼ costs[j][word[j]].


def sums_by_word(book: CodeBook, costs: list[list[Terms]]) -> list[Fraction]:
    """The exact sums, in integers over one denominator."""
    every_cost = flattened(costs)
    terms, denominator = common_scale(flattened(every_cost))
    totals = list(map(sum, in_rows(terms, max(map(len, every_cost), default=1))))
    columns = in_rows(totals, len(MARKS))
    return [Fraction(sum(map(getitem, columns, word)), denominator) for word in book]


def nearest(book: CodeBook, scores: Sequence[float], cost: Cost) -> int:
    """The first word at the least distance. Only a near tie needs the exact sums."""
    with suppress(OverflowError):
        columns = [[math.fsum(cost(mark, f)) for mark in MARKS] for f in scores]
        rough = [math.fsum(map(getitem, columns, word)) for word in book]
        close = min(rough) * (1 + 1e-12) + 1e-300  # No cost is negative, so none cancels.
        if len(contenders := [k for k, distance in enumerate(rough) if distance <= close]) == 1:
            return contenders[0]
    exact = distances(book, scores, cost)
    return exact.index(min(exact))


def _signs(binary: Fitted, x: Features) -> list[float]:
    return [1.0 if on else -1.0 for on in binary.decisions(x)]


@dataclass(frozen=True, repr=False)
class OutputCodeModel(Reduction):
    """`code[k]` is the word of `classes[k]`, and `models[j]` predicts column j."""

    _book: CodeBook
    decoding: Decoding

    @property
    def code(self) -> list[list[int]]:
        """The code book: a row of -1, 0 and 1 for each class."""
        return list(map(list, self._book))

    def decision_function(self, X: Data) -> list[list[float]]:
        """Minus the distance to each class's word, for each row."""
        rows = (distances(self._book, f, COSTS[self.decoding]) for f in self._answers(X))
        return [bounded([-distance for distance in row]) for row in rows]

    def predict(self, X: Data) -> list[Label]:
        """The class whose word is nearest; among equals, the first."""
        cost = COSTS[self.decoding]
        return [self._classes[nearest(self._book, f, cost)] for f in self._answers(X)]

    def _answers(self, X: Data) -> Iterator[list[float]]:
        return self._ask_each_model(_signs if self.decoding == "hamming" else Fitted.scores, X)


def _reading_options(
    body: Callable[[Rows, list[Label], Trainer, CodeBook, Decoding], OutputCodeModel],
    X: Rows,
    y: list[Label],
    learner: Trainer,
    /,
    *,
    code: Literal["dense", "sparse", "exhaustive", "one-vs-rest"] | Data = "dense",
    decoding: Decoding = "loss",
    seed: int = 0,
    **_: Unpack[Training],
) -> OutputCodeModel:
    if read_choice(decoding, "decoding", tuple(COSTS)) != "hamming":
        learner.require_scores("any decoding but 'hamming'")
    return body(X, y, learner, read_code(code, classes_in(y), read_seed(seed)), decoding)


@multiclass_strategy
@options_read_by(_reading_options)
def fit_output_code(
    X: Rows, y: list[Label], learner: Trainer, book: CodeBook, decoding: Decoding
) -> OutputCodeModel:
    """A binary model fⱼ for each column of a code book M; ŷ = argminₖ Σⱼ cost(Mₖⱼ, fⱼ(x)).

    code: "dense" or "sparse" for a random book, "exhaustive", "one-vs-rest", or a matrix of
        -1, 0 and 1 with a row for each class in sorted order.
    decoding: the cost: "loss" is log(1 + e^(−m·f)), "hamming" counts the models that disagree,
        and "euclidean" is (m − f)².
    seed: chooses the random book.

    >>> model = fit_output_code([[0, 0], [4, 0], [0, 4]], ["a", "b", "c"], code="exhaustive")
    >>> model.code
    [[1, 1, 1], [-1, -1, 1], [-1, 1, -1]]
    >>> model.predict([[5, 1], [1, 5]])
    ['b', 'c']

    Spec: multiclass.md#fit_output_code
    """
    classes, models = classes_in(y), []
    for column in zip(*book):
        mark = dict(zip(classes, column))
        rows = [row for row, label in enumerate(y) if mark[label] != 0]
        models.append(learner(X.select(rows), [mark[y[row]] == +1 for row in rows]))
    return OutputCodeModel(X.header, classes, models, book, decoding)
