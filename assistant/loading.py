"""From a model's name to a running engine."""

import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from assistant import prompt
from assistant.engine import Engine, Job, Sampling
from assistant.messages import ToolName
from assistant.task import Task
from assistant.writer import Role, Writer
from models.progress import Progress, Report, silent


@dataclass(frozen=True)
class LoadedModel:
    engine: Engine
    calls_tools: bool = False  # it was trained to, and needs no examples
    ranker: Path | None = None  # a training run's own, in place of the stock one
    scorer: Path | None = None

    def prompt_for(self, task: Task) -> prompt.Prompt:
        """A reply and the reading ahead of it must see the same turns, or the cache is lost."""
        opening = self._opening(task.tools, task.instructions)
        return prompt.build(self.engine, opening, task.history, self.engine.context_size, with_calls=bool(task.tools))

    def opening_tokens(self, tools: Collection[ToolName], instructions: str) -> list[int]:
        return prompt.prefix_tokens(self.engine, self._opening(tools, instructions))

    def _opening(self, tools: Collection[ToolName], instructions: str) -> list[prompt.Turn]:
        """What stands before the first question. A small context gets only the examples that leave it room."""
        turns = prompt.opening_turns(tools, instructions, few_shot=not self.calls_tools)
        while len(turns) > 3 and len(prompt.prefix_tokens(self.engine, turns)) > self.engine.context_size // 2:
            del turns[-4:-2]
        return turns


Loader = Callable[[str | None, Report], LoadedModel]


def load_model(reference: str | None, report: Report) -> LoadedModel:
    # Imported here, so that the page is up before llama.cpp is.
    from assistant.engine.llama import LlamaEngine
    from models.prepare import prepare_chat_model

    model = prepare_chat_model(reference, report)
    report(Progress(f"Loading {model.name}"))
    return LoadedModel(
        LlamaEngine(model.name, model.gguf, model.adapter), model.calls_tools, model.ranker, model.scorer
    )


def load_writer(reference: str | None) -> Writer:
    return SideWriter(load_model(reference, silent).engine)


class SideWriter:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @property
    def name(self) -> str:
        return self._engine.name

    def complete(
        self, turns: Sequence[tuple[Role, str]], *, max_tokens: int, stop: threading.Event, until: str | None = None
    ) -> str:
        tokens = prompt.to_tokens(self._engine, turns)
        written = b""
        for token in islice(self._engine.generate(tokens, Sampling(), Job(stop, side=True)), max_tokens):
            written += self._engine.decode([token])
            if until and until.encode() in written.lstrip():
                written = written.lstrip().partition(until.encode())[0]
                break
        return written.decode(errors="replace").strip()
