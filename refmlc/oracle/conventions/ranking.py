"""Tied labels that share their places, and where coverage starts counting."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache, partial

from refmlc.core.number import Real, log, total
from refmlc.oracle.conventions.ties import (
    COLUMN_ORDERS,
    Block,
    blocks_by_row,
    label_sets,
    true_labels_ahead,
    true_labels_first,
    where_tied,
)
from refmlc.oracle.conventions.variations import (
    Exact,
    always,
    exact,
    exactly,
    substitute,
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
    Remedy,
    Unrounded,
    Variation,
)
from refmlc.oracle.reference.expectation import finely_rounded

HALF = Fraction(1, 2)

RowFormula = Callable[[Sequence[Block], Call], Exact | None]
"""The value of one row, or None for 0/0."""


def _by_blocks(formula: RowFormula) -> Variation:
    def vary(_: Model, call: Call) -> Unrounded:
        alike = defaultdict(list)
        for blocks, weight in zip(blocks_by_row(call), weights_of(call)):
            if weight:
                alike[blocks].append(weight)
        values = (formula(blocks, call) for blocks in alike)
        filled = (substitute(call, "a row is 0/0") if one is None else one for one in values)
        return weighted_mean(zip(filled, map(total_weight, alike.values())))

    return vary


def _midway(model: Model, call: Call) -> Unrounded:
    ahead = exact(true_labels_ahead(model, call._replace(exact=True)))
    return (exactly(model, call) + ahead) / 2


def _rank(share: Fraction, above: int, size: int) -> Fraction:
    """The rank of a tied label: the block's first at share 0, and its middle at share 1/2."""
    return above + 1 + share * (size - 1)


def _depth(share: Fraction, blocks: Sequence[Block], _: Call) -> Exact:
    return max((_rank(share, b.above, b.size) for b in blocks if b.true), default=Fraction(0))


def _precision(share: Fraction, blocks: Sequence[Block], _: Call) -> Exact | None:
    true = [block for block in blocks if block.true]
    precisions = (_rank(share, b.true_above, b.true) / _rank(share, b.above, b.size) for b in true)
    return weighted_mean(zip(precisions, (Fraction(b.true) for b in true))) if true else None


@cache
def _discount(place: int) -> Real:
    return 1 / log(place + 2)


def _shared_gain(blocks: Sequence[Block], call: Call) -> Exact | None:
    depth = int(exact(call.inputs.get("k") or sum(block.size for block in blocks)))

    def gain(start: int, count: int) -> Real:
        return total(map(_discount, range(start, min(start + count, depth))))

    if not (true := sum(block.true for block in blocks)):
        return None
    gains = (gain(b.above, b.size) * b.true / b.size for b in blocks if b.true)
    return finely_rounded(total(gains) / gain(0, true))


def _with_shared_gains(model: Model, call: Call) -> Unrounded:
    """Blocks count labels that are on or off. A case with higher grades has no ties to share."""
    is_graded = max(map(max, label_sets(call))) > 1
    return model(call) if is_graded else _by_blocks(_shared_gain)(model, call)


def _gain(name: str, summary: str, gain: Callable[[float], float], source: str) -> Convention:
    def vary(model: Model, call: Call) -> Unrounded:
        return model(call.given(y_true=[list(map(gain, row)) for row in label_sets(call)]))

    remedy = Remedy({"y_true": f"[[{source} for y in row] for row in y_true]"})
    return Convention(name, summary, vary, remedy)


def _share_in_top(blocks: Sequence[Block], call: Call) -> Exact:
    return _shared_hits(blocks, exact(call.inputs.get("k", 2)))


def _shared_hits(blocks: Sequence[Block], k: Exact) -> Exact:
    """How many true labels are in the first k places, on average over the orders of the ties."""
    return sum(b.true * min(max((k - b.above) / b.size, Fraction(0)), Fraction(1)) for b in blocks)


def _shared_precision(blocks: Sequence[Block], call: Call) -> Exact:
    return _shared_hits(blocks, k := exact(call.inputs["k"])) / k


