"""The questions that the calendar answers. A form must match the whole input, so no word is passed over."""

import calendar
import itertools
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta

from assistant.tools.base import ToolError
from assistant.tools.calendar import spans, zones
from assistant.tools.calendar.durations import DURATION, UNIT, is_working
from assistant.tools.calendar.holiday_dates import public_holidays
from assistant.tools.calendar.moments import TIME, in_place, read_moment, read_nearest
from assistant.tools.calendar.reading import Reading, day_text, moment_text, month_text
from assistant.tools.calendar.wording import MONTHS, WEEKDAY


def answer(text: str, reading: Reading) -> str:
    for pattern, respond in _QUESTIONS.items():
        if match := re.fullmatch(pattern, text):
            return respond(reading, **{name: part for name, part in match.groupdict().items() if part})
    return _describe(reading, when=text)


def _describe(reading: Reading, part: str = "", when: str = "now") -> str:
    moment = read_nearest(when, reading)
    day, week = moment.at, moment.at.isocalendar()
    if part == "year" or (moment.grain == "year" and not part):
        return str(day.year)
    if moment.grain == "month" and part in ("", "month"):
        return month_text(day)
    if moment.grain in ("month", "year"):
        raise ToolError("Give a whole date, such as 4 July 1776.")
    if moment.grain == "week" and not part.startswith("week "):
        return f"the week from {day_text(day)} to {day_text(day + timedelta(6))}"
    parts = {"month": MONTHS[day.month - 1].title(), "day of month": str(day.day), "week number": f"week {week.week}"}
    parts |= {"day of year": f"day {day.timetuple().tm_yday}", "quarter": f"quarter {(day.month + 2) // 3}"}
    if part == "week number":
        reading.notes.append("ISO weeks: they start on Monday, and week 1 holds 4 January.")
    if part in parts:
        return f"{parts[part]} ({day_text(day)})"
    return moment_text(replace(moment, grain="day") if part in ("date", "day", "weekday") else moment)


def _week(reading: Reading, when: str = "today") -> str:
    return _describe(reading, "week number", when)


def _leap_year(reading: Reading, when: str = "this year") -> str:
    year = read_moment("this year" if when == "this" else when, reading).at.year
    return f"{year} is {'a' if calendar.isleap(year) else 'not a'} leap year"


def _nearest_leap_year(reading: Reading, which: str) -> str:
    step = 1 if which == "next" else -1
    return str(next(filter(calendar.isleap, itertools.count(reading.now.year + step, step))))


def _holidays(reading: Reading, rest: str = "", which: str = "") -> str:
    year = re.search(r"(?:in |for )?(\d{4}|(?:this|next|last) year)", rest)
    place = " ".join(rest.replace(year[0] if year else "", "").split()).removeprefix("in ")
    country = in_place(zones.known_place(place), reading).country if place else reading.country
    number = read_moment(year[1] if year else "this year", reading).at.year
    reading.notes.append(f"Public holidays in {country}.")
    days = public_holidays(country, number)
    if not days:
        raise ToolError(f"The public holidays of {number} are not known.")
    if which:
        days = days | public_holidays(country, number + 1)
        day = min(day for day in days if day > reading.now.date())
        return f"{days[day]}, on {day_text(day)}"
    return "; ".join(f"{name}: {day.day} {MONTHS[day.month - 1].title()}" for day, name in days.items())


def _is_it(reading: Reading, when: str, kind: str, place: str = "") -> str:
    reading = in_place(zones.known_place(place), reading) if place else reading
    day = read_moment(when, reading).at
    if kind != "business day":
        name = public_holidays(reading.country, day.year).get(day.date())
        return f"{day_text(day)} is {name or f'not a public holiday in {reading.country}'}"
    return f"{day_text(day)} is {'a' if is_working(day, 'business day', reading) else 'not a'} business day"


