"""What a task works with: its records, the product's replies, and the user's choices."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal, TypeVar

from assistant.messages import Message, ToolName
from models.errors import FootnoteError
from training.evaluation.kept import Kept
from training.evaluation.product import Product, Question
from training.progress import Meter
from training.records import Record, read_records

Item = TypeVar("Item")
Mode = Literal["on", "off"]

MODES: tuple[Mode, ...] = ("on", "off")
LOCAL_TOOLS: tuple[ToolName, ...] = ("calculator", "calendar", "translator")


@dataclass(frozen=True)
class Options:
    data: Path | None = None
    out: Path | None = None
    limit: int = 100
    skip: int = 0
    modes: Sequence[Mode] = MODES
    languages: Sequence[str] = ()
    thorough: bool = False
    web: bool = False  # the user has named a search server, or allowed real engines

    @property
    def tools(self) -> Sequence[ToolName]:
        return (*LOCAL_TOOLS, "web") if self.web else LOCAL_TOOLS

    def find(self, name: str) -> Path | None:
        folders = (self.data / "dev", self.data) if self.data else ()
        paths = (folder / f"{name}{ending}" for folder in folders for ending in ("", ".gz"))
        return next((path for path in paths if path.is_file()), None)


class Bench:
    def __init__(self, task: str, options: Options, product: Product) -> None:
        self.task = task
        self.options = options
        self.product = product
        self.kept = Kept(options.out / f"{task}.jsonl" if options.out else None)
        self.failures: list[str] = []

    def path(self, name: str) -> Path:
        if path := self.options.find(name):
            return path
        raise FootnoteError(f"There is no {name} in {self.options.data}.")

    def records(self, kind: type[Record], name: str | None = None) -> list[Record]:
        """All of the task's own file, or of the one named."""
        path = self.path(name or f"{self.task}.jsonl")
        if records := list(read_records(path, kind)):
            return records
        raise FootnoteError(f"{path} holds no records.")

    def sample(self, items: Iterable[Item]) -> list[Item]:
        return list(islice(items, self.options.skip, self.options.skip + self.options.limit))

    def languages(self, offered: Iterable[str]) -> list[str]:
        offered = list(offered)
        if chosen := [code for code in offered if code in (self.options.languages or offered)]:
            return chosen
        raise FootnoteError(f"The task {self.task} has only these languages: {', '.join(offered)}.")

    def ask(self, questions: Sequence[Question], mode: Mode, library: Mapping[str, str] | None = None) -> list[Message]:
        """A reply to each. A task that brings a `library` of texts, by title, has it in place of the web."""
        tools: Sequence[ToolName] = self.options.tools if library is None else (*LOCAL_TOOLS, "library")
        if mode == "off":
            tools, library = (), None
        thorough = self.options.thorough
        setting = {"model": self.product.model, "tools": list(tools), "thorough": thorough}
        requests = [
            {"question": q.text, "now": q.now and q.now.isoformat(), **setting} | ({"cut": True} if q.enough else {})
            for q in questions
        ]
        done = sum(self.kept.get(request) is not None for request in requests)
        meter = Meter(f"{self.task}, tools {mode}", len(requests), done)
        replies = []
        for question, request in zip(questions, requests, strict=True):
            if kept := self.kept.get(request):
                replies.append(Message.model_validate(kept))
                continue
            reply = self.product.ask(question, tools, library or {}, thorough)
            if failure := _failure(reply):
                self.failures.append(failure)
                reply = Message(conversation=reply.conversation, role="assistant", status="failed")
            else:
                self.kept.put(request, reply.model_dump(mode="json"))
            replies.append(reply)
            meter.advance()
        return replies


def _failure(reply: Message) -> str | None:
    """A search server that is down makes every reply decline, which must not pass for good judgement."""
    told = (call.error for call in reply.calls if call.tool == "web" and call.error and call.error in reply.text)
    return reply.error or (next(told, None) if reply.declined else None)
