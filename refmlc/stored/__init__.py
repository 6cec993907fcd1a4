"""How a model is pickled: as a version, the name of its kind, and its fields.

A pickle names nothing of this package but `refmlc.stored.restore`, so modules are free to move.
To rename a kind or a field, raise `VERSION` and teach `restore` the step from the last one.
"""

import sys
from collections.abc import Callable, Mapping
from dataclasses import Field, fields
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import ClassVar

from refmlc.core.errors import InputError

VERSION = 2

KINDS: dict[str, type["Stored"]] = {}

OLD_CLASSES = ("Constant", "Fitted", "Split", "SetChooser")
"""What a pickle of version 1 names, and is not there to be found."""


class Stored:
    """A dataclass that pickles by name. Its fields hold plain data, or more of its like."""

    __dataclass_fields__: ClassVar[dict[str, Field[object]]]

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("refmlc."):
            KINDS[cls.__name__] = cls

    def __reduce__(self) -> tuple[Callable[..., "Stored"], tuple[object, ...]]:
        kind, name = type(self), type(self).__name__
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return restore, (VERSION, name if KINDS.get(name) is kind else kind, values)

    def __setstate__(self, state: dict[str, object]) -> None:
        """Only a pickle of version 1 comes this way."""
        from refmlc.stored.version_1 import upgraded

        vars(self).update(upgraded(type(self).__name__, state, partial(restore, 2)))


def restore(version: int, kind: str | type[Stored], values: Mapping[str, object]) -> Stored:
    """What a pickle calls. A class of the user's own comes as itself, and ours by name."""
    if kind not in KINDS:  # A kind is known once its package has been imported.
        for package in ("linear", "multiclass", "multilabel"):
            import_module(f"refmlc.{package}")
    if version > VERSION or (isinstance(kind, str) and kind not in KINDS):
        raise InputError(
            f"this {kind} was pickled by a later refmlc, in version {version} of the format;"
            " upgrade refmlc to open it"
        )
    model = object.__new__(KINDS[kind] if isinstance(kind, str) else kind)
    vars(model).update(values)
    return model


def answer_to_old_names(*modules: str) -> None:
    """Let `pickle` find the old classes in the old modules, without loading them until it does."""
    for path in modules:
        vars(sys.modules.setdefault(path, ModuleType(path)))["__getattr__"] = _old_class


def _old_class(name: str) -> object:
    if name not in OLD_CLASSES:
        raise AttributeError(name)
    from refmlc.stored import version_1

    return KINDS.get(name) or vars(version_1)[name]
