"""Conventions that only a candidate of some form can have."""

from refmlc.oracle.cases.as_given import cut_of, from_scores, has_a_score_per_class, scores_of
from refmlc.oracle.reference import Case, Holds, Setting
from refmlc.oracle.reference.convention import Call, Convention, Family, Layer, Model, Unrounded
from refmlc.oracle.reference.values import laid_out_like, leaves, numbers, rows


def _below_if_level(setting: Setting, case: Case) -> Case:
    """The case with each score that is on the threshold moved under it."""
    scores, cut = scores_of(setting, case), cut_of(setting)
    moved = laid_out_like(scores, [cut - 1 if score == cut else score for score in leaves(scores)])
    return from_scores(setting, case.with_argument(setting.place(Holds.PREDICTIONS) or 0, moved))


def _thresholds(setting: Setting) -> list[Convention]:
    if not setting.form.predictions or has_a_score_per_class(setting):
        return []
    summary = "a score is positive when it is > the threshold, not ≥"
    return [
        Convention(
            "strict-threshold", summary, lambda model, call: model(call), recast=_below_if_level
        )
    ]


def _shifted(model: Model, call: Call) -> Unrounded:
    table, judged = rows(model(call))
    given = call.answer
    if not isinstance(given, list) or len(given) != len(table):
        return [table, judged]
    shifted = []
    for row, other in zip(rows(table), given):
        is_alike = isinstance(other, list) and other and isinstance(other[0], int | float)
        shift = numbers(other)[0] - row[0] if is_alike else 0.0
        shifted.append([score + shift for score in row])
    return [shifted, judged]


def _shifts(setting: Setting) -> list[Convention]:
    reference = setting.reference
    is_softmax = setting.task == "multiclass" and getattr(reference, "has_solver", False)
    if not is_softmax or setting.form.method != "decision_function":
        return []
    summary = "a row's scores all differ by one number, which changes no probability"
    return [Convention("shifted-scores", summary, _shifted, needs_answer=True)]


FORMS = Family(Layer.TIES, _thresholds), Family(Layer.SCALE, _shifts)
"""These apply whatever the reference is."""
