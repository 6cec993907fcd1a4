"""`explain`, and the survey of every metric that some columns allow."""

import math
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from refmlc.core.errors import InputError
from refmlc.core.inputs import holds_rows, read_data, read_flag, read_number
from refmlc.core.inputs.sequences import show
from refmlc.oracle.catalog import find_reference
from refmlc.oracle.explain import wording
from refmlc.oracle.explain.columns import read_columns
from refmlc.oracle.explain.data import Data
from refmlc.oracle.explain.evaluating import Evaluator
from refmlc.oracle.explain.findings import Findings, Match, findings_of
from refmlc.oracle.explain.metrics import advice_on, is_explainable, metrics_for, option_values
from refmlc.oracle.explain.reported import read_reported
from refmlc.oracle.explain.search import Search, distinct_values
from refmlc.oracle.explain.starting import OPTIONS_OF_THE_DATA, USUAL_WORK, Question
from refmlc.oracle.reference import Holds, Reference
from refmlc.oracle.reference.kind import MEASURES
from refmlc.oracle.reference.option import LABELS, POSITIVE_LABEL, read_plainly
from refmlc.oracle.reference.values import leaves, to_json, to_labels
from refmlc.oracle.reports.progress import ProgressLine

COLUMNS = {Holds.TRUTH: "y_true", Holds.PREDICTIONS: "y_pred", Holds.GROUPS: "groups"}
COLUMNS |= dict.fromkeys(MEASURES, "y_score")
SHARE_OF_A_METRIC = 1 / 8
"""Of the work, in a survey. About eight metrics are costly, and the rest take next to none."""


class Explained(Findings):
    """The definitions that give a number. It is true if there are any. Print it to read it.

    Spec: explain.md#the-result
    """

    def __bool__(self) -> bool:
        return bool(self.matches)

    def __repr__(self) -> str:
        return wording.as_text(self)

    def as_dict(self) -> dict[str, object]:
        """As strict JSON data, in which an infinity is text."""
        return {
            "reference": self.reference,
            "number": self.number.text if self.number else None,
            "explained": bool(self),
            "matches": list(map(_record, self.matches)),
            "nearest": list(map(_record, self.nearest)),
            "values_tried": len(self.values),
            "range": to_json(self.values[:1] + self.values[-1:]),
            "complete": self.is_complete,
            "remarks": list(wording.remarks(self)),
        }


def _record(match: Match) -> dict[str, object]:
    is_short = match.exact is not None and wording.is_short(match.exact)
    return {
        "value": to_json(match.value),
        "exact": str(match.exact) if is_short else None,
        "name": match.name,
        "call": match.call,
        "libraries": match.libraries,
        "definitions": [way._asdict() for way in match.definitions],
    }


def explain(
    number: object,
    reference: object,
    *arguments: object,
    threshold: object = None,
    thorough: bool = False,
    **options: object,
) -> Explained:
    """Say which definitions of a metric give a number that someone reported.

    `number` is text such as "0.71" or "67.5%", whose digits set the rounding, or None for every
    value. `arguments` are the reference's. `y_pred=`, `y_score=`, `groups=` and `sample_weight=`
    give further columns, and any option of the reference narrows the search. `threshold` makes
    predictions from scores. On large data, the search ends soon after a match unless `thorough`.

    >>> import refmlc
    >>> found = explain("0.611", refmlc.f1_score, [0, 0, 0, 1, 1, 2], [0, 1, 1, 1, 2, 2])
    >>> found.matches[0].name, found.matches[0].exact
    ("f1_score(average='macro') + f1-of-means", Fraction(11, 18))

    Spec: explain.md
    """
    if isinstance(reference, partial) and not reference.args:
        options = reference.keywords | options
        reference = reference.func
    metric = find_metric(reference)
    reported = None if number is None else read_reported(number)
    columns, options = _sort_out(metric, arguments, options)
    labels, positive = (options.get(option.name) for option in (LABELS, POSITIVE_LABEL))
    data = read_columns(**columns, labels=labels, pos_label=positive, score_names=None)
    question = Question(
        metric,
        data,
        reported,
        read_options(metric, options),
        None if threshold is None else float(read_number(threshold, "threshold")),
        math.inf if read_flag(thorough, "thorough") else USUAL_WORK,
    )
    return answer(question)


def find_metric(reference: object) -> Reference:
    """The reference for a function of refmlc or for its name, if it can be explained."""
    found = None
    with suppress(InputError):
        found = find_reference(reference)
    if found and is_explainable(found):
        return found
    name = reference if isinstance(reference, str) else getattr(reference, "__name__", "")
    raise InputError(
        f"{name or 'the reference'} is not one of refmlc's metrics that give one number from"
        f" rows of predictions; {advice_on(str(name))}"
    )


