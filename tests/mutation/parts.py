"""What is mutated, and which tests may kill the mutants."""

from pathlib import Path
from typing import NamedTuple


class Part(NamedTuple):
    sources: list[str]
    tests: list[str]

    def files(self):
        roots = map(Path, self.sources)
        return [path for root in roots for path in sorted(root.rglob("*.py")) or [root]]


# No test here reads the package's source, or compares with the vectors and models that the package
# itself has stored. Those would fail for any change, right or wrong.
OF_FUNCTIONS = [
    *("refmlc/core", "refmlc/exact.py", "refmlc/formulas", "refmlc/metrics", "spec/*.md"),
    *("tests/core", "tests/derivations", "tests/exact", "tests/formulas", "tests/metrics"),
    *("tests/test_*_data.py", "tests/test_general_laws.py", "tests/test_names_everywhere.py"),
    *("tests/test_arguments_in_two_orders.py", "tests/test_options_everywhere.py"),
]
OF_THE_NUMBER = [
    *("refmlc/core", "refmlc/exact.py", "spec/exact.md", "tests/core/test_public_functions.py"),
    *("tests/derivations", "tests/exact", "tests/formulas", "tests/metrics/test_uncertainty.py"),
]
OF_STRATEGIES = [
    *("refmlc/multiclass", "refmlc/multilabel", "spec/*.md"),
    *("tests/multiclass", "tests/multilabel", "tests/linear/test_models.py"),
    "tests/test_arguments_in_two_orders.py",
]
OF_JUDGING = [
    *("refmlc/oracle", "spec/*.md", "tests/oracle/judging", "tests/oracle/forms"),
    *("tests/oracle/test_calling.py", "tests/oracle/cases/test_gradients_and_padding.py"),
    "tests/oracle/suites/test_results.py",
]
EXACT = ["core/number", "core/rounding.py", "core/formula.py", "exact.py"]
PARTS = {
    "The formulas": Part(["refmlc/formulas"], OF_FUNCTIONS),
    "The metrics": Part(["refmlc/metrics"], OF_FUNCTIONS),
    "The strategies": Part(["refmlc/multiclass", "refmlc/multilabel"], OF_STRATEGIES),
    "The exact number": Part([f"refmlc/{path}" for path in EXACT], OF_THE_NUMBER),
    "The oracle's judging": Part(["refmlc/oracle/judging"], OF_JUDGING),
}
