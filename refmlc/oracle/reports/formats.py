"""One report as plain text, Markdown or HTML. Whatever came from a user stays text in each."""

import html
import re
from typing import TYPE_CHECKING

from refmlc.oracle.reports.wording import headline, pasted_test, printable, sections

if TYPE_CHECKING:
    from refmlc.oracle.reports.report import Report

LABEL_WIDTH = 14
COLOURS = {
    "conforms": "#1a7f37",
    "imprecise": "#9a6700",
    "convention": "#0969da",
    "wrong": "#cf222e",
}


def _body(report: "Report") -> list[str]:
    return [
        f"{label * (not at):{LABEL_WIDTH}}{line}"
        for label, lines in sections(report)
        for at, line in enumerate(lines)
    ]


def as_text(report: "Report") -> str:
    lines = [headline(report), *(f"  {line}" for line in _body(report))]
    if test := pasted_test(report):
        lines += ["  A test to paste:", "", test]
    return "\n".join(lines)


def escape_markdown(text: str) -> str:
    r"""Text with every mark that Markdown reads made plain.

    >>> print(escape_markdown("<lambda> | a_b"))
    \<lambda\> \| a\_b
    """
    return re.sub(r"([\\`*_\[\]<>|&#$~!@])", r"\\\1", printable(text))


def _fenced(text: str, language: str) -> str:
    fence = "`" * (1 + max(map(len, ["``", *re.findall("`+", text)])))
    return f"{fence}{language}\n{text}\n{fence}"


def as_markdown(report: "Report") -> str:
    parts = [f"### {escape_markdown(headline(report))}", _fenced("\n".join(_body(report)), "text")]
    if test := pasted_test(report):
        parts.append(_fenced(test, "python"))
    return "\n\n".join(parts)


def as_html(report: "Report") -> str:
    cell = 'style="text-align:left;vertical-align:top"'
    rows = "".join(
        f"<tr><th {cell}>{label}</th><td {cell}><code>"
        + "<br>".join(map(html.escape, lines))
        + "</code></td></tr>"
        for label, lines in sections(report)
    )
    test = pasted_test(report)
    return (
        f'<div style="border-left:4px solid {COLOURS[report.verdict]};padding-left:1em">'
        f"<strong>{html.escape(headline(report))}</strong><table>{rows}</table>"
        + f"<pre>{html.escape(test)}</pre>" * bool(test)
        + "</div>"
    )
