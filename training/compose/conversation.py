"""What the composers make, and their calls, whose results come from the app's own tools."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from random import Random
from typing import TypeVar

from pydantic import BaseModel

from assistant import syntax
from assistant.tools.base import Tool, ToolContext, ToolError
from assistant.tools.calculator import Calculator
from assistant.tools.calendar import Calendar
from training.examples import ChatTurn

Wording = TypeVar("Wording")

_EARLIEST_TODAY = datetime(2023, 1, 1, tzinfo=UTC)


class Source(BaseModel):
    title: str
    text: str


class Composed(BaseModel):
    """Only the last reply is learnt. If the last turn is the user's, the base model writes that reply."""

    messages: list[ChatTurn]
    date: datetime | None = None  # stands for today
    sources: list[Source] = []  # what the last reply's searches find


@dataclass(frozen=True)
class Called:
    written: str  # `[Name(input) -> result]`
    result: str

    def __str__(self) -> str:
        return self.written


def conversation(*turns: str, date: datetime | None = None, sources: list[Source] | None = None) -> Composed:
    """The turns are the user's and the assistant's by turns."""
    messages = [ChatTurn(role="assistant" if index % 2 else "user", content=text) for index, text in enumerate(turns)]
    return Composed(messages=messages, date=date, sources=sources or [])


def read_lines(file: str) -> list[str]:
    """Those of a wording file in this package, less its headings."""
    lines = (Path(__file__).parent / file).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def rounds(wordings: Sequence[Wording], random: Random) -> Iterator[Wording]:
    """Each once, in some order, before any comes again."""
    while True:
        yield from random.sample(wordings, len(wordings))


def some_today(random: Random) -> datetime:
    return _EARLIEST_TODAY + timedelta(days=random.randrange(8 * 365), minutes=random.randrange(7 * 60, 22 * 60))


def calculate(input: str, *, fails: bool = False) -> Called:
    return _run(syntax.CALCULATOR, input, _EARLIEST_TODAY, fails=fails)


def ask_calendar(input: str, today: datetime, *, fails: bool = False) -> Called:
    return _run(syntax.CALENDAR, input, today, fails=fails)


def called(name: str, input: str, result: str = syntax.ELIDED) -> Called:
    """A call to a tool that needs a model or a search."""
    return Called(syntax.write_call(name, input, result), result)


def _run(name: str, input: str, today: datetime, *, fails: bool) -> Called:
    try:
        result = _tools()[name](input, ToolContext(today)).text
    except ToolError as error:
        if not fails:
            raise
        return called(name, input, f"{syntax.FAILURE}{error}")
    if fails:
        raise ValueError(f"{name}({input}) was meant to fail, and gave {result}.")
    return called(name, input, result)


@cache
def _tools() -> dict[str, Tool]:
    return {syntax.CALCULATOR: Calculator(), syntax.CALENDAR: Calendar()}
