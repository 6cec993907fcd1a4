"""The catalog lists every function, and its lines agree with the functions' signatures."""

import ast
from pathlib import Path

import pytest

import refmlc
from refmlc import InputError
from refmlc.oracle.catalog import REFERENCES, UNCATALOGUED, find_reference
from refmlc.oracle.reference import FLOAT32, FLOAT64

ORACLE = Path(refmlc.__file__).parent / "oracle"


def test_every_public_function_has_one_line_or_a_reason_not_to():
    functions = [name for name in refmlc.__all__ if name[0].islower()]
    assert sorted([one.name for one in REFERENCES] + [*UNCATALOGUED]) == sorted(functions)


def test_each_steering_option_is_an_option_of_its_function():
    for reference in REFERENCES:
        assert {option.name for option in reference.steering} <= {*reference.parameters}, reference


def test_a_reference_is_found_by_its_function_or_its_name():
    assert find_reference(refmlc.auroc) is find_reference("auroc")

    def auroc(y_true, y_score):
        return 0.5

    with pytest.raises(InputError, match="like="):
        find_reference(auroc)
    with pytest.raises(InputError, match="takes a function or a model"):
        find_reference(refmlc.by_group)


def test_no_comparison_in_the_cases_spells_out_a_function_or_a_kind():
    names = {one.name for one in REFERENCES}
    names |= {kind.name for one in REFERENCES for kind in one.arguments} - {"features"}  # An axis.
    paths = [*(ORACLE / "cases").rglob("*.py"), *(ORACLE / "reference").glob("*.py")]
    for path in [*paths, ORACLE / "keywords" / "reading.py"]:
        tree = ast.parse(path.read_text(encoding="utf-8"))
        for comparison in (node for node in ast.walk(tree) if isinstance(node, ast.Compare)):
            texts = {one.value for one in ast.walk(comparison) if isinstance(one, ast.Constant)}
            assert not texts & names, f"{path.name}:{comparison.lineno}"


@pytest.mark.parametrize("number", [FLOAT32, FLOAT64], ids=lambda number: number.name)
def test_a_number_type_is_numpys(number):
    numpy = pytest.importorskip("numpy")
    limits, values = numpy.finfo(number.name), [0.1, -1e-40, 3e38, 2.0**24 + 1]
    assert (number.largest, number.least_normal) == (limits.max, limits.smallest_normal)
    assert (number.roundoff, number.ulp(1.0)) == (limits.eps / 2, limits.eps)
    assert number.held(values) == numpy.array(values, number.name).tolist()
