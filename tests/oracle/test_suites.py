"""Suites on the command line, and reports in each format."""

import io
import json
import textwrap
from html.parser import HTMLParser
from pathlib import Path

import pytest

import refmlc
from refmlc.cli import main
from refmlc.oracle import Case, check, implements
from refmlc.oracle.catalog import CATALOG
from refmlc.oracle.reports.formats import as_markdown
from refmlc.oracle.reports.progress import ProgressLine

ROOT = Path(refmlc.__file__).parents[1]
RIGHT = "implements(refmlc.argmax{})(lambda z: z.index(max(z)))\n"
CONVENTION = "implements(refmlc.argmax{})(lambda z: max(zip(z, range(len(z))))[1])\n"
IMPRECISE = "implements(refmlc.accuracy{})(lambda y, p: refmlc.accuracy(y, p) + 1e-9)\n"
WRONG = "implements(refmlc.argmax{})(lambda z: 0)\n"
KNOWN = ", known='a reason'"


@pytest.fixture
def run(tmp_path, capsys, few_cases):
    def run(body, *flags):
        suite = tmp_path / "suite.py"
        header = "import refmlc\nfrom refmlc.oracle import implements\n"
        suite.write_text(header + textwrap.dedent(body))
        status = main(["check", str(suite), "--max-rows", "9", *flags])
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("body", "flags", "status", "row"),
    [
        (RIGHT.format(""), ["--strict"], 0, "passed conforms"),
        (CONVENTION.format(""), [], 0, "passed convention <lambda> argmax last-argmax"),
        (CONVENTION.format(""), ["--strict"], 1, "failed convention"),
        (CONVENTION.format(KNOWN), ["--strict"], 0, "known convention"),
        (IMPRECISE.format(""), [], 0, "passed imprecise <lambda> accuracy off by 1e-09"),
        (IMPRECISE.format(""), ["--strict"], 1, "failed imprecise"),
        (WRONG.format(", name='mine'"), [], 1, "failed wrong mine argmax fails on 2 rows"),
        (WRONG.format(KNOWN), [], 0, "known wrong <lambda> argmax known: a reason"),
        (RIGHT.format(KNOWN), [], 1, "stale conforms <lambda> argmax no longer fails"),
    ],
)
def test_the_status_of_each_verdict(run, body, flags, status, row):
    got, out, err = run(body, *flags)
    assert (got, err) == (status, "")
    assert " ".join(out.splitlines()[1].split()).startswith(row)
    assert out.endswith(f"\n1 {row.split()[0]}\n")


def test_json_is_strict_and_alone_on_standard_output(run):
    body = "print('loading')\nimplements(refmlc.log_loss)(lambda y, p: float('nan'))"
    status, out, err = run(body, "--format", "json", "--seed", "4")
    whole = json.loads(out, parse_constant=pytest.fail)
    [result] = whole["results"]
    assert (status, whole["passed"], err) == (1, False, "loading\n")
    assert (result["verdict"], result["counterexample"]["actual"]) == ("wrong", "NaN")
    assert result["keywords"] == {"seed": 4, "max_rows": 9}


def test_ctrl_c_reports_the_results_so_far(run):
    stop = "@implements(refmlc.argmax)\ndef stop(z):\n    raise KeyboardInterrupt\n"
    status, out, _ = run(RIGHT.format("") + stop + RIGHT.format(""))
    assert status == 130
    assert out.endswith("1 passed, 1 stopped, 1 not run\n")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("", "marks no function"),
        ("import absent_module", "line 3: ModuleNotFoundError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("def broken(:", "SyntaxError"),
        ("@implements\ndef mine(z): ...", "must be a function of refmlc"),
        ("implements(refmlc.argmax)(lambda: 0)", "calls candidate(scores)"),
        ("implements(refmlc.argmax, known=True)", "known must be the reason"),
        ("implements(refmlc.ndcg, k=0)(max)", "in the check of max: k is 0"),
    ],
)
def test_misuse_is_one_line_and_status_two(run, body, words):
    status, out, err = run(body)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert words in err


def test_a_missing_suite_is_misuse(capsys):
    assert main(["check", "absent.py"]) == 2
    assert "no file 'absent.py'" in capsys.readouterr().err


def test_implements_returns_the_function_itself():
    assert implements(refmlc.sigmoid)(abs) is abs


def test_the_quickstart_passes_and_shows_its_known_fault(capsys, few_cases):
    assert main(["check", str(ROOT / "docs/examples/quickstart.py"), "--max-rows", "40"]) == 0
    out = capsys.readouterr().out
    assert "it depends on row order" in out
    assert out.endswith("4 passed, 1 known\n")


def test_the_list_names_every_reference_and_a_real_spec_entry(capsys):
    assert main(["list", "--format", "json"]) == 0
    listed = json.loads(capsys.readouterr().out)
    assert [entry["name"] for entry in listed] == list(CATALOG)
    for entry in listed:
        path, anchor = entry["spec"].split("#")
        assert f"\n## {anchor}\n" in (ROOT / path).read_text(encoding="utf-8")
    main(["list"])
    assert "fit_logistic(X, y, X_new)" in capsys.readouterr().out


HOSTILE = "<script>alert(1)</script> | ``` \x1b[2J\n# forged"


def hostile_report():
    def candidate(y, p):
        raise RuntimeError(HOSTILE)

    candidate.__name__ = HOSTILE
    return check(candidate, refmlc.recall, pos_label=HOSTILE)


def test_a_users_text_stays_text_in_html():
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.append(tag)
    parser.feed(hostile_report()._repr_html_())
    assert {*tags} == {"div", "strong", "table", "tr", "th", "td", "code", "br", "pre"}


def test_a_users_text_stays_text_in_a_terminal_in_markdown_and_in_the_test(run):
    report = hostile_report()
    for text in (str(report), as_markdown(report)):
        assert "\x1b" not in text
        assert "\n# forged" not in text
    assert as_markdown(report).startswith(r"### wrong: \<script\>")
    assert as_markdown(report).count("\n````") == 4
    namespace = {"candidate": lambda y, p: 7}
    exec(str(report).partition("A test to paste:")[2], namespace)
    with pytest.raises(AssertionError, match="gave 7"):
        namespace["test_candidate_against_recall"]()
    _, out, _ = run(WRONG.format(", name='a|b'"), "--format", "markdown")
    assert out.splitlines()[2] == r"| failed | wrong | a\|b | argmax | fails on 2 rows |"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "patience", "written"),
    [
        (Terminal, 0, "\r\x1b[Kmine: case 1 (random, size 1)\r\x1b[K"),
        (Terminal, 60, ""),
        (io.StringIO, 0, ""),
    ],
)
def test_progress_shows_on_a_terminal_in_long_runs_and_is_erased(stream, patience, written):
    with ProgressLine(screen := stream(), "mine", patience) as progress:
        progress(Case(()))
    assert screen.getvalue() == written
