"""Problems with ratios, common divisors and an unknown, where the base model's own method leads it astray."""

import re
from collections.abc import Iterator
from decimal import Decimal
from random import Random

from training.compose.conversation import Composed, calculate, conversation, rounds
from training.compose.story_templates import Template, draw_numbers, evaluate, read_templates

_WOMEN = "Ann Priya Mei Sofia Amara Lucy Hana Nora Zoe Fatima"
_MEN = "Tom Omar Ravi Luis Ben Kofi Ivan Hugo Noah Kenji"
_THINGS = "stamps marbles stickers beads coins shells cards buttons badges postcards"
_SLOT = re.compile(r"\{(\$?)(\w+)\}")
_STEP_OR_TEXT = re.compile(r"<([^>]+)>|([^<]+)")
_NUMBER_NAME = re.compile(r"(?<![a-z])[a-w](?=x|\b)")
_RESULT = re.compile(r"(?:x = )?(\d+(?:\.\d+)?)")


def compose(random: Random) -> Iterator[Composed]:
    return (problem(template, random) for template in rounds(read_templates(), random))


def problem(template: Template, random: Random) -> Composed:
    words = _draw_words(random)
    story = re.sub(r"\[(.*?)\]", lambda aside: aside[1] * (random.random() < 0.6), template.story).strip()
    while True:
        numbers = draw_numbers(template, random)
        # Equal numbers would hide which of them a step uses.
        if len(set(numbers.values())) == len(numbers):
            return conversation(_fill(f"{story} {template.question}", numbers, words), _solve(template, numbers, words))


def _draw_words(random: Random) -> dict[str, str]:
    """A and B are people, and the pronouns are A's. T and U are things."""
    names, things = random.sample(f"{_WOMEN} {_MEN}".split(), 2), random.sample(_THINGS.split(), 2)
    he, his = ("she", "her") if names[0] in _WOMEN.split() else ("he", "his")
    words = dict(zip("ABTU", [*names, *things], strict=True))
    return words | {"he": he, "his": his, "His": his.title(), "currency": random.choice("$$£€")}


def _fill(text: str, numbers: dict[str, Decimal], words: dict[str, str]) -> str:
    def show(slot: re.Match[str]) -> str:
        is_money, name = slot.groups()
        return words.get(name) or f"{words['currency'] if is_money else ''}{numbers[name]}"

    return _SLOT.sub(show, text)


def _solve(template: Template, given: dict[str, Decimal], words: dict[str, str]) -> str:
    numbers = dict(given)
    reply = ""
    for step, text in _STEP_OR_TEXT.findall(template.reply):
        if text:
            reply += _fill(text, numbers, words)
            continue
        expression = _NUMBER_NAME.sub(lambda name: str(numbers[name[0]]), step)
        call = calculate(expression)
        if not (result := _RESULT.fullmatch(call.result)):
            raise ValueError(f"{expression} gave {call.result}, which does not fit: {template.question}")
        reply += f"{_lead_in(expression)}{call} {call.result}"
        if "r" in numbers:
            numbers["q"] = numbers["r"]
        numbers["r"] = Decimal(result[1])
    if template.answer and evaluate(template.answer, given) != numbers["r"]:
        raise ValueError(f"The steps do not reach {template.answer}: {reply}")
    return reply


def _lead_in(expression: str) -> str:
    if expression.startswith(("gcd", "lcm")):
        return ""
    return f"{expression}, so " if "=" in expression else f"{expression} = "
