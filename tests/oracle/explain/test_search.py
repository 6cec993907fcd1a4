"""What `explain` tries, and what it says of each match."""

import io
import json
import math
import random
import statistics
from fractions import Fraction
from functools import partial

import pytest

import refmlc
from refmlc.oracle import explain
from refmlc.oracle.catalog import REFERENCES, find_reference
from refmlc.oracle.conventions import names
from refmlc.oracle.explain import explaining
from refmlc.oracle.explain.columns import read_columns
from refmlc.oracle.explain.metrics import is_explainable, metrics_for
from refmlc.oracle.explain.search import Search
from refmlc.oracle.explain.starting import Question
from refmlc.oracle.reports import progress

# By class, precision is 1, 1/3 and 1/2, and recall is 1/3, 1/2 and 1.
TRUTH, PREDICTED = [0, 0, 0, 1, 1, 2], [0, 1, 1, 1, 2, 2]
# At 0.5 these give TP = 2, FP = 1, FN = 2 and TN = 4.
BINARY = [1, 1, 1, 1, 0, 0, 0, 0, 0]
SCORES = [0.91, 0.58, 0.42, 0.23, 0.74, 0.35, 0.17, 0.12, 0.06]
DECIDED = [1, 1, 0, 0, 1, 0, 0, 0, 0]
LOGITS = [math.log(p / (1 - p)) for p in SCORES]


def sample(task, rows=11, logits=False):
    draw = random.Random(task)
    if task == "multilabel":
        truth = [[draw.randrange(2), at % 2, draw.randrange(2)] for at in range(rows)]
        scores = [[draw.gauss(on - 0.5, 1) for on in row] for row in truth]
        predicted = [refmlc.apply_threshold(row) for row in scores]
        squashed = [list(map(refmlc.sigmoid, row)) for row in scores]
    elif task == "multiclass":
        classes = ["ant", "bee", "y_true"]
        truth = [classes[at % 5 % 3] for at in range(rows)]
        scores = [[draw.gauss(own == one, 1) for one in classes] for own in truth]
        predicted = [classes[refmlc.argmax(row)] for row in scores]
        squashed = list(map(refmlc.softmax, scores))
    else:
        truth = ["no" if at % 3 else "yes" for at in range(rows)]
        scores = [draw.gauss((own == "yes") - 0.5, 1) for own in truth]
        predicted = refmlc.apply_threshold(scores, labels=("no", "yes"))
        squashed = list(map(refmlc.sigmoid, scores))
    columns = {"y_true": truth, "y_pred": predicted, "y_score": scores if logits else squashed}
    return columns | {"groups": [at % 2 for at in range(rows)]}


def test_two_macro_f1_scores_get_two_definitions():
    mean_of_f1 = explain("0.522", refmlc.f1_score, TRUTH, PREDICTED).matches[0]
    f1_of_means = explain("61.1%", refmlc.f1_score, TRUTH, PREDICTED).matches[0]
    assert (mean_of_f1.name, mean_of_f1.exact) == ("f1_score(average='macro')", Fraction(47, 90))
    assert f1_of_means.name == "f1_score(average='macro') + f1-of-means"
    assert (f1_of_means.value, f1_of_means.libraries) == (11 / 18, ())
    assert any(call.startswith("scikit-learn") for call in mean_of_f1.libraries)


