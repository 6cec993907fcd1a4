"""Run the audits of some libraries, and write every page from the stored results."""

import argparse
import json
import re
import runpy
from typing import NamedTuple

from index import headlines, index_page
from judgments import judgment_of, notes_on
from page import REFUSALS, library_page
from running import HERE, LIBRARIES, refresh, stored

from refmlc.oracle.catalog import find_reference
from refmlc.oracle.reference import Holds, Returns

RECORD = HERE.parents[1] / "refmlc" / "oracle" / "explain" / "audited.json"
ONE_CALL = re.compile(r"[\w.]+\(.*\)|eval_metric='[\w@]+'")
"""A claim that changes the library's result, such as 1 - distance, has another sort of name."""
CLASSES = re.compile(r"(, )?labels=\[.*?\]")


class Audit(NamedTuple):
    suite: str
    name: str
    version: str
    results: list[dict]
    notes: dict


def audit_of(suite):
    (version, results), notes = stored(suite), notes_on(suite)
    judged = [result | {"judgment": judgment_of(result, notes)} for result in results]
    return Audit(suite, LIBRARIES[suite], version, judged, notes)


def is_a_plain_number(result):
    """Whether `explain` can name this call as the source of a number."""
    reference, options = find_reference(result["reference"], "reference"), result["options"]
    labels = options.get("labels", [])
    return (
        result["verdict"] != "wrong"
        and ONE_CALL.fullmatch(result["candidate"])
        and reference.returns is Returns.NUMBER
        and reference.arguments[0].holds is Holds.TRUTH
        and options.get("average", "binary") is not None
        and "zero_division" not in options
        and all(finding["name"] != "percentage" for finding in result["findings"])
        and labels == [*range(len(labels))]
    )


def record(audits):
    """What each library computes by default, for `refmlc explain`."""
    entries = (
        {
            "library": audit.name,
            "version": audit.version,
            "call": CLASSES.sub("", result["candidate"]),
            "reference": result["reference"],
            "task": result["task"],
            "options": {k: v for k, v in result["options"].items() if k != "labels"},
            "weighted": result["weighted"],
            "probabilities": result["probabilities"],
            "conventions": [
                [finding["name"], finding["scope"]]
                for finding in result["findings"]
                if finding["verdict"] == "convention" and not finding["name"].startswith(REFUSALS)
            ],
        }
        for audit in audits
        for result in audit.results
        if result["in_catalog"] and is_a_plain_number(result)
    )
    lines = dict.fromkeys(json.dumps(entry, ensure_ascii=False) for entry in entries)
    return "[\n" + ",\n".join(lines) + "\n]\n"


def generated():
    """The text of each file that comes from the results and the notes."""
    audits = list(map(audit_of, LIBRARIES))
    pages = {HERE / f"{audit.suite}.md": library_page(audit) for audit in audits}
    return pages | {HERE / "README.md": index_page(audits), RECORD: record(audits)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"those to run, of {', '.join(LIBRARIES)}")
    parser.add_argument("--again", metavar="REGEX", help="also run the stored checks that match")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(LIBRARIES):
        parser.error(f"there is no suite {', '.join(sorted(unknown))}")
    for suite in arguments.suites:
        refresh(suite, arguments.again)
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
    # The tests are not installed with the package, so a script here cannot import them.
    publish = runpy.run_path(str(HERE.parents[1] / "tests" / "publishing.py"))["publish"]
    for name, text in headlines(list(map(audit_of, LIBRARIES))).items():
        publish(name, text)


if __name__ == "__main__":
    main()
