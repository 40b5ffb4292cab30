"""Messages that need no tool, many of which look as if they did. The base model writes the replies."""

from collections.abc import Iterator
from random import Random

from training.compose import written
from training.compose.conversation import Composed


def compose(random: Random) -> Iterator[Composed]:
    return written.with_results("chat", random)
