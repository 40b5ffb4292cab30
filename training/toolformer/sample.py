"""Sample: the model, shown a few demonstrations, proposes where to call a tool and with what."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from assistant import prompt, syntax
from training.language_model import Tokenizer, load_language_model
from training.records import read_records, write_records
from training.report.blocks import Table
from training.run import Run
from training.stage import KeptNothing
from training.toolformer import demonstrations, heuristics
from training.toolformer.prefix_tree import ROOT, PrefixTree
from training.toolformer.settings import SamplingSettings, ToolformerSettings
from training.toolformer.texts import SAMPLED, Candidate, Text, read_texts

MAX_INPUT_TOKENS = 32


class Sampler:
    """One tool's. Its demonstrations are read once, and each text once for all of its positions and calls."""

    def __init__(
        self, model: Any, tokenizer: Tokenizer, tool: str, sampling: SamplingSettings, settings: ToolformerSettings
    ) -> None:
        self._tokenizer, self._tool, self._sampling, self._settings = tokenizer, tool, sampling, settings
        # `[` and ` [` are different tokens.
        self._openings = {space: tokenizer.encode(space + syntax.write_opening(tool)) for space in ("", " ")}
        self.tree = PrefixTree(model)
        self._prompt_end = self.tree.add(ROOT, tokenizer.start + tokenizer.encode(demonstrations.opening(tool)))[-1]

    def annotate(self, texts: Sequence[Text]) -> list[Text]:
        self.tree.cut_back(self._prompt_end + 1)
        branches = [
            (number, offset, self.tree.add(node, self._opening(texts[number].body, offset))[-1])
            for number, offset, node in self._positions(texts)
        ] * self._sampling.calls
        starts = [node for _, _, node in branches]
        written = self.tree.generate(starts, self._settings.temperature, MAX_INPUT_TOKENS, self._has_ended)
        found: list[dict[tuple[int, str], Candidate]] = [{} for _ in texts]
        for (number, offset, _), tokens in zip(branches, written, strict=True):
            candidate = self._candidate(texts[number], offset, self._tokenizer.decode(tokens))
            found[number].setdefault((offset, candidate.input), candidate)
        return [
            text.model_copy(update={"tried": self._tool, "candidates": [*own.values(), *_given(text)]})
            for text, own in zip(texts, found, strict=True)
        ]

    def _positions(self, texts: Sequence[Text]) -> Iterator[tuple[int, int, int]]:
        """The text, offset and node of the k likeliest openings above τs. The text is fed, so one pass gives all."""
        places = [self._places(text) for text in texts]
        queries = [
            (node, self._opening(text.body, offset)[0])
            for text, nodes in zip(texts, places, strict=True)
            for offset, node in nodes.items()
        ]
        scores = iter(self.tree.log_probabilities(queries))
        floor = math.log(self._sampling.threshold) if self._sampling.threshold else -math.inf
        for number, nodes in enumerate(places):
            ranked = sorted(((next(scores), offset) for offset in nodes), reverse=True)
            for score, offset in ranked[: self._sampling.positions]:
                if score > floor:
                    yield number, offset, nodes[offset]

    def _places(self, text: Text) -> dict[int, int]:
        """For each offset where a call may stand, the node after which its opening would come."""
        tokens, starts = self._tokenizer.encode_with_starts(text.body)
        seen = text.body[: starts[self._settings.length]] if len(starts) > self._settings.length else text.body
        index_at = {start: index for index, start in reversed(list(enumerate(starts)))}
        indexes = {
            offset: index_at[start]
            for offset in heuristics.places(self._tool, text.model_copy(update={"body": seen}))
            if (start := offset - len(_space_before(seen, offset))) in index_at
        }
        if not indexes:
            return {}
        question = prompt.shorten(self._tokenizer, text.question, self._settings.length)
        heading = self._tokenizer.encode(f"\n{demonstrations.heading(question, seen)}")
        nodes = self.tree.add(self._prompt_end, heading + tokens[: max(indexes.values())])
        return {offset: nodes[len(heading) + index - 1] for offset, index in indexes.items()}

    def _opening(self, body: str, offset: int) -> list[int]:
        return self._openings[_space_before(body, offset)]

    def _has_ended(self, tokens: list[int]) -> bool:
        return tokens[-1] == self._tokenizer.end or bool(syntax.INPUT_END.search(self._tokenizer.decode(tokens)))

    def _candidate(self, text: Text, offset: int, written: str) -> Candidate:
        end = syntax.INPUT_END.search(written)
        input = syntax.read_input(written)
        closed = end is not None and end[0] != "\n"
        dropped = heuristics.objection(self._tool, input, text, offset) if closed else "never closed"
        return Candidate(offset=offset, name=self._tool, input=input, dropped=dropped)


