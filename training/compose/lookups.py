"""Where a sum needs a fact, a search comes first: the model would take it from memory. Only the search is learnt."""

from collections.abc import Iterator
from random import Random

from assistant import syntax
from training.compose.conversation import Composed, ask_calendar, called, conversation, some_today
from training.compose.searches import shuffled_rows


def compose(random: Random) -> Iterator[Composed]:
    for question, query, *tried in shuffled_rows("lookups.txt", random):
        calls = [
            *(ask_calendar(input, some_today(random), fails=True) for input in tried),
            called(syntax.SEARCH, query),
        ]
        yield conversation(question, " ".join(map(str, calls)))
