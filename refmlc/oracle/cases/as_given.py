"""What a case needs for a candidate of another form: scores for its labels, and calls for a stream.

A case always holds the reference's arguments, so that properties, conventions and shrinking work on
labels whatever the candidate takes. `as_given` turns it into what the candidate gets.
"""

import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from refmlc.core.errors import InputError
from refmlc.oracle.cases.editing import CLASSES
from refmlc.oracle.reference import Case, Holds, Setting
from refmlc.oracle.reference.values import Value, laid_out_like, leaves, numbers, rows

PLAIN_MARGIN = 2.0
MOST_VARIED_CELLS = 20_000


class Confidence(NamedTuple):
    """How sure some logits are."""

    margins: tuple[float, ...]
    """How far one may be from the threshold, or behind the best of its row."""
    tops: tuple[float, ...] = (0.0, 1.0, -3.0)
    """Where the best of a row may be."""


CONFIDENCES = (
    Confidence((0.25, 0.125), (0.5, 0.25, 0.0)),
    Confidence((0.25, 1.0, 2.0, 0.125, 5.0)),
    Confidence((1 / 64, 0.375, 3.0)),
    Confidence((0.0, 2.0)),
    Confidence((20.0, 50.0, 110.0), (200.0, -200.0, 90.0)),
)
"""Inside [0, 1], mixed, narrow, on the threshold, and so large that a sigmoid saturates."""


def with_form_extras(setting: Setting, case: Case, rng: Random) -> Case:
    """A case with whatever more the candidate's form needs."""
    if setting.stream and rng.random() < 0.6:
        extras = setting.stream.extras
        case = case._replace(calls=tuple(extra for extra in extras if rng.random() < 0.5))
    if setting.form.predictions and rng.random() < 0.8:
        width = len(classes_of(setting, case)) if has_a_score_per_class(setting) else 1
        if case.cells * width <= MOST_VARIED_CELLS:
            case = case._replace(scores=_drawn(setting, case, rng.choice(CONFIDENCES), rng))
    return case


def has_a_score_per_class(setting: Setting) -> bool:
    """Whether predictions come as a row of scores, and not as one to compare with a threshold."""
    return setting.task == "multiclass" or setting.form.one_hot


def classes_of(setting: Setting, case: Case) -> list[float]:
    """The class of each column of one-hot rows or of scores."""
    if setting.is_one_row:
        return list(range(case.rows))
    if setting.task != "multiclass":
        return [0, 1] if setting.task == "multilabel" or {*setting.pair} == {0, 1} else setting.pair
    if setting.columns_are_classes:
        return setting.labels or list(range(case.columns))
    truth, predicted = (numbers(setting.argument(case, holds) or []) for holds in CLASSES)
    highest = max({*truth} - {setting.ignore_index} | {1, *setting.labels, *predicted})
    scored = len(rows(case.scores)[0]) if case.scores and not setting.labels else 0
    return list(range(max(int(highest) + 1, scored)))


def cut_of(setting: Setting) -> float:
    """The threshold, in the unit of the scores."""
    threshold = setting.form.threshold
    is_logit = setting.form.takes_logits
    return math.log(threshold / (1 - threshold)) if is_logit else threshold


def _least_margin(setting: Setting) -> float:
    """A margin that survives a sigmoid or a softmax in the candidate's type."""
    threshold = setting.form.threshold
    return 8 * setting.number.roundoff / (1 - threshold)


def _score(setting: Setting, positive: bool, margin: float) -> float:
    """A score that is a margin, in logits, to one side of the threshold."""
    threshold = setting.form.threshold
    if not margin and positive and threshold * 256 % 1 == 0 and cut_of(setting) in (0, threshold):
        return cut_of(setting)
    margin = max(margin or PLAIN_MARGIN, _least_margin(setting))
    logit = math.log(threshold / (1 - threshold)) + (margin if positive else -margin)
    return logit if setting.form.takes_logits else 1 / (1 + math.exp(-logit))


def _row(setting: Setting, best: int, top: float, margins: list[float]) -> list[float]:
    """Scores of which one is the best, and each other is its margin behind."""
    least = _least_margin(setting) * max(abs(top), 1)
    behind = [0.0 if k == best else max(m or PLAIN_MARGIN, least) for k, m in enumerate(margins)]
    if setting.form.takes_logits:
        return setting.held([top - margin for margin in behind])
    total = math.fsum(math.exp(-margin) for margin in behind)
    return setting.held([math.exp(-margin) / total for margin in behind])


