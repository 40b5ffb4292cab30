"""A word problem told again with numbers of four to six digits.

The sets give no working, so it is found by search: every expression of one or two steps that reaches the answer.
"""

import operator
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from random import Random

SMALLEST, LARGEST = 1_000, 999_999
ATTEMPTS = 300

Expression = int | tuple["Expression", str, "Expression"]  # its leaves are the problem's own numbers

_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv}
_WHOLE_NUMBER = re.compile(r"\b\d+\b")
_OTHER_NUMBER = re.compile(r"\d[.,/:]\d|\d[^\W\d]|%")


def enlarge(question: str, answer: float) -> tuple[str, int] | None:
    """The new question and its answer, the same each time. None where the working is not found, or is in doubt."""
    numbers = sorted(set(map(int, _WHOLE_NUMBER.findall(question))))
    if _OTHER_NUMBER.search(question) or answer in numbers:
        return None
    unchanged = dict(zip(numbers, numbers, strict=True))
    workings = [working for working in _expressions(numbers) if _value(working, unchanged) == answer]
    random = Random(question)
    for _ in range(ATTEMPTS if workings else 0):
        large = {number: int(SMALLEST * (LARGEST / SMALLEST) ** random.random()) for number in numbers}
        large = dict(zip(numbers, sorted(large.values()), strict=True))
        _make_divisible(workings[0], large)
        result, *others = {_value(working, large) for working in workings}
        if result and not others and _keeps_order([*large.values()]) and result not in large.values():
            return _substitute(question, large), result
    return None


def _expressions(numbers: Sequence[int]) -> Iterator[Expression]:
    for first in product(numbers, _OPERATIONS, numbers):
        yield first
        for sign, number in product(_OPERATIONS, numbers):
            yield first, sign, number
            yield number, sign, first


def _value(expression: Expression, values: Mapping[int, int]) -> int | None:
    """None unless every step gives a whole number above 0."""
    if isinstance(expression, int):
        return values[expression]
    left, sign, right = _value(expression[0], values), expression[1], _value(expression[2], values)
    if not left or not right or (sign == "/" and left % right):
        return None
    result = _OPERATIONS[sign](left, right)
    return result if result > 0 else None


def _make_divisible(expression: Expression, values: dict[int, int]) -> None:
    """Round the numbers of each dividend down to multiples of its divisor."""
    if isinstance(expression, int):
        return
    left, sign, right = expression
    _make_divisible(left, values)
    _make_divisible(right, values)
    if sign == "/" and (divisor := _value(right, values)):
        for number in _leaves(left):
            values[number] -= values[number] % divisor


def _leaves(expression: Expression) -> list[int]:
    return [expression] if isinstance(expression, int) else _leaves(expression[0]) + _leaves(expression[2])


def _keeps_order(values: Sequence[int]) -> bool:
    return values[0] >= SMALLEST and list(values) == sorted(set(values))


def _substitute(question: str, values: Mapping[int, int]) -> str:
    return _WHOLE_NUMBER.sub(lambda match: str(values[int(match[0])]), question)
