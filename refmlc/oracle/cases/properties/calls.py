"""Properties of the calls on a streaming metric, and of the scores that stand for predictions."""

from collections.abc import Callable

from refmlc.oracle.cases.as_given import cut_of, has_a_score_per_class, scores_of
from refmlc.oracle.cases.properties.facts import Facts, Property
from refmlc.oracle.reference import Case
from refmlc.oracle.reference.case import Extra
from refmlc.oracle.reference.values import leaves, rows

NARROW_LOGITS, NARROW_PROBABILITIES = 1.0, 0.3
SATURATING_LOGIT = 15.0


def _of_call(extra: Extra, name: str, phrase: str, cure: str, *beside: Extra) -> Property:
    def without(facts: Facts) -> Case:
        return facts.case._replace(calls=tuple(call for call in facts.case.calls if call != extra))

    return Property(
        name, phrase, cure, lambda facts: {extra, *beside} <= {*facts.case.calls}, without
    )


RESET = _of_call("reset", "reset", "it is used again after a reset", "it is not reset")
MERGE = _of_call("merge", "merge", "another is merged into it", "nothing is merged")
READ_BEFORE_RESET = _of_call(
    "read", "read-before-reset", "it is read and then reset", "no reading precedes a reset", "reset"
)
READ_BEFORE_MERGE = _of_call(
    "read",
    "read-before-merge",
    "it is read and then merged",
    "no reading precedes a merge",
    "merge",
)
READS = _of_call("read", "reads", "it is read along the way", "it is read only at the end")


def _of_scores(name: str, phrase: str, cure: str, test: Callable[[Facts], bool]) -> Property:
    return Property(
        name,
        phrase,
        cure,
        lambda facts: facts.case.scores and facts.setting.form.predictions and test(facts),
        lambda facts: facts.case._replace(scores=None),
    )


def _is_narrow(facts: Facts) -> bool:
    setting, scores = facts.setting, scores_of(facts.setting, facts.case)
    if has_a_score_per_class(setting):
        margins = [ranked[-1] - ranked[-2] for ranked in map(sorted, rows(scores))]
    else:
        cut = cut_of(setting)
        margins = [abs(score - cut) for score in leaves(scores)]
    return min(margins) < (NARROW_LOGITS if setting.form.takes_logits else NARROW_PROBABILITIES)


NARROW_DECISIONS = _of_scores(
    "narrow-decisions",
    "a score is near the threshold or its rival",
    "every score is far from the threshold and its rivals",
    _is_narrow,
)
NEGATIVE_BEST = _of_scores(
    "negative-best",
    "no logit of a row is above 0",
    "each row has a positive logit",
    lambda facts: (
        has_a_score_per_class(facts.setting)
        and min(map(max, rows(scores_of(facts.setting, facts.case)))) <= 0
    ),
)
SURE_DECISIONS = _of_scores(
    "sure-decisions",
    "a logit is large enough to saturate a sigmoid",
    "every logit is small",
    lambda facts: max(map(abs, leaves(scores_of(facts.setting, facts.case)))) > SATURATING_LOGIT,
)
