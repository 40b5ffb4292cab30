"""Rehearse: the base model replies to what needs no tool, so that training can hold it to its own words."""

from collections.abc import Iterator
from functools import partial
from typing import Self

from pydantic import BaseModel, model_validator

from assistant import prompt, syntax
from training.corpus import read_corpus
from training.examples import EXAMPLES_FILE, ChatTurn, Example
from training.own_replies import OwnReplies
from training.preset import RehearsalCorpus
from training.records import read_records, write_records
from training.run import Run


class Opening(BaseModel):
    text: str = ""
    question: str = ""
    messages: list[ChatTurn] = []

    @model_validator(mode="after")
    def _awaits_a_reply(self) -> Self:
        if not (self.text or self.question or (self.messages and self.messages[-1].role == "user")):
            raise ValueError("give text, or question, or messages that end on the user's turn")
        return self

    @property
    def turns(self) -> list[prompt.Turn]:
        return [(turn.role, turn.content) for turn in self.messages] or [("user", self.question)]


def run(run: Run) -> None:
    settings, base = run.preset.rehearsal, OwnReplies(run)

    def work(corpus: RehearsalCorpus, openings: list[Opening]) -> Iterator[Example]:
        yield from (Example(text=each.text, source=corpus.name, rehearsed=True) for each in openings if each.text)
        if chats := [each.turns for each in openings if not each.text]:
            for chat, reply in zip(chats, base.write(chats, corpus.tokens), strict=True):
                if not syntax.OPENING.search(reply.text):  # it may copy a call from an earlier turn
                    example = Example.from_turns([*chat, ("assistant", reply.text)], corpus.name)
                    yield example.model_copy(update={"only_last": True, "rehearsed": True})

    files = [
        run.map(
            f"{number}.jsonl",
            read_corpus(corpus, Opening, run.data),
            partial(work, corpus),
            total=corpus.limit,
            batch=settings.batch,
        )
        for number, corpus in enumerate(settings.corpora)
    ]
    if run.processes.is_first:
        write_records(run.folder / EXAMPLES_FILE, (each for path in files for each in read_records(path, Example)))
