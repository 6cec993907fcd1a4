"""Fitted linear models. They decide on exact scores, and round only what they return."""

from dataclasses import dataclass

from refmlc.core.inputs import Data, Label, Names, PlainNumber
from refmlc.core.inputs.sequences import show
from refmlc.linear.coefficients import Coefficients, Scores
from refmlc.linear.features import read_features
from refmlc.linear.floats import float_sigmoid
from refmlc.stored import Stored


@dataclass(frozen=True, repr=False)
class LinearModel(Stored):
    """What both models hold. Each list that a model hands out is a copy.

    `converged` says whether the coefficients are the optimum for `l1`, `l2` and `fit_intercept`.
    """

    _classes: tuple[Label, ...]
    lines: tuple[tuple[PlainNumber, ...], ...]
    """(w, b) for each score. They are Fractions where floats would be too short for the scores."""
    l2: float
    fit_intercept: bool
    converged: bool
    l1: float = 0.0
    feature_names: Names | None = None
    """The names of X's columns in the fit, if it had any. A later X may not have others."""

    @property
    def classes(self) -> list[Label]:
        """The labels, sorted."""
        return list(self._classes)

    def _scores(self, X: Data) -> Scores:
        """w·x + b for each score and each row x."""
        features = read_features(X, width=len(self.lines[0]) - 1, names=self.feature_names)
        return features.scores(Coefficients.of(self.lines))

    def _describe(self, *names: str) -> str:
        shown = ("classes", "weights", *names, *["l1"] * bool(self.l1), "l2", "converged")
        fields = ", ".join(f"{name}={show(getattr(self, name))}" for name in shown)
        return f"{type(self).__name__}({fields})"


@dataclass(frozen=True, repr=False)
class LogisticModel(LinearModel):
    """f(x) = w·x + b is the log odds of the second of `classes`."""

    @property
    def weights(self) -> list[float]:
        """w."""
        return list(map(float, self.lines[0][:-1]))

    @property
    def intercept(self) -> float:
        """b."""
        return float(self.lines[0][-1])

    def decision_function(self, X: Data) -> list[float]:
        """f(x) for each row."""
        return self._scores(X).rounded()[0]

    def predict(self, X: Data) -> list[Label]:
        """The second class where f(x) ≥ 0, and the first elsewhere."""
        return [self._classes[score >= 0] for score in self._scores(X).columns[0]]

    def predict_proba(self, X: Data) -> list[list[float]]:
        """[σ(−f(x)), σ(f(x))] for each row."""
        return [[float_sigmoid(-z), float_sigmoid(z)] for z in self.decision_function(X)]

    def __repr__(self) -> str:
        return self._describe("intercept")


@dataclass(frozen=True, repr=False)
class SoftmaxModel(LinearModel):
    """fₖ(x) = wₖ·x + bₖ is the score of class k, in the order of `classes`."""

    @property
    def weights(self) -> list[list[float]]:
        """wₖ for each class."""
        return [list(map(float, row[:-1])) for row in self.lines]

    @property
    def intercepts(self) -> list[float]:
        """bₖ for each class."""
        return [float(row[-1]) for row in self.lines]

    def decision_function(self, X: Data) -> list[list[float]]:
        """fₖ(x) for each row and class."""
        return list(map(list, zip(*self._scores(X).rounded())))

    def predict(self, X: Data) -> list[Label]:
        """The class of the largest score; among equals, the first."""
        return [self._classes[row.index(max(row))] for row in self._scores(X).rows()]

    def predict_proba(self, X: Data) -> list[list[float]]:
        """The softmax of each row's scores."""
        return self._scores(X).softmax()

    def __repr__(self) -> str:
        return self._describe("intercepts")


@dataclass(frozen=True, repr=False)
class WorstGroupModel(LogisticModel):
    """A logistic model that serves its worst group as well as can be."""

    _group_weights: tuple[tuple[Label, float], ...] = ()

    @property
    def group_weights(self) -> dict[Label, float]:
        """Each group's share qₘ of the loss. They sum to 1, and only the worst groups have any.

        The model is the ordinary fit in which a row of group m weighs N·qₘ/Nₘ.
        """
        return dict(self._group_weights)

    def __repr__(self) -> str:
        return self._describe("intercept", "group_weights")
