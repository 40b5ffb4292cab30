"""Questions about the time between two moments, ages among them."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta

from assistant.tools.base import ToolError
from assistant.tools.calendar.durations import check_hour_is_known, has_hours, is_working, measure
from assistant.tools.calendar.holiday_dates import find_holiday
from assistant.tools.calendar.moments import TIME, days_of, read_moment, read_nearest
from assistant.tools.calendar.reading import Moment, Reading, count, day_text, moment_text
from assistant.tools.calendar.wording import MONTH, MONTHS, WEEKDAYS

_RELATIVE = r"now|to(?:day|night|morrow)|yesterday|next|last|this|ago|^in |current"
_YEARLESS = rf"(?:\d\d?\w* (?:of )?)?(?:{MONTH})(?: \d\d?\w{{0,2}})?"
_TWELVE_HOUR = r"(?:[1-9]|1[0-2]):\d\d"


def until(reading: Reading, end: str, unit: str = "") -> str:
    moment = read_nearest(f"next {end}" if end in MONTHS else end, replace(reading, lean="future"))
    if re.fullmatch(TIME, end) and moment.at < reading.now:
        moment = replace(moment, at=moment.at + timedelta(1))
    return _span(Moment(reading.now, "time"), moment, unit, reading, backwards=" ago")


def left(reading: Reading, period: str, unit: str = "day") -> str:
    last = days_of(read_moment(period, reading))[-1]
    end = Moment(last + timedelta(1) if has_hours(unit) else last)
    return _span(Moment(reading.now, "time"), end, unit, reading, backwards=" ago")


def since(reading: Reading, start: str, unit: str = "") -> str:
    moment = read_nearest(start, replace(reading, lean="past"))
    if re.fullmatch(TIME, start) and moment.at > reading.now:
        moment = replace(moment, at=moment.at - timedelta(1))
    return _span(moment, Moment(reading.now, "time"), unit, reading, backwards=" from now")


def between(reading: Reading, start: str, end: str, unit: str = "", inclusive: str = "") -> str:
    if re.search(r" (?:\d{4}|(?:next|last) year)$", end) and (
        re.fullmatch(_YEARLESS, start) or find_holiday(start, reading.now.year, reading.country)
    ):
        last = read_moment(end, reading)  # "1 March to 9 May 2020"
        first = read_moment(start, replace(reading, now=last.at, lean="past"))
    else:
        first = read_moment(start, replace(reading, lean="this year"))
        # A date with no year is the next one after the start; "today" and its like stay where they are.
        relative = re.search(_RELATIVE, end)
        last = read_moment(end, reading if relative else replace(reading, now=first.at, lean="future"))
        if last.at < first.at and re.fullmatch(TIME, end):
            same_day = re.fullmatch(_TWELVE_HOUR, start) and re.fullmatch(_TWELVE_HOUR, end)  # "9:30 to 5:15"
            last = replace(last, at=last.at + timedelta(hours=12 if same_day else 24))
        if last.at < first.at and end in ("today", "now"):
            first = read_moment(start, replace(reading, lean="past"))
    first, last = sorted((first, last), key=lambda moment: moment.at)
    if inclusive:
        reading.notes.append("Both the first and the last day are counted.")
        return measure(first.at - timedelta(1), last.at, unit or "day", reading)
    return _span(first, last, unit, reading)


def _span(start: Moment, end: Moment, unit: str, reading: Reading, backwards: str = "") -> str:
    check_hour_is_known(unit, start, end)
    timed = start.grain == end.grain == "time"
    if not unit and not timed and start.grain != "year" != end.grain and abs(end.at - start.at).days > 366:
        return f"{_span(start, end, 'year', reading, backwards)} ({_span(start, end, 'day', reading)})"
    unit = unit or ("hour" if timed else "year" if "year" in (start.grain, end.grain) and not backwards else "day")
    if unit == "year" and "year" in (start.grain, end.grain):
        years = end.at.year - start.at.year
        return count(abs(years), "year") + (backwards if years < 0 else "")
    if not has_hours(unit):
        start, end = (Moment(moment.at.replace(hour=0, minute=0, second=0, microsecond=0)) for moment in (start, end))
    reading.notes.append(f"From {moment_text(start)} to {moment_text(end)}.")
    if unit in ("business day", "weekday"):
        reading.notes.append("The first day is not counted.")
    if end.at < start.at:
        return measure(end.at, start.at, unit, reading) + backwards
    return measure(start.at, end.at, unit, reading)


def age(reading: Reading, born: str, when: str = "today", unit: str = "year") -> str:
    birth, then = read_moment(born, replace(reading, lean="past")), read_moment(when, reading)
    if not re.search(r"\d{4}|\d[/.-]\d+[/.-]\d|ago", born):
        raise ToolError("An age needs the year of birth, such as: age if born 15 March 1990.")
    first, last = (days_of(m)[-1] if m.grain in ("month", "year") else m.at for m in (birth, then))
    if birth.at > last:
        raise ToolError("That date of birth is in the future.")
    if unit != "year":
        return f"{measure(birth.at, then.at, unit, reading)} old"
    least, most = max(0, _years(first, then.at)), _years(birth.at, last)
    return f"{count(most, 'year')} old" if least == most else f"{least} or {most} years old, depending on the birthday"


def _years(start: datetime, end: datetime) -> int:
    return relativedelta(end.date(), start.date()).years


def length(reading: Reading, unit: str, period: str) -> str:
    if re.match(r"an? |\d+ ", period):
        raise ToolError("Name the month or year, such as: days in February 2028. The calculator converts units.")
    days = days_of(read_moment(period, replace(reading, lean="this year")))
    reading.notes.append(f"From {day_text(days[0])} to {day_text(days[-1])}.")
    if unit in WEEKDAYS:
        return count(sum(WEEKDAYS[day.weekday()] == unit for day in days), unit.title())
    if unit in ("business day", "weekday"):
        return count(sum(is_working(day, unit, reading) for day in days), unit)
    return measure(days[0], days[-1] + timedelta(1), unit, reading)
