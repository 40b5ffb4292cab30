"""Replies in which one tool's result is the next one's input. The facts are real, as a model recalled them."""

from collections.abc import Iterator
from random import Random

from assistant import syntax
from training.compose.conversation import Called, Composed, ask_calendar, calculate, called, conversation, some_today
from training.compose.results import fill, noon_on
from training.compose.searches import read_source, shuffled_rows


def compose(random: Random) -> Iterator[Composed]:
    for question, *steps, reply in shuffled_rows("chains.txt", random):
        today = some_today(random)
        calls: list[Called] = []
        sources = []
        for step in steps:
            name, _, wording = step.partition(": ")
            input = fill(wording, calls)
            if name == "Today":
                today = noon_on(input)
            elif name == syntax.QA:
                query, marked = input.split(" ~ ")
                source, answer = read_source(query, marked)
                sources.append(source)
                calls.append(called(name, query, answer))
            elif name == syntax.CALENDAR:
                calls.append(ask_calendar(input, today))
            else:
                calls.append(calculate(input) if name == syntax.CALCULATOR else called(name, input))
        yield conversation(question, " ".join([*map(str, calls), fill(reply, calls)]), date=today, sources=sources)
