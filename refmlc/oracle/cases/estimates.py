"""The arguments and options of the intervals, the tests of two models and the top-k metrics."""

from refmlc.oracle.cases.drawing import Draw
from refmlc.oracle.reference import Case, Holds, Kind, Option, Setting
from refmlc.oracle.reference.values import numbers

MOST_COPIES = 1000
SIZES = 10, 1000, 10**6, 10**10


def _successes(draw: Draw) -> int:
    return draw.rng.randint(0, SIZES[draw.plan.rows % len(SIZES)])


def _trials(draw: Draw) -> int:
    size = SIZES[draw.plan.rows % len(SIZES)]
    return draw.rng.randint(size, 2 * size)


SUCCESSES = Kind("successes", Holds.OTHER, _successes, lambda _: (1, 0, 2, 10), hunts="none or all")
TRIALS = Kind("trials", Holds.OTHER, _trials, lambda _: (2, 1, 10, 0, 10**5), hunts="none or many")


def has_no_more_successes_than_trials(_: Setting, case: Case) -> bool:
    successes, trials = numbers(list(case.args))
    return successes <= trials


def weighs_whole_rows(_: Setting, case: Case) -> bool:
    """A variance counts rows, and libraries agree on that count only for whole weights."""
    return all(weight % 1 == 0 and weight <= MOST_COPIES for weight in case.sample_weight or ())


def _places(k: object) -> int:
    return k if isinstance(k, int) else 1


PLACES = Option("k", typical=2, cut=_places, least_width=_places)
"""A `k` that the labels must reach."""
