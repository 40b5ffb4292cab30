"""Questions for the calendar. A call copies the user's dates as they were typed, and the reply repeats its result."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from random import Random

from assistant.tools.calendar.wording import MONTHS, WEEKDAYS
from training.compose.conversation import Composed
from training.compose.exact_templates import Slots, compose_calendar, ordinal, read_kinds

_YEARLESS_FORMATS = ("{month} {day}", "{day} {month}", "{month} {nth}", "{nth} {month}", "{mon} {day}")
_FORMATS = (
    *["{month} {day}, {year}"] * 4,
    *["{day} {month} {year}"] * 2,
    "{month} {nth}, {year}",
    "{nth} {month} {year}",
    "the {nth} of {month} {year}",
    "{month} {day} {year}",
    "{mon} {day} {year}",
    "{day} {mon} {year}",
    *["{year}-{number:02}-{day:02}"] * 2,
    "{number}/{day}/{year}",
    "{day}.{number}.{year}",
)
_FEDERAL_HOLIDAYS = (
    "New Year's Day,Martin Luther King Jr. Day,Presidents' Day,Washington's Birthday,Memorial Day,Juneteenth,"
    "Independence Day,Labor Day,Columbus Day,Veterans Day,Thanksgiving,Christmas Day"
)
_OTHER_HOLIDAYS = (
    "Christmas,Easter,Halloween,Valentine's Day,Good Friday,Mother's Day,Father's Day,St Patrick's Day,Diwali,"
    "Chinese New Year,Black Friday,New Year's Eve"
)
_PLACES = (
    "Tokyo,London,Sydney,New York,Paris,Dubai,Singapore,Chicago,Mumbai,Berlin,Toronto,Los Angeles,Seoul,Nairobi,"
    "Auckland,Mexico City,Cairo,Denver,Lisbon,Bangkok,Hawaii,India,Vancouver,Istanbul,Manila"
)
_BACK = (*["{span} ago"] * 4, "{span} back", "{span} before today")
_AHEAD = (*["in {span}"] * 2, "{span} from now", "{span} from today")
_NEAR_BACK = ("last {weekday}", "this past {weekday}", "{weekday} last week", "a fortnight ago", "a week ago yesterday")
_NEAR_AHEAD = (
    "next {weekday}",
    "this coming {weekday}",
    "{weekday} next week",
    "in a fortnight",
    "a week from tomorrow",
)
_COUNTS = {"day": 400, "week": 40, "month": 30, "year": 25}
_NUMBER_WORDS = ("two", "three", "four", "five", "six", "eight", "ten", "twelve")


def compose(random: Random) -> Iterator[Composed]:
    return compose_calendar(random, read_kinds("dates.toml"), draw_slots)


def draw_slots(random: Random, today: datetime) -> Slots:
    def some_day(earliest: int, latest: int) -> datetime:
        return today + timedelta(random.randint(earliest, latest))

    style, yearless = random.choice(_FORMATS), random.choice(_YEARLESS_FORMATS)
    start, soon = some_day(-1500, 300), some_day(5, 150)
    days = {
        "past": some_day(-1500, -20),
        "future": some_day(20, 1500),
        "historic": some_day(-70_000, -4000),
        "birth": some_day(-28_000, -3000),
        "any_day": some_day(-3000, 3000),
        "start": start,
        "end": start + timedelta(random.randint(20, 900)),
    }
    spans = {f"{unit}s": _span(random, unit) for unit in _COUNTS}
    span, weekday = random.choice(list(spans.values())), random.choice(WEEKDAYS).title()
    phrases = {"back": _BACK, "ahead": _AHEAD, "near_back": _NEAR_BACK, "near_ahead": _NEAR_AHEAD}
    place, other_place = random.sample(_PLACES.split(","), 2)
    return {
        **{name: _written(day, style) for name, day in days.items()},
        **spans,
        **{name: random.choice(forms).format(span=span, weekday=weekday) for name, forms in phrases.items()},
        "span": span,
        "soon": _written(soon, yearless),
        "later": _written(soon + timedelta(random.randint(10, 120)), yearless),
        "lately": _written(some_day(-200, -10), yearless),
        "unit": random.choice(["days", "days", "weeks", "months"]),
        "holiday": random.choice(f"{_FEDERAL_HOLIDAYS},{_OTHER_HOLIDAYS}".split(",")),
        "federal": random.choice(_FEDERAL_HOLIDAYS.split(",")),
        "some_year": str(today.year + random.randint(1, 4)),
        "past_year": str(today.year - random.randint(1, 9)),
        "some_month": random.choice(MONTHS).title(),
        "some_weekday": weekday,
        "place": place,
        "other_place": other_place,
        "morning": f"{random.randint(6, 11)}{random.choice(['', ':15', ':30', ':45'])}am",
        "evening": f"{random.randint(1, 9)}{random.choice(['', ':10', ':20', ':30'])}pm",
    }


def _span(random: Random, unit: str) -> str:
    if random.random() < 0.2:
        return f"{random.choice(_NUMBER_WORDS)} {unit}s"
    return f"{random.randint(2, _COUNTS[unit])} {unit}s"


def _written(day: datetime, style: str) -> str:
    month = MONTHS[day.month - 1].title()
    return style.format(day=day.day, nth=ordinal(day.day), month=month, mon=month[:3], number=day.month, year=day.year)
