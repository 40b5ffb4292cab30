"""Phrases for a moment, which nest: "3 days after the last Friday of next month"."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from dateutil.relativedelta import relativedelta

from assistant.tools.base import ToolError
from assistant.tools.calendar.dates import STEPS, read_date
from assistant.tools.calendar.durations import DURATION, has_hours, is_working, shift
from assistant.tools.calendar.places import Place, find_place
from assistant.tools.calendar.reading import Grain, Moment, NotUnderstood, Reading, day_text
from assistant.tools.calendar.wording import WEEKDAY, WEEKDAYS

TIME = r"\d\d?(?:[:.]\d\d)?(?::\d\d)? ?[ap]m|\d\d?:\d\d(?::\d\d)?|noon|midday|midnight"
_DAYS_AWAY = {"today": 0, "tomorrow": 1, "yesterday": -1}
_LONGEST_NAME = 6  # words
_LONGEST_WAIT = 62  # days, for a 31st
_DAWN = 6  # earlier hours belong to the night before
_BACKWARDS = ("before", "ago", "earlier", "back", "-", "subtract")
_LENGTHS = {"week": relativedelta(weeks=1), "month": relativedelta(months=1), "year": relativedelta(years=1)}


def read_moment(text: str, reading: Reading) -> Moment:
    text, place = split_place(text)
    if place:
        moment = read_moment(text or "now", in_place(place, reading))
        return replace(moment, place=place.main_city or place.name) if moment.grain == "time" else moment
    text = re.sub(r"^(?:on|at|for|of) |^in (?=\d{4}$|(?!an? )[a-z])", "", text)
    for pattern, read in _PHRASES.items():
        if match := re.fullmatch(pattern, text):
            return read(reading, **{name: part for name, part in match.groupdict().items() if part})
    return read_date(text, reading)


def read_nearest(text: str, reading: Reading) -> Moment:
    """Also reads "the 25th". Not for one end of a range: beside another date it may belong to that date's month."""
    if ordinal := re.fullmatch(r"(\d\d?)(?:st|nd|rd|th)", text):
        for away in range(_LONGEST_WAIT):
            day = reading.today + timedelta(-away if reading.lean == "past" else away)
            if day.day == int(ordinal[1]):
                return Moment(day)
    return read_moment(text, reading)


def split_place(text: str) -> tuple[str, Place | None]:
    """Takes out a place that follows "in", a time of day or a day's name."""
    for lead in re.finditer(rf"\bin |(?P<kept>(?:{TIME}|today|tomorrow|{WEEKDAY}) )", text):
        words = text[lead.end() :].split()
        for length in range(min(len(words), _LONGEST_NAME), 0, -1):
            if place := find_place(" ".join(words[:length])):
                before = text[: lead.end() if lead["kept"] else lead.start()]
                return " ".join(before.split() + words[length:]), place
    return text, None


def in_place(place: Place, reading: Reading) -> Reading:
    return replace(reading, now=reading.now.astimezone(place.zone), country=place.country or reading.country)


def days_of(period: Moment) -> list[datetime]:
    if period.grain not in _LENGTHS:
        raise ToolError("That needs a week, a month or a year, such as: last day of February 2028.")
    return [period.at + timedelta(n) for n in range((period.at + _LENGTHS[period.grain] - period.at).days)]


def _named_day(reading: Reading, name: str) -> Moment:
    return Moment(reading.today + timedelta(_DAYS_AWAY[name]))


def _part_of_day(reading: Reading, part: str = "night", day: str = "this") -> Moment:
    day = {"this": "today", "last": "yesterday"}.get(day, day)
    return replace(read_moment(day, reading), part_of_day=part)


def _moved(reading: Reading, duration: str, way: str = "after", base: str = "today") -> Moment:
    duration = duration if re.match(r"\d|an? ", duration) else f"1 {duration}"
    if base in ("today", "now"):
        base = "now" if has_hours(duration) else "today"
    start = read_nearest(base, reading)
    coarse = start.grain in ("month", "year")
    if coarse and not re.fullmatch(rf"(?:\d+|a) (?:{start.grain}|year|decade)s?", duration):
        raise ToolError("Give the day to count from, such as: 30 days after 1 March 2030.")
    end = shift(start, duration, -1 if way in _BACKWARDS else 1, reading)
    return replace(end, grain=start.grain) if coarse else end


