"""What a report says: a headline and labelled lines, which every format then lays out."""

import keyword
import textwrap
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from refmlc.oracle.values import literal

if TYPE_CHECKING:
    from refmlc.oracle.reports.report import Counterexample, Report

Section = tuple[str, list[str]]

MOST_IN_A_TABLE = 80
MOST_SHOWN = 12
MOST_PASTED_CELLS = 200


def printable(text: str) -> str:
    """Text that cannot forge a line or steer a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _keywords(keywords: Mapping[str, object]) -> list[str]:
    return [f"{name}={literal(value)}" for name, value in keywords.items()]


def subject(report: "Report") -> str:
    """The reference with the keywords of the check."""
    shown = {k: v for k, v in report.setting.keywords.items() if k not in ("seed", "max_rows")}
    return report.reference + (f"({', '.join(_keywords(shown))})" if shown else "")


def shown_verdict(report: "Report") -> str:
    """A candidate that was never judged does not pass, but is not to be called wrong."""
    return report.verdict if report.coverage.cases else "not judged"


def headline(report: "Report") -> str:
    return printable(
        f"{shown_verdict(report)}: {report.candidate} against refmlc.{subject(report)}"
    )


def gist(report: "Report") -> str:
    """A few words for a table."""
    if report.stopped:
        return textwrap.shorten(report.stopped, MOST_IN_A_TABLE, placeholder=" ...")
    if report.conventions:
        return ", ".join(report.conventions)
    if worst := report.worst_error:
        return (
            "under extreme weights"
            if worst.only_extreme_weights
            else f"off by {worst.absolute:.2g}"
        )
    if example := report.counterexample:
        return f"fails on {_count(example.rows, 'row')}"
    return f"{_count(report.coverage.cases, 'case')}, up to {_count(report.coverage.rows, 'row')}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def sections(report: "Report") -> list[Section]:
    """The body of a report, less the test to paste."""
    return [(label, list(map(printable, lines))) for label, lines in _sections(report) if lines]


def _sections(report: "Report") -> Iterator[Section]:
    if report.stopped:
        yield "Stopped", [f"{report.stopped}; the verdict covers only the cases so far"]
    for one in report.explanation:
        remedy = [f"the same from refmlc: {one.remedy}"] * bool(one.remedy)
        yield "Convention", [f"{one.name}: {one.summary}", *remedy]
    if worst := report.worst_error:
        size = f"{worst.absolute:.3g}, or {worst.ulps:.3g} ULP of {report.setting.dtype}"
        size = size if worst.absolute < float("inf") else "no finite value"
        lines = [size + ", only under extreme weights" * worst.only_extreme_weights]
        if report.conventions:  # Otherwise the counterexample is of this kind.
            shown = dict(_example(report, worst.example))
            lines += [*shown["Input"], f"gives {shown['Actual'][0]}, not {shown['Expected'][0]}"]
        yield "Worst error", lines
    if example := report.counterexample:
        yield from _example(report, example)
    yield "Likely cause", list(report.causes)
    yield "Note", [f"it {remark}" for remark in report.remarks]
    anchors = [f"spec/oracle.md#{name}" for name in report.conventions]
    yield "Spec", [report.setting.entry.spec, *anchors] * bool(report.counterexample)
    yield "Covered", _coverage(report)


def _example(report: "Report", example: "Counterexample") -> Iterator[Section]:
    inputs: dict[str, object] = dict(zip(report.setting.entry.arguments, example.args))
    inputs |= {"sample_weight": example.sample_weight, "batch_of": example.case.batch_of}
    given = [f"{name} = {literal(v, MOST_SHOWN)}" for name, v in inputs.items() if v is not None]
    yield "Input", given
    expected = literal(example.expected, MOST_SHOWN)
    if cause := example.undefined_because:
        expected = (
            f"{expected}, as {cause}"
            if isinstance(example.expected, list)
            else f"undefined: {cause}"
        )
    yield "Expected", [expected]
    actual = example.actual
    yield "Actual", [str(actual) if example.raised else literal(actual, MOST_SHOWN)]
    yield "Working", list(example.working) * (report.verdict == "wrong")


def _coverage(report: "Report") -> list[str]:
    coverage = report.coverage
    stages = ", ".join(f"{count:,} {stage}" for stage, count in coverage.stages.items())
    columns = f" and {coverage.columns:,} columns" * (coverage.columns > 1)
    size = f"up to {_count(coverage.rows, 'row')}{columns}"
    covered = f"{_count(coverage.cases, 'case')} ({stages}), {size}, seed {report.setting.seed}"
    return [
        covered if coverage.cases else "no case was judged, and so nothing can pass",
        *(f"it refused {_count(n, 'case')} with {why}" for why, n in coverage.declined.items()),
    ]


def pasted_test(report: "Report") -> str:
    """A pytest test that fails as the check did; nothing unless the verdict is "wrong"."""
    example, setting = report.counterexample, report.setting
    if not example or report.verdict != "wrong":
        return ""
    named = report.candidate.isidentifier() and not keyword.iskeyword(report.candidate)
    name = report.candidate if named else "candidate"
    keywords, arguments, helper = setting.keywords, [], "assert_conforms"
    if example.case.cells <= MOST_PASTED_CELLS:
        unused = "probabilities", "weighted", "batched", "seed", "max_rows"
        keywords = {key: value for key, value in keywords.items() if key not in unused}
        extras = {"sample_weight": example.sample_weight, "batch_of": example.case.batch_of}
        keywords |= {key: value for key, value in extras.items() if value}
        arguments, helper = list(map(literal, example.args)), "assert_agrees"
    # An option that is an object, such as a learner, has no source; the reader has it by name.
    words = [
        f"{key}={literal(value) if isinstance(value, int | float | str | list | None) else key}"
        for key, value in keywords.items()
    ]
    call = ", ".join([name, f"refmlc.{report.reference}", *arguments, *words])
    return "\n".join(
        [
            f"def test_{name}_against_{report.reference}():",
            "    import refmlc.oracle",
            f"    refmlc.oracle.{helper}({call})",
        ]
    )
