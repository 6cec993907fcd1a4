"""A file of predictions, as data."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from refmlc.core.errors import InputError
from refmlc.core.inputs import Label
from refmlc.core.inputs.sequences import show
from refmlc.core.inputs.spelling import spelling, stems
from refmlc.oracle.explain import cells
from refmlc.oracle.explain.columns import read_columns
from refmlc.oracle.explain.data import Data
from refmlc.oracle.explain.table import Cells, read_table
from refmlc.oracle.reference.option import LABELS, POSITIVE_LABEL

TRUTH, PREDICTED, SCORES, WEIGHTS, GROUPS = ROLES = (
    "--truth",
    "--predicted",
    "--scores",
    "--weights",
    "--groups",
)
OPTION_OF = {"y_true": TRUTH, "y_pred": PREDICTED, "y_score": SCORES, "y_prob": SCORES}
OPTION_OF |= {"sample_weight": WEIGHTS, "labels=": "--labels", "pos_label": "--positive"}
WORD = re.compile(r"[^\s.:=()\[\]]+")
ARGUMENTS = re.compile(
    rf"""'[^' ]*'|(?<!\w)(?P<argument>{"|".join(OPTION_OF)})=?"""
    r"(?:\[(?P<row>\d+)\](?:\[(?P<column>\d+)\])?)?"
)


class Layout(NamedTuple):
    """What the user says of a file."""

    columns: Mapping[str, Sequence[str]]
    """For each of `ROLES` that is used, the names of its columns."""
    labels: Sequence[str] = ()
    positive: str | None = None
    decimal: str | None = None


class File(NamedTuple):
    data: Data
    options: dict[str, object]
    """`labels` and `pos_label`, where the user gave them."""
    score_names: list[str]
    lines: Sequence[int]


def read_file(text: str, layout: Layout) -> File:
    table, separator = read_table(text, layout.columns)
    truth, predicted, scores, weights, groups = (table.get(role, []) for role in ROLES)
    if len(weights) > 1:
        raise InputError(f"{WEIGHTS} names {len(weights)} columns, but a row has one weight")
    options: dict[str, object] = {}
    if len(truth) > 1:
        predicted, scores = _matched(truth, predicted, PREDICTED), _matched(truth, scores, SCORES)
        y_true, y_pred = (_rows([*map(cells.read_switches, own)]) for own in (truth, predicted))
        if layout.labels or layout.positive is not None:
            raise InputError(f"--labels and --positive name classes, but {TRUTH} gives label sets")
    else:
        y_true, y_pred, options = _classes(truth[0], predicted, scores, layout)
    mark = layout.decimal or cells.decimal_mark([*scores, *weights], separator == ",")
    y_score = _rows(cells.as_floats([cells.read_decimals(column, mark) for column in scores]))
    names = [column.name for column in scores]
    by_group = _rows([cells.Vocabulary([column], {"NA"}).read(column) for column in groups])
    sample_weight = _weights(weights[0], mark) if weights else None
    labels, positive = options.get(LABELS.name), options.get(POSITIVE_LABEL.name)
    with in_terms_of_the_file(truth[0].lines, names):
        data = read_columns(
            y_true,
            y_pred,
            y_score,
            by_group,
            sample_weight,
            labels=labels,
            pos_label=positive,
            score_names=None if labels else names,
        )
    if len(truth) == 1 and len(scores) > 1:
        _require_uncrossed(stems(data.classes), scores, SCORES)
    elif scores and data.task == "binary":
        data = _with_class_of(scores[0], data, layout.positive is not None)
    return File(replace(data, are_decimals=True), options, names, truth[0].lines)


@contextmanager
def in_terms_of_the_file(lines: Sequence[int], score_names: Sequence[str]) -> Iterator[None]:
    """A metric's refusal speaks of arguments and rows, where the user has options and lines."""

    def reworded(word: re.Match[str]) -> str:
        if not word["argument"]:
            return word[0]
        place = f" in line {lines[int(word['row'])]}" if word["row"] else ""
        option = OPTION_OF[word["argument"]]
        if word["column"] and option == SCORES:
            place += f", column {show(score_names[int(word['column'])])},"
        return option + place

    try:
        yield
    except InputError as error:
        raise InputError(ARGUMENTS.sub(reworded, str(error))) from None


def _rows(columns: Sequence[Sequence[object]]) -> Sequence[object] | None:
    """One column as it is, and several as rows."""
    return list(map(list, zip(*columns))) if len(columns) > 1 else next(iter(columns), None)


