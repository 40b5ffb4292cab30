"""Requests that need the web, and the query for each.

Only the call is learnt. The source and the reply are there for the loss filter, and many of them are invented.
"""

from collections.abc import Iterator
from random import Random

from assistant import syntax
from training.compose.conversation import Composed, Source, called, conversation, read_lines, rounds


def compose(random: Random) -> Iterator[Composed]:
    return retrievals(syntax.SEARCH, "searches.txt", random)


def retrievals(tool: str, file: str, random: Random) -> Iterator[Composed]:
    for question, query, marked in shuffled_rows(file, random):
        source, answer = read_source(query, marked)
        yield conversation(question, f"{called(tool, query)} It is {answer}.", sources=[source])


def shuffled_rows(file: str, random: Random) -> Iterator[list[str]]:
    return rounds([line.split(" | ") for line in read_lines(file)], random)


def read_source(title: str, marked: str) -> tuple[Source, str]:
    """The source, and the answer that stands between asterisks in it."""
    before, answer, after = marked.split("*")
    return Source(title=title, text=before + answer + after), answer
