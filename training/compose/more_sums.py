"""For the second round: everyday sums in other wordings, with results that cannot be guessed."""

from collections.abc import Iterator
from random import Random

from training.compose.conversation import Composed
from training.compose.exact_templates import compose_calculator, read_kinds


def compose(random: Random) -> Iterator[Composed]:
    return compose_calculator(random, read_kinds("more_sums.toml"))
