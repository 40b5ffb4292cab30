"""Direct requests for the calculator. A call copies the user's words where it can, and is otherwise one plain sum."""

from collections.abc import Iterator
from random import Random

from training.compose.conversation import Composed
from training.compose.exact_templates import compose_calculator, read_kinds


def compose(random: Random) -> Iterator[Composed]:
    return compose_calculator(random, read_kinds("sums.toml"))
