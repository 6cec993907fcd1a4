"""The package's structure: who may import whom."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = [
    "core",
    "stored",
    "exact",
    "formulas",
    "metrics",
    "linear",
    "learners",
    "multiclass",
    "multilabel",
    "__init__",
    "specification",
    "oracle",
    "cli",
    "__main__",
]
ORACLE_LAYERS = [
    "reference",
    "cases",
    "conventions",
    "catalog",
    "keywords",
    "hypothesis_cases",
    "calling",
    "judging",
    "reports",
    "checking",
    "certify",
    "explain",
    "suites",
    "protocol",
    "vectors",
    "__init__",
]
"""A check, in the order that it runs; then what is built on checks."""
ON_REQUEST = {("hypothesis", "hypothesis_cases"), ("pytest", "pytest_plugin")}
"""Other packages, each with the one module that loads it for users who ask."""
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted((ROOT / "refmlc").rglob("*.py"))
}


def imported(path):
    """The modules that a file imports when it runs, as opposed to when its types are checked."""
    pending = [ast.parse(path.read_text(encoding="utf-8"))]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in MODULES else node.module
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            pending += ast.iter_child_nodes(node)


def layer(module):
    _, outer, inner, *_ = [*module.split("."), "__init__", "__init__"]
    return LAYERS.index(outer), ORACLE_LAYERS.index(inner) if outer == "oracle" else 0


@pytest.mark.parametrize("module", MODULES)
def test_a_module_imports_only_the_standard_library_and_earlier_layers(module):
    for name in imported(MODULES[module]):
        package = name.partition(".")[0]
        if package == "refmlc":
            assert layer(name) <= layer(module), name
        elif package not in sys.stdlib_module_names:
            assert (package, MODULES[module].stem) in ON_REQUEST


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: set(imported(path)) & MODULES.keys() for module, path in MODULES.items()}
    assert set(TopologicalSorter(graph).static_order()) == MODULES.keys()


def loaded_by(statement):
    code = f"import sys; {statement}; print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-S", "-c", code], cwd=ROOT, capture_output=True, text=True, check=True
    )
    return set(run.stdout.split())


def test_the_formulas_load_without_the_oracle_and_both_without_any_other_package():
    assert "refmlc.oracle" not in loaded_by("import refmlc")
    packages = {name.split(".")[0] for name in loaded_by("import refmlc.cli, refmlc.oracle")}
    assert {name for name in packages - sys.stdlib_module_names if name[0] != "_"} == {"refmlc"}


def test_the_models_load_on_first_use():
    models = {"refmlc.linear", "refmlc.learners", "refmlc.multiclass", "refmlc.multilabel"}
    assert not models & loaded_by("import refmlc; refmlc.f1_score([1], [1])")
    assert models <= loaded_by("import refmlc; refmlc.fit_rakel")
    assert models <= loaded_by("import refmlc; assert 'fit_rakel' in dir(refmlc)")
    assert models <= loaded_by("from refmlc import *; fit_rakel, f1_score, InputError")
