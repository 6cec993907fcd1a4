"""One way to question a learner's model, whichever methods it has."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from operator import sub
from typing import Protocol, Self, TypeVar, cast

from refmlc.core.errors import InputError
from refmlc.core.inputs import EXTENDED, PROBABILITY, Data, Domain, Label
from refmlc.core.inputs.sequences import Item, describe
from refmlc.learners import answers
from refmlc.learners.scores import bounded, by_row, log_odds, probability_of
from refmlc.linear.features import Features
from refmlc.linear.floats import float_log_sigmoid, float_sigmoid, softmax_by_class
from refmlc.linear.models import LogisticModel
from refmlc.stored import Stored

Exact = TypeVar("Exact")

Question = Callable[["Fitted", Features], Sequence[Item]]
"""A method of `Fitted` that gives an answer for each row."""

METHODS = ("decision_function", "predict_proba", "predict")
PAIR_SCORES = "its decision_function scores pairs of classes; use decision_function_shape='ovr'"


def offered(features: Features, built_in: bool) -> Features | list[list[float]]:
    """The rows for a learner or its model. Other people's code gets a copy that it may change."""
    return features if built_in else list(map(list, features.rows))


class Part(Protocol):
    """What a learner returned, for a type checker. It has some of these methods, and more."""

    def predict(self, X: Data, /) -> Sequence[Label]: ...

    def predict_proba(self, X: Data, /) -> Sequence[Sequence[float]]: ...

    def decision_function(self, X: Data, /) -> Sequence[float] | Sequence[Sequence[float]]: ...

    def __getattr__(self, name: str) -> object: ...


@dataclass(frozen=True)
class Constant(Stored):
    """The model of targets that are all the same, which most learners refuse to fit."""

    target: int
    classes: tuple[int, ...]

    def predict_proba(self, X: Features) -> list[list[float]]:
        return [[float(k == self.target) for k in self.classes] for _ in range(len(X))]


