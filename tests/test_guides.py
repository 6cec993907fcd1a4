"""The guides' examples that need another library, and so cannot be doctests."""

import re
from pathlib import Path

import pytest

import refmlc
from refmlc.oracle import assert_conforms, check

DOCS = Path(__file__).parents[1] / "docs"


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("page", "library"),
    [("checking.md", "torchmetrics"), ("checking.md", "sklearn"), ("strategies.md", "sklearn")],
)
def test_an_example_runs(page, library):
    pytest.importorskip(library)
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    [example] = [block for block in blocks if block.startswith(f"from {library}.")]
    names = {"refmlc": refmlc, "check": check, "assert_conforms": assert_conforms}
    exec(example, names | {"X": [[0], [1]], "Y": [[0, 1], [1, 0]]})
