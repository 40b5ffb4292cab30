"""Bills, prices and measures as people ask about them, with results that cannot be guessed."""

from collections.abc import Iterator
from random import Random

from training.compose.conversation import Composed
from training.compose.exact_templates import compose_calculator, read_kinds


def compose(random: Random) -> Iterator[Composed]:
    return compose_calculator(random, read_kinds("everyday_sums.toml"))
