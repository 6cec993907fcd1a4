"""Error-correcting output codes: the class whose word is nearest to the models' answers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import getitem
from typing import Literal

from refmlc.core.inputs import Data, Label, common_scale, in_rows, read_choice
from refmlc.linear import fit_logistic
from refmlc.multiclass.code_books import CodeBook, code_splits, read_code
from refmlc.multiclass.draws import read_seed
from refmlc.multiclass.scores import HALF, bounded
from refmlc.multiclass.splits import Reduction, by_row, read_classes
from refmlc.multiclass.training import Executor, Learner, Progress, read_training

Decoding = Literal["loss", "hamming", "euclidean"]


def _hamming(entry: int, score: float) -> Fraction:
    return (1 - entry * (1 if score >= 0 else -1)) * HALF


def _euclidean(entry: int, score: float) -> Fraction:
    return (entry - Fraction(score)) ** 2


def _logistic_loss(entry: int, score: float) -> Fraction:
    # The two parts are added exactly, so that loss(z) − loss(−z) is −z however small z is.
    margin = entry * score
    return Fraction(max(-margin, 0)) + Fraction(math.log1p(math.exp(-abs(margin))))


COSTS: dict[Decoding, Callable[[int, float], Fraction]] = {
    "loss": _logistic_loss,
    "hamming": _hamming,
    "euclidean": _euclidean,
}


def distances(book: CodeBook, scores: Sequence[float], decoding: Decoding) -> list[Fraction]:
    """Σⱼ cost(Mₖⱼ, fⱼ) for each word Mₖ, summed exactly, so that a tie is a tie.

    >>> distances(((1, 1, 1), (-1, 0, 1)), [2.0, -3.0, 0.0], "hamming")
    [Fraction(1, 1), Fraction(3, 2)]
    """
    cost = COSTS[decoding]
    scaled, scale = common_scale([cost(entry, score) for score in scores for entry in (0, 1, -1)])
    by_entry = in_rows(scaled, 3)  # In this order, an entry is its own index.
    return [Fraction(sum(map(getitem, by_entry, word)), scale) for word in book]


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
        return [list(map(bounded, row)) for row in self._nearness(X)]

    def predict(self, X: Data) -> list[Label]:
        """The class whose word is nearest; among equals, the first."""
        return list(map(self._first_best, self._nearness(X)))

    def _nearness(self, X: Data) -> list[list[Fraction]]:
        features = self._read(X)
        if self.decoding == "hamming":
            answers = [[2.0 * on - 1 for on in one.decisions(features)] for one in self.binaries]
        else:
            answers = [binary.scores(features) for binary in self.binaries]
        return [
            [-distance for distance in distances(self._book, row, self.decoding)]
            for row in by_row(answers, features)
        ]


def fit_output_code(
    X: Data,
    y: Data,
    *,
    code: Literal["dense", "sparse", "exhaustive", "one-vs-rest"] | Data = "dense",
    decoding: Decoding = "loss",
    seed: int = 0,
    learner: Learner = fit_logistic,
    sample_weight: Data | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> OutputCodeModel:
    """A binary model fⱼ for each column of a code book M; ŷ = argminₖ Σⱼ cost(Mₖⱼ, fⱼ(x)).

    >>> model = fit_output_code([[0, 0], [4, 0], [0, 4]], ["a", "b", "c"], code="exhaustive")
    >>> model.code
    [[1, 1, 1], [-1, -1, 1], [-1, 1, -1]]
    >>> model.predict([[5, 1], [1, 5]])
    ['b', 'c']

    Spec: multiclass.md#fit_output_code
    """
    decoding = read_choice(decoding, "decoding", tuple(COSTS))
    task = read_classes(y, read_training(X, learner, sample_weight, executor, progress))
    book = read_code(code, len(task.classes), read_seed(seed))
    scores_for = "" if decoding == "hamming" else "any decoding but 'hamming'"
    return OutputCodeModel(*task.fit(code_splits(book), scores_for), book, decoding)
