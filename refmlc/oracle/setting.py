"""What is being checked: a reference, its options, and how the candidate takes its input."""

import struct
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal, cast

from refmlc.core.errors import InputError
from refmlc.core.inputs import (
    Domain,
    plain,
    read_choice,
    read_flag,
    read_label,
    read_labels,
    read_number,
    read_numbers,
    read_whole,
)
from refmlc.core.inputs.sequences import is_collection
from refmlc.oracle.catalog import Entry, Task, find_entry
from refmlc.oracle.values import Value, leaves, numbers, rows, to_value

Dtype = Literal["float64", "float32"]

USUAL_ROWS = 200_000
MOST_ROWS = 5_000_000
MOST_WIDTH = 1000
FLAGS = "probabilities", "weighted", "batched"


@dataclass(frozen=True)
class Setting:
    """The keywords of `check`, read and completed."""

    entry: Entry
    task: Task
    options: Mapping[str, object]
    dtype: Dtype = "float64"
    probabilities: bool = False
    weighted: bool = False
    batched: bool = False
    seed: int = 0
    max_rows: int = USUAL_ROWS
    arities: tuple[int, ...] = ()
    """How many arguments the candidate can be given, most first. Some have defaults."""
    signed: bool = False
    """Whether binary labels are written -1 and 1."""

    @property
    def keywords(self) -> dict[str, object]:
        """The keywords of `check` that give this setting, less those at their defaults."""
        usual = Setting(self.entry, natural_task(self.entry, self.options), {})
        names = "task", "dtype", *FLAGS, "seed", "max_rows"
        own = {name: getattr(self, name) for name in names}
        return {k: v for k, v in own.items() if v != getattr(usual, k)} | dict(self.options)

    def option(self, name: str) -> object:
        """An option as given, or else its default, or None if the reference lacks it."""
        parameter = self.entry.parameters.get(name)
        default = parameter and parameter.default is not parameter.empty and parameter
        return self.options.get(name, default.default if default else None)

    def held(self, values: list[float]) -> list[float]:
        """The nearest numbers that the dtype holds."""
        if self.dtype == "float64":
            return values
        layout = f"{len(values)}f"
        return list(struct.unpack(layout, struct.pack(layout, *values)))

    @cached_property
    def labels(self) -> list[float]:
        """The classes or columns that the options name, in their order; or none."""
        named = self.options.get("labels", self.options.get("tree"))
        if named is None or self.entry.kinds[0] == "decisions":
            return []
        return leaves(to_value(named))

    @cached_property
    def pair(self) -> list[float]:
        """The negative and the positive label of a binary task."""
        positive = self.options.get("pos_label")
        if len(self.labels) == 2 and {*self.labels} != {0, 1}:
            return sorted(self.labels, key=lambda label: label == positive)
        if positive is None or positive == 1:
            return [-1 if self.signed else 0, 1]
        return numbers([f"not {positive}" if isinstance(positive, str) else 1, positive])

    @cached_property
    def width(self) -> int | None:
        """How many classes or labels every case must have, if an option fixes that."""
        if self.labels and self.task == "multiclass":
            return len(self.labels)
        for name in ("cost_matrix", "code", "thresholds"):
            if isinstance(table := self.options.get(name), list):
                return len(table)
        for name in ("order", "orders", "subsets"):
            if self.options.get(name) is not None:
                return len({*leaves(to_value(self.options[name]))})
        return None

    @property
    def least_width(self) -> int:
        """The fewest columns that the options make sense for."""
        if self.task == "multilabel":
            named = [*self.labels, *numbers([self.options.get(name, 0) for name in "ab"])]
            return 1 + max((k for k in named if isinstance(k, int)), default=0)
        return 1


def read_setting(
    reference: object,
    *,
    task: object = None,
    dtype: object = "float64",
    seed: object = 0,
    max_rows: object = None,
    **keywords: object,
) -> Setting:
    """The keywords of `check`, refused here if they cannot work."""
    entry = find_entry(reference)
    flags = {name: read_flag(keywords.pop(name, False), name) for name in FLAGS}
    options = {name: _read_option(entry, name, value) for name, value in keywords.items()}
    for name in entry.options:
        if entry.parameters[name].default is entry.parameters[name].empty and name not in options:
            raise InputError(f"{entry.name} needs the option {name}=")
    for name in ("weighted", "batched"):
        if flags[name] and "sample_weight" not in entry.parameters:
            raise InputError(f"{name} is True, but {entry.name} is not a sum over rows")
    if flags["batched"] and entry.result == "predictions":
        raise InputError(f"batched is True, but {entry.name} is a fit, not a streaming metric")
    setting = Setting(
        entry,
        natural_task(entry, options) if task is None else read_choice(task, "task", entry.tasks),
        options,
        cast(Dtype, read_choice(dtype, "dtype", ("float64", "float32"))),
        seed=read_whole(seed, "seed"),
        max_rows=USUAL_ROWS if max_rows is None else read_whole(max_rows, "max_rows", 1, MOST_ROWS),
        arities=(max(possible_arities(entry, options, passing_options=False)),),
        **flags,
    )
    _require_no_chance(setting)
    if max(setting.least_width, setting.width or 0) > MOST_WIDTH:
        raise InputError(f"the options need over {MOST_WIDTH:,} classes or labels; check on fewer")
    if (
        setting.option("average") == "binary"
        and setting.task != "binary"
        and not options.get("multi_class")
    ):
        raise InputError(f"task is {setting.task!r}, so pass average= too: 'macro', for instance")
    return setting


