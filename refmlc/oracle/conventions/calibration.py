"""The edges of bins, and the event whose probability is calibrated."""

import math
from collections.abc import Iterator
from functools import cache

from refmlc.core.number import sqrt
from refmlc.oracle.conventions.variations import (
    column_classes,
    exact,
    is_table,
    positive_class,
    total_weight,
    weighted_mean,
    weights_of,
    when,
)
from refmlc.oracle.reference import Setting
from refmlc.oracle.reference.convention import (
    Call,
    Convention,
    Family,
    Layer,
    Model,
    Unrounded,
    Variation,
)
from refmlc.oracle.reference.expectation import finely_rounded
from refmlc.oracle.reference.values import laid_out_like, leaves, numbers, rows


def _has_even_bins(setting: Setting) -> bool:
    return setting.option("strategy") != "quantile"


def _closed_on_the_left(setting: Setting) -> Variation:
    """The reference, with each probability that is on an edge moved to the next float."""
    count = int(exact(setting.option("n_bins")))

    @cache
    def edges() -> set[float]:
        inner = [k / count for k in range(1, count)]
        return {*inner, *setting.held(inner)}

    def raised(probability: float) -> float:
        edge = round(probability * count) / count
        if probability and probability in edges() and probability in (edge, *setting.held([edge])):
            return math.nextafter(max(probability, edge), 1)
        return probability

    def vary(model: Model, call: Call) -> Unrounded:
        given = numbers(call.inputs["y_prob"])
        if edges().isdisjoint(cells := leaves(given)):
            return model(call)
        return model(call.given(y_prob=laid_out_like(given, list(map(raised, cells)))))

    return vary


def _edges(setting: Setting) -> Iterator[Convention]:
    if _has_even_bins(setting):
        summary = "a probability on an edge falls in the bin above it"
        yield Convention("left-closed-bins", summary, _closed_on_the_left(setting))


BIN_EDGES = Family(Layer.FORMULA, _edges)


def _certain_rows_apart(model: Model, call: Call) -> Unrounded:
    """The error of the rows of confidence 1 and that of the others, combined by the norm."""
    confidences = numbers(given := call.inputs["y_prob"])
    if is_table(given):
        classes, positive = column_classes(call, len(rows(given)[0])), call.inputs.get("pos_label")
        call = call.given(labels=classes)
        column = None if positive is None else classes.index(numbers([positive])[0])
        confidences = [max(row) if column is None else row[column] for row in rows(given)]
    sides = (
        [weight * ((p == 1) == certain) for weight, p in zip(weights_of(call), confidences)]
        for certain in (True, False)
    )
    parts = [
        (exact(model(call.given(sample_weight=own)._replace(fine=True))), total_weight(own))
        for own in sides
        if any(own)
    ]
    if call.inputs.get("norm") == "max":
        return max(error for error, _ in parts)
    if call.inputs.get("norm") == "l2":
        return finely_rounded(sqrt(weighted_mean((error**2, size) for error, size in parts)))
    return weighted_mean(parts)


EXTRA_BIN = when(
    _has_even_bins,
    Layer.AVERAGE,
    Convention(
        "extra-bin-for-certainty",
        "a probability of 1 has a bin of its own, beyond the last",
        _certain_rows_apart,
        complexity=2,
    ),
)


def _of_the_top_class(model: Model, call: Call) -> Unrounded:
    positive = positive_class(call)
    truth, given = numbers(call.inputs["y_true"]), numbers(call.inputs["y_prob"])
    right = [int((label == positive) == (p >= 0.5)) for label, p in zip(truth, given)]
    plain = call.of(call.function, "labels", "pos_label")
    return model(plain.given(y_true=right, y_prob=[max(p, 1 - p) for p in given]))


def _columns_reversed(model: Model, call: Call) -> Unrounded:
    table = rows(call.inputs["y_prob"])
    classes = column_classes(call, len(table[0]))
    return model(call.given(y_prob=[row[::-1] for row in table], labels=classes[::-1]))


def _events(setting: Setting) -> Iterator[Convention]:
    if setting.task == "binary":
        summary = "the confidence is that of the predicted class, not of the positive one"
        yield Convention("top-class-confidence", summary, _of_the_top_class)
    elif "pos_label" not in setting.options:
        summary = "of the classes with the top probability, the last is the predicted one"
        yield Convention("last-column-wins-ties", summary, _columns_reversed, complexity=2)


CONFIDENCE = Family(Layer.DATA, _events)
