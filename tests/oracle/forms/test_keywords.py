"""The keywords of a form: where they work, what they refuse, and the call that is suggested."""

import inspect
import io
import json
import sys
from types import SimpleNamespace

import pytest

import refmlc
from refmlc import InputError, cli
from refmlc.oracle import CandidateError, assert_agrees, assert_conforms, cases, check, implements
from refmlc.oracle.cases.as_given import as_given, from_scores, with_scores
from refmlc.oracle.catalog import REFERENCES
from refmlc.oracle.keywords.reading import KEYWORDS, read_setting
from refmlc.oracle.protocol.client import load_command
from refmlc.oracle.protocol.server import serve
from refmlc.oracle.reference import Holds
from refmlc.oracle.suites.running import run_claim
from tests.oracle.forms import twins
from tests.oracle.forms.twins import argmax, by_rule, share_right, sigmoid
from tests.oracle.protocol.test_client import python

pytestmark = pytest.mark.usefixtures("short_runs")
R, SMALL = refmlc, {"max_rows": 30}


@pytest.fixture
def short_runs(very_few_cases, monkeypatch):
    monkeypatch.setattr(cases, "RANDOM_CASES", 30)
    monkeypatch.setattr(cases, "RANDOM_FITS", 3)


def test_every_entry_lists_the_same_keywords():
    own = inspect.signature(check).parameters
    assert {*own} == {"candidate", "reference", "options", *KEYWORDS}
    for entry in (assert_conforms, implements):
        listed = inspect.signature(entry).parameters
        assert [listed[name] for name in KEYWORDS] == [own[name] for name in KEYWORDS]


@pytest.mark.parametrize(
    ("reference", "keywords", "words"),
    [
        (R.accuracy, {"inputs": "pandas"}, "must be 'numpy', 'torch', 'jax', or a function"),
        (R.accuracy, {"inputs": "torch", "labels": ["a", "b"]}, "only integers as labels"),
        (R.accuracy, {"inputs": lambda values: 1 / 0}, "inputs raised ZeroDivisionError"),
        (R.accuracy, {"threshold": 0.3}, "needs predictions= too"),
        (R.recall, {"predictions": "logits", "threshold": 1}, "between 0 and 1"),
        (R.accuracy, {"predictions": "logits", "threshold": 0.3}, 'pass task="binary"'),
        (R.accuracy, {"predictions": "logits", "labels": [1, 2, 5]}, r"must be range\(K\)"),
        (R.accuracy, {"select": 1.5}, "must be a key, a name or an index"),
        (R.accuracy, {"select": "f1"}, "select is 'f1', but the result has no parts"),
        (R.accuracy, {"method": "predict_proba"}, r"not a fit_\* function"),
        (R.auroc, {"predictions": "logits"}, "takes no predicted labels"),
        (R.softmax, {"truth_last": True}, "takes no truth"),
        (R.hamming_loss, {"one_hot": True}, "takes no class labels"),
        (R.argmax, {"percent": True}, "does not give a share"),
    ],
)
def test_a_keyword_that_cannot_work_is_refused(reference, keywords, words):
    with pytest.raises(InputError, match=words):
        check(share_right, reference, **keywords)


