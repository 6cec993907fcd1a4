"""Kinds of numbers to fill a case with.

Only arithmetic is used, never `exp` or `log`, so that every platform draws the same cases.
"""

import math
from collections.abc import Callable
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

Fill = Callable[[Random, int, bool], list[float]]
"""(random source, how many, whether for float32) -> numbers."""


def among(*values: float, narrow: tuple[float, ...] = ()) -> Fill:
    """Draws from a few values; for float32, from `narrow` if that is given."""
    return lambda rng, count, single: rng.choices((single and narrow) or values, k=count)


def between(low: float, high: float) -> Fill:
    return lambda rng, count, _: [low + (high - low) * rng.random() for _ in range(count)]


def _adjacent(rng: Random, count: int, single: bool) -> list[float]:
    base, step = rng.choice((0.5, 0.625, 0.875)), 2.0 ** (-24 if single else -53)
    return rng.choices([base + k * step for k in range(4)], k=count)


def _tiny(rng: Random, count: int, single: bool) -> list[float]:
    unit = rng.choice((1e-12, 1e-30 if single else 1e-300))
    return rng.choices([k * unit for k in range(1, 6)], k=count)


def _with(fill: Fill, *odd_ones: float) -> Fill:
    """One of the numbers is not like the others."""

    def filled(rng: Random, count: int, single: bool) -> list[float]:
        values = fill(rng, count, single)
        values[rng.randrange(count)] = rng.choice(odd_ones)
        return values

    return filled


def _shifted(rng: Random, count: int, single: bool) -> list[float]:
    shift = rng.choice((-110, 95) if single else (-1000, -750, 720, 1000))
    return [shift + value for value in between(-3, 3)(rng, count, single)]


def _far(rng: Random, count: int, single: bool) -> list[float]:
    # All apart, since z − log Σ eᶻ, which is sound, cannot resolve a tie at such a size.
    unit = rng.choice((1e3, 1e5, 1e30 if single else 1e300)) * rng.choice((-1, 1))
    return [unit * k for k in rng.sample(range(1, count + 2), count)]


def _masked(rng: Random, count: int, single: bool) -> list[float]:
    return [-math.inf if rng.random() < 0.3 else z for z in between(-4, 4)(rng, count, single)]


class Palette(NamedTuple):
    """Numbers of one kind, the fault that they hunt, and where they are fair."""

    fill: Fill
    hunts: str
    uses: str
    """p: a probability. s: a score to rank. m: a margin to add up. z: a logit.
    For weights: "ordinary", "large" or "extreme"."""