def _this_time(reading: Reading, day: str) -> Moment:
    if period := re.fullmatch(r"(next|last) (week|month|year)", day):
        return _moved(reading, period[2], "after" if period[1] == "next" else "before")
    return _at_time(reading, f"{reading.now:%H:%M}", day)


def _next_but_one(reading: Reading, unit: str, way: str) -> Moment:
    base = f"{'next' if way == 'after next' else 'last'} {unit}"
    moment = read_moment(base, reading)
    step = _LENGTHS.get(unit, relativedelta(days=1))
    return replace(moment, at=moment.at + step * (1 if way == "after next" else -1))


def _period(reading: Reading, unit: Grain, which: str = "this") -> Moment:
    today = reading.today
    starts = {"week": today - timedelta(today.weekday()), "month": today.replace(day=1)}
    start = starts.get(unit, today.replace(month=1, day=1))
    return Moment(start + _LENGTHS[unit] * STEPS.get(which, 0), unit)


def _weekday(reading: Reading, name: str, which: str = "") -> Moment:
    backwards = which == "last" or (reading.lean == "past" and which != "next")
    start = reading.today if which in ("next", "last") else reading.today + timedelta(1 if backwards else -1)
    day = _step_to(start, name, backwards)
    if which in ("next", "last"):
        side = "last one before" if backwards else "first one after"
        reading.notes.append(f'Read "{which} {name.title()}" as the {side} today: {day_text(day)}.')
    return Moment(day)


def _weekday_beside(reading: Reading, name: str, way: str, base: str) -> Moment:
    if base in ("next", "last"):
        base += f" {name}"
    return Moment(_step_to(read_moment(base, reading).at, name, way == "before"))


def _step_to(start: datetime, weekday: str, backwards: bool) -> datetime:
    sign = -1 if backwards else 1
    return start + timedelta(sign * (sign * (WEEKDAYS.index(weekday) - start.weekday()) % 7 or 7))


def _weekday_of_week(reading: Reading, name: str, which: str) -> Moment:
    return Moment(_period(reading, "week", which).at + timedelta(WEEKDAYS.index(name)))


def _nth_day(reading: Reading, nth: str, period: str, kind: str = "day") -> Moment:
    days = days_of(read_moment(period, reading))
    if kind in WEEKDAYS:
        days = [day for day in days if WEEKDAYS[day.weekday()] == kind]
    elif kind != "day":
        days = [day for day in days if is_working(day, kind, reading)]
    number = {"last": len(days), "end": len(days), "start": 1, "beginning": 1}.get(nth) or int(nth[:-2])
    if not 1 <= number <= len(days):
        raise ToolError(f"There are only {len(days)} of those in {period}.")
    return Moment(days[number - 1])


def _at_time(reading: Reading, time: str, day: str = "today") -> Moment:
    numbers = [int(part) for part in re.findall(r"\d+", time)] or [0 if time == "midnight" else 12]
    hour, minute, second = (*numbers, 0, 0)[:3]
    if hour > (12 if time.endswith("m") else 23) or minute > 59 or second > 59:
        raise ToolError(f"There is no such time as {time}.")
    if time.endswith("m"):
        hour = hour % 12 + (12 if time.endswith("pm") else 0)
    base = read_moment(day, reading)
    if base.grain != "day":
        raise NotUnderstood(f"{time} {day}")
    if base.part_of_day not in ("", "morning") and re.fullmatch(r"(?:[1-9]|1[0-2])(?::.*\d)?", time):
        hour = hour % 12 + (0 if base.part_of_day == "night" and hour % 12 < _DAWN else 12)
    at = base.at.replace(hour=hour, minute=minute, second=second, microsecond=0)
    if (time == "midnight" and day == "today") or (base.part_of_day in ("evening", "night") and hour < _DAWN):
        at += timedelta(1)
    return Moment(at.astimezone(UTC).astimezone(at.tzinfo), "time")  # moves a time that the clocks skip


