"""What a reader can run to see a finding again: a Python test, or a request to a program."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from refmlc.oracle.judging.names import UNREPEATABLE
from refmlc.oracle.judging.outcome import Counterexample, Finding, Outcome, Subject
from refmlc.oracle.reference.values import literal

MOST_PASTED_CELLS = 200
MOST_REQUEST_CHARACTERS = 4000
FOR_DRAWING_CASES = "probabilities", "weighted", "batched", "seed", "max_rows", "assume"


class Snippet(NamedTuple):
    title: str
    language: str
    code: str


def snippet(report: Outcome, finding: Finding) -> Snippet | None:
    """Something that fails as a `wrong` finding did."""
    example, keywords = finding.counterexample, report.checked.keywords
    if example is None or finding.verdict != "wrong":
        return None
    if (better := report.suggestion) and "inputs" in better.checked.keywords.keys() - keywords:
        return None  # The test would give it lists, and so fail however sound it is.
    if report.checked.candidate_source is not None:
        return Snippet("A test to paste", "python", _test(report, finding, example))
    if len(example.request) > MOST_REQUEST_CHARACTERS:
        return Snippet("The request is long; this flag gives it whole", "text", "--format json")
    return Snippet("A request to replay", "json", example.request) if example.request else None


def check_call(checked: Subject) -> str:
    """The call of `check` for a subject. A name stands for what only the user can write."""
    named = checked.candidate_source or "candidate"
    words = [f"{key}={text or key}" for key, text in checked.keyword_sources.items()]
    return f"check({', '.join([named, checked.source or 'reference', *words])})"


def _test(report: Outcome, finding: Finding, example: Counterexample) -> str:
    checked = report.checked
    keywords = dict(checked.keyword_sources)
    if _stands_alone(finding, example):
        helper, arguments = "assert_agrees", list(map(literal, example.given.pasted))
        keywords = {key: text for key, text in keywords.items() if key not in FOR_DRAWING_CASES}
        extras = {
            "sample_weight": example.sample_weight,
            "batch_of": _from_zero(example.case.batch_of or []),
            "calls": list(example.case.calls),
        }
        keywords |= {key: literal(value) for key, value in extras.items() if value}
    else:
        helper, arguments = "assert_conforms", []
        if milder := [other.name for other in report.findings if other.verdict != "wrong"]:
            keywords["allow"] = repr(milder)
    sources = {"candidate": checked.candidate_source or "", "reference": checked.source}
    words = [f"{key}={text or key}" for key, text in keywords.items()]
    call = ", ".join([*(text or key for key, text in sources.items()), *arguments, *words])
    title = re.sub(r"\W+", "_", f"{sources['candidate'] or 'candidate'} {finding.name}")
    return "\n".join(
        [
            f"def test_{title}():",
            "    import refmlc.oracle",
            *_blanks(sources | keywords),
            f"    refmlc.oracle.{helper}({call})",
        ]
    )


def _from_zero(batch_of: list[int]) -> list[int]:
    return list(map(sorted({*batch_of}).index, batch_of))


def _stands_alone(finding: Finding, example: Counterexample) -> bool:
    """Whether one call on the input fails, and would pass once the fault is mended."""
    small = example.case.cells <= MOST_PASTED_CELLS
    return small and example.expected_by_convention is None and finding.name != UNREPEATABLE


def _blanks(sources: Mapping[str, str]) -> list[str]:
    """A lambda, a partial or a learner has no name that a test could use."""
    return [
        f"    {name} = ...  # FILL IN: the {name} that you gave to the check"
        for name, text in sources.items()
        if not text
    ]
