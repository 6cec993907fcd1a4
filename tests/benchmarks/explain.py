"""`refmlc explain` on a large file, from the start of the process to its last line."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from scipy.special import softmax
from sklearn import metrics

from tests.benchmarks.timing import duration, random

ROWS, CLASSES = 100_000, 10
LABELS, SCORES = ["--predicted", "model"], ["--scores", "p_*"]


def worked(*arguments):
    """The processor time of one run, and its exit status."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "refmlc", "explain", *arguments]
    status = subprocess.run(command, capture_output=True, check=False).returncode
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, status


def table(wanted):
    truth = random.integers(CLASSES, size=ROWS)
    logits = random.normal(size=(ROWS, CLASSES))
    logits[range(ROWS), truth] += 2
    scores, predicted = softmax(logits, 1), logits.argmax(1)
    f1 = metrics.f1_score(truth, predicted, average="macro")
    auroc = metrics.roc_auc_score(truth, scores, multi_class="ovr")
    runs = {
        "f1_score, explained": (0, *LABELS, f"f1_score={f1:.4f}"),
        "f1_score, not explained": (1, *LABELS, "f1_score=0.0123"),
        "precision, not explained": (1, *LABELS, "precision=0.0123"),
        "every metric of labels": (0, *LABELS),
        "log_loss, explained": (0, *SCORES, f"log_loss={metrics.log_loss(truth, scores):.4f}"),
        "auroc, explained": (0, *SCORES, f"auroc={auroc:.4f}"),
        "auroc, not explained": (1, *SCORES, "auroc=0.0123"),
        "average_precision, not explained": (1, *SCORES, "average_precision=0.0123"),
        "log_loss, not explained": (1, *SCORES, "log_loss=0.0123"),
        "every metric of scores": (0, *SCORES),
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "predictions.csv")
        frame = pd.DataFrame(scores).add_prefix("p_").assign(gold=truth, model=predicted)
        frame.to_csv(path)
        for name, (status, *arguments) in runs.items():
            if wanted(name):
                seconds, actual = worked(path, "--truth", "gold", *arguments)
                assert actual == status, name
                yield {f"{ROWS:,} rows of {CLASSES} classes": name, "Time": duration(seconds)}
