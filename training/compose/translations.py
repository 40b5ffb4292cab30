"""Requests for a translation, in many wordings. The translation follows the call, and nothing follows it."""

from collections.abc import Iterator
from random import Random

from training.compose import written
from training.compose.conversation import Composed


def compose(random: Random) -> Iterator[Composed]:
    return written.with_results("translations", random)
