"""Chat, writing and code: replies to read side by side, since no pattern can judge them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel

from assistant.messages import Message
from training.evaluation.bench import Bench
from training.evaluation.kept import Kept
from training.evaluation.product import Question
from training.evaluation.table import Row, share
from training.progress import say


class Request(BaseModel):
    question: str


def measure(bench: Bench) -> Iterator[Row]:
    questions = [request.question for request in bench.sample(bench.records(Request))]
    for mode in bench.options.modes:
        replies = bench.ask([Question(question) for question in questions], mode)
        plain = [reply.status == "done" and not reply.calls and not reply.declined for reply in replies]
        yield share("answered with no tool", mode, plain, replies)
    if bench.options.out and bench.options.out.is_dir():
        _write_side_by_side(bench.options.out / "chat.md", questions, bench.kept)


def _write_side_by_side(path: Path, questions: Sequence[str], kept: Kept) -> None:
    """Under each question, the replies of every model that has been run into this folder."""
    blocks = {question: [f"## {' '.join(question.split())}"] for question in questions}
    for request, result in kept.entries():
        if request["question"] in blocks:
            heading = f"### {request['model'] or 'The default'}, tools {'on' if request['tools'] else 'off'}"
            blocks[request["question"]] += [heading, Message.model_validate(result).answer]
    path.write_text("\n\n".join(block for each in blocks.values() for block in each) + "\n", encoding="utf-8")
    say(f"The replies are in {path}.")
