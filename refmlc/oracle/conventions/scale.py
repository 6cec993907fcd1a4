"""The same result in another unit, or to fewer digits."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from refmlc.core.number import log
from refmlc.oracle.conventions.variations import (
    Exact,
    exact,
    on_each_number,
    with_result,
)
from refmlc.oracle.reference import Returns, Setting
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

DECIMALS = range(1, 6)
"""A finer rounding is within the bound of an imprecision."""


def _rescaling(name: str, summary: str, vary: Variation, source: str = "") -> Convention:
    return Convention(name, summary, vary, Remedy(result=source) if source else None)


def _times(factor: Fraction) -> Variation:
    return with_result(partial(on_each_number, lambda number: number * factor))


def _gives_one_number(setting: Setting) -> bool:
    listed = "average" in setting.reference.parameters and setting.option("average") is None
    by_row = setting.option("reduction") == "none"
    return setting.reference.returns is Returns.NUMBER and not listed and not by_row


def _percentage(setting: Setting) -> Iterator[Convention]:
    source = "(100 * {})" * _gives_one_number(setting)
    yield _rescaling("percentage", "the result is a percentage", _times(Fraction(100)), source)


PERCENTAGE = Family(Layer.SCALE, _percentage)


def _rounded(decimals: int, slack: float, outcome: Unrounded, answer: object) -> Unrounded:
    """Halfway between two roundings, to within `slack`, the candidate may take either."""
    if isinstance(outcome, list):
        matched = isinstance(answer, list) and len(answer) == len(outcome)
        answers = answer if isinstance(answer, list) and matched else [None] * len(outcome)
        return [_rounded(decimals, slack, *pair) for pair in zip(outcome, answers)]
    number = exact(outcome)
    if not isinstance(number, Fraction):
        return number
    if not isinstance(answer, int | float) or not abs(answer) < 1e300:
        return round(number, decimals)
    margin, given = Fraction(slack) * (abs(number) + 1), Fraction(answer)
    return round(min(max(given, number - margin), number + margin), decimals)


def _roundings(setting: Setting) -> Iterator[Convention]:
    if setting.number.is_half:  # Its own rounding would pass for any of these.
        return
    slack = 8 * setting.number.roundoff

    def vary(decimals: int, model: Model, call: Call) -> Unrounded:
        return _rounded(decimals, slack, model(call), call.answer)

    for decimals in DECIMALS:
        source = f"round({{}}, {decimals})" * _gives_one_number(setting)
        unit = "decimal" if decimals == 1 else "decimals"
        summary = f"the result is rounded to {decimals} {unit}"
        yield _rescaling(f"rounded-to-{decimals}-{unit}", summary, partial(vary, decimals), source)


ROUNDING = Family(Layer.ROUNDING, _roundings)


def _in_bits(loss: Exact) -> Exact:
    return (loss / log(2)).rounded() if math.isfinite(loss) else loss


def _bits(setting: Setting) -> Iterator[Convention]:
    source = "({} / math.log(2))" * _gives_one_number(setting)
    summary = "the logarithm is to base 2, so the loss is in bits"
    yield _rescaling("log-base-2", summary, with_result(partial(on_each_number, _in_bits)), source)


LOG_BASE_2 = Family(Layer.SCALE, _bits)


def _brier_scales(setting: Setting) -> Iterator[Convention]:
    yield _rescaling("halved-brier", "the score is halved", _times(Fraction(1, 2)), "({} / 2)")
    if setting.task == "binary" or (setting.task == "multiclass" and setting.width == 2):
        summary = "the squared errors of both classes are added, which doubles the score"
        yield _rescaling("brier-of-both-classes", summary, _times(Fraction(2)), "(2 * {})")


BRIER_SCALE = Family(Layer.SCALE, _brier_scales)