@pytest.mark.parametrize(
    ("value", "reference", "columns", "step"),
    [
        (2 / 4, refmlc.precision, {"y_pred": DECIDED}, "swapped-arguments"),
        (8 / 11, refmlc.f1_score, {"y_pred": DECIDED}, "other-positive-class"),
        (2 / 5, refmlc.f1_score, {"y_pred": DECIDED}, "neighbouring-metric"),
        (1 / 5, refmlc.specificity, {"y_pred": DECIDED}, "neighbouring-metric"),
        ((2 / 4 + 4 / 5) / 2, refmlc.auroc, {"y_score": SCORES}, "hard-labels"),
        (4 / 20, refmlc.auroc, {"y_score": SCORES}, "scores-of-the-other-class"),
        (1 / 4, refmlc.recall, {"y_score": LOGITS}, "half-on-logits"),
        (1 / 4, refmlc.recall, {"y_score": SCORES}, "half-on-logits"),
        ((5 / 8 + 1) / 2, refmlc.accuracy, {"y_pred": DECIDED}, "mean-over-batches"),
        (6 / 9, refmlc.accuracy, {"y_pred": DECIDED, "sample_weight": SCORES}, "weights-ignored"),
    ],
)
def test_a_slip_is_found_and_called_one(value, reference, columns, step):
    (match,) = explain(f"{value:.6f}", reference, BINARY, **columns).matches
    assert any(step in way.name and way.is_slip for way in match.definitions)


@pytest.mark.parametrize(
    ("task", "reference", "logits"),
    [
        ("binary", refmlc.precision, True),
        ("binary", refmlc.auroc, False),
        ("binary", refmlc.equalized_odds_gap, False),
        ("multiclass", refmlc.f1_score, False),
        ("multiclass", refmlc.log_loss, True),
        ("multiclass", refmlc.top_k_accuracy, True),
        ("binary", refmlc.mean_logistic_loss, True),
        ("multilabel", refmlc.accuracy, False),
        ("multilabel", refmlc.brier_score, True),
    ],
)
def test_every_call_that_is_shown_gives_its_value(task, reference, logits):
    columns = sample(task, logits=logits)
    asked = Question(find_reference(reference), read_columns(**columns), ANY_NUMBER)
    scope = {"refmlc": refmlc, "math": math, "statistics": statistics, **columns}
    shown = [one for one in Search(asked).run() if one.definition.call and one.value == one.value]
    assert len(shown) > 5
    for definition, value, _ in shown:
        assert eval(definition.call, scope) == pytest.approx(value, rel=1e-9), definition.call


ANY_NUMBER = explaining.read_reported("12.3")


@pytest.mark.slow
@pytest.mark.parametrize("reference", [*filter(is_explainable, REFERENCES)], ids=repr)
def test_every_metric_of_the_catalog_explains_its_own_value(reference, monkeypatch):
    monkeypatch.setattr(explaining, "USUAL_WORK", 5000)
    for task in reference.tasks:
        data = read_columns(**sample(task, logits=True))
        if reference not in metrics_for(data):
            continue
        plainest = Search(Question(reference, data, most_work=0)).run()
        definition, value, _ = next(one for one in plainest if math.isfinite(one.value))
        found = explain(f"{value:.6f}", reference.function, **sample(task, logits=True))
        assert found.matches[0].value == pytest.approx(value)
        assert {one.name for one in definition.conventions} <= names(definition.basis.setting)


@pytest.mark.parametrize(
    ("number", "fits"),
    [("0.52", True), ("0.520", False), (".5222", True), ("0,522", True), ("52 %", True),
     ("52.22", True), ("52.21%", False), (0.522, True), ("5.22e-1", True), ("0.5223", False),
     (47 / 90, True), ("0.5222222209", True), ("0.522229", False)],
)  # fmt: skip
def test_the_digits_set_the_rounding(number, fits):
    found = explain(number, refmlc.f1_score, TRUTH, PREDICTED, average="macro")
    assert (
        any(match.name.startswith("f1_score(average='macro')") for match in found.matches) == fits
    )
    assert ("float32" in repr(found)) == (number == "0.5222222209")


def test_an_area_with_no_scores_at_hand_can_only_be_that_of_hard_labels():
    # By class, the mean of recall and specificity is 2/3, 1/2 and 9/10.
    (match,) = explain("0.68889", refmlc.auroc, TRUTH, y_pred=PREDICTED).matches
    assert (match.name, match.exact) == ("auroc(average='macro') + hard-labels", Fraction(31, 45))


