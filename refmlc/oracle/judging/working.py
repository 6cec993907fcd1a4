"""The working behind a right answer: the formula, and what goes into it for this case."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import cast

import refmlc
from refmlc.core.inputs import Data
from refmlc.oracle.cases.properties import PADDING
from refmlc.oracle.reference import Case, Holds, Setting
from refmlc.oracle.reference.values import literal, numbers, rows, to_value

MOST_PARTS = 6
MOST_DIGITS = 9
MOST_ROWS = 1000


def working(setting: Setting, case: Case) -> tuple[str, ...]:
    """A few lines from which a reader can get the value."""
    reference = setting.reference
    lines = [reference.summary] if reference.summary else []
    # Where the value is undefined or irrational, the lines so far are all that there is to show.
    with suppress(ValueError):
        is_plain = not reference.is_own and not PADDING.holds(setting, case)
        parts = list(islice(_parts(setting, case), MOST_PARTS + 1)) if is_plain else []
        lines += parts[:MOST_PARTS] + ["…"] * (len(parts) > MOST_PARTS)
        if case.rows <= MOST_ROWS and hasattr(reference.function, "exact"):
            exact = reference.function.exact(**setting.inputs(case))
            if isinstance(exact, Fraction) and 1 < exact.denominator < 10**MOST_DIGITS:
                lines.append(f"exactly {exact}")
    return tuple(lines)


def _parts(setting: Setting, case: Case) -> Iterator[str]:
    truth = setting.argument(case, Holds.TRUTH)
    predicted = setting.argument(case, Holds.PREDICTIONS)
    scores = setting.argument(case, Holds.SCORES)
    if setting.is_fit:
        yield from _fitted_scores(setting, case)
    elif predicted is not None:
        yield from _counts(setting, case, numbers(truth), numbers(predicted))
    elif truth is not None and scores is not None and setting.task == "binary":
        marks = [int(label == setting.pair[1]) for label in numbers(truth)]
        for cut in sorted({*numbers(scores)}, reverse=True):
            decided = refmlc.apply_threshold(numbers(scores), cut)
            counts = refmlc.binary_counts(marks, decided, sample_weight=case.sample_weight)
            yield f"score ≥ {cut!r}: {_four(counts)}"
    elif scores is not None and setting.task == "multilabel" and setting.reference.by_row:
        for at, row in enumerate(zip(rows(truth), rows(scores))):
            ranks = _ranks(*row)
            yield f"row {at}: true labels rank {ranks} of {case.columns}, ties counting against"


def _counts(
    setting: Setting, case: Case, truth: list[float], predicted: list[float]
) -> Iterator[str]:
    weights, groups = case.sample_weight, setting.argument(case, Holds.GROUPS)
    if setting.task != "binary":
        multilabel = setting.task == "multilabel"
        found = range(case.columns) if multilabel else dict.fromkeys([*truth, *predicted])
        labels = setting.labels or sorted(found)
        table = refmlc.label_counts(truth, predicted, labels=labels, sample_weight=weights)
        yield from (f"label {label!r}: {_four(counts)}" for label, counts in zip(labels, table))
    elif groups is None:
        positive = setting.pair[1]
        yield _four(
            refmlc.binary_counts(truth, predicted, pos_label=positive, sample_weight=weights)
        )
    else:
        by_group = refmlc.by_group(
            refmlc.binary_counts,
            *cast(tuple[Data, Data, Data], (truth, predicted, groups)),
            sample_weight=weights,
            pos_label=setting.pair[1],
        )
        yield from (f"group {group!r}: {_four(counts)}" for group, counts in by_group.items())


def _fitted_scores(setting: Setting, case: Case) -> Iterator[str]:
    inputs, name = setting.inputs(case), setting.reference.argument_names[-1]
    new_rows = inputs.pop(name)
    model = setting.reference.function(**inputs)
    if hasattr(model, "decision_function"):
        scores = to_value(model.decision_function(new_rows))
        yield f"scores of {name}: {literal(scores, MOST_PARTS)}"


def _ranks(truth: list[float], scores: list[float]) -> str:
    own = [score for score, on in zip(scores, truth) if on]
    return literal(sorted(sum(other >= score for other in scores) for score in own), MOST_PARTS)


def _four(counts: refmlc.BinaryCounts[float]) -> str:
    return ", ".join(f"{name} = {count!r}" for name, count in zip(("TP", "FP", "FN", "TN"), counts))
