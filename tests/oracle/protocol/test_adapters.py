"""The example adapters, built and run as their first lines say."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from refmlc import cli

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"


def require(tool, found=shutil.which):
    if not found(tool):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{tool} is not installed")


def can_include(header):
    source = f"#include <{header}>".encode()
    return not subprocess.run(
        ["g++", "-E", "-xc++", "-"], input=source, capture_output=True
    ).returncode


def results(capsys, *words):
    options = "--strict", "--max-rows", "3000", "--format", "json"
    cli.main(["check", "--command", shlex.join(map(str, words)), *options])
    return {
        result["reference"]: result for result in json.loads(capsys.readouterr().out)["results"]
    }


def passed(results):
    return {name for name, result in results.items() if result["status"] == "passed"}


def test_the_javascript_adapter_conforms(capsys):
    require("node")
    checked = results(capsys, "node", EXAMPLES / "adapter.js")
    assert passed(checked) == set(checked) == {"softmax", "f1_score", "auroc", "log_loss"}


def test_a_fault_in_javascript_is_found_and_shrunk(capsys, tmp_path):
    require("node")
    sound = (EXAMPLES / "adapter.js").read_text()
    (tmp_path / "faulty.js").write_text(sound.replace("below + negative / 2", "below"))
    result = results(capsys, "node", tmp_path / "faulty.js")["auroc"]
    example = result["counterexample"]
    assert (result["verdict"], example["expected"], example["actual"]) == ("wrong", 0.5, 0)
    assert sorted(example["args"][0]) == [0, 1]


def test_the_cpp_adapter_conforms(capsys, tmp_path):
    require("g++")
    require("nlohmann/json.hpp", can_include)
    program = tmp_path / "adapter"
    subprocess.run(["g++", "-std=c++17", EXAMPLES / "adapter.cpp", "-o", program], check=True)
    checked = results(capsys, program)
    assert passed(checked) == set(checked) == {"log_sigmoid", "hamming_loss", "average_precision"}


def test_the_guides_test_of_the_vectors_passes_and_can_fail():
    require("node")
    guide = (EXAMPLES.parent / "other-languages.md").read_text("utf-8")
    sound = guide.partition("```js")[2].partition("```")[0]
    for source, status in ((sound, 0), (sound.replace("Math.min(z, 0)", "z"), 1)):
        run = subprocess.run(["node", "-e", source], cwd=EXAMPLES.parents[1], capture_output=True)
        assert (run.returncode, b"hunts overflow" in run.stderr) == (status, bool(status))
