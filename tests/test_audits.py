"""The published audits still hold: the pages, each reproduction, and a sample of the checks."""

import doctest
import importlib.util
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

AUDITS = Path(__file__).parents[1] / "docs" / "audits"
sys.path.append(str(AUDITS))

import generate  # noqa: E402
import judgments  # noqa: E402
import running  # noqa: E402

ACCOUNTS = [
    pytest.param(suite, kind, account, id=f"{suite}-{account['title']}")
    for suite in running.LIBRARIES
    for kind in ("bugs", "differences")
    for account in judgments.notes_on(suite)[kind]
    if kind == "bugs" or "session" in account
]
SAMPLE = [
    ("imblearn", "specificity_score() against specificity()"),
    ("river", "RollingPRAUC against average_precision()"),
    ("scipy", "special.log_softmax against log_softmax()"),
    ("sklearn", "roc_curve() against roc_curve(weighted=True)"),
    ("torchmetrics", "BinaryAccuracy() against accuracy(dtype='float32', task='binary')"),
]


def run_r(source):
    return subprocess.run(["Rscript", "-"], input=source, capture_output=True, text=True)


@cache
def version_of(suite):
    """The installed version, or None."""
    if not running.is_r(suite):
        return importlib.util.find_spec(suite) and running.installed_version(suite)
    if shutil.which("Rscript") and not run_r(f"packageVersion('{suite}')").returncode:
        return running.installed_version(suite)
    return None


def require_the_audited_version(suite):
    """Another version may well have mended the bug."""
    audited, installed = running.stored(suite)[0], version_of(suite)
    if not installed or installed.partition("+")[0] != audited.partition("+")[0]:
        pytest.skip(f"{suite} {audited} is not installed")


def test_the_pages_and_the_record_for_explain_follow_from_the_results():
    for path, text in generate.generated().items():
        assert path.read_text(encoding="utf-8") == text, f"run docs/audits/generate.py: {path}"


def test_a_finding_that_the_notes_do_not_account_for_stops_the_pages():
    notes = judgments.notes_on("scipy")
    for verdict in ("wrong", "convention"):
        result = {"key": "f", "verdict": verdict, "findings": [{"name": "new", "verdict": verdict}]}
        with pytest.raises(SystemExit, match="notes"):
            judgments.judgment_of(result, notes)


def test_no_library_has_two_first_runs():
    met = [{check["suite"] for check in judgments.first_run(v)} for v in judgments.FIRST_RUNS]
    assert sum(map(len, met)) == len(set().union(*met))


@pytest.mark.parametrize("version", judgments.FIRST_RUNS)
def test_every_verdict_of_a_first_run_is_judged(version):
    for check in judgments.first_run(version):
        assert (check["judgment"] == "conforms") == (check["verdict"] == "conforms")
        assert check["judgment"] in ("conforms", "fair", "bug", "unfair", "glue")
        assert check["judgment"] != "bug" or check["verdict"] == "wrong"
        assert bool(check.get("reason")) == (check["judgment"] in ("unfair", "glue"))


@pytest.mark.parametrize(("suite", "kind", "account"), ACCOUNTS)
def test_a_reproduction_ends_with_two_different_answers(suite, kind, account):
    *_, theirs, right = doctest.DocTestParser().get_examples(account["session"])
    assert running.is_r(suite) or "refmlc." in right.source
    assert theirs.want not in ("", right.want)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("suite", "kind", "account"), ACCOUNTS)
def test_an_account_reproduces_without_the_oracle(suite, kind, account):
    require_the_audited_version(suite)
    test = doctest.DocTestParser().get_doctest(account["session"], {}, account["title"], None, 0)
    if running.is_r(suite):
        printed = run_r("".join(example.source for example in test.examples)).stdout
        assert printed == "".join(example.want for example in test.examples)
    else:
        assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0


@pytest.mark.slow
@pytest.mark.parametrize(("suite", "key"), SAMPLE)
def test_a_check_finds_what_was_published(suite, key):
    require_the_audited_version(suite)
    published = {result["key"]: result for result in running.stored(suite)[1]}
    with running.claims_of(suite) as claims:
        by_key = {running.key_of(claim): claim for claim in claims}
        assert [*by_key] == [*published]
        found = running.result_of(by_key[key])
    assert found["verdict"] == published[key]["verdict"]
    assert found["findings"][0]["name"] in [one["name"] for one in published[key]["findings"]]
