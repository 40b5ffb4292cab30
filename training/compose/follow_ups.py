"""Second messages: those whose call needs the first exchange, and those that change the topic and the tool."""

from collections.abc import Iterator
from random import Random

from training.compose import written
from training.compose.conversation import Composed


def compose(random: Random) -> Iterator[Composed]:
    return written.with_results("follow_ups", random)
