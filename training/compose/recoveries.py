"""Calls that the tool refuses: the reply mends the call, or says plainly why there is no answer."""

from collections.abc import Iterator
from random import Random

from training.compose.conversation import Composed
from training.compose.dates import draw_slots
from training.compose.exact_templates import compose_calculator, compose_calendar, read_kinds


def compose(random: Random) -> Iterator[Composed]:
    sums = compose_calculator(random, read_kinds("recoveries.toml", "calculator"))
    dates = compose_calendar(random, read_kinds("recoveries.toml", "calendar"), draw_slots)
    for pair in zip(sums, dates, strict=True):
        yield from pair
