"""Other penalties, data that has no optimum, and what a chain passes on."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import compress
from operator import mul
from typing import cast

import refmlc
from refmlc.core.errors import ConvergenceError, SeparationError
from refmlc.core.inputs import Data, Label, read_matrix
from refmlc.linear.fitting import fit_pinned
from refmlc.linear.models import SoftmaxModel
from refmlc.linear.standardizing import deviations, standardized
from refmlc.oracle.conventions.variations import by_options, is_table, weighing, when
from refmlc.oracle.reference import Setting
from refmlc.oracle.reference.convention import (
    Call,
    Convention,
    Explanation,
    Family,
    Layer,
    Model,
    Unrounded,
)
from refmlc.oracle.reference.margins import Scorer
from refmlc.oracle.reference.values import numbers, rows

Fit = Callable[..., SoftmaxModel]
Table = list[list[float]]

MOST_HULL_TESTS = 12


@dataclass(frozen=True)
class Transformed:
    """A model that was fitted to other features than it is asked about."""

    model: SoftmaxModel
    transform: Callable[[Data], Table]

    @property
    def classes(self) -> list[Label]:
        return self.model.classes

    def decision_function(self, X: Data) -> object:
        return self.model.decision_function(self.transform(X))

    def predict_proba(self, X: Data) -> object:
        return self.model.predict_proba(self.transform(X))


def _table(X: Data) -> Table:
    return rows(read_matrix(X, "X").rows)


def _on_standardized(less: int, fit: Fit, X: Data, y: Data, **options: object) -> Scorer:
    """`less` is what the variance takes off the number of rows. A constant feature is dropped."""
    table = _table(X)
    weights = numbers(options.get("sample_weight") or [1] * len(table))
    units = deviations(table, weights, less)

    def scaled(X: Data) -> Table:
        return standardized(_table(X), units)

    return Transformed(fit(scaled(X), y, **options), scaled)


def _with_intercept_as_weight(fit: Fit, X: Data, y: Data, **options: object) -> Scorer:
    def extended(X: Data) -> Table:
        return [[*row, 1.0] for row in _table(X)]

    return Transformed(fit(extended(X), y, **options | {"fit_intercept": False}), extended)


def _refitted(
    setting: Setting, rival: Callable[..., Scorer], model: Model, call: Call
) -> Unrounded:
    """The rival fits in the place of the reference or, for a strategy, of its learner."""
    if "learner" not in setting.reference.parameters:
        return model(call.of(partial(rival, call.function)))
    learner = call.inputs.get("learner", setting.option("learner"))
    return model(call.given(learner=partial(rival, learner)))


def _learner_option(setting: Setting, name: str) -> object:
    """An option of the fit, or of a strategy's learner; or None if it has no such option."""
    if "learner" not in setting.reference.parameters:
        return setting.option(name)
    parameter = inspect.signature(cast(Fit, setting.option("learner"))).parameters.get(name)
    return parameter and parameter.default


def _is_penalised(setting: Setting) -> bool:
    return bool(_learner_option(setting, "l2") or _learner_option(setting, "l1"))


def scaled_penalty(setting: Setting, name: str, factor: float) -> Explanation:
    """The fit with its penalties multiplied, as if that were a convention. It may have none."""
    penalties = {key: _learner_option(setting, key) for key in ("l1", "l2")}
    scaled = {
        key: factor * size for key, size in penalties.items() if isinstance(size, int | float)
    }

    def rival(fit: Fit, X: Data, y: Data, **options: object) -> Scorer:
        return fit(X, y, **options | scaled)

    return (Convention(name, name, partial(_refitted, setting, rival)),) * _is_penalised(setting)


def _standardizations(setting: Setting) -> Iterator[Convention]:
    for less, divisor in enumerate(("n", "n − 1") if _is_penalised(setting) else ()):
        yield Convention(
            "penalty-on-standardized-features",
            f"the penalty is on the weights of features of variance 1, taken over {divisor}",
            partial(_refitted, setting, partial(_on_standardized, less)),
        )


def _intercepts(setting: Setting) -> Iterator[Convention]:
    if _is_penalised(setting) and _learner_option(setting, "fit_intercept"):
        summary = "the intercept is penalised like a weight"
        vary = partial(_refitted, setting, _with_intercept_as_weight)
        yield Convention("penalty-on-intercept", summary, vary)


def _with_a_pinned_class(pinned: int, model: Model, call: Call) -> Unrounded:
    return model(call.of(partial(fit_pinned, pinned=pinned)))


def _pinned_classes(setting: Setting) -> Iterator[Convention]:
    if _is_penalised(setting) and {*setting.options} <= {"l2", "fit_intercept"}:
        for pinned, which in ((0, "first"), (-1, "last")):
            summary = f"the {which} class's weights are fixed at 0, and the others' are penalised"
            yield Convention("pinned-class", summary, partial(_with_a_pinned_class, pinned))


PINNED_CLASS = Family(Layer.DATA, _pinned_classes)
STANDARDIZED_FEATURES = Family(Layer.DATA, _standardizations)
PENALIZED_INTERCEPT = Family(Layer.DATA, _intercepts)


def _is_in_hull(point: list[float], corners: Table) -> bool:
    """Whether no hyperplane parts a point from some others, even by touching."""
    try:
        refmlc.fit_logistic([point, *corners], [1] + [0] * len(corners), l2=0)
    except (SeparationError, ConvergenceError):
        return point in corners
    return True


def _separator(error: SeparationError, classes: list[float]) -> Callable[[list[float]], object]:
    """The class that the direction of separation gives a point, or None on a boundary."""
    weights, intercepts = rows(error.direction.weights), numbers(error.direction.intercept)
    if not is_table(weights):
        weights, intercepts = rows([[0] * len(weights), weights]), numbers([0, intercepts])

    def predict(point: list[float]) -> object:
        scores = [sum(map(mul, w, map(Fraction, point))) + b for w, b in zip(weights, intercepts)]
        return classes[scores.index(max(scores))] if scores.count(max(scores)) == 1 else None

    return predict


def _last_iterate(model: Model, call: Call) -> Unrounded:
    """Any model that parts the classes gives a class the points among that class's own rows."""
    try:
        return model(call)
    except SeparationError as error:
        points, truth = rows(weighing(call, "X")), weighing(call, "y")
        predict = _separator(error, classes := sorted({*truth}))
    new = rows(call.inputs["X_new"])
    guesses = list(map(predict, new))
    judged = [False] * len(new)
    if list(map(predict, points)) == truth:
        for row, guess in enumerate(guesses[:MOST_HULL_TESTS]):
            own = list(compress(points, (label == guess for label in truth)))
            judged[row] = bool(own) and _is_in_hull(new[row], own)
    return [numbers([classes[0] if guess is None else guess for guess in guesses]), judged]


LAST_ITERATE = when(
    lambda setting: not _is_penalised(setting) and setting.form.method == "predict",
    Layer.ZERO_DIVISION,
    Convention(
        "last-iterate-on-separable-data",
        "where the classes are separable and there is no optimum, the solver's last step is used",
        _last_iterate,
    ),
)

PASSED_ON = when(
    lambda setting: "pass_on" not in setting.options,
    Layer.FORMULA,
    by_options(
        "probabilities-passed-on",
        "each link of the chain is given the earlier labels' probabilities, not their predictions",
        pass_on="probabilities",
    ),
)
