"""Running a library's suite. Each result is stored, so that only new checks have to run."""

import json
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from refmlc.oracle.protocol.client import load_command
from refmlc.oracle.suites import load_suite, run_claims

HERE = Path(__file__).resolve().parent
LIBRARIES = {
    "sklearn": "scikit-learn",
    "scipy": "SciPy",
    "imblearn": "imbalanced-learn",
    "skmultilearn": "scikit-multilearn",
    "fairlearn": "fairlearn",
    "river": "river",
    "xgboost": "XGBoost",
    "torch": "torch",
    "torchmetrics": "torchmetrics",
    "torcheval": "torcheval",
    "ignite": "pytorch-ignite",
    "keras": "Keras",
    "lightgbm": "LightGBM",
    "catboost": "CatBoost",
    "monai": "MONAI",
    "pycm": "PyCM",
    "mlxtend": "mlxtend",
    "nltk": "NLTK",
    "pROC": "pROC",
    "yardstick": "yardstick",
}
EXAMPLE_PARTS = "args", "sample_weight", "batches", "expected", "actual"
MOST_CHARACTERS = 200
UNSHOWN = "max_rows", "inputs", "truth_last", "batched"


def suite_of(library):
    (path,) = HERE.glob(f"suites/audit_{library}.*")
    return path


def is_r(library):
    return suite_of(library).suffix == ".R"


def installed_version(library):
    if is_r(library):
        command = "Rscript", "-e", f"cat(format(packageVersion('{library}')))"
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return version("xgboost-cpu" if library == "xgboost" else LIBRARIES[library])


@contextmanager
def claims_of(library) -> Iterator[list]:
    if is_r(library):
        with load_command(f'Rscript "{suite_of(library)}"', seconds=120) as claims:
            yield claims
    else:
        yield load_suite(suite_of(library))


def key_of(claim):
    """What tells a check from the others of its suite."""
    keywords = claim.setting.keywords
    shown = [f"{name}={value!r}" for name, value in sorted(keywords.items()) if name not in UNSHOWN]
    return f"{claim.name} against {claim.setting.reference.name}({', '.join(shown)})"


def short(value):
    text = re.sub(r"'(-?Infinity|NaN)'", r"\1", str(value))
    return text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + " ..."


def finding_of(record):
    finding = {name: record[name] for name in ("name", "verdict", "scope", "causes", "remedy")}
    error = record["worst_error"]
    if example := record["counterexample"] or (error and error["example"]):
        parts = {part: example[part] for part in EXAMPLE_PARTS if example[part] is not None}
        finding["example"] = {part: short(value) for part, value in parts.items()}
    return finding | {"error": error and error["absolute"]}


def result_of(claim):
    """What the pages need of one claim's report."""
    report = run_claims([claim])[0].report
    if report.stopped:
        raise SystemExit(f"{key_of(claim)} stopped: {report.stopped}")
    record = report.as_dict()
    return {
        "key": key_of(claim),
        **{name: record[name] for name in ("candidate", "reference", "task")},
        "verdict": report.verdict,
        "findings": list(map(finding_of, record["findings"])),
        "cases": report.coverage.cases,
        "left_out": report.coverage.left_out,
        "rows": report.coverage.rows,
    }


def facts_of(claim, library):
    """What a claim says of itself, with no run."""
    setting, candidate = claim.setting, getattr(claim.answerer, "function", None)
    home = getattr(getattr(candidate, "func", candidate), "__module__", None) or ""
    return {
        "options": dict(setting.options),
        "weighted": setting.weighted,
        "probabilities": setting.probabilities,
        "in_catalog": not setting.reference.is_own,
        "unwrapped": home.partition(".")[0] == library,
    }


def read_lines(path):
    return list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))


def stored(library):
    """The version that was audited and each check's result, which has a line of its own."""
    path = HERE / "results" / f"{library}.jsonl"
    head, *results = read_lines(path) if path.exists() else [{}]
    return head.get("version"), results


def store(library, audited, results):
    lines = (json.dumps(line, ensure_ascii=False) for line in [{"version": audited}, *results])
    (HERE / "results" / f"{library}.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")


def refresh(library, again=None):
    """Run the checks that have no result for this version, or whose key matches `again`."""
    (audited, results), installed = stored(library), installed_version(library)
    saved = {result["key"]: result for result in results if audited == installed}
    with claims_of(library) as claims:
        keys = list(map(key_of, claims))
        for key, claim in zip(keys, claims):
            if key not in saved or (again and re.search(again, key)):
                start = time.perf_counter()
                saved[key] = result_of(claim)
                seconds = time.perf_counter() - start
                print(f"{library}: {seconds:4.1f} s  {saved[key]['verdict']:10} {key}", flush=True)
            saved[key] |= facts_of(claim, library)
            store(library, installed, [saved[key] for key in keys if key in saved])
