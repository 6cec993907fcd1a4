"""The expressions that `symbolic` algebra works on, and their enclosures."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from refmlc.core.number import enclosures
from refmlc.core.number.enclosures import Enclosure

Rational = int | Fraction


class Atom(NamedTuple):
    """A number that the algebra cannot take apart: a function of a polynomial or of a quotient."""

    function: Callable[..., Enclosure]
    numerator: "Polynomial | None" = None
    denominator: "Polynomial | None" = None


Monomial = frozenset[tuple[Atom, Rational]]
"""A product of powers of atoms."""
Polynomial = frozenset[tuple[Monomial, Rational]]
"""A sum of monomials, each with its coefficient."""
Terms = dict[Monomial, Rational]
Form = dict[Polynomial, Terms]
"""A sum of quotients: the numerator for each denominator. A denominator's largest term is 1."""

UNIT: Monomial = frozenset()
ONE: Polynomial = frozenset({(UNIT, 1)})
E = Atom(enclosures.exp, ONE, ONE)


def constant(value: Rational) -> Form:
    return {ONE: {UNIT: value}} if value else {}


def power_of(atom: Atom, power: Rational = 1) -> Form:
    return {ONE: {frozenset({(atom, power)}): 1}}


def _rational_value(form: Form) -> Rational | None:
    value = form.get(ONE, {}).get(UNIT, 0)
    return value if form == constant(value) else None


def enclose(form: Form, bits: int) -> Enclosure:
    if (value := _rational_value(form)) is not None:
        return _exactly(value)
    quotients = [_enclose_quotient(terms.items(), below, bits) for below, terms in form.items()]
    return enclosures.add_all(bits, *quotients)


def _exactly(value: Rational) -> Enclosure:
    return value.numerator, value.denominator, None


def _enclose_quotient(
    numerator: Iterable[tuple[Monomial, Rational]], denominator: Polynomial, bits: int
) -> Enclosure:
    return enclosures.divide(bits, enclose_terms(numerator, bits), enclose_terms(denominator, bits))


def enclose_terms(terms: Iterable[tuple[Monomial, Rational]], bits: int) -> Enclosure:
    products = [
        reduce(
            lambda x, y: enclosures.multiply(bits, x, y),
            (_enclose_power(atom, power, bits) for atom, power in monomial),
            _exactly(coefficient),
        )
        for monomial, coefficient in terms
    ]
    return enclosures.add_all(bits, *products)


def _enclose_power(atom: Atom, power: Rational, bits: int) -> Enclosure:
    if atom.numerator is None or atom.denominator is None:
        base = atom.function(bits)
    else:
        argument = _enclose_quotient(atom.numerator, atom.denominator, bits)
        if atom.function is enclosures.exp:
            return enclosures.exp(bits, enclosures.multiply(bits, argument, _exactly(power)))
        base = atom.function(bits, argument)
    result = enclosures.ONE
    for digit in bin(abs(int(power)))[2:]:
        result = enclosures.multiply(bits, result, result)
        if digit == "1":
            result = enclosures.multiply(bits, result, base)
    return result if power > 0 else enclosures.divide(bits, enclosures.ONE, result)
