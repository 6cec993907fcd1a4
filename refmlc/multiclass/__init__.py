"""Strategies that reduce K classes to binary problems."""

from refmlc.multiclass.boundary import Hyperplane, decision_boundary
from refmlc.multiclass.nested_dichotomy import NestedDichotomyModel, fit_nested_dichotomy
from refmlc.multiclass.one_vs_one import OneVsOneModel, fit_one_vs_one
from refmlc.multiclass.one_vs_rest import OneVsRestModel, fit_one_vs_rest
from refmlc.multiclass.output_code import OutputCodeModel, fit_output_code
from refmlc.stored import answer_to_old_names

answer_to_old_names("refmlc.multiclass.fitted", "refmlc.multiclass.splits")

__all__ = [
    "Hyperplane",
    "NestedDichotomyModel",
    "OneVsOneModel",
    "OneVsRestModel",
    "OutputCodeModel",
    "decision_boundary",
    "fit_nested_dichotomy",
    "fit_one_vs_one",
    "fit_one_vs_rest",
    "fit_output_code",
]
