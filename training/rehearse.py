"""Rehearse: the base model replies to what needs no tool, so that training can hold it to its own words."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Self

from pydantic import BaseModel, model_validator

from assistant import prompt, syntax
from training.corpus import read_corpus
from training.examples import EXAMPLES_FILE, ChatTurn, Example, with_system_turn
from training.language_model import Tokenizer, load_language_model
from training.preset import RehearsalCorpus
from training.records import read_records, write_records
from training.run import Run
from training.toolformer.prefix_tree import ROOT, PrefixTree


class Opening(BaseModel):
    text: str = ""
    messages: list[ChatTurn] = []

    @model_validator(mode="after")
    def _awaits_a_reply(self) -> Self:
        if not self.text and not (self.messages and self.messages[-1].role == "user"):
            raise ValueError("give text, or messages that end on the user's turn")
        return self


def run(run: Run) -> None:
    settings = run.preset.rehearsal
    tokenizer = cache(lambda: Tokenizer(run.preset.model))
    model = cache(lambda: load_language_model(run.preset.model, run.device, int8=run.preset.int8))

    def work(corpus: RehearsalCorpus, openings: list[Opening]) -> Iterator[Example]:
        yield from (Example(text=each.text, source=corpus.name, rehearsed=True) for each in openings if each.text)
        if chats := [each.messages for each in openings if not each.text]:
            tree, end = PrefixTree(model()), tokenizer().end
            prompts = (with_system_turn([(turn.role, turn.content) for turn in chat]) for chat in chats)
            starts = [tree.add(ROOT, prompt.to_tokens(tokenizer(), turns))[-1] for turns in prompts]
            replies = tree.generate(starts, 0, corpus.tokens, lambda tokens: tokens[-1] == end)
            run.tokens += tree.tokens_read
            for chat, tokens in zip(chats, replies, strict=True):
                reply = ChatTurn(role="assistant", content=tokenizer().decode([t for t in tokens if t != end]))
                if not syntax.OPENING.search(reply.content):  # it may copy a call from an earlier turn
                    yield Example(messages=[*chat, reply], source=corpus.name, only_last=True, rehearsed=True)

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
