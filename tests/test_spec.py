"""The specification, the code and the tests point at each other, and nothing is left out."""

import functools
import importlib
import inspect
import os
import re
from urllib.parse import unquote

import pytest
from hypothesis import is_hypothesis_test

import refmlc
import refmlc.oracle
from refmlc import specification
from tests import spec_map
from tests.spec_map import END, INDEX, LAW, MATH, ROOT, SECTIONS, SPEC, read

ENTRIES = spec_map.entries()
PUBLIC = {name for name in refmlc.__all__ if inspect.isfunction(getattr(refmlc, name))}
PAGES = sorted([*ROOT.glob("*.md"), *SPEC.rglob("*.md"), *(ROOT / "docs").rglob("*.md")])
FENCE = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)

each_entry = pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.name)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: os.path.relpath(page, ROOT))


def function_of(entry):
    packages = refmlc, refmlc.exact, refmlc.oracle
    return next(getattr(each, entry.name) for each in packages if entry.name in each.__all__)


@functools.cache
def prose(page):
    return MATH.sub("", FENCE.sub("", read(page)))


@functools.cache
def anchors(page):
    """As GitHub makes them from the headings, numbering the repeats."""
    headings = re.findall(r"^#+ (.+)", re.sub(r"\]\(\S+\)", "", prose(page)), re.MULTILINE)
    slugs = [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]
    return {*slugs, *(f"{slug}-{n}" for slug in slugs for n in range(1, slugs.count(slug)))}


@functools.cache
def defined_tests(path):
    return set(re.findall(r"^def (test_\w+)", read(path), re.MULTILINE))


def is_dead(page, link):
    path, _, anchor = unquote(link).partition("#")
    target = (page.parent / path).resolve() if path else page
    return not target.exists() or (
        anchor and target.suffix == ".md" and anchor.lower() not in anchors(target)
    )


def test_every_public_function_has_one_entry():
    names = [entry.name for entry in ENTRIES]
    assert PUBLIC - set(names) == set()
    assert [name for name in names if names.count(name) > 1] == []


@each_entry
def test_an_entry_and_its_function_name_each_other(entry):
    function = function_of(entry)
    source = inspect.getsourcefile(inspect.unwrap(function))
    assert entry.header["function"] == entry.name
    assert (SPEC / entry.header["code"]).samefile(source)
    assert inspect.getdoc(function).splitlines()[-1].lower() == f"spec: {entry.anchor.lower()}"
    assert ">>>" in function.__doc__


@each_entry
def test_an_entry_has_every_part(entry):
    if entry.header["status"] != "extension":
        assert set(entry.sections) <= set(SECTIONS)
    assert MATH.search(entry.body), "no formula"
    assert re.search(r"^\*\*Domain\.\*\* \S", entry.body, re.MULTILINE), "no domain"
    examples = "\n".join(FENCE.findall(entry.body))
    assert re.search(rf"^(>>>|\.\.\.) (?!from ).*\b{entry.name}\b", examples, re.MULTILINE)
    assert entry.laws


@each_entry
def test_an_entry_has_a_law_under_hypothesis(entry):
    def law(name, path):
        parts = (SPEC / path).resolve().relative_to(ROOT.resolve()).with_suffix("").parts
        return getattr(importlib.import_module(".".join(parts)), name)

    assert any(is_hypothesis_test(law(*named)) for named in entry.laws)


def test_every_spec_line_in_the_package_resolves():
    sources = "".join(map(read, (ROOT / "refmlc").rglob("*.py")))
    links = re.findall(r"^ *Spec: ([\w-]+\.md[\w#-]*)", sources, re.MULTILINE)
    assert len(links) >= len(PUBLIC)
    assert [link for link in links if is_dead(INDEX, link)] == []


@each_page
def test_no_link_is_dead(page):
    links = re.findall(r"\]\(([^)\s]+)", re.sub(r"`[^`\n]*`", "", prose(page)))
    local = [link for link in links if not re.match(r"[a-z]+:", link)]
    assert [link for link in local if is_dead(page, link)] == []


@each_page
def test_no_test_name_is_dead(page):
    everywhere = set().union(*map(defined_tests, (ROOT / "tests").rglob("*.py")))
    assert set(re.findall(r"(?:`|::)(test_\w+)`", prose(page))) - everywhere == set()
    for name, path in LAW.findall(prose(page)):
        assert name in defined_tests(page.parent / path)


@each_page
def test_the_math_renders_on_github(page):
    for formula in MATH.findall(read(page)):
        assert not re.search(r"\\operatorname|\\[{}#\\]|\\text\{[^}]*_|[<>]", formula), formula
        assert formula.count("{") == formula.count("}"), formula
    assert "$$" not in prose(page)


def test_every_section_with_a_formula_is_in_the_map():
    assert set(SECTIONS) - {section for entry in ENTRIES for section in entry.sections} == set()


def test_the_index_lists_every_chapter():
    listed = read(INDEX).partition(END)[2]
    assert [name for name in spec_map.chapters() if f"]({name})" not in listed] == []


def test_the_map_is_current():
    assert read(INDEX) == spec_map.index_with_current_map(), "run `python -m tests.spec_map`"


@pytest.mark.parametrize("chapter", spec_map.chapters())
def test_each_entry_shows_the_real_body(chapter):
    current = spec_map.with_current_code(chapter)
    assert read(SPEC / chapter) == current, "run `python -m tests.spec_map`"


@pytest.mark.parametrize("name", sorted(PUBLIC))
def test_help_explains_every_option(name):
    function = getattr(refmlc, name)
    parameters = inspect.signature(function).parameters.values()
    options = [each.name for each in parameters if each.kind is each.KEYWORD_ONLY]
    assert [
        each
        for each in options
        if not re.search(rf"^\w*(, )?{each}(, \w+)?: ", inspect.getdoc(function), re.M)
    ] == []


@pytest.mark.parametrize("name", ["auroc", "refmlc.auroc", "spec/curves.md#auroc", " AUROC"])
def test_an_entry_is_found_by_any_of_its_names(name):
    shown = specification.entry(name)
    assert shown.startswith("## auroc\n")
    assert ("def auroc(" in shown, "\n## " in shown, "](" in shown, "<!--" in shown) == (
        True,
        False,
        False,
        False,
    )


def test_chapters_are_found_and_a_misspelt_name_gets_a_suggestion():
    assert specification.entry("README").startswith("# The specification")
    assert specification.entry("refmlc.exact").startswith("# Exact formulas")
    with pytest.raises(refmlc.InputError, match="did you mean sigmoid"):
        specification.entry("sigmod")


def test_an_entry_is_found_by_its_words_and_suggested_by_one_of_them():
    assert specification.entry("Hamming loss").startswith("## hamming_loss")
    with pytest.raises(refmlc.InputError, match=r"did you mean f1_score\?"):
        specification.entry("f1")
    with pytest.raises(refmlc.InputError, match="`refmlc list` shows the names"):
        specification.entry("zzz")
