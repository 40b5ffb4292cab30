"""Reads the templates of school_problems.txt, and draws their numbers.

A blank line parts two stories. Each has a line of numbers, the story, and then its questions:

    n=N k=2..9 c=k*n
    {A} has {c} {T}[ and some {U}], which is {k} times as many as {B}.
    How many has {B}? :: Let x be {B}'s amount. Then <kx = c>. {B} has {r} {T}. :: n

A number is a range (`2..9`), a choice (`10|25`), a sum of earlier numbers, a count (`N`) or a factor (`M`). Text in
square brackets is irrelevant and at times left out. `{a}` shows a number, `{$a}` shows it as money, and `<a - b>` is a
step for the calculator, whose last two results are `q` and `r`. A third field gives the answer by another route, as a
check.
"""

import ast
import operator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from random import Random

_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_RANGES = {"N": "4..400", "M": "3..60"}


@dataclass(frozen=True)
class Template:
    numbers: dict[str, str]
    story: str
    question: str
    reply: str
    answer: str | None = None


def read_templates() -> list[Template]:
    templates = []
    for block in Path(__file__).with_name("school_problems.txt").read_text(encoding="utf-8").strip().split("\n\n"):
        rules, story, *questions = block.splitlines()
        numbers = dict(rule.split("=") for rule in rules.split())
        templates += [Template(numbers, story, *line.split(" :: ")) for line in questions]
    return templates


def draw_numbers(template: Template, random: Random) -> dict[str, Decimal]:
    numbers: dict[str, Decimal] = {}
    for name, rule in template.numbers.items():
        low, is_range, high = _RANGES.get(rule, rule).partition("..")
        numbers[name] = (
            Decimal(random.randint(int(low), int(high)))
            if is_range
            else evaluate(random.choice(rule.split("|")), numbers)
        )
    return numbers


def evaluate(expression: str, numbers: dict[str, Decimal]) -> Decimal:
    def value(node: ast.expr) -> Decimal:
        if isinstance(node, ast.BinOp):
            return _OPERATORS[type(node.op)](value(node.left), value(node.right))
        return numbers[node.id] if isinstance(node, ast.Name) else Decimal(ast.unparse(node))

    return value(ast.parse(expression, mode="eval").body)
