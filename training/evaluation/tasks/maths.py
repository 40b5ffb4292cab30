"""Word problems, scored by the result that the reply's last sentence states."""

import re
from collections.abc import Iterable, Iterator

from pydantic import BaseModel

from assistant.messages import Message
from training.evaluation.bench import Bench
from training.evaluation.grading import holds, last_sentence, numbers, stated_result
from training.evaluation.large_numbers import enlarge
from training.evaluation.product import Question
from training.evaluation.table import Row, by_mode, share

PAPER = {"asdiv": (40.4, 14.8), "svamp": (29.4, 6.3), "mawps": (44.0, 15.0)}
SVAMP_FILE = "svamp.jsonl"
TOLERANCE = 0.00501  # a result may be rounded to two decimals


class Problem(BaseModel):
    question: str
    answer: float | str  # GSM8K's ends in "#### 18"; ASDiv's reads "9 (apples)", "2:3" or "Mrs. Hilt"

    def is_solved(self, reply: Message) -> bool:
        gold = self.answer
        if isinstance(gold, str):
            text = re.sub(r"\([^()]*\)", "", gold.rpartition("####")[2]).strip()
            if not re.fullmatch(r"-?\d[\d,]*(?:[./]\d+)?", text):
                return all(holds(last_sentence(reply), [part]) for part in text.split(";"))
            gold = numbers(text)[0]
        result = stated_result(reply, self.question)
        return result is not None and abs(result - gold) <= TOLERANCE


def measure(bench: Bench) -> Iterator[Row]:
    return _rows(bench, bench.records(Problem))


def with_large_numbers(bench: Bench) -> Iterator[Row]:
    problems = bench.records(Problem, SVAMP_FILE)
    retold = (enlarge(problem.question, problem.answer) for problem in problems if isinstance(problem.answer, float))
    return _rows(bench, (Problem(question=question, answer=answer) for question, answer in filter(None, retold)))


def _rows(bench: Bench, offered: Iterable[Problem]) -> Iterator[Row]:
    problems = bench.sample(offered)
    for mode in bench.options.modes:
        replies = bench.ask([Question(problem.question) for problem in problems], mode)
        hits = list(map(Problem.is_solved, problems, replies))
        yield share("right in the last sentence", mode, hits, replies, by_mode(mode, PAPER.get(bench.task)))
        if mode == "on":
            used = [any(call.tool == "calculator" for call in reply.calls) for reply in replies]
            yield share("called the calculator", mode, used)