def _sort_out(
    metric: Reference, arguments: tuple[object, ...], keywords: Mapping[str, object]
) -> tuple[dict[str, object], dict[str, object]]:
    """The columns, under the names that `read_columns` gives them, and the options."""
    names = metric.argument_names
    if len(arguments) > len(names):
        raise InputError(f"{metric.name} takes {', '.join(names)}, and its options by keyword")
    roles = {name: name for name in (*COLUMNS.values(), "sample_weight")}
    roles |= {
        n: COLUMNS[kind.holds] for n, kind in zip(names, metric.arguments) if not kind.is_setting
    }
    columns, options = {}, {}
    for name, value in [*zip(names, arguments), *keywords.items()]:
        if roles.get(name) in columns:
            raise InputError(f"{name} is given twice")
        if name not in roles:
            options[name] = value
        elif value is not None:
            columns[roles[name]] = read_data(value, name)
    if "y_true" not in columns:
        raise InputError(f"{names[0]} is missing; it comes after the number and the reference")
    if "y_score" not in columns and _are_scores(columns["y_true"], columns.get("y_pred")):
        columns["y_score"] = columns.pop("y_pred")
    return dict(columns), options


def _are_scores(y_true: object, y_pred: object) -> bool:
    """Whether what stands in the place of predictions can only be scores."""
    if y_pred is None:
        return False
    truth, predicted = read_data(y_true, "y_true"), read_data(y_pred, "y_pred")

    def has_fractions(data: object) -> bool:
        return any(isinstance(cell, float) and cell % 1 > 0 for cell in leaves(to_labels(data)))

    has_more_columns = holds_rows(predicted) and not holds_rows(truth)
    return has_more_columns or (has_fractions(predicted) and not has_fractions(truth))


def read_options(metric: Reference, options: Mapping[str, object]) -> dict[str, object]:
    """The options that the user fixes. `labels` and `pos_label` also say what the data is."""
    fixable = [n for n, kind in zip(metric.argument_names, metric.arguments) if kind.is_setting]
    known = [*fixable, *(name for name in metric.options if name != "sample_weight")]
    for name in options.keys() - {*known, *OPTIONS_OF_THE_DATA}:
        listed = f"those are {', '.join(known)}" if known else "it has none"
        raise InputError(f"{name} is not an option of {metric.name}; {listed}")
    for name in known:
        if metric.needs(name) and name not in options and not option_values(metric, name):
            raise InputError(f"{metric.name} needs the option {name}")
    readers = {option.name: option.read for option in metric.steered_by}
    return {
        name: value if value is None else readers.get(name, read_plainly)(value, name)
        for name, value in options.items()
        if value is not None or name not in OPTIONS_OF_THE_DATA
    }


def _searched(question: Question, evaluator: Evaluator | None) -> Search:
    search = Search(question, evaluator)
    with ProgressLine(sys.stderr, question.reference.name) as line:
        search.run(lambda count: line.show(lambda: f"{count:,} definitions tried"))
    return search


def answer(question: Question, evaluator: Evaluator | None = None) -> Explained:
    """Questions about one set of columns can share an evaluator, and with it their work."""
    return Explained(*findings_of(_searched(question, evaluator)))


class Surveyed(NamedTuple):
    """A metric's plainest value, and those that its options and rival definitions give."""

    name: str
    value: float
    values: list[float]
    is_complete: bool


def survey(
    data: Data, options: Mapping[str, object], threshold: float | None, most_work: float
) -> list[Surveyed]:
    """Every metric that the columns allow. Each takes those of the options that it has."""
    metrics, evaluator, surveyed = list(metrics_for(data)), Evaluator(), []
    if data.scores and data.width == 1 and data.positive_is_guessed:
        raise InputError(f"say which of {show(data.classes)} the scores are for, with pos_label")
    if data.task == "binary":  # The range over both classes would hide that over the definitions.
        options = {**options, POSITIVE_LABEL.name: data.positive}
    used = {*OPTIONS_OF_THE_DATA}
    for metric in metrics:
        question = Question(metric, data, None, options, threshold, most_work * SHARE_OF_A_METRIC)
        with suppress(InputError):  # The columns or the options do not allow it.
            search = _searched(question, evaluator)
            plainest, values = search.tried[0], distinct_values(search.tried)
            name = plainest.definition.name
            surveyed.append(Surveyed(name, plainest.value, values, search.is_complete))
            used |= {*metric.options}
    for name in options.keys() - used:
        raise InputError(f"no metric of these columns takes {name}={show(options[name])}")
    return surveyed
