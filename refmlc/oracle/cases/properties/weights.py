"""The properties of a case's weights and batches."""

import math

from refmlc.oracle.cases.properties.degenerate import without_weightless_rows
from refmlc.oracle.cases.properties.facts import Facts, Property
from refmlc.oracle.reference import Case

SMALL_WEIGHT = 1 / 8
LARGE_WEIGHT = 100


def _with_ranked_weights(facts: Facts) -> Case:
    """Weights from 1 to 2, in the same order."""
    order = {weight: rank for rank, weight in enumerate(sorted({*facts.weights}))}
    return facts.reweighted(lambda weight: 1 + order[weight] / 2 ** len(order).bit_length())


EXTREME_WEIGHTS = Property(
    "extreme-weights",
    "the weights are extreme",
    "the weights are ordinary",
    lambda facts: facts.case.has_extreme_weights,
    _with_ranked_weights,
)
ZERO_WEIGHTS = Property(
    "zero-weights",
    "a weight is 0",
    "no weight is 0",
    lambda facts: 0 in facts.weights,
    without_weightless_rows,
    awkward=True,
)
SMALL_WEIGHTS = Property(
    "small-weights",
    "a weight is under 1/8",
    "no weight is between 0 and 1/8",
    lambda facts: min(filter(None, facts.weights), default=1) < SMALL_WEIGHT,
    lambda facts: facts.reweighted(lambda weight: weight if weight >= SMALL_WEIGHT else 0.5),
)
LARGE_WEIGHTS = Property(
    "large-weights",
    f"a weight is over {LARGE_WEIGHT}",
    f"no weight is over {LARGE_WEIGHT}",
    lambda facts: max(facts.weights, default=1) > LARGE_WEIGHT,
    lambda facts: facts.reweighted(lambda weight: weight if weight <= LARGE_WEIGHT else 3.0),
)
FRACTIONAL_WEIGHTS = Property(
    "fractional-weights",
    "a weight is not a whole number",
    "every weight is a whole number",
    lambda facts: any(weight % 1 for weight in facts.weights),
    lambda facts: facts.reweighted(lambda weight: math.ceil(weight) + float(weight % 1 > 0)),
    awkward=True,
)
WEIGHTS = Property(
    "weights",
    "a weight is not 1",
    "every weight is 1",
    lambda facts: {*facts.weights} - {1},
    lambda facts: facts.case._replace(sample_weight=[1.0] * facts.case.rows),
)
BATCHES = Property(
    "batches",
    "the rows come in several batches",
    "the rows come in one batch",
    lambda facts: len({*(facts.case.batch_of or ())}) > 1,
    lambda facts: facts.case._replace(batch_of=[0] * facts.case.rows),
)
