"""The index of the audits, and the two figures that the project's README takes from it."""

from judgments import FIRST_RUNS, WITH_OBJECTS, first_run, reconsidered, shares
from page import HEADER, anchor, table
from running import LIBRARIES

from refmlc.oracle.catalog import find_reference
from refmlc.oracle.reference import FitReference

INTRODUCTION = """\
# Audits of real libraries

We ran [`check`](../checking.md) on the metrics, losses and classifiers of these libraries. Each
library's page lists where it differs from the [specification](../../spec/README.md), and why. If
two libraries give different numbers for your own data, start with
[`refmlc explain`](../explaining.md) instead.

A check compares one function or class with refmlc on many inputs, and gives one of four verdicts:
`conforms`, `imprecise` (it loses digits), `convention` (it follows another accepted definition) or
`wrong`. We read each `wrong` verdict against the library's own documentation. We count it as a
*bug* only if we expect that the library's maintainers would. If the behaviour is documented,
deliberate or arguable, we list it as a *difference*."""

TRUST = """\
## How far the verdicts can be trusted

A *first run* checks libraries that refmlc has not been tried on before. The newest one, in the top
row, is the best guide to how a check will do on your code. Each ran while its version of refmlc was
being developed. The last row is optimistic, because refmlc was improved with those results in
hand."""

JUDGING = """\
A verdict is *fair* if it describes the library truly and is of the right kind. It is unfair if it
says `wrong` of an accepted definition or of a deliberate refusal of an edge case, or if it names a
convention that the library does not follow. The newer first run also counts a check as unfair if
any one of its findings is, or if it crashed. Verdicts of `conforms` were not judged, so the table
does not say how many bugs the checks missed. One bug can cause several verdicts.

These judgments are model-labelled, from each library's documentation and source. No maintainer has
confirmed them, beyond what the linked threads say."""

METHOD = """\
## Method

Each library has an ordinary [suite](suites), which calls the library as its documentation says and
otherwise keeps its defaults. The inputs are those of any check, with seed 0. None was written for a
particular library.

Most checks limit the size of their inputs: to 1,000 rows in general, to 300 for slower code, and to
100 for most fits. A fault that needs more rows would be missed. Each library's page gives the
largest size that each check reached.

```sh
pip install -e ".[audits]"                            # R needs jsonlite, pROC and yardstick
python docs/audits/generate.py                        # write the pages from the stored results
python docs/audits/generate.py river                  # run river's new checks, then write the pages
python docs/audits/generate.py river --again ROCAUC   # also rerun the checks that match a pattern
pytest --slow tests/test_audits.py                    # run the examples and a sample of the checks
```

When a library's version changes, all of its checks run again. [results](results) holds what the
checks found, and [notes](notes) holds our descriptions and judgments. The script writes no page
until the notes cover every finding."""


def share(part, whole):
    """Only the whole is shown as 100%."""
    fraction = 1 if part == whole else min(part / whole, 0.99)
    return f"{part} of {whole} ({fraction:.0%})"


def links(audit, kind):
    titles = (account["title"] for account in audit.notes[kind])
    return "<br>".join(f"[{title}]({audit.suite}.md{anchor(title)})" for title in titles)


def count_of_bugs(audits):
    return sum(len(audit.notes["bugs"]) for audit in audits)


def valid_first_run(version):
    """Without the checks in which the suite itself called the library wrongly."""
    return [reconsidered(check) for check in first_run(version) if check["judgment"] != "glue"]


def headlines(audits):
    """The figures for the project's README, by the names of their markers."""
    newest, *_ = FIRST_RUNS
    of = shares(valid_first_run(newest))
    return {
        "first-run": f"{of.fair} of {of.differing} verdicts other than `conforms` were fair, and"
        f" {of.bugs} of {of.wrong} `wrong` verdicts were bugs (model-labelled)",
        "bugs": f"{count_of_bugs(audits)}, each with a reproduction (model-labelled)",
    }


def libraries(audits):
    rows = [
        [
            f"[{audit.name}]({audit.suite}.md)",
            audit.version,
            len(audit.results),
            links(audit, "bugs"),
            links(audit, "differences"),
        ]
        for audit in audits
    ]
    checks = sum(len(audit.results) for audit in audits)
    yield (
        f"The {checks} checks found {count_of_bugs(audits)} bugs. Each has a short example that"
        " reproduces it without running a check."
    )
    yield table(["Library", "Version", "Checks", "Bugs", "Differences"], rows)


def figures_of(checks):
    of = shares(checks)
    return [of.checks, share(of.fair, of.differing), share(of.bugs, of.wrong)]


def first_runs():
    for version, record in FIRST_RUNS.items():
        checks = valid_first_run(version)
        names = dict.fromkeys(LIBRARIES[check["suite"]] for check in checks)
        yield [f"[First run]({record})", ", ".join(names), version, *figures_of(checks)]


def figures(audits):
    header = ["Run", "Libraries", "refmlc", "Checks", "Fair verdicts"]
    latest = [check for audit in audits for check in audit.results]
    rows = [*first_runs(), ["Latest run", f"All {len(audits)}", "", *figures_of(latest)]]
    left_out = sum(len(first_run(v)) - len(valid_first_run(v)) for v in FIRST_RUNS)
    yield TRUST
    yield table([*header, "`wrong` verdicts that are bugs"], rows)
    yield JUDGING
    yield (
        "The record of a first run gives the reason for each unfair verdict. The table leaves out"
        f" {left_out} of the recorded checks, in which our suite called the library wrongly. Where"
        " a record says bug and the library's page says difference, the table follows the page."
    )


def is_fit(check):
    return isinstance(find_reference(check["reference"], "reference"), FitReference)


def wrappers(audits):
    groups = {audit.name: audit.results for audit in audits if audit.suite in WITH_OBJECTS}
    scikit_learn = groups.pop("scikit-learn")
    groups["scikit-learn's estimators"] = [check for check in scikit_learn if is_fit(check)]
    rows = [
        [name, share(sum(check["unwrapped"] for check in checks), len(checks))]
        for name, checks in groups.items()
    ]
    yield "## Checks without a wrapper"
    yield (
        "In these checks, `check` was given the library's own function or object, with only its"
        " options set. No code had to be written to convert the inputs or the result."
    )
    yield table(["Library", "Checks"], rows)


def index_page(audits):
    parts = [f"{HEADER}\n{INTRODUCTION}", *libraries(audits), *figures(audits), *wrappers(audits)]
    return "\n\n".join([*parts, METHOD]) + "\n"