_HOW_LONG = "(?:how long|how much time|time|duration)"
_HOW_MANY = rf"(?:(?:how many |number of |count )?(?:more )?(?P<unit>{UNIT})s?|{_HOW_LONG})"
_PARTS = "day of month|day of year|weekday|date|day|month|year|quarter|time"
_PERSON = r"(?:i |someone |somebody |person |man |woman |child |baby |he |she |they |you )?(?:who )?"
_BORN = rf"(?:if |of |for |of a |a )?{_PERSON}(?:born|birth ?da(?:y|te))"
_AGE = rf"(?:how old|(?:what )?(?:my )?age|how many (?P<unit>{UNIT})s old)(?: i| he| she| they)?(?: now| today)?"
_HOLIDAY = r"(?:public |bank |federal |national )?holiday"
_QUESTIONS: dict[str, Callable[..., str]] = {
    r"(?:what )?(?:current )?(?:date and time|time and date|day and time|datetime)?(?: now| today)?": _describe,
    rf"{_AGE}(?: at death)? (?:{_BORN}|from|between) (?P<born>.+?) (?:(?:and )?died|to|and) (?P<when>.+)": spans.age,
    rf"{_AGE} {_BORN} (?P<born>.+?)(?: (?:on|in|as of|by) (?P<when>.*\d.*|next year)| now| today)?": spans.age,
    rf"(?:my )?{_BORN} (?P<born>.+?) {_AGE}(?: (?P<when>.+))?": spans.age,
    rf"{_AGE} (?P<when>(?:on|in) .+?) {_BORN} (?P<born>.+)": spans.age,
    r"(?:age|how old) (?:from |since )?(?P<born>.*\d.*)": spans.age,
    r"(?:when |what )?(?P<which>next|last) leap year": _nearest_leap_year,
    r"(?:(?P<when>.+?) )??(?:a )?leap year": _leap_year,
    r"leap year (?P<when>.+)": _leap_year,
    r"(?:what )?(?:current )?(?:iso |calendar )?week(?: number| of year)?(?: in)?"
    r"(?: (?P<when>(?!after|before).+))?": _week,
    r"(?:what )?(?:time (?:zone )?difference|hours difference) (?:between )?(?P<first>.+) and (?P<second>.+)": (
        zones.time_difference
    ),
    r"(?:what )?time difference (?:with|to) (?P<second>.+)": zones.time_difference,
    r"how (?:many hours|far) (?:ahead|behind) (?P<second>.+) (?:of|from|than) (?P<first>.+)": zones.time_difference,
    rf"{_HOW_LONG} (?:until|to) (?P<end>.+) in (?P<unit>{UNIT})s": spans.until,
    rf"{_HOW_LONG} (?:since|ago) (?P<start>.+) in (?P<unit>{UNIT})s": spans.since,
    rf"{_HOW_LONG} (?:between|from) (?P<start>.+?) (?:and|to|until) (?P<end>.+) in (?P<unit>{UNIT})s": spans.between,
    rf"(?:{_HOW_MANY}|difference(?: in days)?) (?:between|from|apart|separate) (?P<start>.+?) (?:and|to|until|-) "
    r"(?P<end>.+?)(?P<inclusive> inclusive)?": spans.between,
    rf"{_HOW_MANY} (?:left|remain(?:ing)?) (?:in |of )?(?P<period>(?!until|before|to |for ).+)": spans.left,
    rf"how many (?P<unit>{UNIT})s (?:back|before today) (?P<start>.+)": spans.since,
    rf"(?:how many )?(?P<unit>{UNIT})s (?:after today|(?:left|remain(?:ing)?) for) (?P<end>.+)": spans.until,
    rf"(?P<start>.+) how many (?P<unit>{UNIT})s ago": spans.since,
    rf"(?P<end>.+?) how many (?P<unit>{UNIT})s(?: away| from now| from today)": spans.until,
    rf"(?!(?:{UNIT}) before){_HOW_MANY}(?: left| remain(?:ing)?| away)? (?:until|to|before) (?P<end>.+)": spans.until,
    rf"(?:{_HOW_MANY}|how far) (?:away|from (?:now|today)) (?P<end>.+)": spans.until,
    r"how soon (?P<end>.+)": spans.until,
    rf"in how many (?P<unit>{UNIT})s (?P<end>.+)": spans.until,
    rf"{_HOW_MANY} (?:since|ago) (?P<start>.+)": spans.since,
    rf"(?:how many |number of )?(?P<unit>{UNIT}|{WEEKDAY})s (?:in )?(?P<period>.+)": spans.length,
    rf"(?:when |what )?(?P<which>next) {_HOLIDAY}(?: (?P<rest>.+))?": _holidays,
    r"what (?P<kind>holiday) (?P<when>.+?)(?: in (?P<place>\D+))?": _is_it,
    rf"(?:what |list )?{_HOLIDAY}s(?: (?P<rest>.+))?": _holidays,
    rf"(?P<when>.+?) a (?P<kind>{_HOLIDAY}|business day)(?: in (?P<place>.+))?": _is_it,
    rf"(?:what )?time in (?P<place>.+?) (?:when|if|at) (?P<when>.*(?:{TIME}).*)": zones.convert,
    rf"(?:if |when )?(?P<when>.*(?:{TIME}).*?) what time in (?P<place>.+)": zones.convert,
    rf"(?:what (?:time )?)?(?P<when>.*(?:{TIME}).*?) (?:to|into) (?P<place>\D.*)": zones.convert,
    rf"(?:what (?:time )?)?(?P<when>.*(?:{TIME}).*) in (?P<place>\D.*)": zones.convert_or_describe,
    r"(?:what )?(?:current )?(?:local )?(?:time ?zone|date and time|time)(?: now)? (?:in|of|at) "
    r"(?P<place>\D+?|utc.*|gmt.*)(?: now| today)?": zones.time_in,
    rf"(?:(?:on |in )?what |when )?(?:current )?(?P<part>{_PARTS})(?: (?P<when>(?!after|before).+))?": _describe,
    rf"(?:on |in )?what (?P<part>{_PARTS}) (?P<when>after {DURATION})": _describe,
    rf"(?P<when>.+?) (?:on )?what (?P<part>{_PARTS})": _describe,
    r"(?:what|when) (?P<when>.+)": _describe,
    rf"(?!add )(?P<start>.*\d.*?|today) (?:to|until) (?P<end>.+?)(?: in (?P<unit>{UNIT})s)?": spans.between,
    rf"(?P<end>.*\d{{4}}.*?|today) - (?P<start>.*\d{{4}}.*?|today)(?: in (?P<unit>{UNIT})s)?": spans.between,
}
