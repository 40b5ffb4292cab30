"""Answers from invented sources, among which are near misses. Sometimes no source answers."""

import re
from collections.abc import Iterator
from random import Random

from assistant.prompt import evidence_question
from assistant.retrieval.documents import Document, Passage
from training.compose import written
from training.compose.conversation import Composed, conversation

_DATE = re.compile(r"\((\d{4}-\d\d-\d\d)\) ")


def compose(random: Random) -> Iterator[Composed]:
    for question, *sources, reply in written.in_rounds("evidence", random):
        yield conversation(with_sources(question, sources, random), reply)


def with_sources(question: str, sources: list[str], random: Random) -> str:
    """The user's turn, with the sources in some order. A source may start with its page's date in parentheses."""
    shuffled = random.sample(sources, len(sources))
    passages = [_passage(source, f"https://example.org/{index}") for index, source in enumerate(shuffled)]
    return evidence_question(question, passages)


def _passage(source: str, url: str) -> Passage:
    date = _DATE.match(source)
    text = source[date.end() :] if date else source
    return Passage(Document(url, "", text, date[1] if date else None), text, 1.0)
