"""For the second round: spans and far dates, in other wordings."""

from collections.abc import Iterator
from random import Random

from training.compose.conversation import Composed
from training.compose.dates import draw_slots
from training.compose.exact_templates import compose_calendar, read_kinds


def compose(random: Random) -> Iterator[Composed]:
    return compose_calendar(random, read_kinds("more_dates.toml"), draw_slots)