def test_absent_classes_count_where_labels_lists_them():
    found = explain("1.00", refmlc.recall, ["b", "b"], ["b", "b"], labels=["a", "b"])
    assert found.matches[0].name == "recall(pos_label='b')"
    assert explain("0.500", refmlc.precision, [1, 1], [1, 1], average="macro")


def test_the_background_class_may_be_left_out():
    # Without "O", there are 2 right of 4 predicted and 3 true.
    truth, predicted = [*"OOOOOAAB"], [*"OOOABAOB"]
    (match,) = explain("0.5714", refmlc.f1_score, truth, predicted, average="micro").matches
    assert match.name == "f1_score(average='micro') + no-background"
    (match,) = explain("0.5833", refmlc.f1_score, truth, predicted, average="macro").matches
    assert (match.exact, match.name.split()[-1]) == (Fraction(7, 12), "no-background")
    assert "labels=['A', 'B']" in match.call


LONG = {"y_true": [1] * 20, "y_pred": [1] * 11 + [0] * 6 + [1] * 3}
SETS = {"y_true": [[1, 0, 0], [0, 1, 1]], "y_pred": [[1, 1, 1], [0, 1, 0]]}
# The true classes are placed first, second, second and third.
RANKED = {"y_true": [0, 1, 2, 2], "y_score": [[3, 2, 1], [3, 2, 1], [3, 1, 2], [3, 2, 1]]}


@pytest.mark.parametrize(
    ("value", "reference", "columns", "name"),
    [
        (2 * 16 / 20 - 1, refmlc.auroc, {"y_true": BINARY, "y_score": SCORES}, "2 * auroc - 1"),
        # From 0.23 up, TP = 4, FP = 2 and FN = 0.
        (8 / 10, refmlc.f1_score, {"y_true": BINARY, "y_score": SCORES}, "best-threshold"),
        (7 / 9, refmlc.accuracy, {"y_true": BINARY, "y_score": SCORES}, "best-threshold"),
        (2 / 5, refmlc.f1_score, {"y_true": TRUTH, "y_pred": PREDICTED}, "one-class"),
        (3 / 4, refmlc.accuracy, RANKED, "top_k_accuracy"),
        (12 / 18, refmlc.accuracy, {"y_true": TRUTH, "y_pred": PREDICTED}, "1 - hamming_loss"),
        (11 / 16, refmlc.accuracy, LONG, "last-batch-dropped"),
        ((4 / 7 + 2 / 5) / 2, refmlc.f1_score, SETS, "f1_score(average='macro') + flattened"),
    ],
)
def test_another_number_that_people_report_under_a_name(value, reference, columns, name):
    (match,) = explain(f"{value:.6f}", reference, **columns).matches
    way = next(way for way in match.definitions if name in way.name)
    assert eval(way.call, {"refmlc": refmlc, **columns}) == pytest.approx(value)
    assert not any(name in one.name for one in explain(None, reference, **columns).matches)


@pytest.mark.parametrize("size", [8, 100, 1024])
def test_a_mean_of_losses_over_batches_is_the_mean_of_each_batch(size):
    scores = [(at * at % 97) / 97 for at in range(1110)]
    errors = [(1 - score) ** 2 for score in scores]
    mean = statistics.fmean(statistics.fmean(errors[i : i + size]) for i in range(0, 1110, size))
    (match,) = explain(f"{mean:.10f}", refmlc.brier_score, [1] * 1110, scores).matches
    assert match.definitions[0].summaries == (f"the values of batches of {size} rows are averaged",)


def test_a_best_threshold_may_not_exist():
    assert explain("0.5000", refmlc.accuracy, [0, 0], [0.2, 0.7])


def test_one_score_for_two_named_classes_may_be_for_either():
    truth = ["fraud" if y else "ok" for y in BINARY]
    (match,) = explain("0.5714", refmlc.f1_score, truth, SCORES).matches
    assert match.name == "f1_score(pos_label='fraud') + scores-of-the-other-class"
    assert not match.definitions[0].is_slip


