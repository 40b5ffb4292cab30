"""Questions that one call to the calculator or the calendar answers, filled in from a TOML file of their kinds."""

import re
import string
import tomllib
from collections.abc import Callable, Iterator
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from random import Random

from pydantic import BaseModel

from training.compose.conversation import Called, Composed, ask_calendar, calculate, conversation, rounds, some_today

Slots = dict[str, str]
DrawSlots = Callable[[Random, datetime], Slots]

_MAX_DRAWS = 200
_DAY = r"(?P<weekday>\w+day), (?P<day>\d+) (?P<month>\w+) (?P<year>\d+)"


class Kind(BaseModel, extra="forbid"):
    """Its texts hold `{slots}`. A reply may also use `{result}`, the groups of `gives`, and the parts of a date."""

    asks: list[str]
    failed: str | None = None  # an input that is tried first, and is refused
    call: str | None = None
    reply: str
    let: dict[str, str | list[str]] = {}  # a range such as "1.50..9.99", or the values to choose from
    gives: str = ".*"  # the slots are drawn again until the result matches this


def compose_calendar(random: Random, kinds: list[Kind], draw_slots: DrawSlots) -> Iterator[Composed]:
    for kind, ask in _rounds(random, kinds):
        yield _fill(random, kind, ask, ask_calendar, draw_slots)


def compose_calculator(random: Random, kinds: list[Kind]) -> Iterator[Composed]:
    for kind, ask in _rounds(random, kinds):
        yield _fill(random, kind, ask, lambda input, _, fails: calculate(input, fails=fails), lambda *_: {})


def read_kinds(file_name: str, table: str = "kind") -> list[Kind]:
    tables = tomllib.loads(Path(__file__).with_name(file_name).read_text(encoding="utf-8"))
    return [Kind.model_validate(kind) for kind in tables[table]]


def ordinal(number: int) -> str:
    return f"{number}{'th' if 11 <= number % 100 <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _rounds(random: Random, kinds: list[Kind]) -> Iterator[tuple[Kind, str]]:
    return rounds([(kind, ask) for kind in kinds for ask in kind.asks], random)


def _fill(random: Random, kind: Kind, ask: str, tool: Callable[..., Called], draw_slots: DrawSlots) -> Composed:
    for _ in range(_MAX_DRAWS):
        today = some_today(random)
        shared = draw_slots(random, today)
        own = {name: _draw(random, values) for name, values in kind.let.items()}
        # Whoever starts in lower case writes names so too, and the call copies them.
        typed = {name: value.lower() if ask[0].islower() else value for name, value in shared.items()} | own
        inputs = [(kind.failed, True), (kind.call, False)]
        calls = [tool(input.format(**typed), today, fails=fails) for input, fails in inputs if input is not None]
        result = calls[-1].result
        if match := re.fullmatch(kind.gives, result):
            day = re.search(_DAY, result)
            parts = match.groupdict() | (day.groupdict() | {"date": day[0]} if day else {})
            reply = _ReplyFormatter().format(kind.reply, **(shared | own | parts), result=result)
            return conversation(ask.format(**typed), " ".join([*map(str, calls), reply]), date=today)
    raise ValueError(f"No result for {ask!r} matched {kind.gives!r}.")


def _draw(random: Random, values: str | list[str]) -> str:
    """A number is written as its range's upper end is: with as many decimals, and with commas or without."""
    if isinstance(values, list):
        return random.choice(values)
    low, high = values.split("..")
    places = len(high.partition(".")[2])
    steps = random.randint(*(int(Decimal(end.replace(",", "")).scaleb(places)) for end in (low, high)))
    return format(Decimal(steps).scaleb(-places), ",f" if "," in high else "f")


class _ReplyFormatter(string.Formatter):
    """`{result:about}` puts "≈" in words, and `{result:$}` is money, to the cent."""

    def format_field(self, value: str, format_spec: str) -> str:
        if not format_spec:
            return value
        _, rounded, digits = value.rpartition("≈ ")
        if format_spec == "about":
            return f"about {digits}" if rounded else digits
        cents = Decimal(digits).quantize(Decimal("0.01"), ROUND_HALF_UP)
        return f"{'about ' if cents != Decimal(digits) else ''}{format_spec}{str(cents).removesuffix('.00')}"
