"""A run of many checks, and the catalog, as the command line prints them."""

import json
from collections import Counter
from collections.abc import Callable, Sequence

import refmlc
from refmlc.oracle.catalog import ENTRIES
from refmlc.oracle.reports.formats import as_markdown, as_text, escape_markdown
from refmlc.oracle.reports.wording import gist, printable, shown_verdict, subject
from refmlc.oracle.suites import Result

FORMATS = "text", "json", "markdown"

Table = list[list[str]]


def _text_table(table: Table) -> str:
    cells = [list(map(printable, row)) for row in table]
    widths = [max(map(len, column)) for column in zip(*cells)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def _markdown_table(table: Table) -> str:
    cells = [list(map(escape_markdown, row)) for row in table]
    cells.insert(1, ["---"] * len(table[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


TABLES: dict[str, Callable[[Table], str]] = {"text": _text_table, "markdown": _markdown_table}


def _detail(result: Result) -> str:
    if result.status == "stale":
        return f"no longer fails; remove known={result.known!r}"
    return f"known: {result.known}" if result.status == "known" else gist(result.report)


def format_results(results: Sequence[Result], claims: int, style: str = "text") -> str:
    """A table of verdicts, the reports that have something to say, and a tally."""
    tally = Counter(result.status for result in results) + Counter(
        {"not run": claims - len(results)}
    )
    if style == "json":
        reports = [
            result.report.as_dict() | {"status": result.status, "known": result.known}
            for result in results
        ]
        passed = all(result.passed for result in results)
        whole = {"refmlc": refmlc.__version__, "passed": passed, "tally": tally, "results": reports}
        return json.dumps(whole, allow_nan=False)
    table = [["Status", "Verdict", "Candidate", "Reference", "Detail"]] + [
        [r.status, shown_verdict(r.report), r.report.candidate, subject(r.report), _detail(r)]
        for r in results
    ]
    show = as_text if style == "text" else as_markdown
    notable = [show(r.report) for r in results if not r.report or r.report.remarks]
    summary = ", ".join(f"{count} {status}" for status, count in tally.items())
    return "\n\n".join([TABLES[style](table), *notable, summary])


def format_catalog(style: str = "text") -> str:
    """What can be checked, with its arguments, tasks, options and place in the specification."""
    if style == "json":
        fields = "name", "arguments", "tasks", "options", "summary", "spec"
        return json.dumps([{name: getattr(entry, name) for name in fields} for entry in ENTRIES])
    table = [["Reference and arguments", "Tasks", "Spec"]] + [
        [f"{entry.name}({', '.join(entry.arguments)})", " ".join(entry.tasks), entry.spec]
        for entry in ENTRIES
    ]
    return TABLES[style](table)
