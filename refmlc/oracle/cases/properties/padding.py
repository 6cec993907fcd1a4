"""The properties of a case whose truth may be `ignore_index`."""

from itertools import compress

from refmlc.oracle.cases.editing import select, translated
from refmlc.oracle.cases.properties.facts import Facts, Property
from refmlc.oracle.reference import Case
from refmlc.oracle.reference.kind import TRUTHS
from refmlc.oracle.reference.padding import real_rows
from refmlc.oracle.reference.values import leaves, numbers


def _has_padding(facts: Facts) -> bool:
    ignored = facts.setting.ignore_index
    truth = facts.setting.argument(facts.case, *TRUTHS)
    return ignored is not None and ignored in leaves(numbers(truth))


def _relabelled(facts: Facts, case: Case) -> Case:
    """Whatever is padding gets the first label."""
    setting = facts.setting
    first = 0 if setting.task == "multilabel" else [*facts.known_classes, 0][0]
    return translated(setting, case, {numbers([setting.ignore_index])[0]: first}, *TRUTHS)


def _unpadded(facts: Facts) -> Case:
    setting, case = facts.setting, facts.case
    kept = [*compress(range(case.rows), real_rows(setting, case))]
    return _relabelled(facts, (select(setting, case, "rows", kept) if kept else None) or case)


ALL_PADDING = Property(
    "all-padding",
    "every row is padding",
    "some row is not padding",
    lambda facts: _has_padding(facts) and not any(real_rows(facts.setting, facts.case)),
    _unpadded,
    degenerate=True,
)
PADDING = Property(
    "padding", "a truth is ignore_index", "nothing is padding", _has_padding, _unpadded
)
