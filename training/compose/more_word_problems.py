"""For the second round: stories with a number that does not matter, or a step that is easily dropped."""

from collections.abc import Iterator
from random import Random

from training.compose.conversation import Composed
from training.compose.story_templates import read_templates
from training.compose.word_problems import compose_from


def compose(random: Random) -> Iterator[Composed]:
    return compose_from(read_templates("more_stories"), random, large_share=0.25)
