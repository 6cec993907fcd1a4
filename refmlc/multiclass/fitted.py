"""One way to question a learner's model, whichever methods it has."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from refmlc.core.errors import InputError
from refmlc.core.inputs import (
    EXTENDED,
    PROBABILITY,
    Domain,
    Label,
    Real,
    holds_rows,
    read_labels,
    read_matrix,
    read_numbers,
    read_sequence,
    require_distribution,
    require_same_length,
)
from refmlc.core.inputs.sequences import describe, show
from refmlc.linear.features import Features
from refmlc.linear.floats import float_sigmoid, float_softmax
from refmlc.multiclass.scores import bounded, chance_of, log_odds

SAME_PROBABILITY = 1e-12


def offered(features: Features, built_in: bool) -> Features | list[list[float]]:
    """The rows for a learner or its model. Other people's code gets a copy that it may change."""
    return features if built_in else list(map(list, features.rows))


@dataclass(frozen=True)
class Constant:
    """The model of targets that are all the same, which most learners refuse to fit."""

    target: int
    classes: tuple[int, ...]

    def predict_proba(self, X: Features) -> list[list[float]]:
        return [[float(k == self.target) for k in self.classes] for _ in range(len(X))]


@dataclass(frozen=True)
class Fitted:
    """A learner's model of the targets 0, 1, …, whose every answer is checked."""

    model: object
    name: str
    """The problem that it was fitted to, for messages."""
    columns: tuple[int, ...]
    """Where each target stands in the model's own rows."""
    built_in: bool

    @classmethod
    def around(cls, model: object, name: str, n_classes: int, built_in: bool) -> Self:
        """Take in what a learner returned."""
        targets = list(range(n_classes))
        with _blaming(name):
            stated = getattr(model, "classes_", getattr(model, "classes", targets))
            order, classes = read_labels(stated, "classes")
            if classes != targets or len(order) != n_classes:
                raise InputError(f"its classes are {show(order)}, not {show(targets)}")
            fitted = cls(model, name, tuple(map(order.index, targets)), built_in)
            if not fitted.has_scores and not fitted.has("predict"):
                raise InputError(
                    f"the {describe(model)} has no decision_function, predict_proba or predict"
                )
        return fitted

    def has(self, method: str) -> bool:
        return callable(getattr(self.model, method, None))

    @property
    def has_scores(self) -> bool:
        return self.has("decision_function") or self.has("predict_proba")

    def require_scores(self, purpose: str) -> None:
        if not self.has_scores:
            raise InputError(
                f"learner's model for {self.name} has only predict, but {purpose} needs"
                " decision_function or predict_proba"
            )

    def choices(self, features: Features) -> list[int]:
        """The target of each row: the model's own prediction, or else its first best score."""
        if not self.has("predict"):
            ranked = self._scores if self.has("decision_function") else self.distributions
            return [row.index(max(row)) for row in ranked(features)]
        targets: dict[Label, int] = {k: k for k in range(len(self.columns))}
        with self._answer("predict", features) as (answer, name):
            chosen, distinct = read_labels(answer, name)
            if not {*distinct} <= {*targets}:
                raise InputError(f"{name} holds {show(distinct)}, not {show([*targets])}")
        return [targets[label] for label in chosen]

    def distributions(self, features: Features) -> list[list[float]]:
        """The probability of each target: the model's own, or else the softmax of its scores."""
        self.require_scores("a probability")
        if self.has("predict_proba"):
            return self._table("predict_proba", features, PROBABILITY, lambda on: 1 - on)
        return list(map(float_softmax, self._scores(features)))

    def _scores(self, features: Features) -> list[list[float]]:
        return self._table("decision_function", features, EXTENDED, lambda _: 0.0)

    def _table(
        self, method: str, features: Features, domain: Domain, first: Callable[[Real], Real]
    ) -> list[list[float]]:
        """A number for each target. Of two targets, a flat answer is about the second."""
        with self._answer(method, features) as (answer, name):
            if len(self.columns) == 2 and not holds_rows(answer):
                rows = [[first(second), second] for second in read_numbers(answer, name, domain)]
            else:
                rows = read_matrix(answer, name, domain).rows
                require_same_length(f"{name}[0]", len(rows[0]), "classes", len(self.columns))
            if domain is PROBABILITY:
                require_distribution(rows, lambda index: f"{name}[{index}]")
        return [[bounded(row[column]) for column in self.columns] for row in rows]

    @contextmanager
    def _answer(self, method: str, features: Features) -> Iterator[tuple[list[object], str]]:
        answer = getattr(self.model, method)(offered(features, self.built_in))
        name = f"{method}(X)"
        with _blaming(self.name):
            items = read_sequence(answer, name)
            require_same_length(name, len(items), "X", len(features))
            yield items, name


class Binary(Fitted):
    """A learner's model of the targets 0 and 1."""

    def scores(self, features: Features) -> list[float]:
        """f(x): the decision function, or else the log odds."""
        self.require_scores("a score")
        if self.has("decision_function"):
            return [bounded(on - off) for off, on in self._scores(features)]
        return [log_odds(off, on) for off, on in self.distributions(features)]

    def decisions(self, features: Features) -> list[int]:
        """1 where f(x) ≥ 0. A model without scores decides for itself."""
        if self.has_scores:
            return [int(score >= 0) for score in self.scores(features)]
        return self.choices(features)

    def probabilities(self, features: Features) -> list[float]:
        """P(1∣x)."""
        return [on for _, on in self.distributions(features)]

    def chances(self, features: Features) -> list[Fraction]:
        """P(1∣x) to decide on. Where it is the rounded σ(f), it is taken from f, which has more."""
        if not self.has("decision_function"):
            return list(map(Fraction, self.probabilities(features)))
        scores = self.scores(features)
        if self.built_in:
            return list(map(chance_of, scores))
        return [
            chance_of(score) if abs(float_sigmoid(score) - on) < SAME_PROBABILITY else Fraction(on)
            for score, on in zip(scores, self.probabilities(features))
        ]


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"learner's model for {name} is at fault: {error}") from None
