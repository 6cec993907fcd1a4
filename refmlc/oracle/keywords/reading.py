"""Reading the keywords of `check` into a setting, and refusing those that cannot work."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import cast

from refmlc.core.errors import InputError
from refmlc.core.inputs import read_callable, read_choice, read_flag, read_whole
from refmlc.oracle.cases.sizes import most_rows
from refmlc.oracle.catalog import find_reference
from refmlc.oracle.catalog.variants import varied
from refmlc.oracle.keywords.candidate_form import read_form, require_a_fitting_form
from refmlc.oracle.reference import NUMBER_TYPES, Reference, Setting
from refmlc.oracle.reference.form import FORM_KEYWORDS
from refmlc.oracle.reference.kind import TRUTHS
from refmlc.oracle.reference.option import AVERAGE, LABELS, MULTI_CLASS, read_plainly
from refmlc.oracle.reference.own import own_reference
from refmlc.oracle.reference.setting import FLAGS, USUAL_ROWS, natural_task
from refmlc.oracle.reference.values import numbers

MOST_ROWS = 5_000_000
MOST_WIDTH = 1000
KEYWORDS = (
    "task",
    "dtype",
    *FLAGS,
    "seed",
    "max_rows",
    "like",
    "assume",
    "ignore_index",
    *FORM_KEYWORDS,
)


def read_setting(
    reference: object,
    *,
    like: object = None,
    assume: object = None,
    task: object = None,
    dtype: object = "float64",
    seed: object = 0,
    max_rows: object = None,
    **keywords: object,
) -> Setting:
    """The keywords of `check`, refused here if they cannot work."""
    found, bound = _read_reference(reference, like)
    flags = {name: read_flag(keywords.pop(name, False), name) for name in FLAGS}
    form, keywords = read_form(found, keywords)
    found = varied(
        found, gradient=form.gradient and not found.is_gradient, soft_targets=flags["soft_targets"]
    )
    given = _read_options(found, bound | keywords)
    options = {name: value for name, value in given.items() if name in found.parameters}
    setting = Setting(
        found,
        natural_task(found, given) if task is None else read_choice(task, "task", found.tasks),
        options,
        NUMBER_TYPES[read_choice(dtype, "dtype", tuple(NUMBER_TYPES))],
        seed=read_whole(seed, "seed"),
        max_rows=USUAL_ROWS if max_rows is None else read_whole(max_rows, "max_rows", 1, MOST_ROWS),
        rows_required=max_rows is not None,
        arities=(max(possible_arities(found, options, passing_options=False)),),
        assume=None if assume is None else _read_function(assume, "assume"),
        cues={name: value for name, value in given.items() if name not in options},
        form=form,
        stream=None,
        **flags,
    )
    for require in REQUIREMENTS:
        require(setting)
    return setting


def with_keywords(setting: Setting, keywords: Mapping[str, object]) -> Setting:
    """The setting that further keywords would give, for the same candidate."""
    other = read_setting(setting.reference, **{**setting.keywords, **keywords})
    if setting.stream:
        other = replace(other, batched=True, stream=setting.stream)
    return replace(other, arities=setting.arities, signed=setting.signed, assume=setting.assume)


def keywords_among(parameters: Mapping[str, object]) -> dict[str, object]:
    """The keywords that `check` or one of its kin was given, out of its local variables.

    Each of them lists the keywords in its signature, which type checkers and `help` read.
    """
    named = {name: parameters[name] for name in KEYWORDS if parameters[name] is not None}
    return named | cast(dict[str, object], parameters["options"])


def _read_function(value: object, name: str) -> Callable[..., object]:
    return cast(Callable[..., object], read_callable(value, name))


def _read_reference(reference: object, like: object) -> tuple[Reference, dict[str, object]]:
    """The reference, and the options that a `partial` has bound to it."""
    bound: dict[str, object] = {}
    if isinstance(reference, partial) and not reference.args:
        bound, reference = dict(reference.keywords), reference.func
    if like is None:
        return find_reference(reference), bound
    lender = find_reference(like, "like")
    if reference is lender.function:
        return lender, bound
    return own_reference(_read_function(reference, "reference"), lender), bound


def _read_options(reference: Reference, keywords: Mapping[str, object]) -> dict[str, object]:
    """The options that differ from their defaults."""
    steering = {option.name: option for option in reference.steered_by}
    named = zip(reference.argument_names, reference.arguments)
    fixable = [name for name, kind in named if kind.is_setting]
    known = dict.fromkeys([*fixable, *reference.options, *steering])
    known.pop("sample_weight", None)
    options = {}
    for name, value in keywords.items():
        if name == "sample_weight":
            raise InputError(
                "the cases bring their own sample_weight; ask for it with weighted=True"
            )
        if name not in known:
            raise InputError(
                f"{name} is not a keyword of check or an option of {reference.name}; those are "
                + ", ".join(dict.fromkeys([*KEYWORDS, *known]))
            )
        parameter = reference.parameters.get(name)
        default = parameter.default if parameter else None
        if value is not default or (name in fixable and value is not None):
            read = (steering[name].read if name in steering else read_plainly)(value, name)
            # An argument that is fixed at its default is still fixed.
            if name in fixable or not _is_same(read, default):
                options[name] = read
    return options


def _is_same(value: object, default: object) -> bool:
    alike = type(value) is type(default) or {type(value), type(default)} <= {int, float}
    return alike and value == default


def _require_options(setting: Setting) -> None:
    for name in setting.reference.required_options:
        if name not in setting.options:
            raise InputError(f"{setting.reference.name} needs the option {name}=")
    steering = setting.steering
    unaveraged = AVERAGE.name not in setting.options and not steering.get(MULTI_CLASS)
    if unaveraged and setting.reference.needs_average(setting.task):
        raise InputError(f"task is {setting.task!r}, so pass average= too: 'macro', for instance")


def _require_rows_to_weigh(setting: Setting) -> None:
    reference = setting.reference
    if setting.weighted and reference.is_own and not reference.takes_weights:
        raise InputError(f"weighted is True, but {reference.name} does not take sample_weight")
    for name, wanted in (("weighted", setting.weighted), ("batched", setting.batched)):
        if wanted and not (reference.takes_weights or (reference.is_own and any(setting.rowwise))):
            raise InputError(f"{name} is True, but {reference.name} is not a sum over rows")
    if setting.batched and setting.is_fit:
        raise InputError(f"batched is True, but {reference.name} is a fit, not a streaming metric")
    if setting.batched and setting.form.gradient:
        raise InputError("batched is True, but a gradient is taken of one batch")


def _require_no_chance(setting: Setting) -> None:
    for option, value in setting.steering.items():
        if option.is_random(value) and not setting.reference.is_own:
            raise InputError(
                f"{setting.reference.name} draws its {option.name} at random, which a candidate"
                f" cannot know; {option.remedy}"
            )


def _require_usable_labels(setting: Setting) -> None:
    if len(setting.pair) < 2:
        raise InputError(
            f"pos_label is {setting.pair[0]!r}; name the other class too, with labels="
        )
    if LABELS.name not in setting.cues:  # A reference that takes labels refuses bad ones itself.
        return
    labels, name = setting.labels, setting.reference.name
    if setting.task == "binary" and not setting.is_one_row and len(labels) != 2:
        raise InputError(f"labels has length {len(labels)}, but this check of {name} is binary")
    positional = setting.columns_are_classes or setting.is_one_row or setting.task == "multilabel"
    if positional and labels != list(range(len(labels))):
        raise InputError(f"{name} numbers its columns from 0, so labels must be range(K)")


def _require_room_for_padding(setting: Setting) -> None:
    at, ignored = setting.place(*TRUTHS), setting.ignore_index
    if ignored is None:
        return
    if at is None or not setting.rowwise[at]:
        raise InputError(
            f"ignore_index is given, but {setting.reference.name} has no rows of truth"
        )
    if setting.task != "multiclass" and ignored in setting.pair:
        raise InputError(f"ignore_index is {ignored!r}, which is one of the two labels")
    if setting.soft_targets and setting.held(numbers([ignored])) != [ignored]:
        raise InputError(
            f"ignore_index is {ignored!r}, which a target in {setting.dtype} cannot be"
        )


def _require_reachable_size(setting: Setting) -> None:
    if max(setting.least_width, setting.width or 0, setting.cut + 1) > MOST_WIDTH:
        raise InputError(f"the options need over {MOST_WIDTH:,} classes or labels; check on fewer")
    if setting.rows_required and setting.max_rows > most_rows(setting):
        raise InputError(
            f"max_rows is {setting.max_rows:,}, but this check of {setting.reference.name} can"
            f" reach at most {most_rows(setting):,} rows; pass that, or leave max_rows out"
        )


REQUIREMENTS: tuple[Callable[[Setting], None], ...] = (
    _require_options,
    _require_rows_to_weigh,
    _require_no_chance,
    _require_usable_labels,
    _require_room_for_padding,
    _require_reachable_size,
    require_a_fitting_form,
)


def possible_arities(
    reference: Reference, options: Mapping[str, object], *, passing_options: bool
) -> list[int]:
    """How many arguments a call can have: those with a default or an option can be left out."""
    names = reference.argument_names
    needed = [name not in options and reference.needs(name) for name in names]
    fewest = max((at + 1 for at, need in enumerate(needed) if need), default=0)
    free = [passing_options or name not in options for name in names]
    return [n for n in range(len(needed), fewest - 1, -1) if n == fewest or free[n - 1]]
