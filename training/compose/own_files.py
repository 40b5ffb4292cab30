"""Questions about the user's own documents, and the query for each.

Only the call is learnt. The source and the reply are there for the loss filter, and are invented.
"""

from collections.abc import Iterator
from random import Random

from assistant import syntax
from training.compose.conversation import Composed
from training.compose.searches import retrievals


def compose(random: Random) -> Iterator[Composed]:
    return retrievals(syntax.LIBRARY, "own_files.txt", random)
