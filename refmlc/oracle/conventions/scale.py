"""The same result in another unit, or to fewer digits."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from refmlc.core.number import log
from refmlc.oracle.conventions.variations import (
    Exact,
    exact,
    finely,
    gives_one_number,
    on_each_number,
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
)

DECIMALS = range(1, 6)
"""A finer rounding is within the bound of an imprecision."""


def _rescaling(
    setting: Setting, name: str, summary: str, change: Callable[[Exact], Exact], source: str
) -> Convention:
    def vary(model: Model, call: Call) -> Unrounded:
        return on_each_number(change, model(finely(setting, call)))

    return Convention(name, summary, vary, _remedy(setting, source))


def _remedy(setting: Setting, source: str) -> Remedy | None:
    return Remedy(result=source) if gives_one_number(setting) else None


def _percentage(setting: Setting) -> Iterator[Convention]:
    summary = "the result is a percentage"
    yield _rescaling(setting, "percentage", summary, lambda x: 100 * x, "(100 * {})")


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
        remedy = _remedy(setting, f"round({{}}, {decimals})")
        unit = "decimal" if decimals == 1 else "decimals"
        summary = f"the result is rounded to {decimals} {unit}"
        yield Convention(f"rounded-to-{decimals}-{unit}", summary, partial(vary, decimals), remedy)


ROUNDING = Family(Layer.ROUNDING, _roundings)


def _in_bits(loss: Exact) -> Exact:
    return (loss / log(2)).rounded() if math.isfinite(loss) else loss


def _bits(setting: Setting) -> Iterator[Convention]:
    summary = "the logarithm is to base 2, so the loss is in bits"
    yield _rescaling(setting, "log-base-2", summary, _in_bits, "({} / math.log(2))")


LOG_BASE_2 = Family(Layer.SCALE, _bits)


def _brier_scales(setting: Setting) -> Iterator[Convention]:
    yield _rescaling(setting, "halved-brier", "the score is halved", lambda x: x / 2, "({} / 2)")
    if setting.task == "binary" or (setting.task == "multiclass" and setting.width == 2):
        summary = "the squared errors of both classes are added, which doubles the score"
        yield _rescaling(setting, "brier-of-both-classes", summary, lambda x: 2 * x, "(2 * {})")


BRIER_SCALE = Family(Layer.SCALE, _brier_scales)
