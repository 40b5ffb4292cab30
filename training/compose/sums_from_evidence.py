"""Answers that state a fact from invented sources, and then work out from it what was asked."""

from collections.abc import Iterator
from random import Random

from training.compose.conversation import Composed, conversation
from training.compose.evidence import with_sources
from training.compose.results import worked_rows


def compose(random: Random) -> Iterator[Composed]:
    for today, (question, *sources, reply) in worked_rows("sums_from_evidence.txt", random):
        yield conversation(with_sources(question, sources, random), reply, date=today)
