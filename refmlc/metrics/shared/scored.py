"""The three ways in which truth comes with scores: one score, a score a class, a score a label."""

from collections.abc import Iterator, Sequence
from itertools import chain, count, repeat
from operator import add, eq, getitem
from typing import NamedTuple

from refmlc.core.errors import InputError
from refmlc.core.inputs import (
    PROBABILITY,
    SCORE,
    SCORES_ADVICE,
    Data,
    Domain,
    Indicators,
    Label,
    Matrix,
    PlainNumber,
    Weights,
    column_classes,
    flattened,
    holds_rows,
    picker,
    positive_label,
    read_data,
    read_indicators,
    read_label_order,
    read_labels,
    read_matrix,
    read_numbers,
    read_weights,
    require_aligned,
    require_at_most,
    require_distribution,
    require_same_length,
)
from refmlc.metrics.shared.reused import ReusedScores

MOST_LABEL_SCORES = 15_000_000

COLUMN_HELP = {
    "labels": """the class of each column. By default, the columns' names or the sorted classes.
        One number a row is for the second of two."""
}


class BinaryScores(NamedTuple):
    """Whether each row is positive, and its score."""

    truth: bytes
    scores: list[PlainNumber]
    weights: Weights


def stacked(columns: Sequence[BinaryScores]) -> BinaryScores:
    """Every cell of some columns as a row of one binary problem."""
    weights, width = columns[0].weights, len(columns)
    return BinaryScores(
        b"".join(column.truth for column in columns),
        flattened(column.scores for column in columns),
        Weights(weights.scaled and weights.scaled * width, weights.total * width, weights.scale),
    )


class ClassScores(NamedTuple):
    """The column of each row's true class, and the row's K scores."""

    truth: list[int]
    scores: Matrix
    weights: Weights
    classes: list[Label]
    listed: bool
    """Whether the caller gave the classes, with `labels`."""

    def of_true_class(self) -> list[PlainNumber]:
        """Each row's score for its true class."""
        return list(map(getitem, self.scores.each_row(), self.truth))

    def true_cells(self) -> Iterator[int]:
        """Where each row's true class is, among the cells of all the rows."""
        return map(add, count(0, self.scores.width), self.truth)

    def rows_by_class(self) -> list[list[int]]:
        """For each class, the rows that count and have it."""
        members: list[list[int]] = [[] for _ in self.classes]
        for row, k in self.weights.counted(enumerate(self.truth)):
            members[k].append(row)
        return members

    def by_true_class(self) -> Iterator[tuple[Label, "ClassScores"]]:
        """Each class, with its own rows alone."""
        for k, members in enumerate(self.rows_by_class()):
            rows = list(picker(members)(self.scores.rows))
            scores, weights = (
                Matrix(rows, flattened(rows), self.scores.width),
                self.weights.select(members),
            )
            yield self.classes[k], ClassScores([k] * len(rows), scores, weights, *self[3:])

    def is_true(self, k: int) -> bytes:
        """A 1 for each row of class k, and a 0 for each other."""
        if self.scores.width > 256:
            return bytes(map(eq, self.truth, repeat(k)))
        return bytes(self.truth).translate(bytes(k) + b"\1" + bytes(255 - k))

    def column(self, k: int) -> BinaryScores:
        """Class k against the rest."""
        return BinaryScores(self.is_true(k), self.scores.column(k), self.weights)

    def positive_column(self, pos_label: object) -> BinaryScores:
        """The positive one of two columns."""
        positive = _positive(self.classes, self.listed, pos_label)
        return self.column(self.classes.index(positive))


class LabelScores(NamedTuple):
    """Which of the L labels each row has, and its L scores."""

    truth: Indicators
    scores: Matrix
    weights: Weights

    def column(self, index: int) -> BinaryScores:
        return BinaryScores(self.truth.column(index), self.scores.column(index), self.weights)

    def pooled(self, chosen: Sequence[int]) -> BinaryScores:
        """Every cell of some columns as a row of one binary problem."""
        truth, scores, weights = self
        if len(chosen) < (width := truth.width):
            return stacked(list(map(self.column, chosen)))
        # Row by row, the cells are read in the order in which they lie in memory.
        scaled = weights.scaled and list(chain.from_iterable(zip(*[weights.scaled] * width)))
        repeated = Weights(scaled, weights.total * width, weights.scale)
        return BinaryScores(truth.cells, scores.cells, repeated)


AnyScores = BinaryScores | ClassScores | LabelScores


def _name(domain: Domain) -> str:
    return "y_prob" if domain is PROBABILITY else "y_score"


def _require_aligned(y_true: Data, y_score: Data, sample_weight: Data | None, name: str) -> None:
    if type(y_true) is not list or type(y_score) is not list:  # One index is always aligned.
        require_aligned(y_true=y_true, **{name: y_score}, sample_weight=sample_weight)


