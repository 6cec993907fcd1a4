"""Which classes count, and how counts and averages are laid out."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import compress

import refmlc
from refmlc.core.errors import UndefinedError
from refmlc.oracle.conventions.convention import (
    Convention,
    Family,
    substitute,
    weights_of,
    with_result,
)
from refmlc.oracle.expectation import Call, Model
from refmlc.oracle.setting import Setting
from refmlc.oracle.values import Value, leaves, numbers, rows

BOTH = "y_true", "y_pred"
UNION = "sorted({*y_true, *y_pred})"


def _seen(call: Call, names: tuple[str, ...], weightless: bool = False) -> list[float]:
    """The classes that occur in some arguments, or the label columns that are on in them."""
    seen: set[float] = set()
    for name in names:
        items = numbers(call.inputs[name])
        items = items if weightless else list(compress(items, weights_of(call)))
        if isinstance(items[0], list):
            seen |= {k for k, column in enumerate(zip(*rows(items))) if any(column)}
        else:
            seen |= {*items}
    listed = numbers(call.inputs.get("labels"))
    return [label for label in listed if label in seen] if listed else sorted(seen)


def _over(choose: Callable[[Call], list[float]], model: Model, call: Call) -> Value:
    labels = choose(call)
    if not labels:
        if (constant := substitute(call)) is None:
            raise UndefinedError("no label is left")
        return constant
    if call.function is refmlc.balanced_accuracy:
        call = call.of(refmlc.recall, "adjusted").given(average="macro")
    return model(call.given(labels=labels))


def _up_to_largest(call: Call) -> list[float]:
    return list(range(int(_seen(call, BOTH, weightless=True)[-1]) + 1))


def label_sets(setting: Setting) -> Iterator[Family]:
    """The classes of a macro average, a list or a matrix."""
    entry, average = setting.entry, setting.option("average")
    balanced = entry.name == "balanced_accuracy" and not setting.option("adjusted")
    if "predictions" not in entry.kinds or not (balanced or "labels" in entry.parameters):
        return
    if average not in ("macro", "micro", None) or entry.name == "expected_cost":
        return
    family = []

    def add(name: str, summary: str, choose: Callable[[Call], list[float]], labels: str) -> None:
        remedy = "recall(average='macro'), with " * balanced + f"labels={labels}"
        family.append(Convention(name, summary, partial(_over, choose), remedy))

    listed, single = bool(setting.labels), setting.task != "multilabel"
    per_class = "average" in entry.parameters and average is None and single and not listed
    if average == "macro" or per_class:
        summary = "only the classes in y_true count; one that is only predicted is left out"
        add(
            "true-classes-only",
            summary,
            partial(_seen, names=BOTH[:1]),
            "sorted({*y_true})" if single else "(the columns with a 1 in y_true)",
        )
    if average == "macro" and (listed or not single):
        summary = "a label that is absent from both y_true and y_pred is left out"
        add("absent-classes-left-out", summary, partial(_seen, names=BOTH), "(those that occur)")
    if balanced:
        summary = "a class that is only predicted counts too"
        add("predicted-classes-count", summary, partial(_seen, names=BOTH), UNION)
    if single and not listed and not setting.signed:
        summary = "every class from 0 to the largest counts, even one that is absent"
        add("absent-classes-count", summary, _up_to_largest, "range(max(y_true + y_pred) + 1)")
    if setting.task == "binary" and not listed:
        summary = "both classes count, even if one is absent"
        add("absent-classes-count", summary, lambda _: setting.pair, str(setting.pair))
    if single and not listed and setting.weighted:
        summary = "a class that occurs only in rows of weight 0 still counts"
        for names in (BOTH, BOTH[:1]) if average == "macro" or balanced else (BOTH,):
            choose = partial(_seen, names=names, weightless=True)
            add(
                "weightless-rows-count",
                summary,
                choose,
                UNION if names is BOTH else "sorted({*y_true})",
            )
    yield family


def _flattened(weightless: bool, model: Model, call: Call) -> Value:
    if len(rows(call.inputs["y_true"])[0]) > 1:
        return model(call)
    tables = {*BOTH, "y_score"} & {*call.inputs}
    flat = call.given(**{name: leaves(numbers(call.inputs[name])) for name in tables})
    if "y_score" in tables:
        return model(flat.of(call.function, "labels").given(average="binary"))
    return model(flat.given(labels=_seen(flat, BOTH, weightless=True)) if weightless else flat)


def one_column(setting: Setting) -> Iterator[Family]:
    if setting.task != "multilabel" or "labels" not in setting.entry.parameters:
        return
    summary = "a matrix of one column is read as the flat labels of a binary task"
    summaries = [summary, f"{summary}, in which rows of weight 0 still bring their class"]
    yield [
        Convention("one-column-as-binary", words, partial(_flattened, bool(at)), "flatten it")
        for at, words in enumerate(summaries[: 1 + (setting.weighted and not setting.labels)])
    ]


def _f_of_means(model: Model, call: Call) -> Value:
    weight = numbers([call.inputs.get("beta", 1)])[0] ** 2
    precision, recall = numbers(
        [model(call.of(rate, "beta")) for rate in (refmlc.precision, refmlc.recall)]
    )
    blend = weight * precision + recall
    return (1 + weight) * precision * recall / blend if blend else 0.0


def _unweighted_without_support(model: Model, call: Call) -> Value:
    unsupported = not _seen(call, BOTH[:1])
    return model(call.given(average="macro") if unsupported else call)


def averages(setting: Setting) -> Iterator[Family]:
    average, family = setting.option("average"), []
    if setting.entry.name in ("f1_score", "fbeta_score") and average in (
        "macro",
        "weighted",
        "samples",
    ):
        summary = "F1 is the harmonic mean of the mean precision and the mean recall"
        remedy = "2·P·R / (P + R) from precision and recall with this average"
        family.append(Convention("f1-of-means", summary, _f_of_means, remedy))
    if average == "weighted" and "predictions" in setting.entry.kinds:
        summary = "when no label occurs in y_true, the weighted average is the plain one"
        family.append(Convention("no-support-as-macro", summary, _unweighted_without_support))
    yield family


def _transposed(matrix: Value) -> Value:
    return list(map(list, zip(*rows(matrix))))


def _in_matrix_order(counts: Value) -> Value:
    if isinstance(numbers(counts)[0], list):
        return list(map(_in_matrix_order, rows(counts)))
    tp, fp, fn, tn = numbers(counts)
    return [tn, fp, fn, tp]


def layouts(setting: Setting) -> Iterator[Family]:
    if setting.entry.name == "confusion_matrix":
        summary = "the matrix is transposed: rows are predictions, and columns are truth"
        remedy = "swap y_true and y_pred"
        yield [Convention("transposed", summary, with_result(_transposed), remedy)]
    elif setting.entry.result == "counts":
        summary = "the counts come as TN, FP, FN, TP, like a flattened confusion matrix"
        yield [Convention("matrix-order", summary, with_result(_in_matrix_order))]


def _weightless_groups(model: Model, call: Call) -> Value:
    groups = numbers(call.inputs["groups"])
    empty = sorted({*groups} - {*compress(groups, weights_of(call))})
    if (rate := substitute(call)) is None and empty:
        raise UndefinedError("a group has no weight")
    if not empty or rate is None or math.isnan(rate):
        return model(call)
    # A positive and a negative, both predicted as `rate`, give a group that rate throughout.
    extra = {"y_true": [0, 1] * len(empty), "y_pred": [rate] * 2 * len(empty)}
    extra |= {"groups": sorted(empty * 2), "sample_weight": [1.0] * 2 * len(empty)}
    return model(
        call.given(**{k: numbers(call.inputs[k]) + numbers(more) for k, more in extra.items()})
    )


def _balanced_within_groups(_: Model, call: Call) -> Value:
    by_group: Callable[..., dict[object, float]] = refmlc.by_group
    inputs = call.of(call.function, "pos_label", "zero_division").inputs
    return 1 - min(by_group(refmlc.balanced_accuracy, **inputs).values())


def groups(setting: Setting) -> Iterator[Family]:
    if setting.weighted and "groups" in setting.entry.kinds and setting.task == "binary":
        summary = "a group whose rows all have weight 0 still counts, with rates of 0/0"
        yield [Convention("weightless-rows-count", summary, _weightless_groups)]
    if (
        setting.entry.name == "worst_group_balanced_error"
        and "zero_division" not in setting.options
    ):
        summary = "a group with one class in y_true is scored on that class alone"
        remedy = "by_group(balanced_accuracy, ...)"
        yield [Convention("true-classes-only", summary, _balanced_within_groups, remedy)]
