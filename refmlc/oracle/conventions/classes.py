"""Which classes count, and how counts are laid out."""

from collections.abc import Callable, Iterator
from functools import partial

import refmlc
from refmlc.oracle.conventions.variations import (
    always,
    is_table,
    substitute,
    weighing,
    with_result,
)
from refmlc.oracle.reference import Setting
from refmlc.oracle.reference.convention import (
    Call,
    Convention,
    Family,
    Layer,
    Model,
    Remedy,
    Unrounded,
)
from refmlc.oracle.reference.values import leaves, literal, numbers, rows

TRUTH, BOTH = ("y_true",), ("y_true", "y_pred")
SOURCES = {TRUTH: "sorted({*y_true})", BOTH: "sorted({*y_true, *y_pred})"}

Choice = Callable[[Call], list[float]]
"""The classes or label columns that count."""


def _seen(call: Call, names: tuple[str, ...], weightless: bool = False) -> list[float]:
    """The classes that occur in some arguments, or the label columns that are on in them."""
    seen: set[float] = set()
    for name in names:
        items = numbers(call.inputs[name]) if weightless else weighing(call, name)
        if is_table(items):
            seen |= {k for k, column in enumerate(zip(*rows(items))) if any(column)}
        else:
            seen |= {*items}
    listed = numbers(call.inputs.get("labels"))
    return [label for label in listed if label in seen] if listed else sorted(seen)


def _up_to_largest(call: Call) -> list[float]:
    return list(range(int(_seen(call, BOTH, weightless=True)[-1]) + 1))


def _padded(choose: Choice, call: Call) -> list[float]:
    """A lone class is joined by the next, or by 0 if it is 1."""
    classes = choose(call)
    if len(classes) > 1:
        return classes
    return [0, 1] if classes == [1] else [classes[0], classes[0] + 1]


def _padded_with_0(choose: Choice, call: Call) -> list[float]:
    """A lone class is joined by 0, or by 1 if it is 0."""
    classes = choose(call)
    return classes if len(classes) > 1 else [0, classes[0] or 1]


def _over(choose: Choice, model: Model, call: Call) -> Unrounded:
    labels = choose(call)
    return model(call.given(labels=labels)) if labels else substitute(call, "no label is left")


def _as_macro_recall(choose: Choice, model: Model, call: Call) -> Unrounded:
    return _over(choose, model, call.of(refmlc.recall, "adjusted").given(average="macro"))


Rival = tuple[str, str, Choice, str]
"""A name, a summary, the classes that count, and Python source for them if there is any."""


def _occurring(setting: Setting, name: str, summary: str, names: tuple[str, ...]) -> Rival:
    named = "labels" in setting.options
    plain = setting.task != "multilabel" and not named and not setting.weighted
    return name, summary, partial(_seen, names=names), SOURCES[names] if plain else ""


def _more_classes(setting: Setting, *seen_in: tuple[str, ...]) -> Iterator[Rival]:
    """The ways to count a class that has no weight in the data."""
    chosen = "labels" in setting.options and setting.option("average") != "multiclass"
    if setting.task == "multilabel" or chosen:
        return
    if setting.labels:
        summary = "every class of `labels` counts, even one that is absent"
        yield "absent-classes-count", summary, lambda _: setting.labels, literal(setting.labels)
    elif setting.task == "binary":
        summary = "both classes count, even if one is absent"
        yield "absent-classes-count", summary, lambda _: setting.pair, literal(setting.pair)
    elif not setting.signed:
        summary = "every class from 0 to the largest counts, even one that is absent"
        yield "absent-classes-count", summary, _up_to_largest, "range(max(*y_true, *y_pred) + 1)"
        summary = "when only one class occurs, a second one that is absent counts too"
        yield "lone-class-padded", summary, partial(_padded, partial(_seen, names=seen_in[0])), ""
        summary = "every class from 0 to the largest counts, and never fewer than two"
        source = "range(max(1, *y_true, *y_pred) + 1)"
        yield "absent-classes-count", summary, partial(_padded, _up_to_largest), source
        summary = "when only one class occurs, class 0 counts too, or class 1 if it is 0"
        choose = partial(_padded_with_0, partial(_seen, names=seen_in[0]))
        yield "lone-class-padded", summary, choose, ""
    if setting.weighted:
        summary = "a class that occurs only in rows of weight 0 still counts"
        for names in seen_in:
            choose = partial(_seen, names=names, weightless=True)
            yield "weightless-rows-count", summary, choose, SOURCES[names]


