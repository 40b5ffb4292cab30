"""What "latest" or "this week" means today, and how well a page's date fits."""

import contextlib
import math
import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta

WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
UNIT_DAYS = {"day": 1, "night": 1, "weekend": 7, "week": 7, "month": 31, "season": 365, "year": 365}
UNIT = "|".join(UNIT_DAYS)
RELATIVE = re.compile(
    rf"""\b(?: (?P<today>today|tonight|this\ (?:morning|afternoon|evening)) | (?P<yesterday>yesterday|last\ night)
         | (?:in\ |over\ |during\ )?the\ (?:past|last)\ (?P<count>\d{{1,3}}\ |few\ )?(?P<past>{UNIT})s?(?!\ of)
         | (?P<which>this|last)\ (?P<unit>{UNIT})(?!\ of) | (?:on|last)\ (?P<weekday>{"|".join(WEEKDAYS)})
         | (?P<latest>latest|newest|(?:most\ )?recent(?:ly)?|current(?:ly)?(?!\ (?:of|in|is|flows?)\b)|right\ now)
         )\b(?:['’]s)?""",
    re.IGNORECASE | re.VERBOSE,
)
INSIDE_SENTENCE = re.compile(r"(?<=\w )|(?<=[\"“])")
YEAR = re.compile(r"\b(?:19|20)\d\d\b")
ASKS_WHEN = re.compile(r"\b(?:when|now|(?:what|which) (?:date|day|month|year))\b", re.IGNORECASE)
UNDATED_DAYS = 90
PERIOD_WEIGHT, LATEST_WEIGHT, UNASKED_WEIGHT = 1.0, 0.8, 0.25


@dataclass(frozen=True)
class Period:
    phrase: str
    first: date | None  # None where the newest is wanted, however old
    last: date

    def describe(self) -> str:
        if self.first is None:
            return f"“{self.phrase}” read as of {self.last}"
        days = str(self.last) if self.first == self.last else f"{self.first} to {self.last}"
        return f"“{self.phrase}” read as {days}"


def find_period(text: str, now: datetime) -> Period | None:
    """The days that the text's first relative date stands for. An exact one wins over "latest"."""
    match = min(relative_dates(text), key=lambda found: bool(found["latest"]), default=None)
    if not match:
        return None
    return Period(match[0], *resolve(match, now.date()))


def speaks_of_time(text: str) -> bool:
    return bool(relative_dates(text) or YEAR.search(text) or ASKS_WHEN.search(text))


def relative_dates(text: str) -> list[re.Match[str]]:
    """With a capital inside a sentence, it is a name: USA Today, the song Yesterday."""
    found = RELATIVE.finditer(text)
    return [match for match in found if not (match[0][0].isupper() and INSIDE_SENTENCE.match(text, match.start()))]


def resolve(match: re.Match[str], today: date) -> tuple[date | None, date]:
    if match["latest"]:
        return None, today
    if match["past"]:
        count = int(match["count"]) if (match["count"] or "").strip().isdigit() else 3 if match["count"] else 1
        return today - timedelta(count * UNIT_DAYS[match["past"].lower()]), today
    if match["unit"]:
        unit = match["unit"].lower()
        first = start_of(unit, today)
        if match["which"].lower() == "this":
            return first, today
        return start_of(unit, first - timedelta(1)), first - timedelta(1)
    if match["weekday"]:
        day = today - timedelta((today.weekday() - WEEKDAYS.index(match["weekday"].lower()) - 1) % 7 + 1)
    else:
        day = today - timedelta(1 if match["yesterday"] else 0)
    return day, day


def start_of(unit: str, day: date) -> date:
    if unit in ("year", "season"):
        return day.replace(month=1, day=1)
    if unit == "month":
        return day.replace(day=1)
    return day - timedelta(day.weekday()) if unit.startswith("week") else day


def staleness(published: str | None, sentence: str, period: Period | None, today: date) -> float:
    """What a sentence loses, in ranker logits, for each doubling of its distance from the wanted days."""
    first, last = (period.first or period.last, period.last) if period else (today, today)
    days = UNDATED_DAYS
    with contextlib.suppress(ValueError):
        day = date.fromisoformat((published or "")[:10])
        days = max(0, (first - day).days, (day - last).days)
    if period is None:
        return UNASKED_WEIGHT * math.log2(1 + days / 7)
    # A page of any date may tell of earlier years.
    if years := YEAR.findall(sentence):
        year_days = max(0, (first - date(int(max(years)), 12, 31)).days)
        days = max(days, year_days) if published else year_days
    return (PERIOD_WEIGHT if period.first else LATEST_WEIGHT) * math.log2(1 + days / 7)


def without_relative_dates(text: str) -> str:
    """Any week's page says "this week", so such words only mislead a comparison of texts."""
    for match in reversed(relative_dates(text)):
        if not match["latest"]:
            text = text[: match.start()] + text[match.end() :]
    return " ".join(text.split())
