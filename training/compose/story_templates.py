"""Reads the word problems' templates from stories/*.txt, and draws their numbers.

A blank line parts two stories. Each has a line of numbers, the story, and then its questions:

    b=N c=N a=b+c d=N
    {A} had {a} {T} and lost {b}. [{B} has {d} {T}.]
    How many are left? :: Some were lost, so {A} has <a - b> {T}. :: c

A number is a range (`2..9`), a choice (`10|25`), a sum of earlier numbers, or one of the kinds in `_draw_kind`, which
grow in a large problem. Text in square brackets is irrelevant and at times left out; sentences parted by ` | ` come in
any order. `{a}` shows a number, `{$a}` shows it as money, and `<a - b>` is a step for the calculator, whose last two
results are `q` and `r`. A third field gives the answer by another route, as a check.
"""

import ast
import operator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from random import Random

_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_GROWING_KINDS = ("N", "M", "P", "D")


@dataclass(frozen=True)
class Template:
    numbers: dict[str, str]
    story: str
    question: str
    reply: str
    answer: str | None = None

    @property
    def can_grow(self) -> bool:
        return any(rule in _GROWING_KINDS for rule in self.numbers.values())


def read_templates(folder: str = "stories") -> list[Template]:
    templates = []
    for path in sorted(Path(__file__).with_name(folder).glob("*.txt")):
        for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
            rules, story, *questions = block.splitlines()
            numbers = dict(rule.split("=") for rule in rules.split())
            templates += [Template(numbers, story, *line.split(" :: ")) for line in questions]
    return templates


def draw_numbers(template: Template, random: Random, *, large: bool) -> dict[str, Decimal]:
    # The counts of one story are of like size, so that size does not give away which of them matter.
    most = random.choice([4_000, 9_000, 9_000, 45_000, 300_000] if large else [15, 30, 60, 90, 400])
    numbers: dict[str, Decimal] = {}
    for name, rule in template.numbers.items():
        if rule in _GROWING_KINDS:
            numbers[name] = _draw_kind(rule, most, random, large=large)
        elif ".." in rule:
            numbers[name] = Decimal(random.randint(*map(int, rule.split(".."))))
        else:
            numbers[name] = evaluate(random.choice(rule.split("|")), numbers)
    return numbers


def evaluate(expression: str, numbers: dict[str, Decimal]) -> Decimal:
    def value(node: ast.expr) -> Decimal:
        if isinstance(node, ast.BinOp):
            return _OPERATORS[type(node.op)](value(node.left), value(node.right))
        return numbers[node.id] if isinstance(node, ast.Name) else Decimal(ast.unparse(node))

    return value(ast.parse(expression, mode="eval").body)


def _draw_kind(kind: str, most: int, random: Random, *, large: bool) -> Decimal:
    match kind:
        case "N":  # a count
            return Decimal(random.randint(most // 7, most))
        case "M":  # a factor
            return Decimal(random.randint(23, random.choice([99, 480, 980])) if large else random.randint(3, 16))
        case "P":  # a price
            return Decimal(random.randint(305, 9_999)).scaleb(-2) if large else Decimal(random.randint(2, 25))
        case _:  # a measurement with decimals
            return Decimal(random.randint(1_001, 9_999)) / 100 if large else Decimal(random.randint(12, 99)) / 10