def _rival_labels(setting: Setting) -> Iterator[Rival]:
    average, flat = setting.option("average"), setting.task != "multilabel"
    by_class = average is None and "average" in setting.reference.parameters
    if average == "macro" or (by_class and flat and not setting.labels):
        summary = "only the classes in y_true count; one that is only predicted is left out"
        yield _occurring(setting, "true-classes-only", summary, TRUTH)
    if average == "macro" and (setting.labels or not flat):
        summary = "a label that is absent from both y_true and y_pred is left out"
        yield _occurring(setting, "absent-classes-left-out", summary, BOTH)
    if average in ("macro", "micro", None):
        yield from _more_classes(setting, *([BOTH, TRUTH] if average == "macro" else [BOTH]))


def _label_conventions(setting: Setting) -> Iterator[Convention]:
    for at, (name, summary, choose, source) in enumerate(_rival_labels(setting)):
        remedy = Remedy({"labels": source}) if source else None
        yield Convention(name, summary, partial(_over, choose), remedy, 1 + (at > 1))


def _balanced_conventions(setting: Setting) -> Iterator[Convention]:
    if setting.option("adjusted") or setting.option("average") != "multiclass":
        return
    summary = "a class that is only predicted counts too"
    predicted = _occurring(setting, "predicted-classes-count", summary, BOTH)
    rivals = predicted, *_more_classes(setting, BOTH, TRUTH)
    for at, (name, summary, choose, source) in enumerate(rivals):
        remedy = Remedy({"average": "'macro'", "labels": source}, call="refmlc.recall({0})")
        vary = partial(_as_macro_recall, choose)
        yield Convention(name, summary, vary, remedy if source else None, 1 + (at > 1))


CLASSES = Family(Layer.CLASSES, _label_conventions)
"""The classes of a macro average, a list or a matrix."""
BALANCED_CLASSES = Family(Layer.CLASSES, _balanced_conventions)


def _flattened(weightless: bool, model: Model, call: Call) -> Unrounded:
    if len(rows(call.inputs["y_true"])[0]) > 1:
        return model(call)
    tables = {*BOTH, "y_score"} & {*call.inputs}
    flat = call.given(**{name: leaves(numbers(call.inputs[name])) for name in tables})
    if "y_score" in tables:
        return model(flat.of(call.function, "labels").given(average="binary"))
    return model(flat.given(labels=_seen(flat, BOTH, weightless=True)) if weightless else flat)


def _one_column(setting: Setting) -> Iterator[Convention]:
    if setting.task != "multilabel":
        return
    summary = "a matrix of one column is read as the flat labels of a binary task"
    yield Convention("one-column-as-binary", summary, partial(_flattened, False))
    if setting.weighted and not setting.labels:
        summary += ", in which rows of weight 0 still bring their class"
        yield Convention("one-column-as-binary", summary, partial(_flattened, True), complexity=2)


ONE_COLUMN = Family(Layer.DATA, _one_column)


def _in_matrix_order(counts: Unrounded) -> Unrounded:
    if is_table(counts):
        return list(map(_in_matrix_order, rows(counts)))
    tp, fp, fn, tn = numbers(counts)
    return [tn, fp, fn, tp]


MATRIX_ORDER = always(
    Layer.LAYOUT,
    Convention(
        "matrix-order",
        "the counts come as TN, FP, FN, TP, like a flattened confusion matrix",
        with_result(_in_matrix_order),
    ),
)
TRANSPOSED = always(
    Layer.LAYOUT,
    Convention(
        "transposed",
        "the matrix is transposed: rows are predictions, and columns are truth",
        with_result(lambda matrix: list(map(list, zip(*rows(matrix))))),
        Remedy(result="[list(column) for column in zip(*{})]"),
    ),
)
