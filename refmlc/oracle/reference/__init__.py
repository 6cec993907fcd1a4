"""The types that the rest of the oracle is written in, and the right answer to a case."""

from refmlc.oracle.reference.case import Case, Stage
from refmlc.oracle.reference.function import FitReference, Reference, Returns
from refmlc.oracle.reference.kind import Axes, Axis, Holds, Kind, Task
from refmlc.oracle.reference.number_type import FLOAT32, FLOAT64, NUMBER_TYPES, Dtype, NumberType
from refmlc.oracle.reference.option import Option
from refmlc.oracle.reference.own import ReferenceFailure
from refmlc.oracle.reference.setting import Setting

__all__ = [
    "FLOAT32",
    "FLOAT64",
    "NUMBER_TYPES",
    "Axes",
    "Axis",
    "Case",
    "Dtype",
    "FitReference",
    "Holds",
    "Kind",
    "NumberType",
    "Option",
    "Reference",
    "ReferenceFailure",
    "Returns",
    "Setting",
    "Stage",
    "Task",
]
