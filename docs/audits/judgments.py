"""What was made of each result, from the accounts in notes/, and the figures that follow."""

import re
import tomllib
from typing import NamedTuple

from running import HERE, read_lines

FIRST_RUNS = {"0.3.0": "first-run-0.3.0.jsonl", "0.2.0": "first-run.jsonl"}
"""The record of each run on libraries that the oracle had not met, newest first, by the version
of refmlc that was being developed. The commits were 340cd8b for 0.3.0, and 4cac65b and 4124577
for 0.2.0."""
WITH_OBJECTS = "sklearn", "torchmetrics", "torcheval", "ignite", "keras"
"""The suites whose library has objects or functions that a check can take as they are."""


class Shares(NamedTuple):
    checks: int
    fair: int
    differing: int
    """The verdicts other than `conforms`, which are the ones that were judged."""
    wrong: int
    bugs: int


def notes_on(suite):
    notes = tomllib.loads((HERE / "notes" / f"{suite}.toml").read_text(encoding="utf-8"))
    return {"bugs": [], "differences": [], "reviewed": [], "remarks": {}} | notes


def shows(result, account):
    """Whether a check finds the bug or the difference that an account describes."""
    return result["verdict"] == "wrong" and bool(re.search(account["checks"], result["key"]))


def judgment_of(result, notes):
    """`bug`, `fair` or `unfair`, or `conforms`. A finding that nobody has looked at is an error."""
    for finding in result["findings"]:
        if finding["verdict"] != "wrong" and finding["name"] not in notes["reviewed"]:
            raise SystemExit(f"the notes have not reviewed {finding['name']}, in {result['key']}")
    if result["verdict"] != "wrong":
        return "conforms" if result["verdict"] == "conforms" else "fair"
    if any(shows(result, bug) for bug in notes["bugs"]):
        return "bug"
    accounts = [account for account in notes["differences"] if shows(result, account)]
    if not accounts:
        raise SystemExit(f"no bug or difference in the notes accounts for {result['key']}")
    return "fair" if all(account.get("fair", True) for account in accounts) else "unfair"


def first_run(version):
    """Each check of a first run, with its verdict and the judgment on it. It is never rerun."""
    return read_lines(HERE / FIRST_RUNS[version])


def reconsidered(check):
    """A check of a first run, which counts as a bug only while the notes still call it one."""
    bugs = notes_on(check["suite"])["bugs"]
    withdrawn = check["judgment"] == "bug" and not any(shows(check, bug) for bug in bugs)
    return check | {"judgment": "fair"} if withdrawn else check


def shares(judged):
    differing = [check for check in judged if check["verdict"] != "conforms"]
    return Shares(
        checks=len(judged),
        fair=sum(check["judgment"] != "unfair" for check in differing),
        differing=len(differing),
        wrong=sum(check["verdict"] == "wrong" for check in judged),
        bugs=sum(check["judgment"] == "bug" for check in judged),
    )
