import runpy
from pathlib import Path

import pytest

DOCS = Path(__file__).parent.parent / "docs"


@pytest.mark.slow
def test_the_script_draws_every_picture(tmp_path, monkeypatch):
    pytest.importorskip("matplotlib").use("agg")
    monkeypatch.setattr("sys.argv", ["draw_figures.py", str(tmp_path)])
    runpy.run_path(str(DOCS / "draw_figures.py"), run_name="__main__")
    assert {path.name for path in tmp_path.iterdir()} == {
        path.name for path in (DOCS / "figures").iterdir()
    }
