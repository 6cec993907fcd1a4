"""The oracle and the command line, as users wait for them."""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial

from sklearn import metrics as sklearn

import refmlc
from refmlc.oracle import certify, check
from tests.benchmarks import data
from tests.benchmarks.fits import newton
from tests.benchmarks.timing import duration, fresh, race, random, ratio
from tests.oracle.faulty import FAULTS
from tests.oracle.sound import SOUND, WITH_NUMPY

SERVE = [sys.executable, "-m", "refmlc", "serve"]
SCIKIT_LEARN = [
    (sklearn.accuracy_score, refmlc.accuracy, {}),
    (partial(sklearn.f1_score, average="macro"), refmlc.f1_score, {"average": "macro"}),
    (sklearn.matthews_corrcoef, refmlc.matthews_correlation, {"weighted": True}),
    (sklearn.roc_auc_score, refmlc.auroc, {}),
    (sklearn.average_precision_score, refmlc.average_precision, {}),
    (sklearn.roc_curve, refmlc.roc_curve, {}),
    (sklearn.log_loss, refmlc.log_loss, {}),
    (sklearn.hamming_loss, refmlc.hamming_loss, {}),
    (sklearn.label_ranking_loss, refmlc.ranking_loss, {}),
    (sklearn.coverage_error, refmlc.coverage_error, {}),
]


def waited(function, *arguments, **keywords):
    """Time by the clock, since another process may do the work."""
    start = time.perf_counter()
    function(*arguments, **keywords)
    return time.perf_counter() - start


def worked(function, *arguments, **keywords):
    start = time.process_time()
    function(*arguments, **keywords)
    return time.process_time() - start


def checks(claims):
    seed = int(random.integers(1000))
    times = [
        worked(check, candidate, reference, seed=seed, **keywords)
        for candidate, reference, keywords in claims
    ]
    median, slowest = duration(statistics.median(times)), duration(max(times))
    return f"median {median}, slowest {slowest}, of {len(times)}"


def collected(collection):
    return checks((each.candidate, each.reference, each.keywords) for each in collection)


def imports(statement):
    def load(code):
        return waited(subprocess.run, [sys.executable, "-c", code], env=compiled, check=True)

    # Both sides read compiled bytecode, as installed packages do.
    with tempfile.TemporaryDirectory() as cache:
        compiled = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
        _, *rounds = [(load(statement), load("import sklearn.metrics")) for _ in range(10)]
    ours, peer = map(statistics.median, zip(*rounds))
    return f"{duration(ours)}, {ratio(peer, ours)} against `sklearn.metrics`"


def half_precision_kernel():
    from tests.oracle.kernels.torch_losses import report_on

    names = "cross_entropy", "cross_entropy gradient"
    return duration(sum(worked(report_on, name, "bfloat16") for name in names))


def certificate():
    def fitted(random, rows):
        X, y = data.features(random, rows)
        model = newton().fit(X, y)
        return X, y, model.coef_, model.intercept_

    return duration(*race([certify], fresh(fitted, 1_000)))


def round_trips():
    with subprocess.Popen(
        SERVE, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:

        def ask(arguments):
            print(
                json.dumps({"id": 1, "function": "auroc", "args": arguments}),
                file=server.stdin,
                flush=True,
            )
            return json.loads(server.stdout.readline())["value"]

        def typical(rows):
            return duration(
                statistics.median(waited(ask, fresh(data.scores, rows)()[0]) for _ in range(101))
            )

        return f"{typical(20)} at 20 rows, {typical(1_000)} at 1,000"


def whole_protocol():
    command = [sys.executable, "-m", "refmlc", "check", "--strict", "--command", shlex.join(SERVE)]
    return duration(waited(subprocess.run, command, check=True, capture_output=True))


WORK = {
    "`import refmlc`, with the interpreter's start": partial(imports, "import refmlc"),
    "The same with the models, which load on first use": partial(imports, "from refmlc import *"),
    "`check` of a sound implementation": partial(collected, SOUND + WITH_NUMPY),
    "`check` of a faulty one, with all its findings": partial(collected, FAULTS),
    "`check` of a scikit-learn function": partial(checks, SCIKIT_LEARN),
    "`check` of torch's bfloat16 cross-entropy and its gradient, at full width": (
        half_precision_kernel
    ),
    "`certify`, 1,000 × 3": certificate,
    "One `auroc` from `refmlc serve`": round_trips,
    "`check --strict --command` of `serve`, every function": whole_protocol,
}


def table(chosen):
    return ({"Work": title, "Time": measure()} for title, measure in WORK.items() if chosen(title))
