"""Replies in which one tool's result is the next one's input. The facts are real, as a model recalled them."""

import re
from collections.abc import Iterator
from datetime import datetime
from random import Random

from assistant import syntax
from training.compose.conversation import Called, Composed, ask_calendar, calculate, called, conversation, some_today
from training.compose.searches import read_source, shuffled_rows


class _Result(str):
    """A result, and the parts of it that a wording can name, as in `{0.number}`."""

    @property
    def number(self) -> str:
        figure: str = re.findall(r"\d+(?:[,.]\d+)*", self)[0]
        return figure

    @property
    def weekday(self) -> str:
        return self.partition(",")[0]

    @property
    def money(self) -> str:
        return f"{self}0" if re.search(r"\.\d$", self) else self


def compose(random: Random) -> Iterator[Composed]:
    for question, *steps, reply in shuffled_rows("chains.txt", random):
        today = some_today(random)
        calls: list[Called] = []
        sources = []
        for step in steps:
            name, _, wording = step.partition(": ")
            input = _fill(wording, calls)
            if name == "Today":
                today = datetime.fromisoformat(input).replace(hour=12, tzinfo=today.tzinfo)
            elif name == syntax.QA:
                query, marked = input.split(" ~ ")
                source, answer = read_source(query, marked)
                sources.append(source)
                calls.append(called(name, query, answer))
            elif name == syntax.CALENDAR:
                calls.append(ask_calendar(input, today))
            else:
                calls.append(calculate(input) if name == syntax.CALCULATOR else called(name, input))
        yield conversation(question, " ".join([*map(str, calls), _fill(reply, calls)]), date=today, sources=sources)


def _fill(wording: str, calls: list[Called]) -> str:
    return wording.format(*(_Result(call.result.replace("≈", "about")) for call in calls))
