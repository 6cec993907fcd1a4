"""The reference that settles what a classifier or a metric should have returned."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from refmlc import exact as exact
from refmlc import formulas, metrics
from refmlc.core import errors
from refmlc.core.errors import *
from refmlc.formulas import *
from refmlc.metrics import *

__version__ = "0.3.0"

# The models are half of the code and most programs fit none, so they load on first use.
if _TYPE_CHECKING:
    from refmlc import linear as linear
    from refmlc import multiclass as multiclass
    from refmlc import multilabel as multilabel
    from refmlc.linear import *
    from refmlc.multiclass import *
    from refmlc.multilabel import *
else:

    def _with_models() -> dict[str, object]:
        if "__all__" not in globals():
            names = "linear", "multiclass", "multilabel"
            models = [_import_module(f"refmlc.{name}") for name in names]
            parts = errors, formulas, metrics, *models
            globals().update({name: vars(part)[name] for part in models for name in part.__all__})
            globals()["__all__"] = sorted(name for part in parts for name in part.__all__)
        return globals()

    def __getattr__(name: str) -> object:
        if name not in _with_models():
            raise AttributeError(f"module 'refmlc' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return list(_with_models())
