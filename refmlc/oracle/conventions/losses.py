"""How losses are brought to one number, how targets are smoothed, and what a hinge counts."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from refmlc.oracle.conventions.variations import (
    Exact,
    column_classes,
    data,
    exact,
    exactly,
    finely,
    is_table,
    on_each_number,
    substitute,
    total_weight,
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
    Remedy,
    Unrounded,
)
from refmlc.oracle.reference.values import leaves, literal, numbers, rows

Divisor = Callable[[list[float], Call], Exact]
"""From the sample weight of each term of a loss."""


def term_weights(call: Call, *, by_cell: bool) -> list[float]:
    """The sample weight of each row, or of each cell of a row of labels, that is not ignored."""
    truth, ignored = data(call), call.inputs.get("ignore_index")
    if by_cell and is_table(truth):
        weighed = zip(rows(truth), weights_of(call))
        return [weight for row, weight in weighed for cell in row if cell != ignored]
    if ignored is None:
        return weights_of(call)
    pairs = zip(map(leaves, truth), weights_of(call))
    return [weight for target, weight in pairs if {*target} != {ignored}]


def _divided(
    setting: Setting, by_cell: bool, divisor: Divisor, model: Model, call: Call
) -> Unrounded:
    call, has_sum = finely(setting, call), "reduction" in setting.reference.parameters
    weights = term_weights(call, by_cell=by_cell)
    if not (denominator := divisor(weights, call)):
        stand_in = substitute(call, "every row is ignored or has no weight")
        return model(call) if has_sum else stand_in
    factor = (1 if has_sum else total_weight(weights)) / exact(denominator)
    outcome = model(call.given(reduction="sum") if has_sum else call)
    return on_each_number(lambda number: number * factor, outcome)


def _reductions(by_cell: bool, setting: Setting) -> Iterator[Convention]:
    if setting.option("reduction") not in (None, "mean"):
        return
    has_sum = "reduction" in setting.reference.parameters
    plain = setting.task != "multilabel" and "ignore_index" not in setting.options

    def rival(name: str, summary: str, divisor: Divisor, source: str = "") -> Convention:
        result = f"({{}} / {source})" if source != "1" else "{}"
        remedy = Remedy({"reduction": "'sum'"}, result) if has_sum and source else None
        return Convention(name, summary, partial(_divided, setting, by_cell, divisor), remedy)

    yield rival("summed-loss", "the losses are summed, not averaged", lambda *_: 1, "1")
    if by_cell and setting.task == "multilabel":
        yield rival(
            "summed-over-labels",
            "the losses of a row's labels are summed, and the rows are averaged",
            lambda _, call: total_weight(weights_of(call)),
        )
    if setting.weighted or "class_weight" in setting.options:
        yield rival(
            "divided-by-rows",
            "the weighted losses are divided by their number, not by the sum of the weights",
            lambda weights, _: Fraction(len(weights)),
            f"len({setting.reference.argument_names[0]})" * plain,
        )
    if setting.weighted:
        yield rival(
            "divided-by-nonzero-weights",
            "the weighted losses are divided by the number of weights that are not 0",
            lambda weights, _: Fraction(sum(map(bool, weights))),
            "sum(map(bool, sample_weight))" * plain,
        )


REDUCTION_OF_ROWS = Family(Layer.LAYOUT, partial(_reductions, False))
REDUCTION_OF_CELLS = Family(Layer.LAYOUT, partial(_reductions, True))
"""For a loss that, on rows of labels, is a mean over the cells."""


def _smoothed_over_others(by_column: bool, model: Model, call: Call) -> Unrounded:
    """To share ε among K − 1 classes is to share ε·K/(K − 1) among all K."""
    classes = len(rows(call.inputs["scores"])[0]) if by_column else 2
    epsilon = exact(call.inputs["label_smoothing"])
    return model(call.given(label_smoothing=epsilon * classes / max(classes - 1, 1)))


def _smoothing(by_column: bool, setting: Setting) -> Iterator[Convention]:
    if epsilon := setting.option("label_smoothing"):
        factor = "len(scores[0]) / (len(scores[0]) - 1)" if by_column else "2"
        yield Convention(
            "smoothing-over-other-classes",
            "the true class keeps 1 − ε, and only the other classes share ε",
            partial(_smoothed_over_others, by_column),
            Remedy({"label_smoothing": f"{literal(epsilon)} * {factor}"}),
        )


SMOOTHING_OF_CLASSES = Family(Layer.TARGETS, partial(_smoothing, True))
SMOOTHING_OF_LABELS = Family(Layer.TARGETS, partial(_smoothing, False))
"""For a loss in which each logit decides between two classes."""


def _own_columns(call: Call) -> list[int]:
    classes = column_classes(call, len(rows(call.inputs["y_score"])[0]))
    return list(map(classes.index, numbers(call.inputs["y_true"])))


def _mean_over_rivals(model: Model, call: Call) -> Exact:
    """The reference, on a row of two scores for each true class and each of its rivals."""
    duels = [
        ([scores[own], score], weight)
        for own, scores, weight in zip(
            _own_columns(call), rows(call.inputs["y_score"]), weights_of(call)
        )
        for column, score in enumerate(scores)
        if column != own
    ]
    pairs, weights = zip(*duels)
    inputs = {"y_true": [0] * len(pairs), "y_score": pairs, "sample_weight": weights}
    return exactly(model, Call(call.function, inputs).given(labels=[0, 1]))


def _over_rivals(per_class: bool, model: Model, call: Call) -> Unrounded:
    width = len(rows(call.inputs["y_score"])[0])
    return _mean_over_rivals(model, call) * (width - 1) / (width if per_class else 1)


def _rival_of_zero(model: Model, call: Call) -> Unrounded:
    table = [[*scores, 0.0] for scores in rows(call.inputs["y_score"])]
    labels = range(len(table[0]))
    return model(call.given(y_true=_own_columns(call), y_score=table, labels=labels))


HINGE_RIVALS = when(
    lambda setting: setting.task == "multiclass",
    Layer.FORMULA,
    Convention(
        "hinge-rivals-summed",
        "every rival class adds its own hinge, not only the best one",
        partial(_over_rivals, False),
    ),
    Convention(
        "hinge-rivals-averaged",
        "every rival class adds its own hinge, and the sum is divided by the number of classes",
        partial(_over_rivals, True),
    ),
    Convention(
        "hinge-rival-floored-at-0",
        "the best rival's score counts as 0 when it is below 0",
        _rival_of_zero,
    ),
)
