"""Arithmetic that is asked in words: percentages, rounding, primes and factors."""

import re

import sympy

from assistant.tools.base import ToolError
from assistant.tools.calculator.display import decimal, formula, percentage, show
from assistant.tools.calculator.functions import DEGREE, divide, power, round_to, whole
from assistant.tools.calculator.parser import parse

_STEPS = {"tenth": "0.1", "hundredth": "0.01", "thousandth": "0.001", "cent": "0.01", "penny": "0.01"}
_STEPS |= {"hundred": "100", "thousand": "1000", "million": "1000000", "integer": "1", "whole number": "1", "": "1"}
_BASES = {"binary": "b", "octal": "o", "hex": "X", "hexadecimal": "X"}
_MAX_LISTED = 64


def evaluate(expression: str) -> str:
    value = parse(expression)
    return show(value if value.is_number else min(value, sympy.expand(value), key=sympy.count_ops))


def share(part: str, total: str = "1") -> str:
    return percentage(divide(parse(part), parse(total)))


def change(old: str, new: str) -> str:
    before = parse(old)
    rise = divide(parse(new) - before, abs(before))
    return f"{percentage(abs(rise))} {'decrease' if rise.is_negative else 'increase'}"


def add_percentage(amount: str, rate: str) -> str:
    return show(parse(amount) * (1 + parse(rate) / 100))


def discount(amount: str, rate: str) -> str:
    price = parse(amount)
    saving = price * parse(rate) / 100
    return f"{decimal(price - saving)} ({decimal(saving)} off)"


def surcharge(amount: str, rate: str, name: str) -> str:
    bill = parse(amount)
    extra = bill * parse(rate) / 100
    return f"{decimal(extra)} {name}, {decimal(bill + extra)} in total"


def round_places(expression: str, places: str) -> str:
    return decimal(round_to(parse(expression), power(sympy.Integer(10), -parse(places))), int(places))


def round_figures(expression: str, figures: str) -> str:
    value = parse(expression)
    magnitude = sympy.floor(sympy.log(abs(value), 10).n(30) + sympy.Rational(1, 10**25)) if value else 0
    return decimal(round_to(value, power(sympy.Integer(10), magnitude + 1 - parse(figures))))


def round_nearest(expression: str, step: str = "") -> str:
    return decimal(round_to(parse(expression), parse(_STEPS.get(step.lower(), step))))


def as_fraction(expression: str) -> str:
    return formula(parse(expression))


def as_decimal(expression: str) -> str:
    return decimal(parse(expression))


def as_mixed_number(expression: str) -> str:
    value = parse(expression)
    if not value.is_Rational:
        raise ToolError("That needs a fraction, such as 17/5 as a mixed number.")
    return f"{int(value)} {abs(value) % 1}" if abs(value) > 1 and value.q > 1 else formula(value)


def with_remainder(dividend: str, divisor: str) -> str:
    quotient, remainder = divmod(_at_least(0, dividend), _at_least(1, divisor))
    return f"{quotient} remainder {remainder}"


def simplest_ratio(ratio: str) -> str:
    parts = _ratio_parts(ratio)
    return ":".join(str(divide(part, sympy.gcd_list(parts))) for part in parts)


def split_in_ratio(amount: str, ratio: str) -> str:
    parts = _ratio_parts(ratio)
    return " and ".join(decimal(parse(amount) * divide(part, sum(parts))) for part in parts)


def _ratio_parts(ratio: str) -> list[sympy.Expr]:
    return [parse(part) for part in re.split(":|to", ratio, flags=re.IGNORECASE)]


def in_degrees(expression: str) -> str:
    return f"{decimal(parse(expression) / DEGREE)} degrees"


def in_base(expression: str, base: str) -> str:
    return format(whole(parse(expression)), _BASES[base.lower()])


def primality(expression: str) -> str:
    number = whole(parse(expression))
    if sympy.isprime(number):
        return f"{number} is prime"
    return f"{number} is not prime" + (f": it is {prime_factors(expression)}" if 1 < number < 10**18 else "")


def prime_factors(expression: str) -> str:
    factors = sorted(sympy.factorint(_at_least(2, expression)).items())
    return " * ".join(f"{prime}^{count}" if count > 1 else str(prime) for prime, count in factors)


def divisors(expression: str) -> str:
    number = _at_least(1, expression)
    if (count := sympy.divisor_count(number)) > _MAX_LISTED:
        return f"{count} divisors, from {prime_factors(expression)}"
    return ", ".join(map(str, sympy.divisors(number)))


def _at_least(least: int, expression: str) -> int:
    number = whole(parse(expression))
    if number < least:
        raise ToolError(f"That needs a whole number of at least {least}.")
    return number
