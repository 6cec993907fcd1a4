"""Writes a measured figure into the pages that show it, so that none is typed by hand."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def pages():
    return [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("spec/*.md")]


def publish(name, text):
    """Put the text between `<!-- name -->` and `<!-- end -->`, on a line or on lines of its own."""
    place = re.compile(rf"(<!-- {re.escape(name)} -->\n?).*?(\n?<!-- end -->)", re.DOTALL)
    showing = [page for page in pages() if place.search(page.read_text("utf-8"))]
    if not showing:
        raise LookupError(f"no page has <!-- {name} -->")
    for page in showing:
        written = place.sub(lambda found: found[1] + text + found[2], page.read_text("utf-8"))
        page.write_text(written, "utf-8")
