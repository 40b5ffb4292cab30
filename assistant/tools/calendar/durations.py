"""Lengths of time: moving a moment by one, and measuring between two moments."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from dateutil.relativedelta import relativedelta

from assistant.tools.base import ToolError
from assistant.tools.calendar.holiday_dates import public_holidays
from assistant.tools.calendar.reading import Moment, Reading, count

_SECONDS = {"second": 1, "minute": 60, "hour": 3600}
_DAYS = {"day": 1, "night": 1, "week": 7, "fortnight": 14}
_MONTHS = {"month": 1, "year": 12, "decade": 120}
_WORKING = ("business day", "weekday")
_MAX_WORKING_DAYS = 10_000

UNIT = "|".join([*_WORKING, *_SECONDS, *_DAYS, *_MONTHS])
_PART = rf"(\d+(?:\.\d+)?|an?) ?(?:calendar )?({UNIT})s?"
DURATION = rf"(?:(?:\d+(?:\.\d+)?|an?) ?(?:calendar )?(?:{UNIT})s?\b(?: and | (?=\d))?)+"


def shift(moment: Moment, duration: str, sign: int, reading: Reading) -> Moment:
    check_hour_is_known(duration, moment)
    at = moment.at
    months = days = seconds = 0.0
    for number, unit in re.findall(_PART, duration):
        amount = sign * (1.0 if number.isalpha() else float(number))
        if unit in _WORKING:
            at = _add_working_days(at, _whole(amount, unit), unit, reading)
        months += amount * _MONTHS.get(unit, 0)
        days += amount * _DAYS.get(unit, 0)
        seconds += amount * _SECONDS.get(unit, 0)
    at += relativedelta(months=_whole(months, "month"), days=int(days))
    if seconds := seconds + (days - int(days)) * 86_400:  # elapsed time, whatever the clocks do
        at = (at.astimezone(UTC) + timedelta(seconds=seconds)).astimezone(at.tzinfo)
    return replace(moment, at=at, grain="time" if seconds or moment.grain == "time" else "day")


def has_hours(duration: str) -> bool:
    return any(unit in duration for unit in _SECONDS)


def check_hour_is_known(duration: str, *moments: Moment) -> None:
    if has_hours(duration) and any(moment.part_of_day for moment in moments):
        raise ToolError("That needs a time of day, such as: hours until 7am tomorrow.")


def measure(start: datetime, end: datetime, unit: str, reading: Reading) -> str:
    """From `start` to a later `end`, in whole units and what is left over."""
    if unit in _SECONDS:
        seconds = round(end.timestamp() - start.timestamp())
        if unit == "hour":
            return _with_rest(seconds // 3600, "hour", seconds % 3600 // 60, "minute")
        return count(seconds // _SECONDS[unit], unit)
    days = (end.date() - start.date()).days
    if unit in _WORKING:
        _check_working(days * 5 // 7)
        return count(sum(is_working(start + timedelta(n + 1), unit, reading) for n in range(days)), unit)
    if unit in _DAYS:
        return _with_rest(days // _DAYS[unit], unit, days % _DAYS[unit], "day")
    gap = relativedelta(end.date(), start.date())
    whole, months = divmod(gap.years * 12 + gap.months, _MONTHS[unit])
    parts = [count(whole, unit)] + [count(n, name) for n, name in ((months, "month"), (gap.days, "day")) if n]
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _with_rest(whole: int, unit: str, rest: int, smaller: str) -> str:
    return count(whole, unit) + (f" and {count(rest, smaller)}" if rest else "")


def is_working(day: datetime, unit: str, reading: Reading) -> bool:
    if day.weekday() >= 5:
        return False
    if unit == "business day" and day.date() in public_holidays(reading.country, day.year):
        reading.notes.append(f"Public holidays in {reading.country} are not business days; weekdays would count them.")
        return False
    return True


def _add_working_days(day: datetime, number: int, unit: str, reading: Reading) -> datetime:
    _check_working(abs(number))
    step = timedelta(1 if number > 0 else -1)
    for _ in range(abs(number)):
        day += step
        while not is_working(day, unit, reading):
            day += step
    return day


def _check_working(number: int) -> None:
    if number > _MAX_WORKING_DAYS:
        raise ToolError(f"At most {_MAX_WORKING_DAYS:,} working days can be counted.")


def _whole(amount: float, unit: str) -> int:
    if not amount.is_integer():
        raise ToolError(f"Part of a {unit} has no fixed length. Give it in days, such as 45 days from today.")
    return int(amount)