PALETTES = {
    "quarters": Palette(among(0.0, 0.25, 0.5, 0.75, 1.0), "ties broken by order", "psmz"),
    "two-values": Palette(among(0.25, 0.75), "a threshold inside a tied block", "psm"),
    "constant": Palette(among(0.5), "no half credit for a tie", "psmz"),
    "tenths": Palette(among(*(k / 10 for k in range(11))), "a bin or grid edge", "ps"),
    "bin-edges": Palette(
        among(0.0, 1 / 32, 15 / 32, 0.5, 17 / 32, 31 / 32, 1.0), "a value on the edge of a bin", "p"
    ),
    "top-bin": Palette(among(63 / 64, 1.0), "a bin of its own for 1", "p"),
    "middle-edge": Palette(among(0.5, 33 / 64), "bins closed on the other side", "p"),
    "hundredths": Palette(among(*(k / 128 for k in range(1, 128))), "long tied blocks", "psm"),
    "uniform": Palette(between(0.001, 0.999), "a wrong formula", "psm"),
    "close": Palette(between(0.4301, 0.4309), "a fixed grid of thresholds", "ps"),
    "adjacent": Palette(_adjacent, "near-equal scores merged", "ps"),
    "tiny": Palette(_tiny, "tiny scores flushed, clipped or merged", "ps"),
    "confident": Palette(
        among(1e-20, 1e-9, 1e-4, 0.5, 1 - 2**-20, 1 - 2**-50, narrow=(1e-20, 1e-4, 1 - 2**-24)),
        "clipping, or saturation near 0 and 1",
        "ps",
    ),
    "certain": Palette(among(0.0, 1.0), "0 × ∞, or a zero taken as a mask", "psm"),
    "logits": Palette(between(-6, 6), "0.5 applied to a logit", "smz"),
    "integers": Palette(among(-2.0, -1.0, -0.0, 0.0, 1.0, 2.0), "a zero taken as a mask", "smz"),
    "negative": Palette(between(-30, -2), "a maximum that starts from 0", "smz"),
    "saturated": Palette(
        among(-900.0, -800.0, 37.0, 38.0, 41.0, 800.0, 900.0), "a hidden sigmoid", "s"
    ),
    "one-outside": Palette(
        _with(between(0.6, 1), 1.5, 2.0, -0.5), "a sigmoid decided batch by batch", "sm"
    ),
    "sentinels": Palette(
        among(-1e9, -9999.0, -100.0, -1.0, 0.0, 1.0, 999.0, 1e9, narrow=(-1e6, -100.0, -1.0, 0.0)),
        "a special score taken as a sentinel",
        "s",
    ),
    "huge": Palette(
        among(-2e15, -1e15, -1e12, 1e12, 1e15, 2e15, narrow=(-8e6, -4e6, 4e6, 8e6)),
        "a large constant in place of infinity",
        "s",
    ),
    "abysmal": Palette(
        among(-3e15, -2e15, -1e15, narrow=(-8e6, -6e6, -4e6)), "a finite floor for a maximum", "s"
    ),
    "minus-infinity": Palette(_with(between(-3, 3), -math.inf), "-inf taken as a mask", "s"),
    "confident-logits": Palette(
        among(-45.0, -20.0, 0.0, 18.0, 40.0, narrow=(-30.0, -12.0, 0.0, 18.0)), "no log1p", "z"
    ),
    "shifted": Palette(_shifted, "overflow in exp", "z"),
    "spread": Palette(
        among(-1500.0, -760.0, -120.0, 0.0, 1.0, 800.0, narrow=(-800.0, -120.0, 0.0, 1.0, 95.0)),
        "a bad shift, or the log of a probability that underflowed",
        "z",
    ),
    "far": Palette(_far, "clamping", "z"),
    "masked": Palette(_masked, "0 × ∞ at a masked logit", "z"),
}

_SIZES = 1e-30, 1e-17, 1e-8, 1e-3, 0.5, 1, 2, 5, 10, 17, 20, 25, 30, 34, 37, 40, 50, 80, 89, 104
_LARGE = 300, 501, 700, 709, 710, 745, 746, 800, 1e4, 1e15, 1e30
LOGITS = [0.0] + [sign * float(size) for size in _SIZES + _LARGE for sign in (1, -1)]
"""Where exp, log1p and the usual clamps change their behaviour, in float32 and in float64."""


def _extreme(*sizes: float, narrow: tuple[float, ...]) -> Fill:
    """Each size in turn, so that two rows are enough to show a spread."""

    return lambda _, count, single: list(islice(cycle(narrow if single else sizes), count))


WEIGHTS = {
    "whole": Palette(among(1.0, 2.0, 3.0, 7.0), "weights dropped", "ordinary"),
    "fractional": Palette(among(0.25, 0.5, 0.75, 1.5, 2.25), "weights truncated", "ordinary"),
    "equal": Palette(among(2.0), "a sum divided by the row count", "ordinary"),
    "below-one": Palette(among(0.25, 0.375), "a denominator raised to at least 1", "ordinary"),
    "zeros": Palette(among(0.0, 1.0, 2.0), "a zero weight mishandled", "ordinary"),
    "hundreds": Palette(among(1.0, 130.0, 300.0), "weights in narrow integers", "large"),
    "decimal": Palette(between(0.3, 3), "weights summed in float32", "ordinary"),
    "heavy-first": Palette(_extreme(1e16, 1.0, narrow=(2.0**24, 1.0)), "cancellation", "extreme"),
    "heavy-last": Palette(_extreme(1.0, 1e16, narrow=(1.0, 2.0**24)), "cancellation", "extreme"),
    "minute": Palette(_extreme(1e-12, 3e-12, narrow=(1e-8, 3e-8)), "an epsilon", "extreme"),
    "vast": Palette(_extreme(2.0**40, 2.0**41, narrow=(2.0**24,)), "overflow", "extreme"),
}
