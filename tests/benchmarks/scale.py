"""How time and memory grow with ten times the input."""

from functools import partial

import refmlc
from tests.benchmarks import data
from tests.benchmarks.timing import duration, figure, fresh, peak_bytes, race

MILLION = 1_000_000
MACRO = {"average": "macro", "zero_division": 0}


def by_rows(generate):
    return "1,000,000 rows", generate, MILLION


def by_columns(kind, generate, rows):
    title = f"1,000 {kind}, {rows:,} rows"
    return title, lambda random, count: generate(random, rows, count), 1_000


by_classes, by_labels = partial(by_columns, "classes"), partial(by_columns, "labels")

# The function, what grows, and its options. None stands for float weights.
WEIGHTED = {"sample_weight": None}
WORK = [
    ("accuracy", by_rows(data.multiclass), {}),
    ("f1_score", by_rows(data.multiclass), MACRO),
    ("f1_score", by_rows(data.multiclass), MACRO | WEIGHTED),
    ("hamming_loss", by_rows(data.multilabel), WEIGHTED),
    ("equalized_odds_gap", by_rows(data.grouped), WEIGHTED),
    ("auroc", by_rows(data.tied_scores), {}),
    ("auroc", by_rows(data.scores), {}),
    ("auroc", by_rows(data.scores), WEIGHTED),
    ("average_precision", by_rows(data.scores), WEIGHTED),
    ("roc_curve", by_rows(data.scores), WEIGHTED),
    ("delong_test", by_rows(data.two_scores), {}),
    ("log_loss", by_rows(data.probabilities), {}),
    ("log_loss", by_rows(data.probabilities), WEIGHTED),
    ("brier_score", by_rows(data.probabilities), WEIGHTED),
    ("calibration_error", by_rows(data.probabilities), WEIGHTED),
    ("f1_score", by_classes(data.multiclass, 100_000), MACRO | WEIGHTED),
    ("cohen_kappa", by_classes(data.multiclass, 100_000), {"weights": "quadratic"}),
    ("auroc", by_classes(data.class_probabilities, 2_000), MACRO),
    ("f1_score", by_labels(data.multilabel, 2_000), MACRO | WEIGHTED),
    ("average_precision", by_labels(data.label_scores, 2_000), MACRO | WEIGHTED),
    ("ranking_average_precision", by_labels(data.label_scores, 2_000), WEIGHTED),
    ("ndcg", by_labels(data.label_scores, 2_000), {}),
]


def row(title, function, generate, size, weighted):
    small, large = (fresh(generate, each, weighted=weighted) for each in (size // 10, size))
    [before], [after] = race([function], small), race([function], large)
    return {
        "Work": title,
        "Time": duration(after),
        "Against a tenth": f"{figure(after / before)}×",
        # Tracing makes a call several times slower, so it is done on the smaller input.
        "Peak memory for a tenth": f"{figure(peak_bytes(function, small) / 2**20)} MiB",
    }


def table(chosen):
    for name, (what, generate, size), options in WORK:
        if chosen(name):
            weighted = "sample_weight" in options
            words = (
                [f"`{name}`", what]
                + ["tied"] * (generate is data.tied_scores)
                + ["weighted"] * weighted
            )
            yield row(
                ", ".join(words),
                partial(getattr(refmlc, name), **options),
                generate,
                size,
                weighted,
            )
    if chosen("sorted"):
        title = "For comparison, Python's `sorted` on 1,000,000 floats"
        yield row(title, lambda _, scores: sorted(scores), data.scores, MILLION, weighted=False)