def test_options_narrow_the_search():
    assert explain("0.5000", refmlc.f1_score, TRUTH, PREDICTED)
    assert not explain("0.5000", refmlc.f1_score, TRUTH, PREDICTED, average="macro")
    assert not explain("0.5000", partial(refmlc.f1_score, average="macro"), TRUTH, PREDICTED)
    assert not explain("0.7273", refmlc.f1_score, BINARY, DECIDED, pos_label=1)
    assert (
        explain("0.7500", refmlc.recall, BINARY, SCORES, threshold=0.4).matches[0].name == "recall"
    )


def test_definitions_that_are_equal_here_are_one_match():
    (match,) = explain("0.5000", refmlc.recall, TRUTH, PREDICTED).matches
    listed = [way.name for way in match.definitions]
    assert listed[:2] == ["recall(average='micro')", "recall(average='weighted')"]
    assert "accuracy + neighbouring-metric" in listed
    assert not any("zero-division" in name for name in listed)


def test_each_way_to_fill_a_zero_division_is_its_own_value():
    # Class 2 is never predicted. The other precisions are 1 and 1/3.
    found = explain(None, refmlc.precision, [0, 0, 1, 2], [0, 1, 1, 1], average="macro")
    values = {match.name.rpartition(" ")[2]: match.exact for match in found.matches}
    assert values["zero-division-0"] == Fraction(4, 9)
    assert values["zero-division-1"] == Fraction(7, 9)
    assert values["zero-division-skip"] == Fraction(2, 3)


def test_with_no_match_it_shows_the_nearest_and_the_range():
    found = explain("0.66", refmlc.precision, BINARY, DECIDED, average="binary")
    assert not found
    assert found.nearest[0].exact == Fraction(2, 3)
    text = repr(found)
    assert f"consistent with none of the {len(found.values)} distinct values" in text
    assert f"from {min(found.values):.6f} to {max(found.values):.6f}" in text
    assert "0.666667 fits if its digits were cut off" in text


def test_a_short_number_is_said_to_match_by_chance():
    text = repr(explain("1", refmlc.average_precision, BINARY, SCORES))
    assert "By chance" in text
    assert "would also round to it" in text
    assert "By chance" not in repr(explain("0.800000", refmlc.auroc, BINARY, SCORES))


def test_two_columns_of_scores_and_one_hot_rows_are_read_both_ways():
    brier = statistics.fmean((y - p) ** 2 for y, p in zip(BINARY, SCORES))
    both = [[1 - p, p] for p in SCORES]
    assert (
        explain(f"{brier:.6f}", refmlc.brier_score, BINARY, both).matches[0].name == "brier_score"
    )
    assert (
        explain("0.800", refmlc.auroc, BINARY, [[0, z] for z in LOGITS]).matches[0].name == "auroc"
    )
    hot = [[[int(k == own) for k in range(3)] for own in labels] for labels in (TRUTH, PREDICTED)]
    values = [match.exact for match in explain(None, refmlc.hamming_loss, *hot).matches]
    assert values == [Fraction(1, 3), Fraction(1, 2)]


def test_merging_equal_rows_changes_no_value():
    def values(copies, **weights):
        found = explain(None, refmlc.f1_score, TRUTH * copies, PREDICTED * copies, **weights)
        return [match.exact for match in found.matches]

    assert values(1) == values(50) == values(50, sample_weight=[0.1] * 300)


def test_on_large_data_the_search_ends_early_and_says_so(monkeypatch):
    monkeypatch.setattr(explaining, "USUAL_WORK", 100)  # A definition takes 69.
    early = explain("0.800", refmlc.auroc, BINARY, SCORES)
    assert early.values == pytest.approx([2 * 0.8 - 1, 0.8])  # Rescaling takes no work.
    assert not early.is_complete
    assert "were not tried" in repr(early)
    assert explain("0.800", refmlc.auroc, BINARY, SCORES, thorough=True).is_complete
    unmatched = explain("0.001", refmlc.auroc, BINARY, SCORES)
    assert len(unmatched.values) > 1 and not unmatched.is_complete