def test_a_library_that_is_not_installed_gives_no_verdict(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(CandidateError, match="needs torch, which cannot be imported"):
        check(share_right, R.accuracy, inputs="torch")


@pytest.mark.parametrize("dtype", ["float64", "bfloat16"])
@pytest.mark.parametrize("predictions", ["logits", "probabilities"])
@pytest.mark.parametrize("threshold", [0.5, 0.1, 0.75, 0.99])
def test_a_score_gives_its_label_even_after_a_rounded_sigmoid(dtype, predictions, threshold):
    setting = read_setting(R.recall, dtype=dtype, predictions=predictions, threshold=threshold)
    for case in cases.randomised(setting):
        scores = as_given(setting, case).args[1]
        assert setting.held(scores) == scores
        probabilities = setting.held(list(map(sigmoid, scores)))
        given = probabilities if predictions == "logits" else scores
        assert [p >= setting.held([threshold])[0] for p in given] == case.args[1]


@pytest.mark.parametrize("dtype", ["float64", "bfloat16"])
@pytest.mark.parametrize("predictions", ["logits", "probabilities"])
def test_a_row_of_scores_has_its_label_as_its_only_best(dtype, predictions):
    setting = read_setting(R.accuracy, dtype=dtype, predictions=predictions)
    for case in cases.randomised(setting):
        table = as_given(setting, case).args[1]
        assert list(map(argmax, table)) == case.args[1]
        assert all(row.count(max(row)) == 1 for row in table)


@pytest.mark.slow
@pytest.mark.parametrize("extra", [{}, {"one_hot": True}, {"ignore_index": 2}])
def test_scores_stand_for_the_labels_of_every_reference(extra):
    tried = 0
    for reference in REFERENCES:
        for task in reference.tasks:
            keywords = reference.typical_options(task) | extra
            try:
                setting = read_setting(reference, task=task, predictions="logits", **keywords)
            except InputError:
                continue
            for case in cases.aimed(setting):
                assert from_scores(setting, with_scores(setting, case)).args == case.args
                if setting.form.one_hot:
                    at = setting.place(Holds.TRUTH)
                    assert list(map(argmax, as_given(setting, case).args[at])) == case.args[at]
                tried += 1
    assert tried > 100


def test_a_strict_threshold_is_a_convention():
    report = check(by_rule(lambda z: z > 0), R.accuracy, **twins.BINARY_LOGITS, **SMALL)
    assert report.conventions == ("strict-threshold",)
    assert 0.0 in report.counterexample.given.arguments["y_pred"]


def test_one_input_can_be_given_in_any_form():
    assert_agrees(
        lambda y, z: R.cross_entropy(argmax(y), z), R.cross_entropy, 1, [0, 2], one_hot=True
    )
    assert_agrees(lambda y, p: type(y) is tuple, R.accuracy, [0], [0], inputs=tuple)
    assert_agrees(lambda y, p: (7, 0.5), R.accuracy, [0, 1], [0, 0], select=1)
    assert_agrees(lambda y, p: SimpleNamespace(top=0.5), R.accuracy, [0, 1], [0, 0], select="top")
    batches = {"batch_of": [0, 1], "truth_last": True}
    assert_agrees(
        lambda parts: parts == [([1], [0]), ([0], [1])], R.error_rate, [0, 1], [1, 0], **batches
    )
    with pytest.raises(InputError, match="each row needs a row of scores"):
        assert_agrees(share_right, R.accuracy, [0], [0.5], predictions="logits")


@pytest.mark.parametrize(
    ("reference", "keywords"),
    [(R.kl_divergence, {}), (R.mean_cross_entropy, {"soft_targets": True})],
)
def test_a_truth_that_is_a_distribution_can_come_last(reference, keywords):
    target, guess = [[0.25, 0.75]], [[0.5, 0.5]]
    keywords = keywords | {"truth_last": True}
    assert_agrees(lambda p, q: reference(q, p), reference, target, guess, **keywords)
    with pytest.raises(AssertionError):
        assert_agrees(reference, reference, target, guess, **keywords)


def test_a_part_that_is_missing_only_sometimes_is_a_fault():
    def summary(y, guess):
        return {"accuracy": share_right(y, guess)} if len(y) != 3 else {}

    report = check(summary, R.accuracy, select="accuracy", **SMALL)
    assert "select is 'accuracy'" in report.counterexample.actual


def five_classes(logits, target):
    return share_right(target, [argmax([row[k] for k in range(5)]) for row in logits])


def probabilities(X, y, new):
    return R.fit_logistic(X, y).predict_proba(new)


@pytest.mark.parametrize(
    ("candidate", "reference", "given", "added"),
    [
        (by_rule(argmax), R.accuracy, {}, twins.LOGITS),
        (five_classes, R.accuracy, {}, twins.LOGITS | {"labels": [0, 1, 2, 3, 4]}),
        (lambda guess, y: twins.recall(y, guess), R.recall, {}, {"truth_last": True}),
        (twins.summary, R.recall, {}, {"select": "recall"}),
        (twins.Recall, R.recall, {}, twins.LOGITS),
        (
            lambda y, p: round(100 * share_right(y, p), 2),
            R.accuracy,
            {},
            {"percent": True, "decimals": 2},
        ),
        (
            by_rule(lambda p: p >= 0.5),
            R.accuracy,
            twins.BINARY_LOGITS,
            {"predictions": "probabilities"},
        ),
        (twins.cross_entropy_slopes, R.cross_entropy, {}, {"gradient": True}),
        pytest.param(probabilities, R.fit_logistic, {}, twins.PROBA, marks=pytest.mark.slow),
    ],
)
def test_a_failing_call_is_told_the_one_that_works(candidate, reference, given, added):
    report = check(candidate, reference, **given, **SMALL)
    assert report.suggestion.checked.keywords == given | SMALL | added
    call = report.as_dict()["suggestion"]["call"]
    assert call in str(report)
    names = {"candidate": candidate, report.candidate: candidate, "check": check, "refmlc": refmlc}
    assert eval(call, names)


def test_a_wrong_formula_is_told_no_other_call():
    assert check(lambda y, p: share_right(y, p) ** 2, R.accuracy, **SMALL).suggestion is None


def test_code_that_is_wrong_in_its_own_form_is_told_that_form():
    report = check(lambda z, y: by_rule(argmax)(z, y) ** 2, R.accuracy, **SMALL)
    assert report.suggestion.checked.keywords["predictions"] == "logits"
    assert "wrong-value" in report.suggestion.findings


SUITE = """
import refmlc
from refmlc.oracle import implements
from tests.oracle.forms import twins

implements(refmlc.recall, truth_last=True, predictions="logits")(twins.Recall)
implements(refmlc.recall)(twins.summary)
"""


@pytest.mark.slow
def test_a_suite_takes_objects_and_suggests_calls(tmp_path, capsys):
    (suite := tmp_path / "suite.py").write_text(SUITE, encoding="utf-8")
    assert cli.main(["check", str(suite), "--max-rows", "30", "--format", "json"]) == 1
    metric, function = json.loads(capsys.readouterr().out)["results"]
    assert metric["status"] == "passed"
    assert "select='recall'" in function["suggestion"]["call"]


@pytest.mark.parametrize(("cut", "verdict"), [(0, "conforms"), (0.5, "wrong")])
def test_a_program_claims_a_form(cut, verdict):
    code = f"{{'top': 100 * sum((z >= {cut}) == y for z, y in zip(*args)) / len(args[0])}}"
    claim = {"function": "accuracy", "select": "top", "percent": True} | twins.BINARY_LOGITS | SMALL
    with load_command(python(code, claim)) as [claimed]:
        assert run_claim(claimed).report.verdict == verdict


def test_a_references_own_method_is_only_an_option_of_a_request():
    with load_command(python("0", {"function": "mcnemar_test", "method": "corrected"})) as [claim]:
        request = json.loads(claim.answerer.request(claim.setting.case([[1], [1], [0]])))
    assert "method" not in request
    assert request["options"] == {"method": "corrected"}


def test_a_request_repeats_what_is_to_be_computed_and_the_server_computes_it():
    claim = {"function": "cross_entropy", "gradient": True}
    with load_command(python("0", claim)) as [claimed]:
        request = claimed.answerer.request(claimed.setting.case([0, [1.0, 1.0]]))
    padded = {"function": "accuracy", "options": {"ignore_index": 9}}
    others = [
        padded | {"args": [[0, 9, 1], [0, 0, 0]]},
        {
            "function": "fit_logistic",
            "method": "predict_proba",
            "args": [[[-1], [1]], [0, 1], [[0]]],
        },
        padded | {"args": [[0, 9, 1], [0, 0]]},
        {"function": "accuracy", "method": "predict_proba", "args": [[0], [0]]},
    ]
    lines, replies = "\n".join([request, *map(json.dumps, others)]), io.BytesIO()
    serve(io.BytesIO(lines.encode()), replies)
    answers = list(map(json.loads, replies.getvalue().splitlines()))
    assert [each.get("value") for each in answers] == [[-0.5, 0.5], 0.5, [[0.5, 0.5]], None, None]
    assert "same length" in answers[3]["error"]
