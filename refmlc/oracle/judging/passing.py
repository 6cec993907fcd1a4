"""Whether a check passes. Assertions, suites and protocol claims all ask here."""

import difflib
import json
from collections.abc import Collection
from itertools import chain

from refmlc.core.errors import InputError
from refmlc.oracle import cases
from refmlc.oracle.cases.properties import PROPERTIES, Property
from refmlc.oracle.judging.asking import fixed_cases
from refmlc.oracle.judging.names import NEVER_ALLOWED, SCOPE_OF, possible_names
from refmlc.oracle.judging.outcome import Finding, Outcome
from refmlc.oracle.reference import Setting

WHOLE_VERDICTS = "imprecise", "convention"
"""Each of these names every finding with that verdict."""


def read_allow(allow: object, setting: Setting) -> frozenset[str] | None:
    """The names of the findings to accept. One that the setting cannot have is refused."""
    if allow is None:
        return None
    names = [allow] if isinstance(allow, str) else allow
    if not isinstance(names, Collection) or not all(isinstance(name, str) for name in names):
        raise InputError('allow must be a list of names of findings, such as ["zero-division-0"]')
    possible = sorted({*possible_names(setting), *WHOLE_VERDICTS})
    for name in names:
        if name in (*NEVER_ALLOWED, "wrong"):
            raise InputError(f"allow has {name!r}, which can never pass")
        if name not in possible:
            nearest = difflib.get_close_matches(name, possible, n=1, cutoff=0.8)
            raise InputError(
                f"allow has {name!r}, but this check of {setting.reference.name} can have no"
                " finding of that name" + (f"; did you mean {nearest[0]!r}?" if nearest else "")
            )
        if (scope := SCOPE_OF.get(name)) and not _can_occur(scope, setting):
            raise InputError(
                f"allow has {name!r}, but this check of {setting.reference.name} has no case in"
                f" which {scope.phrase}"
            )
    return frozenset(names)


def _can_occur(scope: Property, setting: Setting) -> bool:
    """Whether some case has a property, or gains it when a probe takes another away."""
    variants = (each.remove(setting, case) for case in cases.aimed(setting) for each in PROPERTIES)
    tried = chain(fixed_cases(setting), cases.growing(setting), filter(None, variants))
    return any(scope.holds(setting, case) for case in tried)


def objection(report: Outcome, allow: Collection[str] | None = None, strict: bool = False) -> str:
    """Why a report does not pass, or nothing if it does.

    Where `allow` is given, only what it names passes. Otherwise minor findings pass, unless
    `strict`.
    """

    def passes(finding: Finding) -> bool:
        if allow is None:
            return finding.minor and not strict
        return finding.name in allow or finding.verdict in allow

    if report.stopped:
        return f"The run did not finish: {report.stopped}"
    if not report.coverage.is_enough:
        return "A run that judged under half of its cases cannot pass"
    failing = [finding for finding in report.findings if not passes(finding)]
    if wrong := [finding.name for finding in failing if finding.verdict == "wrong"]:
        return f"It is wrong: {', '.join(wrong)}"
    if not failing:
        return ""
    # Once `allow` is given the minor findings need it too, so the list has them all.
    needed = [*sorted(allow or ()), *(f.name for f in (failing if allow else report.findings))]
    return f"To accept this, pass allow={json.dumps(needed)}"
