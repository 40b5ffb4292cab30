"""Conversations written out in full, in the files under dialogues/.

A line is one conversation, with ` || ` between its turns and `\\n` for a line break. A line that starts with `#` is a
heading. A reply's `[Name(input)]` is given its result, which also fills the reply's `{result}`.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from random import Random

from assistant import syntax
from training.compose.conversation import (
    Composed,
    ask_calendar,
    calculate,
    called,
    conversation,
    read_lines,
    rounds,
    some_today,
)

_OPENING_CALL = re.compile(r"\[(\w+)\((.*?)\)\]")


def read(name: str) -> list[list[str]]:
    return [line.replace("\\n", "\n").split(" || ") for line in read_lines(f"dialogues/{name}.txt")]


def in_rounds(name: str, random: Random) -> Iterator[list[str]]:
    return rounds(read(name), random)


def with_results(name: str, random: Random) -> Iterator[Composed]:
    for turns in in_rounds(name, random):
        today = some_today(random)
        yield conversation(*(_with_result(turn, today) for turn in turns), date=today)


def _with_result(turn: str, today: datetime) -> str:
    match = _OPENING_CALL.match(turn)
    if match is None:
        return turn
    name, input = match.groups()
    if name == syntax.CALCULATOR:
        call = calculate(input)
    elif name == syntax.CALENDAR:
        call = ask_calendar(input, today)
    else:
        call = called(name, input)
    return call.written + turn[match.end() :].replace("{result}", call.result.replace("≈", "about"))
