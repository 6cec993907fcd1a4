"""One report as strict JSON data."""

from refmlc.oracle.judging.outcome import Counterexample, Finding, Outcome, WorstError
from refmlc.oracle.reference.values import to_json
from refmlc.oracle.reports.snippets import check_call

EXAMPLE_PARTS = (
    "args",
    "sample_weight",
    "batches",
    "expected",
    "expected_by_convention",
    "actual",
    "raised",
    "undefined_because",
    "working",
    "request",
)


def as_record(report: Outcome) -> dict[str, object]:
    checked, coverage = report.checked, report.coverage
    totals = {"cases": coverage.cases, "left_out": coverage.left_out}
    return {
        "candidate": report.candidate,
        "reference": report.reference,
        "keywords": {name: to_json(value) for name, value in checked.keywords.items()},
        "task": checked.task,
        "verdict": report.verdict,
        "findings": list(map(_finding, report.findings)),
        "conventions": [
            {"name": finding.name, "summary": finding.scope, "remedy": finding.remedy}
            for finding in report.findings
            if finding.name in report.conventions
        ],
        "counterexample": _example(report.counterexample),
        "worst_error": _error(report.worst_error),
        "causes": list(report.causes),
        "suggestion": report.suggestion
        and {
            "call": check_call(report.suggestion.checked),
            "findings": list(report.suggestion.findings),
        },
        "remarks": list(report.remarks),
        "coverage": totals | coverage._asdict(),
        "stopped": report.stopped,
        "spec": checked.spec,
    }


def _finding(finding: Finding) -> dict[str, object]:
    plain = "name", "verdict", "scope", "causes", "advice", "remedy", "spec"
    return {name: to_json(getattr(finding, name)) for name in plain} | {
        "minor": finding.minor,
        "counterexample": _example(finding.counterexample),
        "worst_error": _error(finding.worst_error),
    }


def _example(example: Counterexample | None) -> dict[str, object] | None:
    if example is None:
        return None
    given = {name: to_json(value) for name, value in example.given.arguments.items()}
    parts = {name: to_json(getattr(example, name)) for name in EXAMPLE_PARTS}
    return parts | {"given": given, "calls": list(example.given.calls)}


def _error(worst: WorstError | None) -> dict[str, object] | None:
    if worst is None:
        return None
    return dict(zip(worst._fields, map(to_json, worst[:3]))) | {"example": _example(worst.example)}
