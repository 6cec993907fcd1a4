"""Exact algebra, for what no precision can settle: σ(1) + σ(−1) is exactly 1.

A number is rewritten as a sum of quotients of polynomials in e, logarithms and roots, with
rational coefficients. Terms that are equal then cancel exactly, and what is left is enclosed
again. Each rewriting is an identity, so a cancellation that is missed leaves a number unsettled
and never wrong.
"""

import math
from fractions import Fraction

from refmlc.core.number import enclosures
from refmlc.core.number.forms import (
    ONE,
    UNIT,
    Atom,
    E,
    Form,
    Monomial,
    Polynomial,
    Rational,
    Terms,
    constant,
    enclose_terms,
    power_of,
)

SMALL_PRIMES = 2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47
SIGN_BITS = 1280
MOST_WHOLE_POWER = 1 << 16


class TooLongError(ArithmeticError):
    """The algebra has used up the work that it is allowed."""


class Algebra:
    """Arithmetic on forms, within a budget of work."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.most_bits = 1 << 18

    def given(self, value: Fraction) -> Form:
        """A constant. Coefficients may grow with the lengths of these, but not by doubling."""
        self.most_bits += 4 * _length(value)
        return constant(value)

    def _spend(self, work: int) -> None:
        self.budget -= work
        if self.budget < 0:
            raise TooLongError

    def _include(self, form: Form, denominator: Polynomial, terms: Terms, factor: Rational) -> None:
        """Add factor·terms/denominator to a form that is being built."""
        self._spend(len(terms))
        numerator = form.setdefault(denominator, {})
        for monomial, coefficient in terms.items():
            if total := numerator.pop(monomial, 0) + factor * coefficient:
                if _length(total) > self.most_bits:
                    raise TooLongError
                numerator[monomial] = total
        if not numerator:
            del form[denominator]

    def add(self, *forms: Form) -> Form:
        result: Form = {}
        for form in forms:
            for denominator, terms in form.items():
                self._include(result, denominator, terms, 1)
        return result

    def negate(self, x: Form) -> Form:
        return self.multiply(x, constant(-1))

    def subtract(self, x: Form, y: Form) -> Form:
        return self.add(x, self.negate(y))

    def dot(self, *factors: Form) -> Form:
        return self.add(*map(self.multiply, factors, factors[len(factors) // 2 :]))

    def same(self, x: Form, *equals: Form) -> Form:
        return x

    def multiply(self, x: Form, y: Form) -> Form:
        quotients = []
        for first, left in x.items():
            for second, right in y.items():
                below = self._product(dict(first), dict(second))
                quotients.append(self._quotient(self._product(left, right), below))
        return self.add(*quotients)

    def divide(self, x: Form, y: Form) -> Form:
        numerator, denominator = self._single_quotient(y)
        return self.multiply(x, self._quotient(denominator, numerator))

    def exp(self, x: Form) -> Form:
        """The exponential of a sum is a product, and e^(c·log P) is P^c."""
        result = constant(1)
        for denominator, terms in x.items():
            for monomial, coefficient in terms.items():
                atom = Atom(enclosures.exp, frozenset({(monomial, 1)}), denominator)
                whole, base = math.floor(coefficient), _base(atom)
                if base is None or abs(whole) > MOST_WHOLE_POWER:
                    factor = power_of(atom, coefficient)
                else:
                    powers = self._monomial({atom: coefficient - min(whole, 0)})
                    factor = self._quotient(powers, self._monomial({atom: -min(whole, 0)}))
                result = self.multiply(result, factor)
        return result

    def log(self, x: Form) -> Form:
        numerator, denominator = self._single_quotient(x)
        return self.subtract(self._log_of_size(numerator), self._log_of_size(denominator))

    def sqrt(self, x: Form) -> Form:
        return self.exp(self.multiply(constant(Fraction(1, 2)), self.log(x)))

    def combined(self, x: Form) -> Form:
        """The same number over one denominator, where more can cancel."""
        numerator, denominator = self._single_quotient(x)
        # Only positive powers of roots are multiplied out, so (1/√P)² needs a P above and below.
        lift: dict[Atom, Rational] = {}
        for monomial in (*numerator, *denominator):
            for atom, power in monomial:
                if power < 0 and _base(atom):
                    lift[atom] = max(lift.get(atom, 0), math.ceil(-power))
        if lift:
            numerator, denominator = self._lifted(numerator, lift), self._lifted(denominator, lift)
        return self._quotient(numerator, denominator)

    def _lifted(self, terms: Terms, lift: dict[Atom, Rational]) -> Terms:
        result: Form = {}
        for monomial, coefficient in terms.items():
            powers = lift | {atom: power + lift.get(atom, 0) for atom, power in monomial}
            self._include(result, ONE, self._monomial(powers), coefficient)
        return result.get(ONE, {})

    def _log_of_size(self, terms: Terms) -> Form:
        """log ∣terms∣ = log ∣largest term∣ + log ∣1 + the rest, divided by it∣."""
        monomial, coefficient = _largest(terms)
        parts = [_log_of_integer(abs(coefficient.numerator))]
        parts.append(self.negate(_log_of_integer(coefficient.denominator)))
        exponentials = [
            (atom, power) for atom, power in monomial if atom.function is enclosures.exp
        ]
        for atom, power in exponentials:
            argument = self._quotient(dict(atom.numerator or ()), dict(atom.denominator or ()))
            parts.append(self.multiply(argument, constant(power)))
        rest = self._product(terms, _inverse(frozenset(exponentials), coefficient))
        if rest != {UNIT: 1}:
            direction = enclosures.sign(enclose_terms(rest.items(), SIGN_BITS))
            positive = frozenset((term, direction * size) for term, size in rest.items())
            parts.append(power_of(Atom(enclosures.log, positive, ONE)))
        return self.add(*parts)

    def _monomial(self, powers: dict[Atom, Rational]) -> Terms:
        """A product of powers. The whole part of a power of a root is multiplied out."""
        for atom, power in powers.items():
            if 1 <= power <= MOST_WHOLE_POWER and (base := _base(atom)):
                result = self._monomial(powers | {atom: power % 1})
                for _ in range(math.floor(power)):
                    result = self._product(result, dict(base))
                return result
        return {frozenset(pair for pair in powers.items() if pair[1]): 1}

    def _product(self, x: Terms, y: Terms) -> Terms:
        result: Form = {}
        for left, a in x.items():
            for right, b in y.items():
                if left and right:
                    powers = dict(left)
                    for atom, power in right:
                        powers[atom] = powers.get(atom, 0) + power
                    self._spend(len(powers))
                    self._include(result, ONE, self._monomial(powers), a * b)
                else:
                    self._include(result, ONE, {left or right: a}, b)
        return result.get(ONE, {})

    def _quotient(self, numerator: Terms, denominator: Terms) -> Form:
        """A quotient with its constant part split off, as 1/(1 + x) = 1 − x/(1 + x)."""
        if not denominator:
            raise ZeroDivisionError("division by zero")
        if (largest := _largest(denominator)) != (UNIT, 1):
            inverse = _inverse(*largest)
            numerator = self._product(numerator, inverse)
            denominator = self._product(denominator, inverse)
        below, whole = frozenset(denominator.items()), numerator.get(UNIT, 0)
        result = constant(whole)
        self._include(result, below, numerator, 1)
        self._include(result, below, denominator, -whole)
        return result

    def _single_quotient(self, x: Form) -> tuple[Terms, Terms]:
        numerator: Terms = {}
        denominator: Terms = {UNIT: 1}
        for below, terms in x.items():
            both = self._product(numerator, dict(below)), self._product(terms, denominator)
            numerator = self.add({ONE: both[0]}, {ONE: both[1]}).get(ONE, {})
            denominator = self._product(denominator, dict(below))
        return numerator, denominator


def _length(value: Rational) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


def _base(atom: Atom) -> Polynomial | None:
    """P, if the atom is e^(log P), whose powers are the roots of P."""
    if atom.function is enclosures.exp and atom.denominator == ONE and atom.numerator:
        [(monomial, _)] = atom.numerator
        if len(monomial) == 1:
            [(inner, power)] = monomial
            if inner.function is enclosures.log and power == 1:
                return inner.numerator
    return None


def _largest(terms: Terms) -> tuple[Monomial, Rational]:
    """The term with the highest power of e, and of those the plainest."""
    if not terms:
        raise ZeroDivisionError("division by zero")
    monomial = max(terms, key=lambda term: (dict(term).get(E, 0), -len(term)))
    return monomial, terms[monomial]


def _inverse(monomial: Monomial, coefficient: Rational) -> Terms:
    return {frozenset((atom, -power) for atom, power in monomial): 1 / Fraction(coefficient)}


def _log_of_integer(number: int) -> Form:
    """By its small factors, so that log 4 is 2·log 2."""
    counts = {2: (number & -number).bit_length() - 1}
    number >>= counts[2]
    for prime in SMALL_PRIMES:
        while number % prime == 0:
            number, counts[prime] = number // prime, counts.get(prime, 0) + 1
    count = 1
    while number > 1 and (root := math.isqrt(number)) ** 2 == number:
        number, count = root, 2 * count
    terms: Terms = {
        frozenset({(Atom(enclosures.log, frozenset({(UNIT, factor)}), ONE), 1)}): power
        for factor, power in (counts | {number: count}).items()
        if factor > 1 and power
    }
    return {ONE: terms} if terms else {}
