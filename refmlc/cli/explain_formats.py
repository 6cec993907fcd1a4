"""What `refmlc explain` prints, in each format."""

import json
import math
from collections.abc import Callable
from typing import NamedTuple

import refmlc
from refmlc.oracle.explain import files, wording
from refmlc.oracle.explain.explaining import (
    Explained,
    Surveyed,
)
from refmlc.oracle.reference.values import literal, to_json
from refmlc.oracle.reports.formats import escape_markdown
from refmlc.oracle.reports.wording import printable
from refmlc.oracle.suites.summary import Table, markdown_table, text_table

MOST_NAMED = 12


class Answers(NamedTuple):
    file: files.File
    explained: list[Explained]
    surveyed: list[Surveyed]


def _description(file: files.File) -> str:
    """How the file was read, so that a misreading shows."""
    data = file.data
    parts = [wording.count_of(data.rows, "row")]
    if data.task == "multilabel":
        parts.append(wording.count_of(data.width, "label"))
    else:
        parts.append(f"classes {literal(data.classes, MOST_NAMED)}")
    if data.scores:
        kind = "probabilities" if data.are_probabilities else "logits"
        by_class = f" in the columns {literal(file.score_names, MOST_NAMED)}" * (data.width > 1)
        of_class = f" of {literal(data.positive)}" * (data.width == 1 and data.task == "binary")
        parts.append(f"scores read as {kind}{by_class or of_class}")
    if data.needs_threshold:
        parts.append("none is negative, so predictions from them need --threshold")
    elif not data.predicted:
        parts.append("predictions made from the scores")
    if data.groups:
        parts.append(f"groups {literal([*dict.fromkeys(data.groups.items)], MOST_NAMED)}")
    return "; ".join(parts)


def _survey_table(surveyed: list[Surveyed]) -> Table:
    def row(metric: Surveyed) -> list[str]:
        value = "undefined" if math.isnan(metric.value) else wording.shown(metric.value)
        ends = " to ".join(
            map(wording.shown, dict.fromkeys(metric.values[:1] + metric.values[-1:]))
        )
        agree = len(metric.values) == 1 and not math.isnan(metric.value)
        if not metric.is_complete:
            return [metric.name, value, "not tried" if agree else f"at least {ends}"]
        return [metric.name, value, "the same" if agree else ends]

    return [["Metric", "Value", "Other options and definitions"], *map(row, surveyed)]


def _for_reading(
    sentence: Callable[[str], str],
    table: Callable[[Table], str],
    section: Callable[[Explained], str],
) -> Callable[[Answers], str]:
    def laid_out(result: Answers) -> str:
        parts = [sentence(_description(result.file)), *map(section, result.explained)]
        if result.surveyed:
            advice = "Name a metric to list its values, or explain a number with METRIC=NUMBER."
            if not all(metric.is_complete for metric in result.surveyed):
                advice += " To try every definition on data this large, pass --thorough."
            parts += [table(_survey_table(result.surveyed)), sentence(advice)]
        return "\n\n".join(parts)

    return laid_out


def _as_json(result: Answers) -> str:
    data = result.file.data
    metrics = [
        {
            "name": metric.name,
            "value": to_json(metric.value),
            "range": to_json(metric.values[:1] + metric.values[-1:]),
            "complete": metric.is_complete,
        }
        for metric in result.surveyed
    ]
    whole = {
        "refmlc": refmlc.__version__,
        "rows": data.rows,
        "task": data.task,
        "classes": to_json(data.classes),
        "numbers": [found.as_dict() for found in result.explained],
        "metrics": metrics,
    }
    return json.dumps(whole, allow_nan=False)


FORMATS: dict[str, Callable[[Answers], str]] = {
    "text": _for_reading(printable, text_table, wording.as_text),
    "json": _as_json,
    "markdown": _for_reading(escape_markdown, markdown_table, wording.as_markdown),
}
