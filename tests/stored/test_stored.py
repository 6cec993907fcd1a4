"""Pickled models: those of each released version open, and new ones name no inner module."""

import copy
import json
import pickle
import pickletools
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

import refmlc
from refmlc import stored
from tests.stored.specimens import NEW, X, Y, described, own_models

HERE = Path(__file__).parent
OPEN = """
import json, pickle, sys
with open(sys.argv[1], "rb") as file:
    models = pickle.load(file)  # Before anything of refmlc is imported.
from tests.stored.specimens import described
again = pickle.loads(pickle.dumps(models))
print(json.dumps([{name: described(each[name]) for name in each} for each in (models, again)]))
"""


def assert_same(found, expected, place):
    """Labels are equal, and numbers are to the last digit or two of a float."""
    if isinstance(expected, dict):
        for key in expected:
            assert_same(found[key], expected[key], f"{place}: {key}")
    elif isinstance(expected, list):
        for one, other in zip(found, expected, strict=True):
            assert_same(one, other, place)
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, rel=1e-13, abs=0), place
    else:
        assert (type(found), found) == (type(expected), expected), place


def stored_files(slow):
    paths = sorted(HERE.glob("version-*/*.pickle"))
    return pytest.mark.parametrize(
        "path",
        [pytest.param(path, marks=[pytest.mark.slow] * slow(path)) for path in paths],
        ids=lambda path: f"{path.parent.name}/{path.stem}",
    )


def expected_of(path):
    if path.stem == "scikit-learn":
        version = pytest.importorskip("sklearn").__version__
        if version.encode() not in path.read_bytes():
            pytest.skip("scikit-learn's own pickles hold only for the version that wrote them")
    return json.loads(path.with_suffix(".json").read_text())


@stored_files(slow=lambda path: path.stem == "scikit-learn")
def test_stored_models_predict_the_same(path):
    expected, models = expected_of(path), pickle.loads(path.read_bytes())
    assert_same({name: described(model) for name, model in models.items()}, expected, path.stem)


@stored_files(slow=lambda path: True)
def test_stored_models_open_in_a_fresh_process_and_predict_the_same(path):
    expected, command = expected_of(path), [sys.executable, "-c", OPEN, path]
    run = subprocess.run(command, cwd=HERE.parent.parent, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    for found in json.loads(run.stdout):
        assert_same(found, expected, path.stem)


@pytest.fixture(scope="module")
def models():
    return own_models()


def test_the_current_version_has_a_stored_model_of_every_strategy():
    kept = json.loads((HERE / f"version-{stored.VERSION}/own.json").read_text())
    public = {name for name in refmlc.__all__ if name.endswith("Model")}
    assert {said["kind"] for said in kept.values()} >= public


def test_a_pickle_names_one_function_of_the_package(models):
    data = pickle.dumps([models, refmlc.GradientDescent()], protocol=2)
    named = {name for opcode, name, _ in pickletools.genops(data) if opcode.name == "GLOBAL"}
    assert {name for name in named if "refmlc" in name} == {"refmlc.stored restore"}
    assert pickle.loads(data)[0] == models == copy.deepcopy(models)


@pytest.mark.parametrize(("version", "kind"), [(stored.VERSION + 1, "Fitted"), (2, "NextModel")])
def test_a_model_of_a_later_release_is_refused(version, kind):
    with pytest.raises(refmlc.InputError, match=f"^this {kind} was pickled by a later refmlc"):
        stored.restore(version, kind, {})


@dataclass(frozen=True)
class BinaryRelevanceModel(refmlc.BinaryRelevanceModel):
    """A user's own class, which may have any name."""


def test_a_subclass_comes_back_as_itself():
    model = refmlc.fit_binary_relevance(X, Y)
    again = copy.deepcopy(BinaryRelevanceModel(**vars(model)))
    assert type(again) is BinaryRelevanceModel and again.predict(NEW) == model.predict(NEW)
    assert type(copy.deepcopy(model)) is refmlc.BinaryRelevanceModel


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    ["multiclass.fitted Fitted", "multiclass.splits Split", "multilabel.powerset SetChooser"],
)
def test_a_class_of_version_1_is_found_when_it_is_the_first_that_a_pickle_names(path):
    module, name = path.split()
    data = f"crefmlc.{module}\n{name}\n.".encode()
    code = f"import pickle; assert pickle.loads({data!r}).__name__ == {name!r}"
    assert subprocess.run([sys.executable, "-c", code], cwd=HERE.parent.parent).returncode == 0


@pytest.mark.slow
def test_the_migration_is_loaded_only_by_an_old_pickle():
    code = "from refmlc import *; import sys; sys.exit('refmlc.stored.version_1' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=HERE.parent.parent).returncode == 0
