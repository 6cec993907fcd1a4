"""statsmodels, torchmetrics and imbalanced-learn agree, wherever they define the same thing."""

import math

import pytest

import refmlc
from tests.derivations.inputs import Source

numpy = pytest.importorskip("numpy")
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]


def close(theirs, tolerance=1e-11):
    return pytest.approx(numpy.asarray(theirs).tolist(), rel=tolerance, abs=1e-15)


@pytest.fixture(params=range(8))
def source(request):
    source = Source(request.param, styles=("smooth",))
    source.n = 80
    return source


def forecasts(source):
    y = source.many(source.bit)
    return y, [(source.random() + label * source.random()) / 2 for label in y]


def test_statsmodels(source):
    tables = pytest.importorskip("statsmodels.stats.contingency_tables")
    proportion = pytest.importorskip("statsmodels.stats.proportion")
    y, a, b = (source.many(source.bit) for _ in range(3))
    theirs = proportion.proportion_confint(sum(y), len(y), alpha=0.1, method="wilson")
    assert refmlc.wilson_interval(sum(y), len(y), confidence=0.9) == close(theirs)
    odds = tables.Table2x2(refmlc.confusion_matrix(y, a)).oddsratio
    assert refmlc.diagnostic_odds_ratio(y, a) == close(odds)
    table = refmlc.confusion_matrix(numpy.equal(y, a), numpy.equal(y, b))
    for method in ["exact", "chi-squared"] + ["corrected"] * (table[0][1] != table[1][0]):
        test = tables.mcnemar(table, exact=method == "exact", correction=method == "corrected")
        assert refmlc.mcnemar_test(y, a, b, method=method) == close([test.statistic, test.pvalue])


def test_imbalanced_learn(source):
    peer = pytest.importorskip("imblearn.metrics").geometric_mean_score
    y, p = (source.choices(range(3), k=source.n) for _ in range(2))
    weights = source.many(source.size)
    for average in "multiclass", "micro", None:
        # By label, its weighted values can pass 1.
        options = {
            "average": average,
            "sample_weight": weights if average == "multiclass" else None,
        }
        assert refmlc.geometric_mean(y, p, **options) == close(peer(y, p, **options))


def test_scikit_learn(source):
    metrics = pytest.importorskip("sklearn.metrics")
    y, s = forecasts(source)
    theirs = metrics.metric_at_thresholds(y, s, metrics.f1_score)
    for metric in refmlc.f1_score, metrics.f1_score:
        numpy.testing.assert_allclose(refmlc.metric_at_thresholds(metric, y, s), theirs, rtol=1e-12)
    fpr, tpr, _ = metrics.roc_curve(y, s, drop_intermediate=False)
    assert refmlc.equal_error_rate(y, s) == close(numpy.interp(0, fpr + tpr - 1, fpr))
    p = source.many(source.bit)
    for metric, pair in (refmlc.informedness, (y, p)), (refmlc.markedness, (p, y)):
        assert metric(y, p) == close(metrics.balanced_accuracy_score(*pair, adjusted=True))


def test_torchmetrics(source):
    torch = pytest.importorskip("torch")
    peers = pytest.importorskip("torchmetrics.functional")
    binary = peers.classification
    y, s = forecasts(source)
    tensors = torch.tensor(s, dtype=torch.float64), torch.tensor(y)
    for goal, floor, peer in [
        ("recall", "precision", binary.binary_recall_at_fixed_precision),
        ("precision", "recall", binary.binary_precision_at_fixed_recall),
    ]:
        point = refmlc.operating_point(y, s, maximize=goal, at_least={floor: 0.703})
        assert point == close([*map(float, peer(*tensors, 0.703))], 1e-6)

    Y = [[1, *source.many(source.bit, 5)] for _ in y]
    S = source.table(source.random, 6)
    for metric, peer, k in [
        (refmlc.precision_at_k, peers.retrieval.retrieval_precision, 3),
        (refmlc.recall_at_k, peers.retrieval.retrieval_recall, 3),
        (refmlc.reciprocal_rank, peers.retrieval.retrieval_reciprocal_rank, 2),
        (refmlc.ndcg, peers.retrieval.retrieval_normalized_dcg, 3),
        # It divides by the true labels that it finds, which at k = L are all of them.
        (refmlc.average_precision_at_k, peers.retrieval.retrieval_average_precision, 6),
    ]:
        rows = (peer(*map(torch.tensor, row), top_k=k) for row in zip(S, Y))
        assert metric(Y, S, k=k) == close(math.fsum(rows) / len(Y), 1e-6)

    classes = source.choices(range(6), k=source.n)
    for average in "micro", "macro", "weighted", None:
        theirs = binary.multiclass_accuracy(*map(torch.tensor, (S, classes)), 6, average, top_k=2)
        assert refmlc.top_k_accuracy(classes, S, average=average) == close(theirs, 1e-6)
    P = source.table(source.bit, 6)
    pooled = binary.multilabel_matthews_corrcoef(torch.tensor(P), torch.tensor(Y), 6)
    assert refmlc.matthews_correlation(Y, P, average="micro") == close(pooled, 1e-5)
