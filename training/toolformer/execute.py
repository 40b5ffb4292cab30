"""Execute: every call is run for real, by the app's own tools."""

import threading
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from assistant import prompt, syntax
from assistant.citations.correction import rouge1_precision
from assistant.encoder import CrossEncoder
from assistant.retrieval.documents import Document
from assistant.retrieval.retriever import Retriever
from assistant.tools.base import Tool, ToolContext, ToolError
from assistant.tools.calculator import Calculator
from assistant.tools.calendar import Calendar
from assistant.tools.qa import short_answer
from assistant.tools.translator import Translator
from assistant.writer import Role
from models.encoders import RANKER, prepare_encoder
from training.language_model import Tokenizer, load_language_model
from training.progress import report
from training.records import read_records
from training.report.blocks import Table
from training.run import Run
from training.stage import KeptNothing
from training.toolformer import composed
from training.toolformer.passages import INDEX, Passages
from training.toolformer.prefix_tree import PrefixTree
from training.toolformer.texts import EXECUTED, SAMPLED, Candidate, Text

EVIDENCE_WORDS = 60
_SAME_OPENING = 80  # characters
_UNDATED = datetime(2025, 1, 1, 12)  # for the searches' sense of "recent": a run must not depend on the clock


class Executor:
    def __init__(self, run: Run, writer: "ModelWriter") -> None:
        self._writer = writer
        self._calculator = Calculator()
        self._tools: dict[str, Tool] = {
            syntax.CALCULATOR: self._calculator,
            syntax.CALENDAR: Calendar(),
            syntax.TRANSLATOR: Translator(writer),
        }
        self._passages = Passages(run, run.out / "execute" / INDEX)

    def execute(self, texts: Sequence[Text]) -> Sequence[Text]:
        for text in texts:
            outcomes: dict[tuple[str, str], dict[str, Any]] = {}
            for index, call in enumerate(text.candidates):
                call.dropped = call.dropped or _needless(call, text)
                if not call.dropped:
                    if (key := (call.name, call.input)) not in outcomes:
                        outcomes[key] = self._outcome(call, text)
                    text.candidates[index] = call = call.model_copy(update=outcomes[key])
                    if text.composed and call.origin == "sampled" and not composed.gives_the_same(call, text):
                        call.dropped = call.dropped or "gives another result"
        return texts

    def close(self) -> None:
        self._calculator.close()

    def _outcome(self, call: Candidate, text: Text) -> dict[str, Any]:
        today = text.date or _UNDATED
        context = ToolContext(today if today.tzinfo else today.replace(tzinfo=UTC), evidence_words=EVIDENCE_WORDS)
        if call.name == syntax.CALENDAR and text.date is None:
            return {"dropped": "the text has no date"}
        if call.name not in self._tools:
            return self._look_up(call, text, context)
        try:
            result = self._tools[call.name](call.input, context).text
        except ToolError as error:
            return {"dropped": "the tool failed", "result": f"{syntax.FAILURE}{error}"}
        # In the app, a translation is the whole answer.
        if call.name == syntax.TRANSLATOR and text.context and rouge1_precision(text.body, result) < 0.5:
            return {"dropped": "the reply is not its translation", "result": result}
        return {"result": result}

    def _look_up(self, call: Candidate, text: Text, context: ToolContext) -> dict[str, Any]:
        own = [Document(f"source:{number}", found.title, found.text) for number, found in enumerate(text.sources)]
        documents = own or self._passages.search(call.input)
        if not text.context:  # a text that found itself would be predicted perfectly
            documents = [found for found in documents if not _share_an_opening(found.text, text.body)]
        evidence = self._retriever.select(call.input, documents, context) if documents else None
        if not evidence or not evidence.answers:
            return {"dropped": "nothing found"}
        if call.name == syntax.QA:
            answer = short_answer(self._writer, call.input, evidence.passages, context.stop)
            return {"result": answer[0]} if answer else {"dropped": "nothing found"}
        found = (f"{passage.document.title}: {passage.text}".removeprefix(": ") for passage in evidence.passages)
        return {"result": " ".join(found)}

    @cached_property
    def _retriever(self) -> Retriever:
        return Retriever(CrossEncoder(prepare_encoder(RANKER, report)))


class ModelWriter:
    """The model being trained as the `Writer` of QA and the translator. It loads when first needed."""

    def __init__(self, run: Run) -> None:
        self._run = run

    @property
    def name(self) -> str:
        return self._run.preset.model

    @cached_property
    def model(self) -> Any:
        return load_language_model(self.name, self._run.device, int8=self._run.preset.int8)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.name)

    @cached_property
    def _tree(self) -> PrefixTree:
        return PrefixTree(self.model)

    def complete(
        self, turns: Sequence[tuple[Role, str]], *, max_tokens: int, stop: threading.Event, until: str | None = None
    ) -> str:
        def has_ended(tokens: list[int]) -> bool:
            return tokens[-1] == self.tokenizer.end or bool(until and until in self.tokenizer.decode(tokens).lstrip())

        read = self._tree.tokens_read
        start = self._tree.restart(prompt.to_tokens(self.tokenizer, turns))
        [tokens] = self._tree.generate([start], 0, max_tokens, has_ended)
        self._run.tokens += self._tree.tokens_read - read
        text = self.tokenizer.decode([token for token in tokens if token != self.tokenizer.end]).strip()
        return text.partition(until)[0] if until else text


def run(run: Run) -> None:
    path = execute_file(run, ModelWriter(run), run.out / "sample" / SAMPLED)
    fates = Counter(
        (call.name, call.dropped or "gave a result") for text in read_records(path, Text) for call in text.candidates
    )
    rows: list[list] = [[*fate, count] for fate, count in sorted(fates.items())]
    run.show(Table(title="What became of the calls", columns=["Tool", "Outcome", "Calls"], rows=rows))
    if not any(fate == "gave a result" for _, fate in fates):
        reasons = "; ".join(f"{tool}, {fate}: {count}" for tool, fate, count in rows)
        raise KeptNothing(f"No call gave a result ({reasons}). QA and WikiSearch need toolformer.passages.")


def execute_file(run: Run, writer: ModelWriter, sampled: Path) -> Path:
    total = sum(1 for _ in read_records(sampled, Text))
    with closing(Executor(run, writer)) as executor:
        return run.map(EXECUTED, read_records(sampled, Text), executor.execute, total=total)


def _needless(call: Candidate, text: Text) -> str | None:
    """Of a composed text's first call and the model's own, which come before it, only one is measured."""
    if not text.composed:
        return None
    if call.origin == "sampled":
        return None if composed.asks_the_same(call, text) else "asks something else"
    has_own = any(other.origin == "sampled" and not other.dropped for other in text.candidates)
    return "the model's own stands for it" if has_own and call is composed.first_given(text) else None


def _share_an_opening(first: str, second: str) -> bool:
    first, second = " ".join(first.split()), " ".join(second.split())
    return first[:_SAME_OPENING] in second or second[:_SAME_OPENING] in first