def _shared_recall(blocks: Sequence[Block], call: Call) -> Exact | None:
    true = sum(block.true for block in blocks)
    return _shared_hits(blocks, exact(call.inputs["k"])) / true if true else None


def _precisions_over(all_true: bool, blocks: Sequence[Block], call: Call) -> Exact | None:
    places = [b.above + b.size - later for b in blocks for later in reversed(range(b.true))]
    k = exact(call.inputs["k"])
    precisions = [Fraction(found, place) for found, place in enumerate(places, 1) if place <= k]
    divisor = len(places) if all_true else max(len(precisions), 1)
    return sum(precisions, Fraction(0)) / divisor if places else None


def _false_share_of_top(blocks: Sequence[Block], _: Call) -> Exact:
    return 1 - Fraction(blocks[0].true, blocks[0].size)


_OPTIMISTIC = "optimistic-ties", "a tie counts for the model, not against it"


def _ties(half_credit: Variation | None = None, *also_optimistic: Variation) -> Family:
    shared = [where_tied(half_credit)] if half_credit else []
    return always(
        Layer.TIES,
        Convention(*_OPTIMISTIC, true_labels_ahead),
        *(Convention("half-credit-ties", "tied labels share their places", x) for x in shared),
        *(Convention(*_OPTIMISTIC, vary, complexity=2) for vary in also_optimistic),
        *COLUMN_ORDERS,
    )


def _top_k_ties(setting: Setting) -> Iterable[Convention]:
    """Shared places and haphazard orders are worked out for a mean over rows only."""
    if setting.option("average") in ("micro", "weighted"):
        return _ties(_by_blocks(_share_in_top)).conventions(setting)
    return (one for one in _ties().conventions(setting) if not one.needs_answer)


PAIR_TIES = _ties(_midway)
DEPTH_TIES = _ties(_by_blocks(partial(_depth, HALF)), _by_blocks(partial(_depth, Fraction(0))))
PRECISION_TIES = _ties(
    _by_blocks(partial(_precision, HALF)),
    _by_blocks(partial(_precision, Fraction(0))),
    true_labels_first,
)
TOP_LABEL_TIES = _ties(_by_blocks(_false_share_of_top))
GAIN_TIES = _ties(_with_shared_gains)
GAINS = always(
    Layer.DATA,
    _gain("exponential-gain", "a label of grade y gains 2^y − 1", lambda y: 2**y - 1, "2**y - 1"),
    _gain(
        "binary-relevance", "every grade above 0 counts as 1", lambda y: int(y > 0), "int(y > 0)"
    ),
)
TOP_K_TIES = Family(Layer.TIES, _top_k_ties)
PRECISION_AT_K_TIES = _ties(_by_blocks(_shared_precision))
RECALL_AT_K_TIES = _ties(_by_blocks(_shared_recall))
PLACE_TIES = _ties()
PRECISIONS_AT_K = always(
    Layer.FORMULA,
    Convention(
        "divided-by-true-labels",
        "the precisions are divided by all of a row's true labels, even if they are more than k",
        _by_blocks(partial(_precisions_over, True)),
    ),
    Convention(
        "divided-by-hits",
        "the precisions are divided by the true labels in the first k places",
        _by_blocks(partial(_precisions_over, False)),
    ),
)
TIES_OF_A_ROW_AREA = when(
    lambda setting: setting.option("average") == "samples" and "labels" not in setting.options,
    Layer.TIES,
    *COLUMN_ORDERS,
)


def _less_one(of_empty_row: int, model: Model, call: Call) -> Unrounded:
    weights = weights_of(call)
    empty = total_weight(weight for weight, row in zip(weights, label_sets(call)) if not any(row))
    return exactly(model, call) - 1 + (1 + of_empty_row) * empty / total_weight(weights)


DEPTH_FROM_ZERO = always(
    Layer.LAYOUT,
    *(
        Convention(
            "coverage-less-one",
            f"depth is counted from 0, and a row without labels counts {empty}",
            partial(_less_one, empty),
            Remedy(result="({} - 1)") if empty else None,
        )
        for empty in (0, -1)
    ),
)
