"""The vectors, read as a project with no refmlc would read them: by spec/protocol.md alone."""

import inspect
import io
import json
import math
import os
import shutil
import subprocess
import sys
from fractions import Fraction
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

import pytest

from refmlc import cli
from refmlc.oracle.catalog import REFERENCES
from refmlc.oracle.keywords.reading import read_setting
from refmlc.oracle.protocol.calls import BY_NAME
from refmlc.oracle.protocol.server import serve
from refmlc.oracle.reference.values import leaves, to_value
from refmlc.oracle.vectors import files as vectors
from refmlc.oracle.vectors import selection
from tests.oracle.faulty import FAULTS
from tests.oracle.sound import SOUND

ROOT = Path(__file__).parents[3]
STORED = ROOT / "spec" / "vectors"
RELEASED = Path(__file__).with_name("released_vectors.jsonl")
"""A sample of each file, as the first release wrote it."""
STALE = "spec/vectors is stale; run `python -m refmlc vectors spec/vectors`"
SPECIAL = {"NaN": math.nan, "Infinity": math.inf, "-Infinity": -math.inf}
QUICK = {
    "sigmoid",
    "log_softmax",
    "powerset_size",
    "precision",
    "roc_curve",
    "log_loss",
    "fit_logistic",
}


@cache
def stored(name):
    return json.loads((STORED / f"{name}.json").read_bytes(), parse_constant=pytest.fail)


def named(function, name):
    [vector] = [vector for vector in stored(function)["vectors"] if vector["name"] == name]
    return vector


def decoded(value):
    if isinstance(value, list):
        return list(map(decoded, value))
    return int(value["integer"]) if isinstance(value, dict) else SPECIAL.get(value, value)


def close(given, right, tolerance, floor):
    if isinstance(right, list) or isinstance(given, list):
        return (
            type(given) is type(right)
            and len(given) == len(right)
            and all(close(*pair, tolerance, floor) for pair in zip(given, right))
        )
    if given == right or (given != given and right != right):
        return True
    return (
        bool(tolerance)
        and math.isfinite(right)
        and abs(given - right) <= max(tolerance * max(abs(right), floor), 2.0**-1022)
    )


def passes(file, vector, call, zero_division=None):
    """The rules of "Judging an answer"."""
    right = vector["value"]
    if zero_division is not None and "zero_division" in vector:
        right = vector["zero_division"][zero_division]
    right = decoded(right)
    try:
        given = to_value(call(), file["fields"])
    except ValueError:
        if "may_refuse" in vector:
            return True
        given = math.nan
    except Exception:
        given = math.nan
    if given != given and "undefined" in vector and zero_division is None:
        return True
    if given != given or right != right:
        return all(any(leaf != leaf for leaf in leaves(side)) for side in (given, right))
    return close(given, right, file["tolerance"], vector.get("floor", file["floor"]))


def calls(fault):
    """Each vector that is meant for an implementation, with the call that answers it."""
    setting = read_setting(fault.reference, **fault.keywords)
    usual = {name: parameter.default for name, parameter in setting.reference.parameters.items()}
    own = usual | dict(setting.options) | {"zero_division": None, "sample_weight": None}
    for vector in stored(setting.reference.name)["vectors"]:
        args, weights = decoded(vector["args"]), vector["options"].get("sample_weight")
        if (
            vector["task"] != setting.task
            or usual | vector["options"] | {"zero_division": None, "sample_weight": None} != own
            or (bool(weights), "batches" in vector) != (setting.weighted, setting.batched)
            or (setting.probabilities and not all(0 <= x <= 1 for x in leaves(args[1])))
        ):
            continue
        if setting.batched:
            edges = pairwise(accumulate(vector["batches"], initial=0))
            args = [[tuple(arg[start:end] for arg in args) for start, end in edges]]
        keywords = {"sample_weight": weights} if weights else {}
        try:
            inspect.signature(fault.candidate).bind(*args, **keywords)
        except TypeError:
            continue  # It does not take an argument that has a default.
        yield vector, lambda args=args, keywords=keywords: fault.candidate(*args, **keywords)


def is_caught(fault):
    file, stand_in = stored(fault.reference.__name__), fault.keywords.get("zero_division")
    # A failure under extreme weights shows only imprecision.
    counted = [
        pair for pair in calls(fault) if "advisory" not in pair[0] or fault.verdict == "imprecise"
    ]
    return not all(passes(file, vector, call, stand_in) for vector, call in counted)