def _positive(classes: list[Label], listed: bool, pos_label: object) -> Label:
    """The one rule for scores: `pos_label`, or else the second of `labels`, or else 1."""
    return positive_label(classes, classes[1] if listed and pos_label is None else pos_label)


def read_binary_scores(
    y_true: Data,
    y_score: Data,
    pos_label: object,
    sample_weight: Data | None,
    labels: Data | None = None,
    domain: Domain = SCORE,
    name: str = "",
) -> BinaryScores:
    """One score a row, which is for the positive class."""
    name = name or _name(domain)
    _require_aligned(y_true, y_score, sample_weight, name)
    true, scores = read_labels(y_true, "y_true"), read_numbers(y_score, name, domain)
    require_same_length("y_true", len(true), name, len(scores))
    weights = read_weights(sample_weight, len(scores))
    classes = weights.classes(true)
    if labels is not None:
        classes = read_label_order(labels, classes, complete=True)
        if len(classes) != 2:
            raise InputError(f"labels has length {len(classes)}, but one score a row needs two")
    positive = _positive(classes, labels is not None, pos_label)
    return BinaryScores(true.marks(positive), scores, weights)


def read_class_scores(
    y_true: Data,
    y_score: Data,
    labels: Data | None,
    sample_weight: Data | None,
    domain: Domain = SCORE,
) -> ClassScores:
    """A score for each class in each row."""
    name, items = _name(domain), read_data(y_true, "y_true")
    if holds_rows(items):
        raise InputError(
            "y_true has rows, but this takes one label a row. Flatten a column."
            f" For one-hot rows, {SCORES_ADVICE}"
        )
    _require_aligned(items, y_score, sample_weight, name)
    true, scores = read_labels(items, "y_true"), read_matrix(y_score, name, domain)
    require_same_length("y_true", len(true), name, scores.height)
    if scores.width == 1:
        raise InputError(f"{name} is one column but y_true is a flat list; flatten the column")
    if domain is PROBABILITY:
        require_distribution(scores, lambda index: f"{name}[{index}]")
    weights = read_weights(sample_weight, len(true))
    present = weights.classes(true)
    classes = column_classes(present, labels, scores.width, name, scores.names, true.order)
    # Only a row of weight 0 can have a class without a column, and any column will do for it.
    truth = [*map(dict(zip(classes, count())).get, true.each(), repeat(0))]
    return ClassScores(truth, scores, weights, classes, labels is not None)


def read_single_label_scores(
    y_true: Data,
    y_score: Data,
    labels: Data | None,
    pos_label: object,
    sample_weight: Data | None,
    domain: Domain = SCORE,
) -> BinaryScores | ClassScores:
    """One score a row or a score for each class, whichever `y_score` holds."""
    if type(y_score) is ReusedScores and y_score.goes_with(y_true, sample_weight):
        return y_score.recall(
            (repr((labels, pos_label)), domain, "single label"),
            lambda: read_single_label_scores(
                y_true, [*y_score], labels, pos_label, sample_weight, domain
            ),
        )
    scores = read_data(y_score, _name(domain))
    if holds_rows(scores):
        return read_class_scores(y_true, scores, labels, sample_weight, domain)
    return read_binary_scores(y_true, scores, pos_label, sample_weight, labels, domain)


def read_label_scores(
    y_true: Data, y_score: Data, sample_weight: Data | None, domain: Domain = SCORE
) -> LabelScores:
    """A score for each label in each row."""
    _require_aligned(y_true, y_score, sample_weight, _name(domain))
    return scored_labels(read_indicators(y_true, "y_true"), y_score, sample_weight, domain)


def scored_labels(
    truth: Indicators, y_score: Data, sample_weight: Data | None, domain: Domain = SCORE
) -> LabelScores:
    """The scores and weights that go with a matrix of truth."""
    name = _name(domain)
    if not holds_rows(items := read_data(y_score, name)):
        raise InputError(f"y_true has rows, so {name} must be a matrix too; or flatten y_true")
    scores = read_matrix(items, name, domain)
    truth = truth.matched(scores.height, scores.width, scores.names, name)
    return LabelScores(truth, scores, read_weights(sample_weight, truth.height))


def read_scores(
    y_true: Data,
    y_score: Data,
    labels: Data | None,
    pos_label: object,
    sample_weight: Data | None,
    domain: Domain = SCORE,
) -> AnyScores:
    """Truth and scores of whichever task they are for."""
    if type(y_score) is ReusedScores and y_score.goes_with(y_true, sample_weight):
        return y_score.recall(
            (repr((labels, pos_label)), domain),
            lambda: read_scores(y_true, [*y_score], labels, pos_label, sample_weight, domain),
        )
    true = read_data(y_true, "y_true")
    if holds_rows(true):
        scores = read_data(y_score, _name(domain))
        require_at_most(MOST_LABEL_SCORES, scores, _name(domain))
        return read_label_scores(true, scores, sample_weight, domain)
    return read_single_label_scores(true, y_score, labels, pos_label, sample_weight, domain)
