"""The names of findings, other than those of the rival definitions."""

from enum import Enum

from refmlc.oracle import conventions
from refmlc.oracle.cases.properties import EXTREME_WEIGHTS, PROPERTIES, Property
from refmlc.oracle.reference import Setting

STOPS = "stops"
JUDGED_TOO_FEW = "judged-too-few"
NEVER_ALLOWED = STOPS, JUDGED_TOO_FEW

UNREPEATABLE = "unrepeatable"
CONSTANT_FACTOR = "constant-factor"
WRONG_PENALTY = "wrong-penalty"
UNDEFINED_BY_CASE = "zero-division-by-case"


class Symptom(Enum):
    """How an answer fails. Each value is its finding's name when no property bounds it."""

    ACCIDENT = "raises"
    NO_VALUE = "no-value"
    DECLINE = "declines"
    SHAPE = "wrong-shape"
    VALUE = "wrong-value"
    INVENTED = "value-where-undefined"
    SLIP = "raises-where-undefined"

    @property
    def is_where_undefined(self) -> bool:
        """Whether it shows only where the reference has no value, which is scope enough."""
        return self in (Symptom.INVENTED, Symptom.SLIP)

    def name_within(self, scope: Property | None) -> str:
        """The name of the finding for this symptom on the cases with some property."""
        if scope is None:
            return self.value
        if self is Symptom.DECLINE:
            return f"declines-{scope.name}"
        if self is Symptom.NO_VALUE and scope.degenerate:
            return refusal_of(scope)
        return f"{'wrong' if self is Symptom.VALUE else self.value}-with-{scope.name}"

    def is_excused_by(self, scope: Property | None) -> bool:
        """Whether it is a refusal on purpose of degenerate input."""
        on_purpose = self in (Symptom.NO_VALUE, Symptom.DECLINE)
        return on_purpose and scope is not None and scope.degenerate

    def is_wrong_within(self, scope: Property | None) -> bool:
        return self is not Symptom.DECLINE and not self.is_excused_by(scope)

    def can_have(self, scope: Property | None) -> bool:
        """Whether a finding can have this symptom and scope."""
        if self is Symptom.DECLINE:
            return scope is not None
        if scope is None:
            return True
        if self.is_where_undefined or scope is EXTREME_WEIGHTS:  # The latter is an imprecision.
            return False
        return self is Symptom.NO_VALUE or not scope.is_only_refused


def refusal_of(scope: Property) -> str:
    """The name of the convention of refusing the cases with a property."""
    return f"refuses-{scope.name}"


class Imprecision(Enum):
    """How digits are lost. Each value is its finding's name."""

    GENERAL = "loses-digits"
    SINGLE = "single-precision"
    TINY = "loses-tiny-results"
    EXTREME_WEIGHTS = "extreme-weights"


SCOPE_OF = {
    symptom.name_within(scope): scope
    for symptom in Symptom
    for scope in (None, *PROPERTIES)
    if symptom.can_have(scope)
} | {refusal_of(scope): scope for scope in PROPERTIES if scope.awkward}
"""The name of each fault, refusal and decline, and the property that bounds it."""


def possible_names(setting: Setting) -> set[str]:
    """Every name that a finding can have in a setting, if its cases have each property."""
    inexact = not setting.is_exact
    applies = {
        UNREPEATABLE: True,
        CONSTANT_FACTOR: inexact,
        WRONG_PENALTY: setting.is_fit and inexact,
        UNDEFINED_BY_CASE: "zero_division" not in setting.options,
        Imprecision.GENERAL.value: inexact,
        Imprecision.TINY.value: inexact,
        Imprecision.SINGLE.value: inexact and not setting.number.narrow,
        Imprecision.EXTREME_WEIGHTS.value: setting.weighted,
    }
    return {*SCOPE_OF, *filter(applies.__getitem__, applies), *conventions.names(setting)}
