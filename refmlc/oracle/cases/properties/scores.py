"""The properties of a case's scores, probabilities and logits."""

import math
from collections import Counter
from itertools import pairwise

from refmlc.oracle.cases.drawing import distribution
from refmlc.oracle.cases.editing import (
    sums_to_one,
    with_rows,
)
from refmlc.oracle.cases.properties.degenerate import RANKED
from refmlc.oracle.cases.properties.facts import Facts, Property
from refmlc.oracle.cases.steering import SCORED
from refmlc.oracle.reference import Case, Holds
from refmlc.oracle.reference.values import laid_out_like, leaves, numbers, rows

CLOSE = 1e-3
NEAR_CERTAINTY = 1e-3
LARGE_LOGIT = 8


def _with_scores(facts: Facts, cells: list[float]) -> Case:
    """The case with other scores, scaled again if each row summed to 1."""
    setting, case, at = facts.setting, facts.case, facts.setting.place(*SCORED) or 0
    scores = laid_out_like(case.args[at], setting.held(cells))
    if sums_to_one(setting, case, at):
        scores = [distribution(row, setting) for row in rows(scores)]
    return case.with_argument(at, scores)


def _scores(facts: Facts) -> list[float]:
    return leaves(numbers(facts.setting.argument(facts.case, *SCORED)))


def _untied(facts: Facts) -> Case:
    """Only the tied scores moved, if that can part them, so that little else changes."""
    scores, order = _scores(facts), sorted(facts.distinct(*SCORED))
    # A score goes part of the way down to the next, or up to it if it is the lowest.
    toward = dict(zip(order, [*order[1:2], *order])) if len(order) > 1 else {}
    counts, moved = Counter(scores), Counter[float]()
    nudged = []
    for score in scores:
        way = toward.get(score, score) - score
        steps = moved[score] if way > 0 else counts[score] - 1 - moved[score]
        nudged.append(score + way * steps / (2 * counts[score]) if steps else score)
        moved[score] += 1
    if all(map(math.isfinite, nudged)) and not facts.setting.columns_are_classes:
        case = _with_scores(facts, nudged)
        parted = Facts(facts.setting, case)
        if len(parted.distinct(*SCORED)) == len(scores) and not _has_close_scores(parted):
            return case
    return _spread_apart(facts)


def _spread_apart(facts: Facts) -> Case:
    """Scores spread over (0, 1) in the same order, with each tie settled by position."""
    scores = _scores(facts)
    order = sorted(range(len(scores)), key=scores.__getitem__)
    ranks = {place: rank for rank, place in enumerate(order, 1)}
    parts = 2 ** len(scores).bit_length()
    # A second-order term keeps apart the shares of rows that are in proportion.
    bend = 1 / 7 if facts.setting.columns_are_classes else 0
    shares = (ranks[place] / parts for place in range(len(scores)))
    return _with_scores(facts, [share - bend * share * share for share in shares])


def _spread(facts: Facts) -> Case:
    """Scores spread over (0, 1) in the same order, with the same ties."""
    order = sorted(facts.distinct(*SCORED))
    ranks = {score: rank for rank, score in enumerate(order, 1)}
    return _with_scores(facts, [ranks[score] / (len(order) + 1) for score in _scores(facts)])


def _has_close_scores(facts: Facts) -> bool:
    order = sorted(facts.distinct(Holds.SCORES))
    return any(high - low < min(CLOSE, 0.1 / len(order)) for low, high in pairwise(order))


def _within_bounds(facts: Facts) -> Case:
    if facts.distinct(Holds.SCORES):
        return _spread(facts)
    return facts.changed(lambda score: min(max(score, 0.0), 1.0), *RANKED)


def _is_nearly_certain(probability: float) -> bool:
    return 0 < min(probability, 1 - probability) < NEAR_CERTAINTY


def _less_certain(facts: Facts, moved: set[float]) -> Case:
    """Some probabilities moved in from the ends, to numbers on the edge of no usual bin."""
    return _with_scores(
        facts, [min(max(p, 3 / 256), 253 / 256) if p in moved else p for p in _scores(facts)]
    )


def _unmasked(facts: Facts) -> Case:
    lowest = min(facts.finite_scores, default=0.0)
    return facts.changed(lambda z: max(z, lowest - 1), Holds.LOGITS)


def _largest_logit(facts: Facts) -> float:
    return max(map(abs, filter(math.isfinite, facts.distinct(Holds.LOGITS))), default=0.0)


def _with_small_logits(facts: Facts) -> Case:
    largest = _largest_logit(facts)
    return facts.changed(lambda z: z / largest * 2, Holds.LOGITS)


def _with_another_score(facts: Facts) -> Case | None:
    (only,) = facts.distinct(Holds.SCORES)
    other = 0.25 if only == 0.5 else 0.5
    row = [other, *[(1 - other) / max(facts.columns - 1, 1)] * (facts.columns - 1)]
    new = facts.setting.held(row) if facts.columns else other
    return with_rows(facts.setting, facts.case, [{Holds.SCORES: new}])


TIES = Property(
    "ties",
    "scores are tied",
    "no scores are tied",
    lambda facts: any(len({*scores}) < len(scores) for scores in facts.ranked),
    _untied,
)
CONSTANT_SCORES = Property(
    "constant-scores",
    "every score is the same",
    "the scores vary",
    lambda facts: facts.has_rows and len(facts.distinct(Holds.SCORES)) == 1,
    _with_another_score,
    awkward=True,
)
CLOSE_SCORES = Property(
    "close-scores",
    "two scores are nearly equal",
    "scores that differ are well apart",
    _has_close_scores,
    _spread,
    advice={"dtype": "float32"},
)
UNBOUNDED_SCORES = Property(
    "unbounded-scores",
    "a score is outside [0, 1]",
    "every score is in [0, 1]",
    lambda facts: any(not 0 <= score <= 1 for score in facts.distinct(*RANKED)),
    _within_bounds,
    advice={"probabilities": True},
    awkward=True,
)
CERTAINTY = Property(
    "certainty",
    "a probability is 0 or 1",
    "no probability is 0 or 1",
    lambda facts: facts.distinct(Holds.PROBABILITIES) & {0, 1},
    lambda facts: _less_certain(facts, {0, 1}),
    awkward=True,
)
EXTREME_PROBABILITIES = Property(
    "extreme-probabilities",
    "a probability is very near 0 or 1",
    "no probability is very near 0 or 1",
    lambda facts: any(map(_is_nearly_certain, facts.distinct(Holds.PROBABILITIES))),
    lambda facts: _less_certain(facts, {*filter(_is_nearly_certain, _scores(facts))}),
    advice={"dtype": "float32"},
)
MASKS = Property(
    "masks",
    "a logit is -inf",
    "every logit is finite",
    lambda facts: -math.inf in facts.distinct(Holds.LOGITS),
    _unmasked,
    awkward=True,
)
LARGE_LOGITS = Property(
    "large-logits",
    f"a logit is beyond ±{LARGE_LOGIT}",
    f"the logits are within ±{LARGE_LOGIT}",
    lambda facts: _largest_logit(facts) > LARGE_LOGIT,
    _with_small_logits,
)
