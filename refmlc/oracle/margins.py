"""A fitted model's predictions, and which of them no sound solver could change."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Protocol, cast

from refmlc.core.errors import InputError
from refmlc.core.inputs import Data, read_labels
from refmlc.linear import fit_logistic, fit_softmax
from refmlc.oracle.values import Value, numbers, rows, to_value

SHAKE = 1e-9
MARGIN = 0.04
"""How far a sound solver may leave a score from the optimum's."""


class Predictor(Protocol):
    def predict(self, X: Data) -> object: ...


class Scorer(Protocol):
    def decision_function(self, X: Data) -> object: ...


@dataclass
class Nudged:
    """A learner's model, with an offset on each of its scores."""

    model: Scorer
    classes: list[object]
    offsets: list[float] = field(init=False)

    def __post_init__(self) -> None:
        if not hasattr(self.model, "decision_function"):
            raise InputError("learner's models need a decision_function to show their boundaries")
        self.offsets = [0.0] * len(self.classes)

    def decision_function(self, X: Data) -> list[list[float]]:
        scores = numbers(to_value(self.model.decision_function(X)))
        table = rows(scores) if isinstance(scores[0], list) else [[0.0, one] for one in scores]
        return [[score + offset for score, offset in zip(row, self.offsets)] for row in table]

    def predict(self, X: Data) -> list[object]:
        return [self.classes[row.index(max(row))] for row in self.decision_function(X)]


def clear_predictions(
    fit: Callable[..., object], inputs: Mapping[str, object]
) -> tuple[Value, list[bool]]:
    """The predictions for `X_new`, and whether each stays when the scores behind it are nudged."""
    options = dict(inputs)
    new = cast(Data, options.pop("X_new"))
    parameter = inspect.signature(fit).parameters.get("learner")
    learner = cast(Callable[..., Scorer], options.get("learner", parameter and parameter.default))
    models: list[Nudged] = []

    def nudged(X: Data, y: Data, **keywords: object) -> Nudged:
        fitted = learner(X, y, **keywords) if parameter else cast(Scorer, fit(X, y, **keywords))
        models.append(Nudged(fitted, [*read_labels(y, "y").classes]))
        return models[-1]

    model = cast(Callable[..., Predictor], fit if parameter else nudged)(
        **options | ({"learner": nudged} if parameter else {})
    )
    predictions = numbers(to_value(model.predict(new)))
    clear = [True] * len(predictions)
    # A binary model has one score, so its first class is not nudged.
    places = [(one, k) for one in models for k in range(len(one.classes) == 2, len(one.classes))]
    for signs in _sign_patterns(len(places)):
        for (one, k), sign in zip(places, signs):
            one.offsets[k] = sign * MARGIN
        clear = _unchanged(clear, predictions, model.predict(new))
    if learner is fit_softmax and any(len(one.classes) == 2 for one in models):
        other = cast(Predictor, fit(**options | {"learner": _logistic_for_two})).predict(new)
        clear = _unchanged(clear, predictions, other)
    if {"solver", "learner"} & {*options}:  # A fixed recipe can be chaotic on unscaled features.
        shaken = [[x * (1 + SHAKE) for x in row] for row in rows(options["X"])]
        clear = _unchanged(
            clear, predictions, cast(Predictor, fit(**options | {"X": shaken})).predict(new)
        )
    return predictions, clear


def _unchanged(clear: list[bool], predictions: list[float], others: object) -> list[bool]:
    moved = numbers(to_value(others))
    return [still and old == now for still, old, now in zip(clear, predictions, moved)]


def _logistic_for_two(X: Data, y: Data, sample_weight: Data | None = None) -> object:
    """As most libraries do, though that is a softmax on two classes at twice the penalty."""
    return (fit_logistic if len({*y}) == 2 else fit_softmax)(X, y, sample_weight=sample_weight)


def _sign_patterns(count: int) -> Iterator[list[int]]:
    """Patterns in which any two of the scores move together both ways, and apart both ways."""
    for bit in range(max(count - 1, 0).bit_length() + 1):
        for sign in (1, -1):
            yield [-sign if place >> bit & 1 else sign for place in range(count)]