def _read_cut(value: object, name: str) -> object:
    cuts = plain(value)
    if is_collection(cuts) and name == "thresholds":
        return read_numbers(cuts, name, THRESHOLD)
    return read_number(cuts, name, THRESHOLD)


THRESHOLD = Domain("a number within ±1e30, to be checked", -1e30, 1e30)
READERS: dict[str, Callable[[object, str], object]] = {
    "labels": lambda value, name: read_labels(value, name).values,
    "pos_label": read_label,
    "n_bins": partial(read_whole, low=1, high=1_000_000),
    "threshold": _read_cut,
    "thresholds": _read_cut,
}
"""For the options that the cases use before the reference has seen them."""


def _read_option(entry: Entry, name: str, value: object) -> object:
    if name == "sample_weight":
        raise InputError("the cases bring their own sample_weight; ask for it with weighted=True")
    if name not in entry.options and name not in entry.arguments[_data_count(entry) :]:
        known = "task", "dtype", *FLAGS, "seed", "max_rows", *entry.options
        raise InputError(
            f"{name} is not a keyword of check or an option of {entry.name}; those are "
            + ", ".join(dict.fromkeys(one for one in known if one != "sample_weight"))
        )
    if name in READERS and value is not entry.parameters[name].default:
        return READERS[name](value, name)
    value = plain(value)
    return to_value(value) if isinstance(value, Iterator | list | tuple | range) else value


def _data_count(entry: Entry) -> int:
    """How many arguments are data. The rest, such as a threshold, may be given as options."""
    settings = "thresholds", "cost", "cost matrix", "column", "real"
    return sum(kind not in settings for kind in entry.kinds)


def possible_arities(
    entry: Entry, options: Mapping[str, object], *, passing_options: bool
) -> list[int]:
    """How many arguments a call can have: those with a default or an option can be left out."""
    needed = [
        name not in options
        and (name not in entry.parameters or (p := entry.parameters[name]).default is p.empty)
        for name in entry.arguments
    ]
    fewest = max((at + 1 for at, need in enumerate(needed) if need), default=0)
    free = [passing_options or name not in options for name in entry.arguments]
    return [n for n in range(len(needed), fewest - 1, -1) if n == fewest or free[n - 1]]


def natural_task(entry: Entry, options: Mapping[str, object]) -> Task:
    """The task that the options imply, or else the reference's first."""
    implied: Task = entry.tasks[0]
    average = options.get("average", "binary")
    if average == "samples":
        implied = "multilabel"
    elif options.get("multi_class"):
        implied = "multiclass"
    elif average != "binary":
        implied = "multilabel" if "scores" in entry.kinds else "multiclass"
    elif len(rows(options.get("labels") or [])) > 2 and "average" not in entry.parameters:
        implied = "multiclass"
    return implied if implied in entry.tasks else entry.tasks[0]


def _require_no_chance(setting: Setting) -> None:
    """A candidate cannot know the reference's random choices, so they must be options."""
    for name in ("orders", "subsets", "tree"):
        if name in setting.entry.parameters and setting.option(name) is None:
            raise InputError(
                f"{setting.entry.name} draws its {name} at random, which a candidate cannot know;"
                f" pass {name}= to check, and use the same in the candidate"
            )
    if setting.option("code") in ("dense", "sparse"):
        raise InputError(
            "fit_output_code draws this code book at random, which a candidate cannot know;"
            " pass code= to check, as a matrix, 'exhaustive' or 'one-vs-rest'"
        )
    if setting.option("folds") is not None:
        raise InputError("folds are drawn at random, which a candidate cannot know; leave it out")


TYPICAL: dict[str, Value] = {
    "beta": 2,
    "code": [[1, 1, 1, 1], [-1, -1, 1, 0], [-1, 1, -1, 1], [1, -1, -1, -1]],
    "orders": [[0, 1, 2], [1, 2, 0], [2, 1, 0]],
    "subsets": [[0, 1], [1, 2], [2, 0], [3]],
    "tree": [[0, 3], [1, 2]],
}


def typical_options(entry: Entry, task: Task) -> dict[str, object]:
    """The fewest options with which a reference can be checked on a task."""
    options: dict[str, object] = {k: v for k, v in TYPICAL.items() if k in entry.options}
    if "average" in entry.options and task != "binary":
        options["average"] = "macro"
    return options
