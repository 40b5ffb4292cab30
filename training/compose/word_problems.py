"""Worked word problems: a sentence of reasoning, then a call at every step."""

import re
from collections.abc import Iterator
from decimal import Decimal
from random import Random

from training.compose.conversation import Composed, calculate, conversation, rounds
from training.compose.story_templates import Template, draw_numbers, evaluate, read_templates
from training.compose.story_wording import ask, draw_words, fill

_LARGE_SHARE = 0.52  # of the templates whose numbers can grow
_STEP_OR_TEXT = re.compile(r"<([^>]+)>|([^<]+)")
_NUMBER_NAME = re.compile(r"(?<![a-z])[a-w](?=x|\b)")
_RESULT = re.compile(r"(?:x = )?(\d+(?:\.\d+)?)")


def compose(random: Random) -> Iterator[Composed]:
    return compose_from(read_templates(), random, large_share=_LARGE_SHARE)


def compose_from(templates: list[Template], random: Random, *, large_share: float) -> Iterator[Composed]:
    for template in rounds(templates, random):
        yield _problem(template, random, large=random.random() < large_share)


def _problem(template: Template, random: Random, *, large: bool) -> Composed:
    words = draw_words(random)
    while True:
        numbers = draw_numbers(template, random, large=large)
        # Equal numbers would hide which of them a step uses.
        if len(set(numbers.values())) == len(numbers):
            return conversation(ask(template, numbers, words, random), _solve(template, numbers, words))


def _solve(template: Template, given: dict[str, Decimal], words: dict[str, str]) -> str:
    numbers = dict(given)
    reply = ""
    for step, text in _STEP_OR_TEXT.findall(template.reply):
        if text:
            reply += fill(text, numbers, words)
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
