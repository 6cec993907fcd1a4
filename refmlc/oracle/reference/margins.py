"""A fitted model's predictions, and which of them no sound solver could change."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from operator import add
from typing import Protocol, cast

from refmlc.core.errors import InputError
from refmlc.core.inputs import Data, read_labels
from refmlc.linear import SoftmaxModel, fit_logistic, fit_softmax
from refmlc.multilabel import MlKnnModel
from refmlc.oracle.reference.form import Method
from refmlc.oracle.reference.values import Value, leaves, numbers, rows, to_value

SHAKE = 1e-9
NEAR_TIE = 1e-5
MARGIN = 0.04
"""How far a sound solver may leave a score from the optimum's."""
SOLVED = 1e-4
"""How far one that has converged may leave it. A penalty that is 1% off moves it much further."""
SLIGHT = 1e-3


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
        return self._scores(X)[0]

    def predict(self, X: Data) -> list[object]:
        table, is_lone = self._scores(X)
        if is_lone:
            return [self.classes[on >= off] for off, on in table]
        return [self.classes[row.index(max(row))] for row in table]

    def _scores(self, X: Data) -> tuple[list[list[float]], bool]:
        scores = numbers(to_value(self.model.decision_function(X)))
        is_lone = not isinstance(scores[0], list)
        table = [[0.0, score] for score in scores] if is_lone else rows(scores)
        return [list(map(add, row, self.offsets)) for row in table], is_lone


def method_of(model: object, method: Method) -> Callable[[object], object]:
    if not hasattr(model, method):
        raise InputError(f"method is {method!r}, but a {type(model).__name__} has no such method")
    return cast(Callable[[object], object], getattr(model, method))


def clear_predictions(
    fit: Callable[..., object], inputs: Mapping[str, object], method: Method = "predict"
) -> tuple[Value, list[bool]]:
    """What a method gives for `X_new`, and whether each row is clear of every boundary.

    A label is clear if it stays when the scores behind it are nudged, and a number if it does not
    jump. A chain's probabilities jump where an earlier link changes its mind.
    """
    options = dict(inputs)
    new = cast(Data, options.pop("X_new"))

    def asked(model: object) -> list[Value]:
        return cast(list[Value], to_value(method_of(model, method)(new)))

    def refitted(**changes: object) -> list[Value]:
        return asked(fit(**options | changes))

    def nudged(size: float) -> Iterator[list[Value]]:
        return (asked(model) for _ in _nudges(parts, size))

    if parameter := inspect.signature(fit).parameters.get("learner"):
        model, parts = _nudged_strategy(fit, options, parameter.default)
    elif isinstance(model := fit(**options), MlKnnModel):
        return asked(model), _clear_of_ties(model, new)
    elif method != "predict":  # One linear model's numbers never jump.
        parts = []
    else:
        parts = [Nudged(cast(Scorer, model), list(cast(SoftmaxModel, model).classes))]
        model = parts[0]
    values = asked(model)
    if method == "predict":
        rivals = list(nudged(MARGIN))
    else:
        rivals = list(map(partial(_jumps, values), nudged(MARGIN), nudged(MARGIN * SLIGHT)))
    if options.get("learner") or options.get("solver"):
        # It may decide in a way of its own, and a fixed recipe can be chaotic on unscaled features.
        shaken = [[x * (1 + SHAKE) for x in row] for row in rows(options["X"])]
        rivals += [values, refitted(X=shaken)]
        values = refitted() if parameter else values
    elif parameter and any(_is_softmax_of_two(part.model) for part in parts):
        rivals.append(refitted(learner=_logistic_for_two))
    return values, [
        all(_is_near(rival[at], own) for rival in rivals) for at, own in enumerate(values)
    ]


def _is_near(first: Value, second: Value) -> bool:
    return first == second or all(
        a == b or (isinstance(a, float) and abs(a - b) <= SOLVED * max(abs(a), 1) / 10)
        for a, b in zip(leaves(first), leaves(second))
    )


def _jumps(values: list[Value], far: list[Value], near: list[Value]) -> list[Value]:
    """The values, with each row that moves out of proportion to a slight nudge moved."""

    def is_smooth(own: float, moved: float, slightly: float) -> bool:
        foreseen = (slightly - own) / SLIGHT
        return own == moved or abs(moved - own - foreseen) <= (abs(foreseen) + MARGIN) / 5

    return [
        own if all(map(is_smooth, leaves(own), leaves(moved), leaves(slightly))) else moved
        for own, moved, slightly in zip(values, far, near)
    ]


def _nudged_strategy(
    fit: Callable[..., object], options: dict[str, object], default_learner: object
) -> tuple[object, list[Nudged]]:
    learner = cast(Callable[..., Scorer], options.get("learner", default_learner))
    parts: list[Nudged] = []

    def nudged(X: Data, y: Data, **keywords: object) -> Nudged:
        parts.append(Nudged(learner(X, y, **keywords), [*read_labels(y, "y").classes]))
        return parts[-1]

    return fit(**options | {"learner": nudged}), parts


def _nudges(parts: list[Nudged], size: float) -> Iterator[None]:
    """Set the offsets to each pattern in turn."""
    # A binary model has one score, so its first class is not nudged.
    places = [(part, k) for part in parts for k in range(len(part.classes) == 2, len(part.classes))]
    for signs in _sign_patterns(len(places)):
        for (part, k), sign in zip(places, signs):
            part.offsets[k] = sign * size
        yield


def _clear_of_ties(model: MlKnnModel, new: Data) -> list[bool]:
    """Libraries break a tie for the last neighbour, or at a posterior of 1/2, as they like."""
    training = model.neighbourhoods
    tied = any(training.has_tie(x, i, NEAR_TIE) for i, x in enumerate(training.points))
    return [
        not (tied or training.has_tie(x, None, NEAR_TIE))
        and all(abs(p - 0.5) > NEAR_TIE for p in posteriors)
        for x, posteriors in zip(rows(new), model.predict_proba(new))
    ]


def _is_softmax_of_two(model: object) -> bool:
    return isinstance(model, SoftmaxModel) and len(model.classes) == 2


def _logistic_for_two(X: Data, y: Data, sample_weight: Data | None = None) -> object:
    """As most libraries do, though that is a softmax on two classes at twice the penalty."""
    return (fit_logistic if len({*y}) == 2 else fit_softmax)(X, y, sample_weight=sample_weight)


def _sign_patterns(count: int) -> Iterator[list[int]]:
    """Patterns in which any two of the scores move together both ways, and apart both ways."""
    for bit in range(max(count - 1, 0).bit_length() + 1):
        for sign in (1, -1):
            yield [-sign if place >> bit & 1 else sign for place in range(count)]
