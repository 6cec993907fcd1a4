"""The cells of a file as labels and numbers. What could mean two things is refused."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import chain, compress
from operator import not_
from sys import float_info
from typing import NamedTuple

from refmlc.core.inputs import Label
from refmlc.core.inputs.sequences import show
from refmlc.core.inputs.spelling import spelling
from refmlc.oracle.explain.table import Cells

MISSING = re.compile(r"|NA|N/A|n/a|NaN|nan|<NA>|NULL|\?|#[A-Z/0]+[!?]|#N/A|#NV")
WHOLE = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,99})(?=(?:[.,]0{1,2}|[.,]0{4,}(?:e\+00)?)?$)")
NUMBER = re.compile(
    r"[-+]?(?:(?:[0-9]{1,400}\.?[0-9]{0,400}|\.[0-9]{1,400})(?:e[-+]?[0-9]{1,3})?|inf|infinity)",
    re.I,
)
PLAIN_DIGITS = b"0123456789+-eE\n"
VAST = re.compile(r"[eE][-+]?[0-9]{3}")
MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
GROUPED = re.compile(r",[0-9]{3}(\.)|\.[0-9]{3}(,)")
LIST = re.compile(r"\s*\[.*\]\s*", re.DOTALL)
UNSEEN = re.compile(r"\x00|\x1b\[[0-9;]*m")
"""The padding of a fixed-width export, and a terminal's colours."""
TRUTH_VALUES = {"true": 1, "false": 0}
ON_OR_OFF = {"yes": 1, "no": 0, "t": 1, "f": 0, "y": 1, "n": 0}
LANDMARKS = "0", "1", "inf", "-inf"
"""A score that rounds to one of these, and is not it, would change a logarithm or a range."""


def _tidy(text: str) -> str:
    return text.strip().replace("−", "-")


def _words(text: str) -> str:
    """A label, less the differences that nobody can see."""
    return unicodedata.normalize("NFC", UNSEEN.sub("", text)).replace("\u00a0", " ").strip()


def _whole(text: str) -> int | None:
    """A label that is a whole number or a truth value. `007` is a code, and stays text."""
    text = _tidy(_words(text))
    if whole := WHOLE.match(text):
        return int(whole[0])
    if NUMBER.fullmatch(text) and "e" in text.casefold() and "." in text:  # From numpy.savetxt.
        number = Decimal(text)
        return int(number) if abs(number) < 10**15 and number % 1 == 0 else None
    return TRUTH_VALUES.get(text.casefold())


def _require_present(column: Cells, text: str, advice: str = "") -> None:
    if MISSING.fullmatch(text.strip()):
        what = f"{show(text.strip())} marks a missing value{advice}" if text.strip() else ""
        raise column.fault(text, what or "the cell is empty")


class Vocabulary:
    """The labels of some columns. They are whole numbers if all of them can be, and else text."""

    def __init__(self, columns: Sequence[Cells], declared: Collection[str] = ()) -> None:
        self.sources = {
            text: column for column in columns[::-1] for text in dict.fromkeys(column.texts)
        }
        for text, column in self.sources.items():
            if text.strip() not in declared or not text.strip():
                _require_present(column, text, "; if it is a class, list the classes with --labels")
        if not declared and all(map(LIST.fullmatch, self.sources)):
            text, column = next(iter(self.sources.items()))
            raise column.fault(text, f"{show(text)} is a list; give each label a column of 0 and 1")
        self.are_whole = all(_whole(text) is not None for text in self.sources)
        if not self.are_whole:
            self._require_one_spelling(declared)

    def label(self, text: str) -> Label:
        whole = _whole(text) if self.are_whole else None
        return _words(text) if whole is None else whole

    def read(self, column: Cells) -> list[Label]:
        labels = {text: self.label(text) for text in {*column.texts}}
        return list(map(labels.__getitem__, column.texts))

    def _require_one_spelling(self, declared: Collection[str]) -> None:
        spelt: dict[str, str] = {}
        for text, column in self.sources.items():
            first = spelt.setdefault(spelling(_words(text)), _words(text))
            if first != _words(text) and not {first, _words(text)} <= {*declared}:
                raise column.fault(
                    text,
                    f"{show(text.strip())} is all but the same as {show(first)}. If they are one"
                    " class, write it in one way; if two, list the classes with --labels",
                )


def require_no_scores(truth: Cells, predicted: Cells) -> None:
    """Refuse predictions that are numbers with fractions, unless the truth has the same."""
    known = {*map(str.strip, {*truth.texts})}
    for text in dict.fromkeys(predicted.texts):
        is_number = NUMBER.fullmatch(_tidy(text).replace(",", ".")) and re.search("[.,]", text)
        if is_number and _whole(text) is None and text.strip() not in known:
            raise predicted.fault(text, f"{show(text)} is no class; pass scores with --scores")


