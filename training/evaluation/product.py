"""The product under test: the app's own Assistant, in a home of its own."""

import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from assistant.loading import load_model
from assistant.messages import Conversation, Message, ToolName
from assistant.service import Assistant
from models.errors import ModelError
from training.progress import report


@dataclass(frozen=True)
class Question:
    text: str
    now: datetime | None = None
    enough: Callable[[Message], bool] | None = None  # the reply is stopped once this holds


class Product:
    """It starts at the first question, so scoring kept replies loads no model. After `close` it can start again."""

    def __init__(self, model: str | None) -> None:
        self.model = model
        self._resources = ExitStack()
        self._assistant: Assistant | None = None
        self._files: Mapping[str, str] = {}

    def ask(self, question: Question, tools: Sequence[ToolName], files: Mapping[str, str], thorough: bool) -> Message:
        """The reply in a new conversation. `files` are the library's texts, by title."""
        assistant = self._assistant or self._start()
        if files != self._files:
            _fill_library(assistant, files)
            self._files = files
        conversation = Conversation(tools=list(tools), thorough=thorough)
        reply = assistant.ask(conversation, question.text, now=question.now)
        if question.enough:
            snapshot = reply.wait()
            while not snapshot.ended and not question.enough(snapshot.message):
                snapshot = reply.wait(snapshot.version)
            assistant.stop(conversation.id)
        return reply.result()

    def close(self) -> None:
        self._resources.close()
        self._assistant, self._files = None, {}

    def _start(self) -> Assistant:
        home = self._resources.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        assistant = self._resources.enter_context(closing(Assistant(Path(home), self.model, loader=load_model)))
        assistant.start(warm=False)
        while (readiness := assistant.readiness).state == "preparing":
            if readiness.progress:
                report(readiness.progress)
            time.sleep(0.05)
        if readiness.error:
            raise ModelError(readiness.error)
        self._assistant = assistant
        return assistant


def _fill_library(assistant: Assistant, files: Mapping[str, str]) -> None:
    assistant.library.remove(*(entry.id for entry in assistant.library.entries()))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "upload"
        for title, text in files.items():
            path.write_text(text, encoding="utf-8", errors="replace")
            assistant.library.add(path, name=f"{title}.txt")