def _matched(truth: list[Cells], others: list[Cells], option: str) -> list[Cells]:
    """A column for each label: by name if the names correspond, and else in order."""
    if others and len(others) != len(truth):
        raise InputError(f"{TRUTH} names {len(truth)} columns, but {option} names {len(others)}")
    labels, own = (stems(column.name for column in columns) for columns in (truth, others))
    if sorted(labels) == sorted({*own}):
        return [others[own.index(label)] for label in labels]
    _require_uncrossed(labels, others, option)
    return others


def _require_uncrossed(labels: list[str], columns: list[Cells], option: str) -> None:
    """Refuse a column that is named for one label, but stands in the place of another."""
    names = stems(column.name for column in columns)
    for column, name, label in zip(columns, names, labels):
        # Columns may be numbered from 0 where labels are from 1.
        if name != label and name in labels and (not name.isdigit() or {*names} == {*labels}):
            raise InputError(
                f"{option} has the column {show(column.name)} in the place of {show(label)};"
                f" put its columns in the order {show(labels)}, or name each for its label"
            )


def _with_class_of(scores: Cells, data: Data, is_stated: bool) -> Data:
    """One column of scores is for the positive class. Its name may tell, as `.pred_cat` does."""
    name = f" {' '.join(WORD.findall(spelling(scores.name)))} "
    named = [label for label in data.classes if f" {spelling(label)} " in name]
    label = max(named, key=lambda label: len(spelling(label)), default=None)
    is_text = isinstance(label, str)  # A number in a name may as well count folds or models.
    if is_text and not is_stated:
        return replace(data, positive=label, positive_is_guessed=False)
    if label in (None, data.positive) or (is_stated and not is_text):
        return data
    raise InputError(
        f"the column {show(scores.name)} seems to hold scores of the class {show(label)}, but the"
        f" positive class is {show(data.positive)}; name the class of the scores with --positive"
    )


def _classes(
    truth: Cells, predicted: list[Cells], scores: list[Cells], layout: Layout
) -> tuple[list[Label], list[Label] | None, dict[str, object]]:
    if len(predicted) > 1:
        raise InputError(
            f"{TRUTH} names one column, but {PREDICTED} names {len(predicted)};"
            f" pass a score for each class with {SCORES}"
        )
    for column in predicted:
        cells.require_no_scores(truth, column)
    vocabulary = cells.Vocabulary([truth, *predicted], layout.labels)
    y_true, *y_pred = map(vocabulary.read, [truth, *predicted])
    if (
        y_pred
        and not vocabulary.are_whole
        and len({*y_true}) > 1
        and {*y_true}.isdisjoint(y_pred[0])
    ):
        classes = show(sorted({*truth.texts}))
        cause = f"no prediction is one of the true classes, {classes}; write both in one way"
        raise predicted[0].fault(predicted[0].texts[0], cause)
    _require_a_column_for_each_class(vocabulary, scores)
    options: dict[str, object] = {}
    if layout.labels:
        listed = options[LABELS.name] = list(map(vocabulary.label, layout.labels))
        for text, column in vocabulary.sources.items():
            if vocabulary.label(text) not in listed:
                raise column.fault(text, f"{show(text)} is not one of --labels, {show(listed)}")
    if layout.positive is not None:
        options[POSITIVE_LABEL.name] = vocabulary.label(layout.positive)
    return y_true, next(iter(y_pred), None), options


def _require_a_column_for_each_class(vocabulary: cells.Vocabulary, scores: list[Cells]) -> None:
    """Where the columns are named for classes, show the cell of a class that has none."""
    names = stems(column.name for column in scores)
    spelt = {text: spelling(vocabulary.label(text)) for text in vocabulary.sources}
    if len(scores) > 1 and {*names} < {*spelt.values()}:
        text = next(text for text in spelt if spelt[text] not in names)
        cause = f"{SCORES} has no column for the class {show(text)}; it has {show(names)}"
        raise vocabulary.sources[text].fault(text, cause)


def _weights(column: Cells, mark: str) -> Sequence[float | Fraction]:
    [weights] = cells.as_floats([cells.read_decimals(column, mark)])
    for text, weight in zip(column.texts, weights):
        if not 0 <= weight < math.inf:
            raise column.fault(text, f"{show(text)} is no weight, which is finite and at least 0")
    return weights
