"""Guesses at a short answer: the names or figures that a sentence adds to the question."""

import re
from collections import defaultdict
from collections.abc import Sequence

from assistant.retrieval.names import CALENDAR_NAMES
from assistant.retrieval.question import EXPLAIN
from assistant.retrieval.terms import terms, words

ASKS_FIGURE = re.compile(
    r"\bhow (?:many|much|long|old|far|tall|big|large|high|deep|wide|heavy|fast)\b|(?:^|[.,] )when\b"
    r"|\b(?:what|which) (?:year|date|time|age|percent\w*)\b",
    re.IGNORECASE,
)


class Guesser:
    def __init__(self, question: str, texts: Sequence[str]) -> None:
        """`texts` show which capitalised words are ordinary ones that open a sentence or stand in a headline."""
        self._wants_figure = ASKS_FIGURE.search(question) is not None
        self._wants_name = not self._wants_figure and not EXPLAIN.search(question)
        self._no_guesses = {*terms(question), *terms(CALENDAR_NAMES)}
        self._ordinary = {word for text in texts for word in words(text) if word.islower()}

    def guesses(self, text: str) -> set[str]:
        """As terms. A question that asks for an explanation has none."""
        return set(terms(" ".join(filter(self._may_answer, words(text))))) - self._no_guesses

    def _may_answer(self, word: str) -> bool:
        if self._wants_figure:
            return word[0].isdigit()
        return self._wants_name and word[0].isupper() and len(word) > 1 and word.lower() not in self._ordinary


def agreement(guesses: Sequence[set[str]], chances: Sequence[float]) -> list[float]:
    """For each sentence, how well its best guess is seconded: the chances of all that make it, less the greatest."""
    support: defaultdict[str, list[float]] = defaultdict(list)
    for held, chance in zip(guesses, chances, strict=True):
        for guess in held:
            support[guess].append(chance)
    return [max((sum(support[guess]) - max(support[guess]) for guess in held), default=0) for held in guesses]
