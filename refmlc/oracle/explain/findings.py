"""What a search found, as plain values."""

import math
from bisect import bisect_right
from fractions import Fraction
from typing import NamedTuple

from refmlc.oracle.explain.reported import FLOAT32_ERROR, Reported
from refmlc.oracle.explain.search import Search, Tried, distinct_values

MOST_NEAREST = 3


class Described(NamedTuple):
    """One definition, in words and as a call."""

    name: str
    summaries: tuple[str, ...]
    """A sentence for each step in its name."""
    call: str
    """Python source for its value, or nothing if refmlc has no such call."""
    is_slip: bool


class Match(NamedTuple):
    """A value, and every definition that gives it on this data, simplest first."""

    value: float
    exact: Fraction | None
    """None if it is irrational, or would take long to find."""
    definitions: tuple[Described, ...]
    libraries: tuple[str, ...]
    """The audited calls that give it, with all other options at their defaults."""

    @property
    def name(self) -> str:
        return self.definitions[0].name

    @property
    def call(self) -> str:
        return self.definitions[0].call


class Findings(NamedTuple):
    reference: str
    number: Reported | None
    matches: list[Match]
    """With no number, every value."""
    nearest: list[Match]
    """If nothing matches."""
    plainest: Match | None
    """If nothing matches, the value of the simplest definition."""
    values: list[float]
    """Each distinct value that was tried, lowest first."""
    is_complete: bool
    needs_float32: bool = False
    """Whether the matches fit only within the error of arithmetic in float32."""


def findings_of(search: Search) -> Findings:
    number, name = search.question.number, search.question.reference.name
    values = distinct_values(search.tried)
    by_value: list[list[Tried]] = [[] for _ in values]
    for tried in sorted(search.tried, key=lambda one: (bool(one.library), *_rank(one))):
        if not math.isnan(tried.value):
            by_value[bisect_right(values, tried.value) - 1].append(tried)
    groups = sorted(by_value, key=_simplicity)
    fitting = [group for group in groups if not number or number.fits(group[0].value)]
    nearest: list[list[Tried]] = []
    needs_float32 = not fitting
    if number and not fitting:
        finite = [group for group in groups if math.isfinite(group[0].value)]
        fitting = [group for group in finite if number.fits(group[0].value, FLOAT32_ERROR)]
        if not fitting:
            nearest = sorted(finite, key=lambda group: number.distance(group[0].value))
    matches, others = (
        [_match(search, group) for group in some] for some in (fitting, nearest[:MOST_NEAREST])
    )
    plainest = _match(search, groups[0]) if groups and not matches else None
    needs_float32 = needs_float32 and bool(matches)
    return Findings(
        name, number, matches, others, plainest, values, search.is_complete, needs_float32
    )


def _rank(tried: Tried) -> tuple[bool, int]:
    return tried.definition.is_slip, tried.definition.complexity


def _simplicity(group: list[Tried]) -> tuple[bool, int, bool]:
    return *min(map(_rank, group)), not any(one.library for one in group)


def _match(search: Search, group: list[Tried]) -> Match:
    group = sorted(group, key=lambda one: one.definition.is_slip)
    first = group[0]
    ways: list[Described] = []
    shown: list[set[object]] = []
    for tried in [first, *(one for one in group[1:] if not one.library)]:
        definition, basis = tried.definition, tried.definition.basis
        options = map(repr, basis.setting.options.items())
        parts = {basis.reference, basis.rescaling, *options, *definition.steps}
        if not any(simpler <= parts for simpler in shown):  # Its further steps change nothing.
            shown.append(parts)
            summaries = tuple(step.summary for step in definition.steps)
            ways.append(Described(definition.name, summaries, definition.call, definition.is_slip))
    libraries = dict.fromkeys(str(one.library) for one in group if one.library)
    exact = search.evaluator.fraction(first.definition, first.value)
    return Match(first.value if exact is None else float(exact), exact, tuple(ways), (*libraries,))
