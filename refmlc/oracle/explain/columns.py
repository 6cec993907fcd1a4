"""Data as a user holds it, checked and put in plain lists."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from refmlc.core import inputs
from refmlc.core.errors import InputError
from refmlc.core.inputs import Label, Names
from refmlc.core.inputs.sequences import show
from refmlc.core.inputs.weights import read_weights
from refmlc.oracle.explain.data import Column, Data
from refmlc.oracle.reference.values import numbers

MOST_ROWS = 1_000_000
MOST_CELLS = 5_000_000
MOST_CLASSES = 10_000


def read_columns(
    y_true: object,
    y_pred: object = None,
    y_score: object = None,
    groups: object = None,
    sample_weight: object = None,
    *,
    labels: object = None,
    pos_label: object = None,
    score_names: Names | None = None,
) -> Data:
    """`labels` and `score_names` say which class each column of scores is for."""
    inputs.require_aligned(
        y_true=y_true, y_pred=y_pred, y_score=y_score, groups=groups, sample_weight=sample_weight
    )
    truth = _within_limits(y_true, "y_true")
    predicted = None if y_pred is None else _within_limits(y_pred, "y_pred")
    scores = None if y_score is None else _within_limits(y_score, "y_score")
    if inputs.holds_rows(truth):
        data = _label_sets(truth, predicted, scores)
    else:
        data = _classes(truth, predicted, scores, labels, score_names)
    if data.task == "binary":
        # The search starts with the second class, and tries both.
        guess = pos_label is None and not has_default_positive(data.classes)
        positive = data.classes[1] if guess else inputs.positive_label(data.classes, pos_label)
        data = replace(data, positive=positive, positive_is_guessed=guess)
    elif pos_label is not None:
        raise InputError(
            f"pos_label names the positive one of two classes, but this data is {data.task};"
            " to score one class against the rest, write it as 1 and the others as 0"
        )
    if groups is not None:
        data = replace(data, groups=_given("groups", inputs.read_groups(groups, data.rows).values))
    if sample_weight is not None:
        weights = inputs.read_numbers(sample_weight, "sample_weight", inputs.NON_NEGATIVE)
        read_weights(weights, data.rows)
        data = replace(data, weights=_given("sample_weight", weights))
    return data


def has_default_positive(classes: Iterable[Label]) -> bool:
    """Whether a metric takes 1 for the positive class without being told."""
    return any({*classes} <= pair for pair in ({0, 1}, {-1, 1}))


def _given(name: str, items: Sequence[object]) -> Column:
    return Column(name, lambda: items)


def _within_limits(values: object, name: str) -> inputs.Data:
    data = inputs.read_data(values, name)
    inputs.require_at_most(MOST_CELLS if inputs.holds_rows(data) else MOST_ROWS, data, name)
    return data


def _label_sets(y_true: object, y_pred: object, y_score: object) -> Data:
    truth = inputs.read_indicators(y_true, "y_true")
    data = Data("multilabel", [], _given("y_true", [*map(list, truth.rows())]), width=truth.width)
    if y_pred is not None:
        _, predicted = inputs.read_indicator_pair(y_true, y_pred)
        data = replace(data, predicted=_given("y_pred", [*map(list, predicted.rows())]))
    if y_score is None:
        return data
    scores = inputs.read_matrix(y_score, "y_score", inputs.SCORE)
    truth.matched(len(scores.rows), scores.width, scores.names, "y_score")
    return _with_scores(data, scores.rows, scores.cells)


def _classes(
    y_true: object, y_pred: object, y_score: inputs.Data | None, labels: object, names: Names | None
) -> Data:
    if y_pred is None:
        truth = predicted = inputs.read_labels(y_true, "y_true")
    else:
        truth, predicted = inputs.read_label_pair(y_true, y_pred, labels=labels)
    classes = inputs.sorted_labels({*truth.classes, *predicted.classes}, "y_true and y_pred")
    if len(classes) > MOST_CLASSES:
        raise InputError(f"there are {len(classes):,} classes, past the limit of {MOST_CLASSES:,}")
    data = Data("multiclass", classes, _given("y_true", truth.values))
    if y_pred is not None:
        data = replace(data, predicted=_given("y_pred", predicted.values))
    if y_score is not None and inputs.holds_rows(y_score):
        table = inputs.read_matrix(y_score, "y_score", inputs.SCORE)
        inputs.require_same_length("y_true", data.rows, "y_score", len(table.rows))
        names = names or table.names
        classes = inputs.column_classes(classes, labels, table.width, "y_score", names, truth.order)
        data = _with_scores(
            replace(data, classes=classes, width=table.width), table.rows, table.cells
        )
    elif y_score is not None:
        if len(classes) > 2:
            raise InputError(
                f"there is one score for each row, but {len(classes)} classes, {show(classes)};"
                " give a column of scores for each class"
            )
        flat = inputs.read_numbers(y_score, "y_score", inputs.SCORE)
        inputs.require_same_length("y_true", data.rows, "y_score", len(flat))
        data = _with_scores(data, flat, flat)
    if len(classes) == 1 and has_default_positive(classes):
        classes = [-1 if -1 in classes else 0, 1]
    elif len(classes) <= 2 and labels is not None and data.width == 1:
        listed = inputs.read_label_order(labels, classes)
        classes = listed if {*classes} <= {*listed} else classes
    return replace(data, task="binary" if len(classes) == 2 else "multiclass", classes=classes)


def _with_scores(data: Data, scores: Sequence[object], cells: Sequence[object]) -> Data:
    least, most = min(numbers(cells)), max(numbers(cells))
    return replace(
        data,
        scores=_given("y_score", scores),
        are_probabilities=least >= 0 and most <= 1,
        needs_threshold=least >= 0 and most > 1 and (data.width == 1 or not data.classes),
    )
