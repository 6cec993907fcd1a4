"""Measured figures reach the pages that show them."""

import re
from collections import defaultdict

import pytest

from tests import publishing


def test_a_figure_is_replaced_on_every_page_and_nothing_else_is(tmp_path, monkeypatch):
    monkeypatch.setattr(publishing, "ROOT", tmp_path)
    (tmp_path / "docs").mkdir()
    readme, page = tmp_path / "README.md", tmp_path / "docs/page.md"
    readme.write_text("<!-- a -->1<!-- end --> and <!-- b -->2<!-- end -->")
    page.write_text("Before\n<!-- a -->\n1\n1\n<!-- end -->\nAfter")
    publishing.publish("a", r"\3")
    assert readme.read_text() == r"<!-- a -->\3<!-- end --> and <!-- b -->2<!-- end -->"
    assert page.read_text() == "Before\n<!-- a -->\n\\3\n<!-- end -->\nAfter"
    with pytest.raises(LookupError, match="no page has <!-- c -->"):
        publishing.publish("c", "4")


def test_a_figure_that_the_readme_repeats_is_the_same_on_its_page():
    shown = defaultdict(set)
    for page in publishing.pages():
        text = page.read_text("utf-8")
        for name, figure in re.findall(r"<!-- ([\w-]+) -->(.+?)<!-- end -->", text):
            shown[name].add(figure)
    assert "median-at-20" in shown
    assert {name: figures for name, figures in shown.items() if len(figures) > 1} == {}
