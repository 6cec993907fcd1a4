"""The options that steer the cases of particular references."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial

from refmlc.core.inputs import (
    EXTENDED,
    Domain,
    plain,
    read_number,
    read_numbers,
    read_whole,
    sorted_labels,
)
from refmlc.core.inputs.sequences import is_collection
from refmlc.oracle.reference import Case, Holds, Option, Setting
from refmlc.oracle.reference.values import laid_out_like, leaves, numbers, rows, to_labels

SCORED = Holds.SCORES, Holds.PROBABILITIES
NEAR_EDGE = 1e-6
USUAL_WIDTH = 5
"""The most classes or labels for the strategies that take time exponential in them."""

CHECKABLE = Domain("a number within ±1e30, to be checked", -1e30, 1e30)


def _length(table: object) -> int | None:
    return len(table) if isinstance(table, list) else None


def _distinct(columns: object) -> int | None:
    return None if columns is None else len({*leaves(numbers(columns))})


def _is_missing(value: object) -> bool:
    return value is None


def _whole(value: object) -> int:
    """What is not a whole number is left for the reference to refuse."""
    return value if isinstance(value, int) else 0


def _read_thresholds(value: object, name: str) -> object:
    cuts = plain(value)
    return (read_numbers if is_collection(cuts) else read_number)(cuts, name, CHECKABLE)


def fixed_thresholds(setting: Setting) -> list[float]:
    """The thresholds that the options give, if any."""
    given = (one for one in (THRESHOLD, THRESHOLDS) if one.name in setting.options)
    return [cut for one in given for cut in leaves(numbers(setting.options[one.name]))]


def _avoids_rounded_thresholds(setting: Setting, case: Case) -> bool:
    """A score that equals only the rounding of a threshold can fall on either side of it."""
    return _roundings(setting, fixed_thresholds(setting)).isdisjoint(leaves(case.args[0]))


def _roundings(setting: Setting, thresholds: list[float]) -> set[float]:
    within = [cut for cut in thresholds if abs(cut) <= setting.number.largest]
    return {*setting.held(within)} - {*within}


def blurs_an_edge(bins: int, score: float) -> bool:
    """Whether rounding could move a score into the next of some equal bins from 0 to 1."""
    edge = round(score * bins) if 0 < score < 1 else 0
    if edge in (0, bins) or abs(score - edge / bins) > NEAR_EDGE:
        return False
    return Fraction(score) * bins != edge or edge * (1 / bins) != score


def _with_edges(
    name: str, read: Callable[[object, str], object], bins: Callable[[object], int]
) -> Option:
    """An option that lays a grid over the scores, by a count or by a list of thresholds."""

    def blurring(setting: Setting, case: Case) -> set[float]:
        value = setting.steering[option]
        if value is None:
            return set()
        distinct = {*leaves(numbers(setting.argument(case, *SCORED)))}
        if isinstance(value, list):
            return distinct & _roundings(setting, value)
        count = bins(value)
        # Nearly every score is far from an edge, which this shows without a call for each.
        reach = 2 * NEAR_EDGE * count
        near = (score for score in distinct if (score * count + reach) % 1 <= 2 * reach)
        return {score for score in near if blurs_an_edge(count, score)}

    option = Option(
        name,
        read,
        is_fair=lambda setting, case: not blurring(setting, case),
        made_fair=lambda setting, case: _without(blurring(setting, case), setting, case),
    )
    return option


def _without(scores: set[float], setting: Setting, case: Case) -> Case:
    """Each of some scores replaced by 0; or its row by a certain one, if rows sum to 1."""
    at = setting.place(*SCORED)
    if at is None or not scores:
        return case
    if not setting.columns_are_classes:
        cells = [0.0 if score in scores else score for score in leaves(case.args[at])]
        return case.with_argument(at, laid_out_like(case.args[at], cells))
    certain = [1.0] + [0.0] * (case.columns - 1)
    table = [row if scores.isdisjoint(row) else certain for row in rows(case.args[at])]
    return case.with_argument(at, table)


def _read_grid(value: object, name: str) -> object:
    given = plain(value)
    return read_numbers(given, name, EXTENDED) if is_collection(given) else _read_count(given, name)


def _past_the_largest_key(weights: object) -> int:
    return 1 + max(map(_whole, weights), default=0) if isinstance(weights, dict) else 1


def _named_classes(factors: object) -> list[float]:
    """Numbers may be some of the classes, but no case has any other label unless it is named."""
    keys = [*factors] if isinstance(factors, dict) else []
    named = not all(isinstance(key, int) for key in keys)
    return numbers(sorted_labels(keys, "class_weight")) if named else []


def _has_enough_neighbours(setting: Setting, case: Case) -> bool:
    k = _whole(setting.steering[NEIGHBOURS])
    return case.rows > k and sum(case.sample_weight or [case.rows]) >= k + 1


_read_count = partial(read_whole, low=1, high=1_000_000)

THRESHOLD = Option(
    "threshold", partial(read_number, domain=CHECKABLE), is_fair=_avoids_rounded_thresholds
)
THRESHOLDS = Option(
    "thresholds", _read_thresholds, width=_length, is_fair=_avoids_rounded_thresholds
)
OUTCOMES = Option("labels", lambda value, _: to_labels(value))
"""The two labels that a threshold gives, which are not those of any truth."""

BINS = _with_edges("n_bins", _read_count, _whole)
GRID = _with_edges("thresholds", _read_grid, lambda points: _whole(points) - 1)
CLASS_WEIGHT = Option(
    "class_weight",
    task=lambda weights, _: "multiclass",
    width=_length,
    least_width=_past_the_largest_key,
)
CLASS_FACTORS = Option("class_weight", labels=_named_classes, least_width=_past_the_largest_key)
POSITIVE_WEIGHT = Option(
    "pos_weight",
    task=lambda weights, _: "multilabel" if (_length(weights) or 1) > 1 else None,
    width=_length,
)
BETA = Option("beta", typical=2)
TOP_K = Option("k", cut=_whole)
COST_MATRIX = Option("cost_matrix", width=_length)
TWO_COLUMNS = tuple(Option(name, least_width=lambda at: _whole(at) + 1) for name in "ab")

CODE = Option(
    "code",
    typical=[[1, 1, 1, 1], [-1, -1, 1, 0], [-1, 1, -1, 1], [1, -1, -1, -1]],
    width=_length,
    most_width=lambda code: USUAL_WIDTH if code == "exhaustive" else float("inf"),
    is_random=lambda code: code in ("dense", "sparse"),
    remedy="pass code= to check, as a matrix, 'exhaustive' or 'one-vs-rest'",
)
TREE = Option(
    "tree",
    lambda value, _: to_labels(value),
    typical=[[0, 3], [1, 2]],
    labels=lambda tree: [] if tree is None else leaves(numbers(tree)),
    is_random=_is_missing,
    remedy="pass tree= to check, and use the same in the candidate",
)
ORDER = Option("order", width=_distinct)
ORDERS = Option(
    "orders",
    typical=[[0, 1, 2], [1, 2, 0], [2, 1, 0]],
    width=_distinct,
    is_random=_is_missing,
    remedy="pass orders= to check, and use the same in the candidate",
)
SUBSETS = Option(
    "subsets",
    typical=[[0, 1], [1, 2], [2, 0], [3]],
    width=_distinct,
    is_random=_is_missing,
    remedy="pass subsets= to check, and use the same in the candidate",
)
FOLDS = Option("folds", is_random=lambda folds: folds is not None, remedy="leave folds out")
LABEL_TREE = replace(TREE, labels=lambda tree: [], width=_distinct)
NEIGHBOURS = Option("k", typical=2, is_fair=_has_enough_neighbours)
