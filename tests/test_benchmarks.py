"""The benchmark leaves no function out. Nothing is timed here."""

import inspect

import pytest

import refmlc


@pytest.mark.slow
def test_every_public_function_has_a_row():
    pytest.importorskip("river")
    from tests.benchmarks import formulas, metrics

    timed = {work[0] for work in [*metrics.WORK, *formulas.SCALAR, *formulas.SIZED]}
    public = {name for name in refmlc.__all__ if inspect.isfunction(getattr(refmlc, name))}
    assert timed == {name for name in public if not name.startswith("fit_")}  # Those are all timed.
