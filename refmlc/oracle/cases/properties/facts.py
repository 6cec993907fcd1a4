"""What a property is, and the facts about a case that properties are written in."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, repeat
from operator import mul

from refmlc.oracle.cases.editing import length_of, translated
from refmlc.oracle.cases.fairness import is_fair
from refmlc.oracle.reference import Case, Holds, Setting
from refmlc.oracle.reference.kind import MEASURES
from refmlc.oracle.reference.padding import real_rows
from refmlc.oracle.reference.values import Value, leaves, numbers, rows


class Facts:
    """Views of one case, each worked out once. A view of what the case lacks is empty."""

    def __init__(self, setting: Setting, case: Case) -> None:
        self.setting, self.case = setting, case
        self.weights = case.sample_weight or []
        self.has_rows = any(setting.rowwise) and not setting.is_one_row
        self._distinct: dict[tuple[Holds, ...], set[float]] = {}

    def counted(self, holds: Holds) -> list[Value]:
        """An argument's items for the rows that have weight."""
        items = self.setting.argument(self.case, holds)
        if not isinstance(items, list):
            return []
        return list(compress(items, self.counts)) if self.counts else items

    @cached_property
    def counts(self) -> list[float]:
        """The weight of each row, with 0 for padding; or nothing, if all count alike."""
        if self.setting.ignore_index is None:
            return self.weights
        real = real_rows(self.setting, self.case)
        return list(map(mul, real, self.weights or repeat(1.0)))

    def distinct(self, *holds: Holds) -> set[float]:
        """The values in the first argument that holds one of these."""
        if holds not in self._distinct:
            argument = self.setting.argument(self.case, *holds)
            self._distinct[holds] = set() if argument is None else {*leaves(argument)}
            if Holds.TRUTH in holds:
                self._distinct[holds] -= {self.setting.ignore_index}
        return self._distinct[holds]

    def changed(self, change: Callable[[float], float], *holds: Holds) -> Case:
        """The case with each value of an argument changed."""
        old = list(self.distinct(*holds))
        table = dict(zip(old, self.setting.held(list(map(change, old)))))
        return translated(self.setting, self.case, table, *holds)

    def reweighted(self, change: Callable[[float], float]) -> Case:
        """The case with each weight other than 0 changed."""
        weights = [weight and change(weight) for weight in self.weights]
        return self.case._replace(sample_weight=self.setting.held(weights))

    @cached_property
    def classes(self) -> set[float]:
        """The classes of the single-label rows that have weight."""
        indexed = any(kind.is_index for kind in self.setting.reference.arguments)
        single = self.setting.task != "multilabel" and not indexed
        return {*numbers(self.counted(Holds.TRUTH))} if single else set()

    @cached_property
    def known_classes(self) -> list[float]:
        """The classes that the task, the options or the columns say that there are."""
        setting = self.setting
        if setting.task == "binary":
            return setting.pair
        return setting.labels or list(range(self.columns if setting.columns_are_classes else 0))

    @cached_property
    def label_sets(self) -> list[list[float]]:
        """The multi-label rows that have weight, with 1 for any grade of relevance."""
        table = rows(self.counted(Holds.TRUTH)) if self.setting.task == "multilabel" else []
        table = [row for row in table if self.setting.ignore_index not in row]
        return [[min(cell, 1) for cell in row] for row in table] if self.grades else table

    @property
    def grades(self) -> set[float]:
        """The grades of relevance above 1."""
        return self.distinct(Holds.TRUTH) - {0, 1} if self.setting.has_grades else set()

    @cached_property
    def predicted(self) -> set[float]:
        return {*leaves(self.counted(Holds.PREDICTIONS))}

    @cached_property
    def groups(self) -> set[float]:
        """The groups that have weight."""
        return {*numbers(self.counted(Holds.GROUPS))}

    @cached_property
    def columns(self) -> int:
        """How many classes or labels have a place of their own, or 0."""
        setting = self.setting
        length = length_of(setting, self.case, "rows" if setting.is_one_row else "columns")
        return length or (setting.columns_are_classes and setting.width) or 0

    @cached_property
    def ranked(self) -> list[list[float]]:
        """Each list of scores that are compared with each other."""
        scores = self.setting.argument(self.case, Holds.SCORES, Holds.PROBABILITIES)
        if not isinstance(scores, list):
            return []
        if not isinstance(scores[0], list):
            return [scores]
        return scores if self.setting.by_row or self.setting.cut else [leaves(scores)]

    @cached_property
    def finite_scores(self) -> list[float]:
        """The distinct scores of any sort, in order."""
        return sorted(filter(math.isfinite, self.distinct(*MEASURES)))


@dataclass(frozen=True, eq=False)
class Property:
    """Something that a case may have, and that a candidate's behaviour may turn on."""

    name: str
    phrase: str
    """It reads after "when"."""
    cure: str
    """Its opposite, which reads after "right whenever"."""
    test: Callable[[Facts], object]
    without: Callable[[Facts], Case | None]
    degenerate: bool = False
    """Whether a library may refuse such a case on purpose."""
    awkward: bool = False
    """Whether such a case is valid and not rare, and yet some libraries say that they refuse it."""
    is_only_refused: bool = False
    """Whether it can be the scope of nothing but a deliberate refusal or a decline."""
    advice: Mapping[str, object] = field(default_factory=dict)
    """Keywords of `check` that may keep such cases away."""

    def __repr__(self) -> str:
        return f"Property({self.name!r})"

    def holds(self, setting: Setting, case: Case) -> bool:
        return bool(self.test(Facts(setting, case)))

    def remove(self, setting: Setting, case: Case) -> Case | None:
        """A near and fair case without the property. None if it is absent, or cannot be removed."""
        facts = Facts(setting, case)
        other = self.without(facts) if self.test(facts) else None
        removed = other and not self.holds(setting, other) and is_fair(setting, other)
        return other if removed else None
