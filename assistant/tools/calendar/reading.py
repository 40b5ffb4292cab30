"""What a date is read against, and what the user is told about how it was read."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Literal

from assistant.tools.base import WrongTool
from assistant.tools.calendar.wording import MONTHS, WEEKDAYS

Grain = Literal["time", "day", "week", "month", "year"]
Lean = Literal["past", "future", "this year"]


class NotUnderstood(WrongTool):
    def __init__(self, words: str) -> None:
        # With no example: a small model would give its date as the answer.
        super().__init__(f'I cannot read "{words[:40]}" as a date. Try a day, a month and a year.')


@dataclass(frozen=True)
class Reading:
    now: datetime
    country: str  # whose holidays count
    month_first: bool
    lean: Lean  # which year or week is meant where none is given
    notes: list[str] = field(default_factory=list)

    @property
    def today(self) -> datetime:
        return datetime.combine(self.now.date(), time(), self.now.tzinfo)


@dataclass(frozen=True)
class Moment:
    at: datetime  # aware; the first instant, where it names a whole day, week, month or year
    grain: Grain = "day"
    place: str = ""
    part_of_day: str = ""  # "evening": it names a day, but no hour to count from


def day_text(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()].title()}, {day.day} {month_text(day)}"


def month_text(day: date) -> str:
    return f"{MONTHS[day.month - 1].title()} {day.year}"


def moment_text(moment: Moment) -> str:
    if moment.grain != "time":
        return day_text(moment.at) + (f" in {moment.place}" if moment.place else "")
    text = f"{moment.at:%H:%M} on {day_text(moment.at)}"
    if not moment.place:
        return text
    zone = re.sub(r"^(?=[+-])", "UTC", moment.at.tzname() or "")
    return f"{text} in {moment.place}" + (f" ({zone})" if zone != moment.place else "")


def count(number: float, unit: str) -> str:
    return f"{number:.12g} {unit}{'' if number == 1 else 's'}"
