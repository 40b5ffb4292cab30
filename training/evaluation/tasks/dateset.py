"""DATESET, generated as in Toolformer: a random "today", and a question on a date within four years of it."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import cycle

from dateutil.relativedelta import MO, TH, relativedelta

from assistant.messages import Message
from training.evaluation.bench import Bench
from training.evaluation.grading import holds, last_sentence, stated_result
from training.evaluation.product import Question
from training.evaluation.table import Row, by_mode, share

PAPER = (27.3, 5.9)
FIRST_DAY = date(2015, 1, 1)
FOUR_YEARS = 1461

# The gold answers owe nothing to the calendar tool.
PARTS = {"day of the week": "{0:%A}", "day of the month": "{0.day}", "month": "{0:%B}", "year": "{0.year}"}
UNITS = {"days": FOUR_YEARS, "weeks": 208, "months": 48, "years": 4}
NEAR = {"the day before yesterday": -2, "yesterday": -1, "today": 0, "tomorrow": 1, "the day after tomorrow": 2}
HOLIDAYS = {
    "New Year's Day": relativedelta(month=1, day=1),
    "Martin Luther King Jr. Day": relativedelta(month=1, day=1, weekday=MO(3)),
    "Washington's Birthday": relativedelta(month=2, day=1, weekday=MO(3)),
    "Memorial Day": relativedelta(month=5, day=31, weekday=MO(-1)),
    "Independence Day": relativedelta(month=7, day=4),
    "Labor Day": relativedelta(month=9, day=1, weekday=MO(1)),
    "Columbus Day": relativedelta(month=10, day=1, weekday=MO(2)),
    "Veterans Day": relativedelta(month=11, day=11),
    "Thanksgiving": relativedelta(month=11, day=1, weekday=TH(4)),
    "Christmas Day": relativedelta(month=12, day=25),
}


@dataclass(frozen=True)
class Case:
    today: date
    question: str
    answer: str | int  # a part of a date, or a count of days

    def is_answered(self, reply: Message) -> bool:
        if isinstance(self.answer, int):
            return stated_result(reply, self.question) == self.answer or holds(
                last_sentence(reply), [f"{self.answer} days"]
            )
        return holds(last_sentence(reply), [self.answer])


def measure(bench: Bench) -> Iterator[Row]:
    cases = bench.sample(generate())
    for mode in bench.options.modes:
        replies = bench.ask([Question(c.question, datetime.combine(c.today, time(12), UTC)) for c in cases], mode)
        hits = list(map(Case.is_answered, cases, replies))
        yield share("right in the last sentence", mode, hits, replies, by_mode(mode, PAPER))


def generate() -> Iterator[Case]:
    """The same endless series each time, the kinds in turn. No question holds its own answer."""
    chance = random.Random(0)
    for kind in cycle((_days_between, _span_away, _weekday_of, _near_today, _holiday_part, _days_to_holiday)):
        case = None
        while case is None or case.answer in (0, 1) or holds(case.question, [str(case.answer)]):
            case = kind(FIRST_DAY + timedelta(chance.randrange(4 * FOUR_YEARS)), chance)
        yield case


def _days_between(today: date, chance: random.Random) -> Case:
    other = _another_day(today, chance)
    return _count(today, other, _written(other))


def _span_away(today: date, chance: random.Random) -> Case:
    unit, part = chance.choice(list(UNITS)), chance.choice(list(PARTS))
    amount, sign = chance.randint(2, UNITS[unit]), chance.choice((-1, 1))
    when = f"was it {amount} {unit} ago" if sign < 0 else f"will it be in {amount} {unit}"
    step = {"days": timedelta(1), "weeks": timedelta(7), "months": relativedelta(months=1)}
    other = today + step.get(unit, relativedelta(years=1)) * (sign * amount)
    return Case(today, f"What {part} {when}?", PARTS[part].format(other))


def _weekday_of(today: date, chance: random.Random) -> Case:
    other = _another_day(today, chance)
    return Case(today, f"What day of the week {_verb(today, other)} it on {_written(other)}?", f"{other:%A}")


def _near_today(today: date, chance: random.Random) -> Case:
    name, part = chance.choice(list(NEAR)), chance.choice(list(PARTS))
    other = today + timedelta(NEAR[name])
    return Case(today, f"What {part} {_verb(today, other)} it {name}?", PARTS[part].format(other))


def _holiday_part(today: date, chance: random.Random) -> Case:
    name, part = chance.choice(list(HOLIDAYS)), chance.choice([part for part in PARTS if part != "year"])
    other = today + HOLIDAYS[name]
    return Case(today, f"What {part} {_verb(today, other)} {name} this year?", PARTS[part].format(other))


def _days_to_holiday(today: date, chance: random.Random) -> Case:
    name = chance.choice(list(HOLIDAYS))
    return _count(today, today + HOLIDAYS[name], f"{name} this year")


def _count(today: date, other: date, name: str) -> Case:
    question = f"How many days {'ago was' if other < today else 'are there until'} {name}?"
    return Case(today, question, abs(other - today).days)


def _another_day(today: date, chance: random.Random) -> date:
    return today + timedelta(chance.randint(-FOUR_YEARS, FOUR_YEARS))


def _written(day: date) -> str:
    return f"{day:%B} {day.day}, {day.year}"


def _verb(today: date, other: date) -> str:
    return "was" if other < today else "is"
