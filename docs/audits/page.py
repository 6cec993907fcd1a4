"""One library's page, from the results of its suite and the accounts in its notes."""

import doctest
import re
from collections import Counter, defaultdict

from judgments import shows
from running import HERE, is_r, suite_of

from refmlc.oracle.reports.formats import escape_markdown

HEADER = "<!-- Written by generate.py, from results/ and notes/. -->"
VERDICTS = "wrong", "convention", "imprecise", "conforms"
MOST_NAMED = 6
REFUSALS = "refuses-", "declines-"
BUGS = (
    "Going by the library's own documentation, we expect that its maintainers would call these"
    " bugs. Each example shows the library's result and then the right one."
)
DIFFERENCES = (
    "The checks call these `wrong`. We do not count them as bugs, because they are documented,"
    " deliberate or arguable."
)


def table(header, rows):
    lines = header, ["---"] * len(header), *rows
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)


def anchor(heading):
    """As GitHub makes it."""
    return "#" + re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def code(text):
    return "`" + text.replace("`", "'").replace("|", "/") + "`"


def reference_of(result):
    """The refmlc function, with the keywords of the check."""
    return code(result["key"].rpartition(" against ")[2].removesuffix("()"))


def some(results):
    names = list(dict.fromkeys(result["candidate"] for result in results))
    more = len(names) - MOST_NAMED
    return ", ".join(map(code, names[:MOST_NAMED])) + f" and {more} more" * (more > 0)


def example_of(finding):
    """The cells for a finding's input and its two values."""
    example = finding["example"]
    given = [code(example.get("batches", example["args"]))]
    given += [f"weights {code(example['sample_weight'])}"] if "sample_weight" in example else []
    right = "undefined" if example["expected"] == "NaN" else code(example["expected"])
    return ["<br>".join(given), code(example["actual"]), right]


def reproduction(account, language):
    """A session as a script, with each output as a comment."""
    imports, lines = [], []
    for example in doctest.DocTestParser().get_examples(account["session"]):
        output = (example.exc_msg or example.want).strip()
        part = imports if example.source.startswith(("import ", "from ")) else lines
        part += [example.source.rstrip(), *[f"# {output}"] * bool(output)]
    return "\n".join([f"```{language}", *imports, *[""] * bool(imports), *lines, "```"])


def accounts(audit, kind, introduction):
    if audit.notes[kind]:
        yield from (f"## {kind.title()}", introduction)
    for account in audit.notes[kind]:
        found = [result for result in audit.results if shows(result, account)]
        if not found:
            raise SystemExit(f"no check of {audit.name} finds {account['title']!r}")
        yield f"### {account['title']}"
        yield account["text"]
        if "session" in account:
            yield reproduction(account, "r" if is_r(audit.suite) else "python")
        thread = f" See [the upstream thread]({url})." if (url := account.get("upstream")) else ""
        yield f"It was found by checking {some(found)}.{thread}"


def followers(results, verdict):
    """Each finding with a verdict, and the checks that have it."""
    groups = defaultdict(list)
    for result in results:
        for finding in result["findings"]:
            if finding["verdict"] == verdict:
                groups[finding["name"], finding["scope"]].append((result, finding))
    return dict(sorted(groups.items()))


def definition_of(name):
    if name.startswith(REFUSALS):
        return f"[{name}](../../spec/oracle.md#refusals)"
    if name == "zero-division-by-case":
        return f"[{name}](../../spec/oracle.md#conventions)"
    return f"[{name}](../../spec/rival-definitions.md#{name})"


def conventions(audit):
    rows = [
        [definition_of(name), escape_markdown(scope), some(result for result, _ in found)]
        for (name, scope), found in followers(audit.results, "convention").items()
    ]
    if rows:
        yield "## Conventions"
        yield (
            "Here the library follows another accepted definition, or refuses an edge case on"
            " purpose. These are not mistakes. To accept one in a check, pass its name to `allow=`."
        )
        yield table(["Name", "What the library does", "Where"], rows)
        yield from audit.notes["remarks"].values()


def imprecisions(audit):
    rows = [
        [code(result["candidate"]), reference_of(result), name, *example_of(finding)]
        for (name, _), found in followers(audit.results, "imprecise").items()
        for result, finding in found
    ]
    if rows:
        yield "## Imprecisions"
        yield "These use the right formula, but [lose digits](../../spec/oracle.md#imprecisions)."
        yield table(["Call", "Reference", "Finding", "Input", "Result", "True value"], rows)


def tally(results):
    counts = Counter(result["verdict"] for result in results)
    return ", ".join(f"{counts[verdict]} `{verdict}`" for verdict in VERDICTS if counts[verdict])


def every_check(audit):
    suite = f"docs/audits/{suite_of(audit.suite).relative_to(HERE).as_posix()}"
    target = f'--command "Rscript {suite}"' if is_r(audit.suite) else suite
    rows = [
        [
            code(result["candidate"]),
            reference_of(result),
            result["verdict"],
            ", ".join(finding["name"] for finding in result["findings"]),
            f"{result['cases']:,}",
            f"{result['rows']:,}",
        ]
        for result in audit.results
    ]
    yield "## Every check"
    yield f"`refmlc check {target}` prints the full reports."
    yield table(["Call", "Reference", "Verdict", "Findings", "Inputs", "Most rows"], rows)


def library_page(audit):
    parts = [
        HEADER + f"\n# Audit of {audit.name} {audit.version}",
        f"We compared {audit.name} with refmlc in {len(audit.results)} checks, whose verdicts are"
        f" {tally(audit.results)}. [The index](README.md) explains the verdicts and the method.",
        audit.notes["about"],
        *accounts(audit, "bugs", BUGS),
        *accounts(audit, "differences", DIFFERENCES),
        *conventions(audit),
        *imprecisions(audit),
        *every_check(audit),
    ]
    return "\n\n".join(parts) + "\n"
