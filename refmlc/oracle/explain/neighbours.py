"""The metrics that people report under the name of another."""

from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

import refmlc
from refmlc.oracle.catalog import find_reference
from refmlc.oracle.explain.definition import UNCHANGED, Rescaling
from refmlc.oracle.reference import Reference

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
"""One minus either metric of a pair may be reported under the name of the other."""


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
