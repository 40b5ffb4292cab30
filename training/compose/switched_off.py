"""Replies that go on from the note which stands in for a call to a tool that is off."""

from collections.abc import Iterator
from random import Random

from assistant import syntax
from training.compose import written
from training.compose.conversation import Composed, conversation


def compose(random: Random) -> Iterator[Composed]:
    for tool, question, reply in written.in_rounds("switched_off", random):
        yield conversation(question, f"{syntax.write_off_note(tool)} {reply}")
