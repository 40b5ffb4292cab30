"""A solution in plain words gets a call at each step, and can be told again with other numbers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from random import Random

from assistant.tools.base import ToolError
from training.compose.conversation import calculate
from training.toolformer.heuristics import COMMON_KNOWLEDGE

_TRIES = 40

_NUMBER = r"(?<![\w.])(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?!\w)"
_LABEL = r"(?:[ /-][A-Za-z']{2,}){0,7}(?: ?\([A-Za-z][^()\d]*\))?"  # "8 (red)", "24 pencils/pack"
_OPERAND = rf"\(*\$?{_NUMBER}%?{_LABEL}\)*"
_OPERATOR = r" ?[-+*/×÷] ?| x "
_SUM = rf"{_OPERAND}(?:(?:{_OPERATOR}){_OPERAND})+"
# The result follows on the same line, or on the next under the same label.
_STEP = rf"(?P<sum>{_SUM})(?P<link>(?:\n+[^\n\d=]*)? ?= )(?P<currency>\$?)(?P<result>{_NUMBER})(?![.,]?\d)"
_STEP_OR_NUMBER = re.compile(rf"{_STEP}(?!{_LABEL}(?:{_OPERATOR})\(*\$?\d)|(?P<item>^\d\. )|{_NUMBER}", re.MULTILINE)
_BOX = re.compile(r"\$\\boxed\{\\?(\$?[\d.,]+)\}\$( ?) *")
_GRADING_MARK = re.compile(r"\n#### .*")  # a habit from GSM8K, which the page would show as a heading
_SIGNS = str.maketrans({"×": "*", "÷": "/", "$": None})

Swaps = Mapping[Decimal, Decimal]


class Unusable(Exception):
    """The solution holds a number that no step gives, or a step that cannot be run."""


@dataclass(frozen=True)
class Worked:
    question: str
    reply: str
    results: list[Decimal]  # of the steps


def with_calls(question: str, solution: str, swaps: Swaps, *, commas: bool = False) -> Worked:
    """Each step's result is the calculator's, whatever the solution made of it."""
    asked = _numbers(question)
    values = {number: swaps.get(number, number) for number in asked}
    results: list[Decimal] = []

    def swap(match: re.Match[str]) -> str:
        old = _value(match[0])
        if (new := values.get(old, old)) == old:
            return match[0]
        return f"{new:,f}" if commas and new not in results else f"{new:f}"

    def rewrite(match: re.Match[str]) -> str:
        if not match["sum"]:
            return match[0] if match["item"] else swap(match)
        worded = re.sub(_NUMBER, swap, match["sum"])
        try:
            call = calculate(_without_labels(worded))
        except ToolError as error:
            raise Unusable from error
        if not re.fullmatch(r"\d+(?:\.\d{1,6})?", call.result):
            raise Unusable
        result = Decimal(call.result)
        if values.setdefault(_value(match["result"]), result) != result:  # one number would stand for two things
            raise Unusable
        results.append(result)
        shown = f"{result:.2f}" if match["currency"] and result % 1 else call.result
        return f"{worded}{match['link']}{call} {match['currency']}{shown}"

    solution = _BOX.sub(r"\1\2", _GRADING_MARK.sub("", solution)).strip()
    steps = list(_STEP_OR_NUMBER.finditer(solution))
    stated = {_value(step["result"]) for step in steps if step["sum"]}
    unexplained = {n for step in steps if not step["item"] for n in _numbers(step[0])} - stated - set(asked)
    # Once the numbers change, a 12 that was worked out in the head cannot be told from a dozen.
    if "\\" in solution or not stated or unexplained - (set() if swaps else COMMON_KNOWLEDGE):
        raise Unusable
    reply = _STEP_OR_NUMBER.sub(rewrite, solution)
    if results[-1] not in _numbers(re.split(r"[.:]\s", reply)[-1]):
        raise Unusable
    return Worked(re.sub(_NUMBER, swap, question), reply, results)


def enlarged(question: str, solution: str, random: Random) -> Worked | None:
    """With numbers whose sums cannot be guessed, if some leave whole results whole and each number distinct."""
    asked = _numbers(question)
    counts = sorted({n for n in asked if n > 1 and n % 1 == 0 and f"{n}%" not in question})
    if not counts or len(set(asked)) < len(asked):
        return None
    plain, commas = with_calls(question, solution, {}), random.random() < 0.35
    for _ in range(_TRIES):
        factor = random.choice([random.randint(23, 99), random.randint(101, 999), random.randint(1001, 4999)])
        # Numbers that share a factor, or stay as they are, keep a quotient whole.
        swaps = {
            n: random.choices([n, n * factor, n * factor + random.randrange(factor)], [1, 2, 3])[0] for n in counts
        }
        try:
            worked = with_calls(question, solution, swaps, commas=commas)
        except Unusable:
            continue
        alike = all((old % 1 == 0) == (new % 1 == 0) for old, new in zip(plain.results, worked.results, strict=True))
        if alike and len(set(swaps.values())) == len(swaps) and 100 <= worked.results[-1] < 10**10:
            return worked
    return None


def _without_labels(worded: str) -> str:
    bare = re.sub(r" ?\([A-Za-z][^()]*\)|[ /-]?[A-Za-z']+\.?", "", worded.replace(" x ", " * "))
    return " ".join(bare.translate(_SIGNS).split())


def _numbers(text: str) -> list[Decimal]:
    return [_value(number) for number in re.findall(_NUMBER, text)]


def _value(number: str) -> Decimal:
    return Decimal(number.replace(",", ""))
