"""Sums that need both the calendar and the calculator. Between the calls, the reply says which operation follows."""

from collections.abc import Iterator
from random import Random

from training.compose.conversation import Composed, conversation
from training.compose.results import worked_rows


def compose(random: Random) -> Iterator[Composed]:
    for today, turns in worked_rows("dated_sums.txt", random):
        yield conversation(*turns, date=today)
