"""Which metrics can be explained, and the values to try for their options."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Literal, get_args, get_origin

import refmlc
from refmlc.oracle.cases import steering
from refmlc.oracle.catalog import REFERENCES
from refmlc.oracle.explain.data import Data
from refmlc.oracle.reference import Holds, Reference, Returns
from refmlc.oracle.reference.kind import MEASURES
from refmlc.oracle.reference.option import AVERAGE

USUAL_VALUES: dict[str, tuple[object, ...]] = {
    steering.BETA.name: (2, 0.5, 1),
    steering.BINS.name: (10, 15, 20),
    steering.TOP_K.name: (1, 2, 3, 5, 10),
    "reduction": (),  # A summed loss is a convention already.
}
"""For the options that take a number. The others list their values in the signature."""

ROW_MEANS = refmlc.log_loss, refmlc.brier_score
"""Costly metrics that are the mean of a value for each row, whatever the other rows are."""


def is_explainable(reference: Reference) -> bool:
    """Whether it gives one number from a column of truth and other columns of the same rows."""
    first, *others = reference.arguments
    held = Holds.PREDICTIONS, Holds.GROUPS, *MEASURES
    return (
        reference.returns is Returns.NUMBER
        and first.holds is Holds.TRUTH
        and "rows" in first.binary
        and all(kind.holds in held or kind.is_setting for kind in others)
        and len({kind.holds for kind in others if not kind.is_setting} - {Holds.GROUPS}) <= 1
    )


def advice_on(name: str) -> str:
    """What to write in the place of a name that is no metric's."""
    known = [reference.name for reference in REFERENCES if is_explainable(reference)]
    if (word := name.casefold().replace("-", "_")) == "gini":
        return "give a Gini coefficient as auroc, which tries 2 * auroc - 1 too"
    close = [one for one in known if word and word in one] or get_close_matches(word, known, 3, 0.5)
    return f"did you mean {' or '.join(close)}?" if close else f"those are {', '.join(known)}"


def metrics_for(data: Data) -> Iterator[Reference]:
    """The references that judge a model on such data, and need nothing else.

    The training losses are left out, since the log loss stands for them at a twentieth of the cost.
    """
    unfit = (Holds.LOGITS, Holds.MARGINS) if data.are_probabilities else (Holds.LOGITS,)
    for reference in filter(is_explainable, REFERENCES):
        kinds = reference.arguments[1:]
        if not kinds or reference.picks_threshold or any(kind.holds in unfit for kind in kinds):
            continue
        settled = all(option_values(reference, name) for name in reference.required_options)
        if settled and not any(kind.is_setting for kind in kinds):
            yield reference


def option_values(reference: Reference, name: str) -> tuple[object, ...]:
    """The values to try for an option, which are none if they cannot be listed."""
    if name in USUAL_VALUES:
        return USUAL_VALUES[name]
    annotation = reference.parameters[name].annotation
    if annotation is bool:
        return False, True
    literals = [one for one in (annotation, *get_args(annotation)) if get_origin(one) is Literal]
    return tuple(value for one in literals for value in get_args(one))


def averages(reference: Reference, data: Data) -> list[object]:
    """The averages that mean something on some data, the usual one first."""
    parameter = reference.parameters[AVERAGE.name]
    usual = reference.typical_options(data.task).get(AVERAGE.name, parameter.default)
    if data.task == "binary" and reference.arguments[1].holds in MEASURES:
        return [usual]
    only_for = {"binary": "binary", "samples": "multilabel"}
    listed = option_values(reference, AVERAGE.name)
    others = (one for one in listed if only_for.get(str(one), data.task) == data.task)
    return list(dict.fromkeys([usual, *others]))
