"""The word problems whose results a language model could not guess: products and quotients of awkward numbers."""

import re
from collections.abc import Iterator
from random import Random

from training.compose.conversation import Composed
from training.compose.story_templates import read_templates
from training.compose.word_problems import compose_from

_HARD_STEP = re.compile(r"<[^>=]*[*/%][^>=]*>")


def compose(random: Random) -> Iterator[Composed]:
    hard = [
        template
        for template in read_templates()
        if template.can_grow and (_HARD_STEP.search(template.reply) or "D" in template.numbers.values())
    ]
    return compose_from(hard, random, large_share=1)
