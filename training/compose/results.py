"""Wordings that quote the results of earlier calls: `{0}` is the first one's."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from random import Random

from assistant import syntax
from training.compose.conversation import Called, ask_calendar, calculate, some_today
from training.compose.searches import shuffled_rows

_CALL = re.compile(r"\[(\w+)\((.*?)\)\]")
_TODAY = "Today: "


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


def fill(wording: str, calls: Sequence[Called]) -> str:
    return wording.format(*(_Result(call.result.replace("≈", "about")) for call in calls))


def noon_on(day: str) -> datetime:
    return datetime.fromisoformat(day).replace(hour=12, tzinfo=UTC)


def worked_rows(file: str, random: Random) -> Iterator[tuple[datetime, list[str]]]:
    """Today, which a row's first field may fix, and the other fields. The calls in the last one are run."""
    for *fields, reply in shuffled_rows(file, random):
        today = noon_on(fields.pop(0).removeprefix(_TODAY)) if fields[0].startswith(_TODAY) else some_today(random)
        yield today, [*fields, _worked(reply, today)]


def _worked(reply: str, today: datetime) -> str:
    opening, *rest = _CALL.split(reply)
    calls: list[Called] = []
    pieces = [opening]
    for name, wording, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        input = fill(wording, calls)
        calls.append(ask_calendar(input, today) if name == syntax.CALENDAR else calculate(input))
        pieces += [calls[-1].written, fill(after, calls)]
    return "".join(pieces)
