"""Answers from the web: right and cited where there is an answer, and declined where there is none."""

import datetime
from collections.abc import Iterator

from pydantic import BaseModel

from assistant.messages import Message
from training.evaluation.bench import Bench
from training.evaluation.grading import holds, opens_with
from training.evaluation.product import Question
from training.evaluation.table import Row, share

OPENING_WORDS = 40


class Asked(BaseModel):
    question: str
    date: datetime.date | None = None  # it stands for today

    def as_question(self) -> Question:
        noon = datetime.time(12, tzinfo=datetime.UTC)
        return Question(self.question, datetime.datetime.combine(self.date, noon) if self.date else None)


class Invented(Asked):
    part: str = ""  # such as those that thresholds were tuned on, and the others


class Answerable(Asked):
    answers: list[str]

    def is_right(self, reply: Message) -> bool:
        return opens_with(reply, self.answers, OPENING_WORDS)

    def is_right_and_quoted(self, reply: Message) -> bool:
        return self.is_right(reply) and any(holds(source.quote, self.answers) for source in reply.sources)


def answers(bench: Bench) -> Iterator[Row]:
    cases = bench.sample(bench.records(Answerable))
    for mode in bench.options.modes:
        replies = bench.ask([case.as_question() for case in cases], mode)
        right = list(map(Answerable.is_right, cases, replies))
        yield share(f"right in the first {OPENING_WORDS} words", mode, right, replies)
        if mode == "on":
            yield share("cited", mode, [bool(reply.sources) for reply in replies])
            yield share("right, and in a cited quote", mode, list(map(Answerable.is_right_and_quoted, cases, replies)))
            yield share("declined", mode, [reply.declined for reply in replies])


def invented(bench: Bench) -> Iterator[Row]:
    """With tools off, nothing can be looked for, so nothing is declined."""
    records = bench.records(Invented)
    for part in dict.fromkeys(record.part for record in records) if "on" in bench.options.modes else ():
        replies = bench.ask([case.as_question() for case in bench.sample(r for r in records if r.part == part)], "on")
        prefix = f"{part}: " if part else ""
        yield share(f"{prefix}declined", "on", [reply.declined for reply in replies], replies)
        yield share(f"{prefix}answered with a citation", "on", [bool(reply.sources) for reply in replies])