def _timestamp(reading: Reading, stamp: str) -> Moment:
    at = datetime.fromisoformat(stamp.upper())
    return Moment(at.astimezone(reading.now.tzinfo) if at.tzinfo else at.replace(tzinfo=reading.now.tzinfo), "time")


_DURATION = rf"(?P<duration>{DURATION})"
_NAME = rf"(?P<name>{WEEKDAY})"
_WHICH = "(?P<which>next|last|this)"
_NEAR_DAY = rf"{'|'.join(_DAYS_AWAY)}|(?:next |this )?(?:{WEEKDAY})"
_PART = "morning|afternoon|evening|night"
_PHRASES: dict[str, Callable[..., Moment]] = {
    r"now|current time": lambda reading: Moment(reading.now, "time"),
    r"current date": lambda reading: Moment(reading.today),
    rf"(?P<name>{'|'.join(_DAYS_AWAY)})": _named_day,
    r"tonight": _part_of_day,
    rf"(?P<day>this|last(?= night| evening)|last (?:{WEEKDAY})|{_NEAR_DAY}) (?:in )?(?P<part>{_PART})": _part_of_day,
    r"(?:this|same) time (?P<day>.+)": _this_time,
    r"(?P<unit>night|week|month|year) (?P<way>after next|before last)": _next_but_one,
    r"(?P<stamp>\d{4}-\d\d-\d\dt[\d:.]+(?:z|[+-][\d:]+)?)": _timestamp,
    rf"(?:in |after )?{_DURATION}(?: (?P<way>ago|earlier|back|later|ahead|hence|time|out|away))?(?: today)?": _moved,
    rf"(?:go |going |count |counting )?(?P<way>back|forward) {_DURATION}(?: from (?P<base>.+))?": _moved,
    rf"(?P<base>.+?)? ?(?P<way>[+-]) ?{_DURATION}": _moved,
    rf"(?:in )?{_DURATION} (?:(?P<way>after|before|ago|back)(?: from)?|from) (?P<base>.+)": _moved,
    r"(?P<duration>day|week|month|year|business day) (?P<way>after|before) (?P<base>.+)": _moved,
    rf"(?P<way>add|subtract) {_DURATION} (?:to|from) (?P<base>.+)": _moved,
    rf"(?=.*(?:week|fortnight)){_DURATION} (?:on )?(?P<base>{_NEAR_DAY})": _moved,
    rf"(?P<base>{_NEAR_DAY}) (?P<duration>week|fortnight)": _moved,
    r"next (?P<duration>business day|weekday|day)(?: after (?P<base>.+))?": _moved,
    r"(?:(?P<which>next|last|this|current) )?(?P<unit>week|month|year)": _period,
    rf"(?:{_WHICH} )?{_NAME}": _weekday,
    rf"{_NAME} (?:of )?{_WHICH} week": _weekday_of_week,
    rf"{_WHICH} week (?:on )?{_NAME}": _weekday_of_week,
    rf"(?:1(?:st|th) )?{_NAME} (?P<way>after|before) (?P<base>.+)": _weekday_beside,
    rf"(?P<time>{TIME})(?: (?P<day>.+))?": _at_time,
    rf"(?P<day>.+?) (?:at )?(?P<time>{TIME})": _at_time,
    rf"(?P<day>tonight|.+ (?:{_PART})) at (?P<time>\d\d?)": _at_time,
    rf"(?P<nth>last|\d+(?:st|nd|rd|th)) (?P<kind>day|business day|weekday|{WEEKDAY}) "
    r"(?:of|in) (?P<period>.+)": _nth_day,
    r"(?P<nth>end|start|beginning) of (?P<period>.+)": _nth_day,
    r"(?P<nth>\d+(?:st|nd|rd|th)) (?:of )?(?P<period>(?:next|last|this) month)": _nth_day,
}
