"""Solve: the base model works through word problems, and those that it gets right are kept, with calls."""

from collections.abc import Iterator
from decimal import Decimal
from random import Random

from pydantic import BaseModel, field_validator

from training.corpus import read_corpus
from training.examples import EXAMPLES_FILE, Example
from training.own_replies import OwnReplies
from training.records import read_records, write_records
from training.report.blocks import Table
from training.run import Run
from training.solving.steps import Unusable, Worked, enlarged, with_calls

_ROUNDING = Decimal("0.00001")  # some sets write 1/3 out as 0.333333


class Problem(BaseModel):
    question: str
    answer: Decimal
    solution: str = ""

    @field_validator("answer", mode="before")
    @classmethod
    def _final_number(cls, answer: object) -> str:
        """GSM8K's answers end in "#### 18"."""
        return str(answer).rpartition("####")[2].strip().replace(",", "")


def run(run: Run) -> None:
    settings, base = run.preset.solving, OwnReplies(run)

    def solve(problems: list[Problem]) -> Iterator[Problem]:
        replies = base.write([[("user", problem.question)] for problem in problems], settings.tokens)
        for problem, reply in zip(problems, replies, strict=True):
            yield problem.model_copy(update={"solution": reply.text if reply.ended else ""})

    examples: list[Example] = []
    rows: list[list] = []
    for number, corpus in enumerate(settings.corpora):
        problems = read_corpus(corpus, Problem, run.data)
        solved = list(
            read_records(run.map(f"{number}.jsonl", problems, solve, total=corpus.limit, batch=settings.batch), Problem)
        )
        random = run.random(number)
        kept = [worked for problem in solved if (worked := worked_out(problem, random, settings.large_share))]
        examples += [Example.from_turns([("user", w.question), ("assistant", w.reply)], corpus.name) for w in kept]
        rows.append([corpus.name, len(solved), len(kept)])
    if run.processes.is_first:
        write_records(run.folder / EXAMPLES_FILE, examples)
    if rows:
        columns = ["Source", "Problems", "Solved, with a sum that can be run at each step"]
        run.show(Table(title="Word problems", columns=columns, rows=rows, on_card=True))


def worked_out(problem: Problem, random: Random, large_share: float) -> Worked | None:
    try:
        worked = with_calls(problem.question, problem.solution, {})
    except Unusable:
        return None
    if abs(worked.results[-1] - problem.answer) > _ROUNDING:
        return None
    return (random.random() < large_share and enlarged(problem.question, problem.solution, random)) or worked
