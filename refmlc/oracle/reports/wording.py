"""What a report says: a headline and labelled lines, which every format then lays out."""

import math
import textwrap
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from refmlc.oracle.judging.outcome import Counterexample, Coverage, Finding, Outcome
from refmlc.oracle.reference.values import literal
from refmlc.oracle.reports.snippets import Snippet, check_call, snippet

Section = tuple[str, list[str]]

MOST_IN_A_TABLE = 80
MOST_SHOWN = 12
MOST_REASONS = 3
LOSS_NOT_JUDGED = "the value of the loss; to judge that too, run a check without gradient=True"


class Part(NamedTuple):
    """The details of one finding, or with no title those of the whole run."""

    title: str
    sections: list[Section]
    snippet: Snippet | None = None


def printable(text: str) -> str:
    """Text that cannot forge a line or steer a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def subject(report: Outcome) -> str:
    """The reference with the keywords of the check."""
    checked = report.checked
    shown = [
        f"{name}={text or checked.keywords.get(name, '...')}"
        for name, text in checked.keyword_sources.items()
        if name not in ("seed", "max_rows")
    ]
    return (checked.source or checked.reference) + (f"({', '.join(shown)})" if shown else "")


def shown_verdict(report: Outcome) -> str:
    """A run that did not get to judge does not pass, but has not shown the candidate wrong."""
    if report.stopped:
        return "stopped"
    return report.verdict if report.coverage.is_enough else "not judged"


def headline(report: Outcome) -> str:
    count, cases = len(report.findings), _count(report.coverage.cases, "case")
    found = f"{_count(count, 'finding')} in {cases}" if count else cases
    return printable(
        f"{shown_verdict(report)}: {report.candidate} against {subject(report)},"
        f" {', '.join([found, *_limits(report)])}"
    )


def gist(report: Outcome) -> str:
    """A few words for a table."""
    coverage = report.coverage
    if report.stopped:
        return textwrap.shorten(report.stopped, MOST_IN_A_TABLE, placeholder=" ...")
    names = ", ".join(finding.name for finding in report.findings)
    covered = f"{_count(coverage.cases, 'case')}, up to {_length(coverage)}"
    return "; ".join([names or covered, *_limits(report)])


def _limits(report: Outcome) -> list[str]:
    coverage = report.coverage
    left_out = [f"{coverage.left_out:,} left out"] * bool(coverage.left_out)
    return left_out + ["largest cases not reached"] * bool(coverage.not_reached)


def _length(coverage: Coverage) -> str:
    """The longest input. The one list that a softmax takes is a row, and its items are columns."""
    return _count(coverage.rows, "column" if coverage.is_one_row else "row")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def overview(report: Outcome) -> list[tuple[str, str, str]]:
    """The verdict, name and scope of each finding."""
    return [(each.verdict, each.name, printable(each.scope)) for each in report.findings]


def parts(report: Outcome) -> list[Part]:
    """The body of a report."""
    details = [
        Part(finding.name, _printable(_details(report, finding)), snippet(report, finding))
        for finding in report.findings
        if finding.counterexample
    ]
    return [*_suggested(report), *details, Part("", _printable(_whole_run(report)))]


def _suggested(report: Outcome) -> Iterator[Part]:
    if suggestion := report.suggestion:
        found = ", ".join(suggestion.findings)
        result = f"it finds only {found}" if found else "it conforms"
        tried = [check_call(suggestion.checked), f"this was tried, and {result}"]
        yield Part("", _printable([("Try", tried)]))


def _printable(sections: Iterable[Section]) -> list[Section]:
    return [(label, list(map(printable, lines))) for label, lines in sections if lines]


def _details(report: Outcome, finding: Finding) -> Iterator[Section]:
    if worst := finding.worst_error:
        size = f"{worst.absolute:.3g}, or {worst.ulps:.3g} ULP of {report.checked.dtype}"
        yield "Worst error", [size if worst.absolute < math.inf else "no finite value"]
    if example := finding.counterexample:
        yield from _example(example)
        yield "Working", list(example.working) * (finding.verdict == "wrong")
    yield "Cause", list(finding.causes)
    yield (
        "Advice",
        [
            f"{advice}; a second run with that did not show this finding"
            for advice in finding.advice
        ],
    )
    yield "In refmlc", [finding.remedy] * bool(finding.remedy)
    yield "Spec", [f"refmlc show {finding.name}  ({finding.spec})"] * bool(finding.spec)


def _example(example: Counterexample) -> Iterator[Section]:
    inputs: dict[str, object] = dict(example.given.arguments)
    inputs |= {"sample_weight": example.sample_weight, "batch_of": example.case.batch_of}
    given = [f"{name} = {literal(v, MOST_SHOWN)}" for name, v in inputs.items() if v is not None]
    yield ("Calls", list(example.given.calls)) if example.given.calls else ("Input", given)
    expected = [literal(example.expected, MOST_SHOWN)]
    if cause := example.undefined_because:
        partly = isinstance(example.expected, list)
        expected = [f"{expected[0]}, as {cause}" if partly else f"undefined: {cause}"]
    if (other := example.expected_by_convention) is not None:
        expected.append(f"{literal(other, MOST_SHOWN)} once the other findings are allowed for")
    yield "Expected", expected
    actual = example.actual
    returned = literal(actual, MOST_SHOWN) if actual == actual else "NaN or None"
    yield "Actual", [str(actual) if example.raised else returned]


def _whole_run(report: Outcome) -> Iterator[Section]:
    checked, coverage = report.checked, report.coverage
    if report.stopped:
        yield "Stopped", [f"{report.stopped}; the findings cover only the cases so far"]
    yield "Note", [f"it {remark}" for remark in report.remarks]
    if checked.spec and report.findings:
        yield "Spec", [f"refmlc show {checked.reference}  ({checked.spec})"]
    stages = ", ".join(f"{count:,} {stage}" for stage, count in coverage.stages.items())
    columns = f" and {coverage.columns:,} columns" * (coverage.columns > 1)
    size = f"up to {_length(coverage)}{columns}"
    covered = f"{_count(coverage.cases, 'case')} ({stages}), {size}, seed {checked.seed}"
    yield "Covered", [covered if coverage.cases else "no case was judged, and so nothing can pass"]
    yield "Left out", list(_left_out(report))
    yield "Not judged", [LOSS_NOT_JUDGED] * ("gradient" in checked.keywords)
    yield "Not reached", [coverage.not_reached] * bool(coverage.not_reached)


def _left_out(report: Outcome) -> Iterator[str]:
    coverage = report.coverage
    if coverage.not_assumed:
        yield f"{_count(coverage.not_assumed, 'case')} that assume= rejects"
    reasons = sorted(coverage.declined.items(), key=lambda reason: -reason[1])
    for reason, count in reasons[:MOST_REASONS]:
        yield f"{_count(count, 'case')} that it declined: {reason}"
    if rest := sum(count for _, count in reasons[MOST_REASONS:]):
        yield f"{_count(rest, 'case')} that it declined for other reasons"
    if coverage.stand_ins:
        yield f"in place of {coverage.stand_ins:,} of them, a similar case was judged"