def test_progress_shows_on_a_terminal(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stderr", terminal)
    monkeypatch.setattr(explaining, "ProgressLine", partial(progress.ProgressLine, patience=0))
    explain("0.5", refmlc.f1_score, TRUTH, PREDICTED)
    assert "f1_score: 0 definitions tried" in terminal.getvalue()
    assert terminal.getvalue().endswith(progress.ERASE)


def test_an_infinite_loss_is_strict_json_and_clipping_explains_a_finite_one():
    found = explain(f"{-math.log(1e-15) / 2:.4f}", refmlc.log_loss, [1, 0], [0.0, 0.0])
    assert (found.matches[0].name, found.matches[0].exact) == ("log_loss + clipping", None)
    assert json.loads(json.dumps(found.as_dict(), allow_nan=False))["range"][1] == "Infinity"


@pytest.mark.slow
def test_data_frames_keep_the_classes_of_their_columns():
    pd = pytest.importorskip("pandas")
    columns = sample("multiclass")
    frame = pd.DataFrame(columns["y_score"], columns=["ant", "bee", "y_true"]).iloc[:, ::-1]
    right = refmlc.log_loss(columns["y_true"], columns["y_score"])
    found = explain(f"{right:.6f}", refmlc.log_loss, pd.Series(columns["y_true"]), frame)
    assert found.matches[0].name == "log_loss"


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("high", refmlc.f1_score, TRUTH, PREDICTED), {}, "such as '0.71'"),
        ((math.nan, refmlc.f1_score, TRUTH, PREDICTED), {}, "such as '0.71'"),
        (("1e999", refmlc.f1_score, TRUTH, PREDICTED), {}, "such as '0.71'"),
        (("0.5", "f1", TRUTH, PREDICTED), {}, "did you mean f1_score"),
        (("0.5", refmlc.confusion_matrix, TRUTH, PREDICTED), {}, "give one number"),
        (("0.5", refmlc.f1_score), {}, "y_true is missing"),
        (("0.5", refmlc.f1_score, TRUTH), {}, "needs truth and predictions"),
        (("0.5", refmlc.f1_score, TRUTH, PREDICTED, TRUTH), {}, "options by keyword"),
        (("0.5", refmlc.f1_score, TRUTH, PREDICTED), {"y_pred": TRUTH}, "given twice"),
        (("0.5", refmlc.f1_score, TRUTH, PREDICTED[1:]), {}, "has length 5"),
        (("0.5", refmlc.f1_score, TRUTH, PREDICTED), {"mean": 1}, "mean is not an option"),
        (("0.5", refmlc.f1_score, TRUTH, PREDICTED), {"average": "mean"}, "average is"),
        (("0.5", refmlc.f1_score, TRUTH, PREDICTED), {"average": None}, "gives a list"),
        (("0.5", refmlc.f1_score, TRUTH, PREDICTED), {"pos_label": 2}, "one of two classes"),
        (("0.5", refmlc.recall, [0, 1], [12.5, 80.5]), {}, "give a threshold"),
        (("0.5", refmlc.recall, [0, 1], [0, 1]), {"sample_weight": [0, 0]}, "sample_weight"),
        (("0.5", refmlc.auroc, TRUTH, SCORES[:6]), {}, "a column of scores for each class"),
        (("0.5", refmlc.ranking_loss, BINARY, SCORES), {}, "is for multilabel data"),
        (("0.5", refmlc.expected_cost, TRUTH, PREDICTED), {}, "needs the option cost_matrix"),
        (("0.5", refmlc.accuracy, range(10_001), range(10_001)), {}, "limit of 10,000"),
        (("0.5", refmlc.accuracy, [0] * 1_000_001, [0]), {}, "too large"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, options, message):
    with pytest.raises(refmlc.InputError, match=message):
        explain(*arguments, **options)
