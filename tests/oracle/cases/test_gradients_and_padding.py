"""`gradient=`, `ignore_index=` and `soft_targets=`, against plain Python."""

import math
from functools import partial
from random import Random

import pytest

import refmlc
from refmlc import InputError
from refmlc.exact import gradient
from refmlc.oracle import cases, check
from refmlc.oracle.cases import plans
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.reference.expectation import expect
from refmlc.oracle.reference.values import leaves

check = partial(check, max_rows=12)


@pytest.fixture(autouse=True)
def narrow_cases(very_few_cases, monkeypatch):
    monkeypatch.setattr(plans, "AIMS", plans.AIMS[1:8])


def names(report):
    return [finding.name for finding in report.findings]


def slopes(y, scores, divisor=None):
    """p − q over the rows that count."""
    count = divisor or sum(label != -100 for label in y) or 1
    return [
        [(p - (k == label)) * (label != -100) / count for k, p in enumerate(refmlc.softmax(row))]
        for label, row in zip(y, scores)
    ]


def test_a_gradient_is_judged_and_its_conventions_are_those_of_the_loss():
    judged = partial(check, reference=refmlc.mean_cross_entropy, gradient=True, ignore_index=-100)
    assert names(judged(slopes)) == ["loses-tiny-results"]
    summed = judged(lambda y, z: slopes(y, z, 1))
    assert (summed.conventions, summed.findings[0].remedy) == (("summed-loss",), "")
    assert "wrong-with-padding" in names(judged(lambda y, z: slopes(y, z, len(y))))


def test_a_reference_of_ones_own_is_differentiated_and_padded():
    def mean_loss(y, scores):
        return sum(map(refmlc.cross_entropy, y, scores)) / len(y)

    keywords = {"like": refmlc.mean_cross_entropy, "gradient": True, "ignore_index": -100}
    assert names(check(slopes, mean_loss, **keywords)) == ["loses-tiny-results"]
    assert check(lambda y, z: slopes(y, z, len(y)), mean_loss, **keywords).verdict == "wrong"


@pytest.mark.parametrize("reduction", ["mean", "sum", "none"])
@pytest.mark.parametrize("weighted", [False, True])
def test_merging_equal_rows_changes_no_bit(reduction, weighted):
    rng, options = Random(0), {"ignore_index": -100, "label_smoothing": 0.1}
    y = rng.choices([0, 1, -100], k=201)
    scores = [rng.choices([-1.3, 0.4], k=2) for _ in y]
    weights = rng.choices([0.0, 0.1, 3.0], k=len(y)) if weighted else None
    loss = partial(refmlc.mean_cross_entropy, sample_weight=weights, **options)
    of_total = gradient(lambda z: loss(y, z, reduction=reduction.replace("none", "sum")))
    for wanted, right in (False, loss(y, scores, reduction=reduction)), (True, of_total(scores)):
        setting = read_setting(
            "mean_cross_entropy", gradient=wanted, reduction=reduction, **options
        )
        assert expect(setting, setting.case((y, scores), weights)).value == right


def test_an_infinite_loss_has_no_gradient_to_judge():
    setting = read_setting("cross_entropy", gradient=True)
    with pytest.raises(InputError, match="infinite loss"):
        expect(setting, setting.case((0, [-math.inf, 0.0])))


@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        ("accuracy", {"weighted": True}),
        ("f1_score", {"average": "macro"}),
        ("auroc", {"multi_class": "ovr"}),
        ("hamming_loss", {}),
    ],
)
def test_any_reference_skips_padding(name, keywords):
    reference = getattr(refmlc, name)
    options = {key: value for key, value in keywords.items() if key != "weighted"}

    def without_padding(y, guesses, sample_weight=None):
        kept = [at for at, truth in enumerate(y) if 255 not in leaves(truth)]
        weights = sample_weight and [sample_weight[at] for at in kept]
        labels = {"labels": range(len(guesses[0]))} if "multi_class" in options else {}
        y, guesses = [y[at] for at in kept], [guesses[at] for at in kept]
        return reference(y, guesses, sample_weight=weights, **options, **labels)

    assert check(without_padding, reference, ignore_index=255, **keywords)
    heedless = check(partial(reference, **options), reference, ignore_index=255, **keywords)
    assert any(name.endswith("-with-padding") for name in names(heedless)), heedless


def test_a_loss_of_label_sets_has_padding_in_single_cells():
    setting = read_setting("mean_logistic_loss", task="multilabel", ignore_index=-1)
    kinds = {frozenset(row) for case in cases.aimed(setting) for row in case.args[0]}
    assert {frozenset({-1}), frozenset({-1, 0, 1}), frozenset({0, 1})} <= kinds


@pytest.mark.slow
def test_soft_targets_are_not_their_likeliest_class():
    def hardened(q, scores):
        return refmlc.mean_cross_entropy([row.index(max(row)) for row in q], scores)

    judged = partial(check, reference=refmlc.mean_cross_entropy, soft_targets=True)
    assert judged(refmlc.mean_cross_entropy)
    assert judged(hardened).verdict == "wrong"
    assert check(refmlc.mean_logistic_loss, refmlc.mean_logistic_loss, soft_targets=True)


@pytest.mark.parametrize(
    ("name", "keywords", "message"),
    [
        ("softmax", {"gradient": True}, "gives a list"),
        ("log_loss", {"gradient": True}, "takes no logits"),
        ("accuracy", {"gradient": True}, "takes no scores"),
        ("focal_loss", {"soft_targets": True}, "only labels"),
        ("cross_entropy", {"ignore_index": -100}, "no rows of truth"),
        ("auroc", {"ignore_index": 0}, "one of the two labels"),
        (
            "mean_cross_entropy",
            {"ignore_index": 999, "soft_targets": True, "dtype": "bfloat16"},
            "cannot be",
        ),
    ],
)
def test_what_cannot_work_is_refused(name, keywords, message):
    with pytest.raises(InputError, match=message):
        read_setting(name, **keywords)


@pytest.mark.parametrize("name", ["softmax", "cross_entropy", "mean_cross_entropy"])
def test_a_softmax_grows_to_a_wide_row_unless_max_rows_is_less(name):
    assert max(step.length for step in cases.growth(read_setting(name))) == 131_072
    assert max(step.length for step in cases.growth(read_setting(name, max_rows=500))) == 500
