"""Which metrics can be explained, the other values of their options, and their neighbours."""

from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from types import MappingProxyType
from typing import Literal, NamedTuple, get_args, get_origin

import refmlc
from refmlc.oracle.cases import steering
from refmlc.oracle.catalog import REFERENCES, find_reference
from refmlc.oracle.explain.data import Data
from refmlc.oracle.explain.definition import UNCHANGED, Rescaling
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

MIXED_UP = (
    (refmlc.precision, refmlc.recall, refmlc.f1_score, refmlc.accuracy),
    (refmlc.f1_score, refmlc.jaccard_score),
    (refmlc.accuracy, refmlc.balanced_accuracy),
    (refmlc.accuracy, refmlc.error_rate),
    (refmlc.accuracy, refmlc.jaccard_score),
    (refmlc.recall, refmlc.specificity),
    (refmlc.false_positive_rate, refmlc.false_discovery_rate),
    (refmlc.matthews_correlation, refmlc.cohen_kappa),
    (refmlc.hamming_loss, refmlc.error_rate),
    (refmlc.auroc, refmlc.average_precision),
    (refmlc.precision_recall_area, refmlc.average_precision),
    (refmlc.average_precision, refmlc.ranking_average_precision),
    (refmlc.precision_at_k, refmlc.recall_at_k, refmlc.average_precision_at_k),
    (refmlc.log_loss, refmlc.brier_score),
    (refmlc.demographic_parity_gap, refmlc.demographic_parity_ratio),
    (refmlc.equalized_odds_gap, refmlc.equal_opportunity_gap, refmlc.equalized_odds_ratio),
)
"""Any metric of a group may be reported under the name of another."""

COMPLEMENTS = (
    (refmlc.accuracy, refmlc.hamming_loss),
    (refmlc.balanced_accuracy, refmlc.hamming_loss),
    (refmlc.subset_accuracy, refmlc.hamming_loss),
    (refmlc.specificity, refmlc.specificity),
    (refmlc.false_positive_rate, refmlc.false_positive_rate),
)
"""1 less either metric of a pair may be reported under the name of the other."""


COMPLEMENT = Rescaling(-1, 1, "1 - {}")


class Neighbour(NamedTuple):
    """A metric whose value may be reported under the name of another."""

    reference: Reference
    rescaling: Rescaling = UNCHANGED
    options: Mapping[str, object] = MappingProxyType({})
    on_label_sets: bool = False
    """Whether each class is first made a label of its own, which is on or off."""
    words: str = ""
    """What to call it, if not by its formula."""


GINI = Neighbour(
    find_reference(refmlc.auroc),
    Rescaling(2, -1, "2 * {} - 1"),
    words="the Gini coefficient, 2 * auroc - 1",
)
ONE_VS_REST_ACCURACY = Neighbour(
    find_reference(refmlc.hamming_loss),
    COMPLEMENT,
    on_label_sets=True,
    words="the mean accuracy of each class against the rest",
)
TOP_K_ACCURACIES = [
    Neighbour(find_reference(refmlc.top_k_accuracy), options={"k": k}) for k in (2, 3, 5)
]
ONE_WAY: dict[object, list[Neighbour]] = {
    refmlc.auroc: [GINI],
    refmlc.accuracy: [*TOP_K_ACCURACIES, ONE_VS_REST_ACCURACY],
}
"""What else is reported under the name of a metric, though never the other way round."""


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


def neighbours(reference: Reference) -> Iterator[Neighbour]:
    own = reference.function
    mixed: list[Callable[..., object]] = [
        one for group in MIXED_UP if own in group for one in group
    ]
    yield from (Neighbour(find_reference(one)) for one in dict.fromkeys(mixed) if one is not own)
    for pair in COMPLEMENTS:
        if own in pair:
            yield Neighbour(find_reference(pair[own is pair[0]]), COMPLEMENT)
    yield from ONE_WAY.get(own, ())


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