def run(run: Run) -> None:
    settings = run.preset.toolformer
    totals = {tool: _count(run, tool) for tool in settings.tools}
    given = list(read_texts(run))
    model = load_language_model(run.preset.model, run.device, int8=run.preset.int8)
    tokenizer = Tokenizer(run.preset.model)
    files = [sample_tool(run, model, tokenizer, tool, _chosen(run, tool), total) for tool, total in totals.items()]
    if run.processes.is_first:
        sampled = {text.key for path in files for text in read_records(path, Text) if text.composed}
        join(run.folder / SAMPLED, files, [text for text in given if text.key not in sampled])
    run.processes.wait()
    _show_counts(run)


def sample_tool(
    run: Run, model: Any, tokenizer: Tokenizer, tool: Any, texts: Iterable[Text], total: int | None
) -> Path:
    settings = run.preset.toolformer
    sampler = Sampler(model, tokenizer, tool, settings.tools[tool].sampling, settings)
    path = run.map(f"{tool}.jsonl", texts, sampler.annotate, total=total, batch=settings.batch)
    run.tokens += sampler.tree.tokens_read
    return path


def join(target: Path, files: Sequence[Path], more: Sequence[Text] = ()) -> None:
    write_records(target, (text for texts in (*(read_records(path, Text) for path in files), more) for text in texts))


def _chosen(run: Run, tool: Any) -> Iterator[Text]:
    suitable = (text for text in read_texts(run, tool) if heuristics.suits(tool, text))
    return islice(suitable, run.preset.toolformer.tools[tool].sampling.texts)


def _count(run: Run, tool: Any) -> int | None:
    """Files get a first look, which also meets a bad line now. A stream is too long for that, and gets a bound."""
    settings = run.preset.toolformer
    if not any(corpus.dataset for corpus in settings.corpora):
        return sum(1 for _ in _chosen(run, tool))
    limits = [corpus.limit for corpus in settings.corpora if corpus.limit]
    return settings.tools[tool].sampling.texts or sum(limits) or None


def _given(text: Text) -> list[Candidate]:
    return text.candidates if text.composed else []


def _space_before(body: str, offset: int) -> str:
    return " " if body[offset - 1 : offset] == " " else ""


def _show_counts(run: Run) -> None:
    texts: Counter[str | None] = Counter()
    calls: Counter[str] = Counter()
    dropped: Counter[str] = Counter()
    for text in read_records(run.folder / SAMPLED, Text):
        texts[text.tried] += 1
        calls.update(call.name for call in text.candidates)
        dropped.update(call.dropped for call in text.candidates if call.dropped)
    rows: list[list] = [[tool, texts[tool], calls[tool]] for tool in run.preset.toolformer.tools]
    run.show(Table(title="Calls proposed", columns=["Tool", "Texts that suit it", "Distinct calls"], rows=rows))
    if not texts:
        raise KeptNothing(
            "No text suits any tool. Calculator needs a number that follows from others, Calendar a `date`, and "
            "Translator words in another language. Check toolformer.corpora and their `tools`."
        )
    if not calls:
        raise KeptNothing(
            f"In {texts.total()} texts, no position was likelier than τs to open a call. "
            "Lower toolformer.tools.NAME.sampling.threshold."
        )
    if dropped.total() == calls.total():
        reasons = ", ".join(f"{reason}: {count}" for reason, count in dropped.most_common())
        raise KeptNothing(f"None of the sampled calls can be used ({reasons}). Sample more, or use a larger model.")