def read_switches(column: Cells) -> list[int]:
    """One label of a label set."""
    switches = {}
    for text in dict.fromkeys(column.texts):
        _require_present(column, text)
        switch = ON_OR_OFF.get(text.strip().casefold(), _whole(text))
        if switch not in (0, 1):
            raise column.fault(
                text,
                f"{show(text)} is not 0, 1, TRUE or FALSE. Several columns of labels are a label"
                " set for each row; pass scores with --scores",
            )
        switches[text] = int(switch == 1)
    return list(map(switches.__getitem__, column.texts))


def decimal_mark(columns: Sequence[Cells], separator_is_comma: bool) -> str:
    """The mark that the numbers use. It is refused where it may as well separate thousands."""
    joined = [column.joined for column in columns]
    marks = [mark for mark in ".," if any(mark in texts for texts in joined)]
    if not marks or (marks == ["."] and separator_is_comma):
        return "."
    cells = ((text, column) for column in columns for text in column.texts if marks[-1] in text)
    text, column = first = next(cells)
    if len(marks) > 1:
        if both := GROUPED.search("\n".join(joined)):
            return both[1] or both[2]
        raise column.fault(
            text,
            f"{show(text)} has a comma, and the numbers have points too;"
            " say which is the decimal mark with --decimal",
        )
    if all(MAYBE_THOUSANDS.fullmatch(_tidy(own)) for own, _ in chain([first], cells)):
        raise column.fault(
            text,
            f"the mark in {show(text)} may be a decimal mark or separate thousands;"
            " say which mark is the decimal one with --decimal",
        )
    return marks[0]


class Decimals(NamedTuple):
    """Numbers with all their digits, as Python writes them, and the nearest floats."""

    texts: Sequence[str]
    floats: list[float]
    are_short: bool = False
    """Whether they have so few digits that different numbers are sure to be different floats."""


def read_decimals(column: Cells, mark: str) -> Decimals:
    joined, texts = column.joined, column.texts
    if joined.isascii() and not joined.encode().translate(None, PLAIN_DIGITS + mark.encode()):
        if mark == "," and joined.count("\n") < len(texts):  # No cell has two lines.
            texts = joined.replace(",", ".").split("\n")
        with suppress(ValueError):
            floats = list(map(float, texts))
            # A vast exponent gives 0 or infinity, and is refused below.
            zeros = () if all(floats) else {*compress(texts, map(not_, floats))}
            if math.isfinite(sum(floats)) and all(map(NUMBER.fullmatch, zeros)):
                are_long = any(map(float_info.dig.__lt__, map(len, texts)))
                return Decimals(texts, floats, not (are_long or VAST.search(joined)))
    decimals = {text: _decimal(column, text, mark) for text in dict.fromkeys(column.texts)}
    texts = list(map(decimals.__getitem__, column.texts))
    return Decimals(texts, list(map(float, texts)))


def _decimal(column: Cells, text: str, mark: str) -> str:
    _require_present(column, text)
    digits = _tidy(text).removesuffix("%").rstrip()
    thousands = re.escape(",."[mark == ","]) + "|[ '\u00a0\u202f]"
    if re.fullmatch(
        rf"[-+]?[1-9]\d?\d?(?:(?:{thousands})\d{{3}})+(?:{re.escape(mark)}\d*)?", digits
    ):
        digits = re.sub(thousands, "", digits)
    if ",."[mark == ","] in digits or not NUMBER.fullmatch(digits := digits.replace(",", ".")):
        raise column.fault(text, f"{show(text)} is not a number with the decimal mark {mark!r}")
    if math.isinf(float(digits)) and Decimal(digits).is_finite():
        raise column.fault(text, f"{show(text)} is beyond the range of floats")
    if _tidy(text).endswith("%") and (number := Decimal(digits)).is_finite():
        sign, figures, exponent = number.as_tuple()
        return str(Decimal((sign, figures, int(exponent) - 2)))
    return digits


def as_floats(columns: Sequence[Decimals]) -> Sequence[Sequence[float | Fraction]]:
    """Floats, but fractions for different numbers that one float would make equal."""
    floats = [column.floats for column in columns]
    if all(column.are_short for column in columns):
        return floats
    distinct = len({*chain(map(float, LANDMARKS), *floats)})
    if distinct < len(LANDMARKS) + sum(map(len, floats)):
        typed = {*chain(LANDMARKS, *(column.texts for column in columns))}
        if distinct < len(typed):
            sharers = Counter(map(float, {*map(Decimal, typed)}))
            return [
                [as_typed(text) if sharers[x] > 1 else x for text, x in zip(texts, own)]
                for texts, own, _ in columns
            ]
    return floats


def as_typed(text: str) -> float | Fraction:
    """A decimal number, exactly.

    >>> as_typed("0.1"), as_typed("2.0"), as_typed("-inf")
    (Fraction(1, 10), 2, -inf)
    """
    number = Decimal(text)
    if not number.is_finite():
        return float(number)
    numerator, denominator = number.as_integer_ratio()
    return numerator if denominator == 1 else Fraction(numerator, denominator)
