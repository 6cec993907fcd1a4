"""The rival definitions that a setting allows. spec/rival-definitions.md describes each."""

from operator import attrgetter

from refmlc.oracle.conventions import sets
from refmlc.oracle.conventions.of_candidates import FORMS
from refmlc.oracle.conventions.remedies import remedy
from refmlc.oracle.conventions.variations import by_options
from refmlc.oracle.reference import Holds, Setting
from refmlc.oracle.reference.convention import Convention, Explanation, Probe

__all__ = [
    "SIGNED_LABELS",
    "Convention",
    "Explanation",
    "families",
    "may_want_signs",
    "names",
    "remedy",
]

SIGNED_LABELS = by_options("signed-labels", "labels are expected as -1 and +1 (±1), not 0 and 1")
"""This one changes what the candidate is given, so it is found by a second run."""


def may_want_signs(setting: Setting) -> bool:
    """Whether the candidate is given labels of 0 and 1 that it may expect as -1 and +1."""
    labelled = setting.place(Holds.TRUTH, Holds.PREDICTIONS) is not None
    labelled = labelled and not (setting.form.predictions or setting.form.one_hot)
    return labelled and setting.task == "binary" and setting.pair == [0, 1] and not setting.labels


def families(setting: Setting, ask: Probe | None = None) -> list[list[Convention]]:
    """The conventions of each family that applies, outermost first.

    With `ask`, constants such as ε are measured on the candidate. Without, they are the usual ones.
    """
    reference = setting.reference
    listed = sets.OWN if reference.is_own and not reference.exact else reference.conventions
    found = []
    for family in sorted((*listed, *FORMS), key=attrgetter("layer")):
        if usual := list(family.conventions(setting)):
            measured = list(family.measured(setting, ask)) if ask and family.measured else []
            found.append(measured or usual)
    return found


def names(setting: Setting) -> set[str]:
    """The name of every convention that a check in this setting can report."""
    signed = {SIGNED_LABELS.name} if may_want_signs(setting) else set()
    return signed | {convention.name for family in families(setting) for convention in family}