def test_the_vectors_pass_sound_code():
    doubles = [sound for sound in SOUND if "dtype" not in sound.keywords]
    assert sum(any(calls(sound)) for sound in doubles) > len(doubles) / 2
    assert [sound.name for sound in doubles if is_caught(sound)] == []


def test_the_vectors_alone_catch_nine_faults_in_ten():
    small = [fault for fault in FAULTS if not fault.large]
    missed = [fault.name for fault in small if not is_caught(fault)]
    print(f"{len(small) - len(missed)} of {len(small)} caught; missed: {missed}")
    assert len(small) >= 60
    assert len(missed) <= len(small) / 10, missed


@pytest.mark.parametrize(
    "names",
    [QUICK, pytest.param(BY_NAME.keys() - QUICK, marks=pytest.mark.slow)],
)
def test_the_stored_copy_is_current(names):
    stale = [
        name
        for name in names
        if vectors.vector_file(BY_NAME[name]) != (STORED / f"{name}.json").read_bytes()
    ]
    assert not stale, STALE


def test_the_stored_copy_is_whole_and_under_a_megabyte():
    assert {path.name for path in STORED.iterdir()} == {f"{name}.json" for name in BY_NAME}, STALE
    assert sum(path.stat().st_size for path in STORED.iterdir()) < 1_000_000


def test_each_vector_has_its_own_name_and_says_what_it_hunts():
    for name in BY_NAME:
        file = stored(name)
        assert (file["format"], file["function"]) == (1, name)
        assert len({vector["name"] for vector in file["vectors"]}) == len(file["vectors"]) >= 4
        assert all(vector["hunts"] for vector in file["vectors"])


def test_every_chosen_aim_and_option_gives_vectors():
    """So that an aim that is renamed does not drop out unseen."""
    names = [vector["name"] for name in BY_NAME for vector in stored(name)["vectors"]]
    groups, aims = map(set, zip(*(name.split("/") for name in names)))
    chosen = [value for name, value in vars(selection).items() if name.startswith("FEW")]
    assert set().union(*chosen) - aims == set()
    assert {name for name, _, _ in selection.VARIANTS} - groups == set()


def test_exact_values_round_to_the_floats_beside_them():
    exact = [v for name in BY_NAME for v in stored(name)["vectors"] if "exact" in v]
    assert len(exact) > 800
    for vector in exact:
        floats = [SPECIAL.get(text) or float(Fraction(text)) for text in leaves(vector["exact"])]
        assert floats == leaves(decoded(vector["value"])), vector


def assert_serve_passes(file):
    """`serve` is given only what the file holds, so this also shows that the file holds enough."""
    asked = [
        (vector, stand_in)
        for vector in file["vectors"]
        for stand_in in ((None, 0, 1) if "zero_division" in vector else (None,))
    ]
    requests, replies = [], io.BytesIO()
    for vector, stand_in in asked:
        options = vector["options"] | ({} if stand_in is None else {"zero_division": stand_in})
        requests.append({"function": file["function"], "args": vector["args"], "options": options})
    serve(io.BytesIO("\n".join(map(json.dumps, requests)).encode()), replies)
    answers = map(json.loads, replies.getvalue().splitlines())
    for (vector, stand_in), reply in zip(asked, answers, strict=True):
        assert "error" not in reply, vector
        given = decoded(reply.get("value", "NaN"))
        assert passes(file, vector, lambda given=given: given, stand_in), vector
        assert stand_in is not None or "exact" not in vector or reply["exact"] == vector["exact"]


@pytest.mark.slow
def test_a_sound_implementation_passes_every_vector():
    for name in BY_NAME:
        assert_serve_passes(stored(name))


def test_the_first_releases_vectors_still_hold_and_their_reader_reads_todays():
    for released in map(json.loads, RELEASED.read_bytes().splitlines()):
        if released["function"] != "fit_pruned_sets":  # Its answers were mended: see the changelog.
            assert_serve_passes(released)
        current = stored(released["function"])
        assert released.keys() == current.keys()
        for member in ("format", "arguments", "fields", "tolerance"):
            assert released[member] == current[member]


