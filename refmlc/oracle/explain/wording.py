"""What an explanation says, as a headline and entries, which each format then lays out."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from refmlc.oracle.explain.findings import Described, Findings, Match
from refmlc.oracle.explain.reported import Reported
from refmlc.oracle.reports.formats import escape_markdown
from refmlc.oracle.reports.wording import printable

MOST_MATCHES = 8
MOST_EQUAL = 4
LEAST_DIGITS = 6
NOTABLE_CHANCE = 0.05


class Entry(NamedTuple):
    """One value, the simplest definition that gives it, and labelled lines about it."""

    value: str
    name: str
    lines: list[tuple[str, str]]


def count_of(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def is_short(fraction: Fraction) -> bool:
    return max(abs(fraction.numerator), fraction.denominator) < 10**15


def shown(value: float, number: Reported | None = None) -> str:
    """A value to two more digits than the number has."""
    decimals = round(-math.log10(number.unit)) + 2 if number else 0
    if number and (decimals > 15 or abs(value) > 1e15):
        return repr(value)
    return f"{value:.{max(LEAST_DIGITS, decimals)}f}"


def headline(found: Findings) -> str:
    tried = count_of(len(found.values), "distinct value")
    if not found.number:
        return f"{found.reference} has {tried} on this data"
    subject = f"{found.reference} = {found.number.text}"
    if found.matches:
        return f"{subject} is consistent with {len(found.matches)} of the {tried} tried"
    return f"{subject} is consistent with none of the {tried} tried"


def entries(found: Findings) -> list[Entry]:
    listed = found.matches[: MOST_MATCHES if found.number else None] or found.nearest
    return [_entry(match, found) for match in listed]


def _titled(way: Described) -> str:
    return way.name + " (a slip)" * way.is_slip


def _entry(match: Match, found: Findings) -> Entry:
    first, *equal = match.definitions
    lines = [("because", summary) for summary in first.summaries]
    if match.exact is not None and is_short(match.exact):
        lines.append(("exactly", str(match.exact)))
    lines += [("call", first.call)] * bool(first.call)
    lines += [("given by", library) for library in match.libraries]
    others = [_titled(way) + "".join(f"; {s}" for s in way.summaries) for way in equal[:MOST_EQUAL]]
    others += [f"and {len(equal) - MOST_EQUAL} more"] * (len(equal) > MOST_EQUAL)
    lines += [("equal here", other) for other in others]
    labels = ["", *(label for label, _ in lines)]
    unrepeated = [(label * (label != last), text) for (label, text), last in zip(lines, labels)]
    return Entry(shown(match.value, found.number), _titled(first), unrepeated)


def remarks(found: Findings) -> Iterator[str]:
    number, finite = found.number, [value for value in found.values if math.isfinite(value)]
    if number and (more := len(found.matches) - MOST_MATCHES) > 0:
        yield f"{count_of(more, 'less simple value')} would also round to it."
    if found.needs_float32:
        yield "The last digits differ, by no more than arithmetic in float32 explains."
    if number and found.nearest:
        low, high = (shown(value, number) for value in (finite[0], finite[-1]))
        yield f"Those are the nearest. The values tried run from {low} to {high}."
        for match in found.nearest:
            if number.is_cut_from(match.value):
                yield f"{shown(match.value, number)} fits if its digits were cut off, not rounded."
    if found.plainest:
        yield f"The plainest, {found.plainest.name}, is {shown(found.plainest.value, number)}."
    if number and found.matches and len(finite) > 1:
        chance = number.chance(finite)
        if chance >= NOTABLE_CHANCE:
            yield (
                f"By chance, {chance:.0%} of the numbers within a tenth of {number.text} would"
                " match something. More digits would tell more."
            )
    if not found.values:
        yield "It is undefined under every definition."
    if not found.is_complete:
        yield (
            "The data is large, so the less simple definitions were not tried."
            " To try them all, pass thorough=True or --thorough."
        )


def as_text(found: Findings) -> str:
    lines = [headline(found)]
    for value, name, details in entries(found):
        lines += ["", f"  {value}  {name}", *(f"    {label:12}{text}" for label, text in details)]
    if notes := [f"  {remark}" for remark in remarks(found)]:
        lines += ["", *notes]
    return "\n".join(map(printable, lines))


def as_markdown(found: Findings) -> str:
    items = []
    for value, name, details in entries(found):
        items.append(f"- **{value}** {escape_markdown(name)}")
        for label, text in details:
            items.append(f"  {f'- {label}: ' if label else '  '}{escape_markdown(text)}  ")
    blocks = [f"### {escape_markdown(headline(found))}", "\n".join(items)]
    return "\n\n".join(filter(None, [*blocks, *map(escape_markdown, remarks(found))]))
