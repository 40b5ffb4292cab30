"""The calendar as the app sees it."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from assistant.tools.base import ToolContext, ToolError, ToolResult
from assistant.tools.calendar import places
from assistant.tools.calendar.holiday_dates import find_holiday
from assistant.tools.calendar.moments import read_moment
from assistant.tools.calendar.questions import answer
from assistant.tools.calendar.reading import Lean, NotUnderstood, Reading
from assistant.tools.calendar.wording import WEEKDAYS, tidy
from assistant.tools.calendar.zones import time_at

MAX_CHARACTERS = 300
_MONTH_FIRST = ("US", "PH", "CA")
_WEEKS_TRIED = range(0, 260, 11)  # in every month, and past a leap day
_STATED = r"(?:if |assuming |suppose |given (?:that )?)?(?:today|current date|date today)"
_ASKING = r"what|when|how|days|weeks|months|years"
_STATED_TODAY = (
    rf"{_STATED} (?P<today>(?!a |what|to |until |[+-]).+?) (?:then )?(?P<question>(?:{_ASKING})\b.*)",
    rf"(?P<question>.+) (?=if |assuming |given ){_STATED} (?P<today>.+)",
)


class Calendar:
    def __call__(self, text: str, context: ToolContext) -> ToolResult:
        if len(text) > MAX_CHARACTERS:
            raise ToolError(f"The input is longer than {MAX_CHARACTERS} characters. Send only the date question.")
        country = context.region[:2].upper().replace("UK", "GB")
        reading = Reading(context.now, country, country in _MONTH_FIRST, _lean(text))
        try:
            result = _answer(tidy(text), reading)
        except (OverflowError, ValueError):
            raise ToolError("That is not a date between the years 1 and 9999.") from None
        return ToolResult(result, " ".join(dict.fromkeys(filter(None, reading.notes))) or None)

    def warm(self) -> None:
        """Load the places and the holidays now, so that no question waits for them."""
        places.index()
        find_holiday("thanksgiving", 2000, "US")


def _lean(text: str) -> Lean:
    return "past" if re.search(r"\b(?:was|were|did|fell)\b", text, re.IGNORECASE) else "future"


def _answer(text: str, reading: Reading) -> str:
    for pattern in _STATED_TODAY:
        if stated := re.fullmatch(pattern, text):
            return _answer_as_of(stated["today"], stated["question"], reading)
    try:
        return answer(text, reading)
    except NotUnderstood:
        if place := places.find_place(re.sub(r"^(?:what |current |time )+| now$", "", text)):  # only a place's name
            return time_at(place, reading.now)
        raise


def _answer_as_of(today: str, question: str, reading: Reading) -> str:
    stated = read_moment(today, replace(reading, lean="this year"))
    now = stated.at if stated.grain == "time" else datetime.combine(stated.at.date(), reading.now.timetz())
    if today not in WEEKDAYS:
        return answer(question, replace(reading, now=now))
    # Only a weekday was stated, so an answer must hold in any week.
    days = (now + timedelta(weeks=weeks) for weeks in _WEEKS_TRIED)
    result, *others = {answer(question, replace(reading, now=day, notes=[])).partition(",")[0] for day in days}
    if others:
        raise ToolError("That needs today's whole date, such as: if today is 15 January 2030, what is tomorrow?")
    return result
