"""docs/losses.md, run: its examples, and each line of its tables."""

import re
from pathlib import Path

import pytest

import refmlc
from refmlc.oracle.reference.values import leaves, to_value

pytestmark = pytest.mark.slow

PAGE = (Path(__file__).parents[3] / "docs" / "losses.md").read_text(encoding="utf-8")
DATA = {
    "z": [[0.5, -1.25, 2.0], [3.0, 0.25, -0.5], [-2.0, 1.5, 1.0], [0.0, 0.75, -3.0]],
    "y": [2, 1, 0, 1],
    "padded": [2, -100, 0, 1],
    "q": [[0.5, 0.25, 0.25], [0.125, 0.75, 0.125], [0.0, 0.5, 0.5], [0.25, 0.125, 0.625]],
    "p": [[0.25, 0.125, 0.625], [0.5, 0.25, 0.25], [0.125, 0.75, 0.125], [0.375, 0.5, 0.125]],
    "t": [[1.0, 0.0, 1.0], [0.0, 0.0, 1.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]],
    "w": [0.5, 2.0, 3.0],
    "s": [1.0, 3.0, 0.5, 2.0],
}


def assert_rows_hold(library, names, array):
    table = PAGE.partition(f"\n| {library}, ")[2].partition("\n\n")[0]
    rows = re.findall(r"^\| `(.+)` \| `(.+)` \|$", table, re.MULTILINE)
    assert len(rows) == table.count("\n") - 1 > 0
    for theirs, ours in rows:
        given = eval(theirs, names | {name: array(value) for name, value in DATA.items()})
        right = eval(ours, vars(refmlc) | DATA)
        assert leaves(to_value(given)) == pytest.approx(leaves(right), rel=1e-5), theirs


def test_the_rows_for_pytorch():
    torch = pytest.importorskip("torch")
    assert_rows_hold("PyTorch", {"torch": torch, "F": torch.nn.functional}, torch.tensor)


def test_the_rows_for_keras(monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setenv("KERAS_BACKEND", "torch")
    keras = pytest.importorskip("keras")
    assert_rows_hold("Keras", vars(keras.losses) | {"keras": keras}, keras.ops.convert_to_tensor)


def test_the_rows_for_optax():
    jax, optax = pytest.importorskip("jax"), pytest.importorskip("optax")
    assert_rows_hold("optax", vars(optax.losses) | {"jax": jax}, jax.numpy.array)


def test_the_examples():
    pytest.importorskip("torch")
    examples = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    assert len(examples) == 3
    exec("\n".join(examples), {})