@dataclass(frozen=True)
class Fitted(Stored):
    """A learner's model of the classes 0, 1, … It keeps its own decisions and probabilities."""

    model: object = None
    name: str = ""
    """The problem that it was fitted to, for messages."""
    columns: tuple[int, ...] = ()
    """Where each class stands in the model's own rows."""
    methods: tuple[str, ...] = ()
    """Those of `METHODS` that it is asked."""
    built_in: bool = False
    scores_pairs: bool = False
    """Whether its decision function has a column for each pair of classes."""
    negligible: float = 1e-300
    """A probability this near to σ(f) is taken for its rounding, however small the two are."""

    @classmethod
    def around(cls, model: object, name: str, n_classes: int, built_in: bool) -> Self:
        """Take in what a learner returned."""
        methods = tuple(method for method in METHODS if callable(getattr(model, method, None)))
        with answers.blaming(name):
            columns = answers.read_class_columns(model, n_classes)
            if not methods:
                raise InputError(
                    f"the {describe(model)} has no decision_function, predict_proba or predict"
                )
        pairs = n_classes > 2 and getattr(model, "decision_function_shape", None) == "ovo"
        return cls(model, name, columns, methods, built_in, pairs)

    def tried_on(self, features: Callable[[], Features]) -> Self:
        """With three classes, a wrapped model's pair scores show only in how it behaves."""
        in_doubt = len(self.columns) == 3 and self.methods == ("decision_function", "predict")
        if not in_doubt or self.scores_pairs:
            return self
        x = features()
        return replace(
            self, scores_pairs=answers.are_of_pairs(self._scores(x), self.predicted_classes(x))
        )

    @property
    def part(self) -> Part:
        return cast(Part, self.model)

    @property
    def has_scores(self) -> bool:
        return self.methods != ("predict",)

    def require_scores(self, purpose: str) -> None:
        if not self.has_scores:
            raise InputError(
                f"learner's model for {self.name} has only predict, but {purpose} needs"
                " decision_function or predict_proba"
            )

    # Of a model of any number of classes.

    def predicted_classes(self, x: Features) -> list[int]:
        """The class of each row: the model's own prediction, or else its first best score."""
        if "predict" in self.methods and self.built_in:
            return cast("list[int]", self.part.predict(x))
        if "predict" in self.methods:
            answer = self._ask("predict", x)
            with answers.blaming(self.name):
                return answers.read_choices(answer, "predict(X)", len(self.columns))
        rows = self._scores(x) if "decision_function" in self.methods else self.distributions(x)
        return [row.index(max(row)) for row in rows]

    def distributions(self, x: Features) -> list[list[float]]:
        """P(k∣x) for each row and class: the model's own, or else the softmax of its scores."""
        return by_row(self._probabilities_by_class(x))

    def _probabilities_by_class(self, x: Features) -> answers.Table:
        self.require_scores("a probability")
        if "predict_proba" in self.methods:
            return self._table("predict_proba", x, PROBABILITY)
        return softmax_by_class(self._scores_by_class(x))

    # Of a model of the classes 0 and 1.

    def scores(self, x: Features) -> list[float]:
        """f(x): the decision function, or else the log odds."""
        self.require_scores("a score")
        if self.built_in and isinstance(self.model, LogisticModel):
            return bounded(self.model.decision_function(x))
        if "decision_function" in self.methods:
            off, on = self._table("decision_function", x, EXTENDED)
            return bounded(list(map(sub, on, off)))
        return [log_odds(off, on) for off, on in self.distributions(x)]

    def decisions(self, x: Features) -> list[int]:
        """The model's own prediction, or else 1 where f(x) ≥ 0."""
        if "predict" in self.methods:
            return self.predicted_classes(x)
        return [int(score >= 0) for score in self.scores(x)]

    def decisions_with_scores(self, x: Features) -> list[tuple[int, float]]:
        """Both at once. A model that can only predict decides by no margin."""
        scores = self.scores(x) if self.has_scores else [0.0] * len(x)
        if self.built_in and all(scores):  # Ours decide by sign, which only a 0 can have lost.
            return [(int(score > 0), score) for score in scores]
        return list(zip(self.decisions(x), scores))

    def probabilities(self, x: Features) -> list[float]:
        """P(1∣x)."""
        return self._probabilities_by_class(x)[1]

    def fine_probabilities(self, x: Features) -> list[Fraction]:
        """P(1∣x) to decide on, which tells two scores apart though their sigmoids round alike."""
        return self._unrounded(x, probability_of, Fraction)

    def log_probabilities(self, x: Features) -> list[float]:
        """log P(1∣x), which holds where the probability underflows."""
        return self._unrounded(x, float_log_sigmoid, lambda on: log_odds(1.0, on))

    def _unrounded(
        self, x: Features, sigmoid: Callable[[float], Exact], exact: Callable[[float], Exact]
    ) -> list[Exact]:
        """P(1∣x) as it is; or, where it is a rounded σ(f), from f, which says more."""
        if "decision_function" not in self.methods:
            return list(map(exact, self.probabilities(x)))
        if self.built_in or "predict_proba" not in self.methods:
            return list(map(sigmoid, self.scores(x)))
        return [
            sigmoid(score) if self._is_sigmoid(on, score) else exact(on)
            for score, on in zip(self.scores(x), self.probabilities(x))
        ]

    def _is_sigmoid(self, probability: float, score: float) -> bool:
        sigmoid = float_sigmoid(score)
        return math.isclose(probability, sigmoid, rel_tol=1e-12, abs_tol=self.negligible)

    def _scores(self, x: Features) -> list[list[float]]:
        return by_row(self._scores_by_class(x))

    def _scores_by_class(self, x: Features) -> answers.Table:
        if self.scores_pairs:
            with answers.blaming(self.name):
                raise InputError(PAIR_SCORES)
        return self._table("decision_function", x, EXTENDED)

    def _table(self, method: str, x: Features, domain: Domain) -> answers.Table:
        if self.built_in and method == "predict_proba":  # Ours need no checking.
            return list(map(list, zip(*self.part.predict_proba(x))))
        answer = self._ask(method, x)
        with answers.blaming(self.name):
            return answers.read_table(answer, f"{method}(X)", domain, self.columns)

    def _ask(self, method: str, x: Features) -> list[object]:
        answer = getattr(self.model, method)(offered(x, self.built_in))
        with answers.blaming(self.name):
            return answers.read_answers(answer, f"{method}(X)", len(x))