def _drawn(setting: Setting, case: Case, confidence: Confidence, rng: Random) -> Sequence[Value]:
    predicted, classes = (
        numbers(setting.argument(case, Holds.PREDICTIONS)),
        classes_of(setting, case),
    )
    if has_a_score_per_class(setting):
        tops, width = rng.choices(confidence.tops, k=len(predicted)), len(classes)
        return [
            _row(setting, classes.index(label), top, rng.choices(confidence.margins, k=width))
            for label, top in zip(predicted, tops)
        ]
    cells = [
        _score(setting, k == classes[1], rng.choice(confidence.margins)) for k in leaves(predicted)
    ]
    return numbers(laid_out_like(predicted, setting.held(cells)))


def scores_of(setting: Setting, case: Case) -> Value:
    """Scores that give the case's predictions: its own where they do, and else plain ones.

    An edit of the labels therefore need not mend the scores.
    """
    predicted, classes = (
        numbers(setting.argument(case, Holds.PREDICTIONS)),
        classes_of(setting, case),
    )
    if has_a_score_per_class(setting):
        plain = {label: _plain_row(setting, classes, label) for label in {*predicted}}
        own = rows(case.scores) if case.scores and len(case.scores) == len(predicted) else []
        if not own or len(own[0]) != len(classes):
            return list(map(plain.__getitem__, predicted))
        return [
            row if classes[row.index(max(row))] == label else plain[label]
            for row, label in zip(own, predicted)
        ]
    cut, labels = cut_of(setting), leaves(predicted)
    usual = dict(zip(classes, _plain_pair(setting)))
    cells = list(map(usual.__getitem__, labels))
    if case.scores and len(given := leaves(case.scores)) == len(cells):
        cells = [z if classes[z >= cut] == k else usual[k] for z, k in zip(given, labels)]
    return laid_out_like(predicted, cells)


def _plain_pair(setting: Setting) -> list[float]:
    cut = cut_of(setting)
    if setting.form.takes_logits:
        return setting.held([round(cut) - PLAIN_MARGIN, round(cut) + PLAIN_MARGIN])
    return setting.held([cut / 8, 1 - (1 - cut) / 8])


def _plain_row(setting: Setting, classes: list[float], label: float) -> list[float]:
    is_logit = setting.form.takes_logits
    best, rest = (PLAIN_MARGIN, -1.0) if is_logit else (0.875, 0.125 / (len(classes) - 1))
    return setting.held([best if other == label else rest for other in classes])


def with_scores(setting: Setting, case: Case) -> Case:
    """A case with its scores in the place of its predictions."""
    at = setting.place(Holds.PREDICTIONS)
    if at is None or not setting.form.predictions:
        return case
    return case.with_argument(at, scores_of(setting, case))


def from_scores(setting: Setting, case: Case) -> Case:
    """The reverse of `with_scores`, for scores that a user gives."""
    at = setting.place(Holds.PREDICTIONS)
    if at is None or not setting.form.predictions:
        return case
    scores, cut = numbers(case.args[at]), cut_of(setting)
    is_table = has_a_score_per_class(setting) or setting.task == "multilabel"
    if not (isinstance(scores, list) and scores) or isinstance(scores[0], list) != is_table:
        due = "a row of scores" if is_table else "one score"
        raise InputError(f"with predictions= on a {setting.task} task, each row needs {due}")
    classes = [] if setting.task == "multiclass" else classes_of(setting, case)
    if has_a_score_per_class(setting):
        places = [row.index(max(row)) for row in rows(scores)]
    else:
        places = [int(score >= cut) for score in leaves(scores)]
    labels = [classes[place] for place in places] if classes else numbers(places)
    predicted = labels if has_a_score_per_class(setting) else laid_out_like(scores, labels)
    return case.with_argument(at, predicted)._replace(scores=scores)


def one_hot_places(setting: Setting) -> list[int]:
    """The arguments that the candidate takes as one-hot rows."""
    holds = Holds.TRUTH, Holds.PLACE, *[Holds.PREDICTIONS] * (not setting.form.predictions)
    kinds = setting.reference.arguments if setting.form.one_hot else ()
    return [at for at, kind in enumerate(kinds) if kind.holds in holds and kind.is_whole]


def as_given(setting: Setting, case: Case) -> Case:
    """A case with the values that the candidate gets, still in the reference's order."""
    given = with_scores(setting, case)
    for at in one_hot_places(setting):
        labels, classes = case.args[at], classes_of(setting, case)
        padding = None if at == setting.place(Holds.PREDICTIONS) else setting.ignore_index
        table = {
            label: [label if label == padding else int(k == label) for k in classes]
            for label in {*leaves(labels)}
        }
        hot = list(map(table.__getitem__, leaves(labels)))
        given = given.with_argument(at, hot if isinstance(labels, list) else hot[0])
    return given