@pytest.mark.parametrize(
    ("dtype", "digits", "least"),
    [("float32", 24, -126), ("float16", 11, -14), ("bfloat16", 8, -126)],
)
def test_a_narrow_group_tells_one_rounding_from_a_probability_rounded_first(dtype, digits, least):
    def ulp(x):
        return 2.0 ** (max(math.frexp(x)[1] - 1 if x else least, least) + 1 - digits)

    def rounded(x):
        return round(x / ulp(x)) * ulp(x)

    def agrees(vector, early):
        (y, z), right, narrow = decoded(vector["args"]), vector["gradient"], vector["narrow"]
        assert all(x == rounded(x) for x in z if math.isfinite(x))
        powers = [math.exp(x - max(z)) for x in z]
        given = [rounded(early(e / sum(powers)) - (k == y)) for k, e in enumerate(powers)]
        slack = max(narrow["tolerance"] * max(map(abs, right)), 2.0**-126)
        return all(abs(a - b) <= slack + narrow["ulps"] * ulp(b) for a, b in zip(given, right))

    group = [v for v in stored("cross_entropy")["vectors"] if v["name"].startswith(f"{dtype}/")]
    assert {vector["narrow"]["dtype"] for vector in group} == {dtype}
    assert all(agrees(vector, float) for vector in group)
    assert dtype == "float32" or not all(agrees(vector, rounded) for vector in group)


def test_the_vectors_of_a_group_share_their_task_and_options():
    for name in BY_NAME:
        groups = {}
        for vector in stored(name)["vectors"]:
            shared = vector["task"], vector["options"] | {"sample_weight": None}
            assert groups.setdefault(vector["name"].split("/")[0], shared) == shared, vector


def test_what_a_vector_says_besides_its_value():
    nothing = named("precision", "binary/nothing-predicted")
    assert (nothing["value"], nothing["zero_division"]) == ("NaN", [0, 1])
    assert "undefined" in nothing and "exact" not in nothing
    assert named("accuracy", "weighted/heavy-last-weights-perfect")["advisory"]
    assert named("auroc", "binary/minus-infinity-inverted")["may_refuse"]
    assert named("powerset_size", "multilabel/64")["value"] == {"integer": str(2**64)}
    assert named("sigmoid", "binary/0")["value"] == 0.5
    limits = [(stored(n)["tolerance"], stored(n)["floor"]) for n in ("sigmoid", "auroc", "argmax")]
    assert limits == [(1e-12, 0), (1e-12, 1), (0, 1)]


def test_the_command_writes_a_file_for_each_function(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(vectors, "REFERENCES", REFERENCES[:2])
    directory = tmp_path / "new" / "vectors"
    for _ in range(2):
        assert cli.main(["vectors", str(directory)]) == 0
        assert capsys.readouterr().out == f"wrote 2 files to {directory}\n"
    assert (directory / "sigmoid.json").read_bytes() == (STORED / "sigmoid.json").read_bytes()
    assert cli.main(["vectors", str(directory / "sigmoid.json")]) == 2
    assert "cannot write" in capsys.readouterr().err


def assert_writes_the_stored_copy(directory, python, preamble="", **environment):
    code = f"{preamble}\nfrom refmlc.cli import main\nraise SystemExit(main())"
    words = [python, "-c", code, "vectors", directory]
    subprocess.run(words, cwd=ROOT, env=os.environ | environment, check=True)
    for path in STORED.iterdir():
        assert (directory / path.name).read_bytes() == path.read_bytes(), path.name


ANOTHER_LIBM = """
import math
for name in "exp expm1 log log1p log2 log10 pow tanh".split():
    def off_by_an_ulp(*args, true=getattr(math, name)):
        value = true(*args)
        return value if value.is_integer() or math.isinf(value) else math.nextafter(value, 0)
    setattr(math, name, off_by_an_ulp)
"""


@pytest.mark.slow
def test_neither_libm_nor_the_hash_seed_changes_a_byte(tmp_path):
    assert_writes_the_stored_copy(tmp_path, sys.executable, ANOTHER_LIBM, PYTHONHASHSEED="12345")


@pytest.mark.slow
@pytest.mark.parametrize("minor", sorted({11, 12, 13, 14} - {sys.version_info.minor}))
def test_other_pythons_write_the_same_bytes(tmp_path, minor):
    python = shutil.which(f"python3.{minor}")
    if not python or subprocess.run([python, "-V"], capture_output=True).returncode:
        pytest.skip(f"python3.{minor} is not on the PATH")
    assert_writes_the_stored_copy(tmp_path, python)


def test_the_vectors_of_ndcg_have_grades_and_agree_with_scikit_learn():
    ndcg_score = pytest.importorskip("sklearn.metrics").ndcg_score
    vector = named("ndcg", "multilabel/graded")
    assert max(map(max, vector["args"][0])) > 1
    assert vector["value"] == pytest.approx(ndcg_score(*vector["args"]), rel=1e-14)
