"""Each row's score for its true class and for its best rival, as the hinge loss needs them."""

import math

from refmlc.core.errors import UndefinedError
from refmlc.core.inputs import PlainNumber, Weights, common_scale, flattened
from refmlc.metrics.shared.columns import Column
from refmlc.metrics.shared.scored import BinaryScores, ClassScores


def true_and_best_other(data: BinaryScores | ClassScores) -> tuple[Column, Column] | None:
    """The two columns, or None if the true class is at -inf in a row that counts.

    Any other row with -inf is given a lead of 1. An infinite lead costs the same, and a row of
    weight 0 may cost anything.
    """
    return _of_one_score(data) if isinstance(data, BinaryScores) else _of_class_scores(data)


def _of_one_score(data: BinaryScores) -> tuple[Column, Column] | None:
    """One score f is the two scores (0, f)."""
    truth, scores, weights = data
    if min(scores) == -math.inf:
        if (1, -math.inf) in weights.counted(zip(truth, scores)):
            return None
        scores = [-1.0 if f == -math.inf else f for f in scores]
    f = Column.of(scores, weights)
    own = f * Column(truth)
    return own, f - own


def _of_class_scores(data: ClassScores) -> tuple[Column, Column] | None:
    own, others = [], data.scores.cells.copy()
    for place in data.true_cells():
        own.append(others[place])
        others[place] = -math.inf
    rival = list(map(max, zip(*[iter(others)] * data.scores.width)))
    if min(both := own + rival) == -math.inf:
        if _is_hopeless(own, rival, data.weights):
            return None
        pairs = [(1.0, 0.0) if -math.inf in pair else pair for pair in zip(own, rival)]
        both = flattened(zip(*pairs))
    scaled, scale = common_scale(both)
    return Column(scaled[: len(own)], scale, data.weights), Column(scaled[len(own) :], scale)


def _is_hopeless(own: list[PlainNumber], rival: list[PlainNumber], weights: Weights) -> bool:
    """Whether some row's true class is at -inf."""
    hopeless = [row for row in weights.counted(range(len(own))) if own[row] == -math.inf]
    if empty := [row for row in hopeless if rival[row] == -math.inf]:
        raise UndefinedError(f"y_score[{empty[0]}] is -inf for every class, so it has no margin")
    return bool(hopeless)
