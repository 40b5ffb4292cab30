"""Perplexity on WikiText with no calls: what the adapter costs the model as a language model."""

import gzip
import hashlib
import math
import statistics
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from assistant.text_files import decode_text
from models.errors import FootnoteError
from models.prepare import prepare_chat_model
from training.evaluation.bench import Bench
from training.evaluation.table import Row, around
from training.progress import Meter, report

if TYPE_CHECKING:
    from assistant.engine.llama import LlamaEngine

FILE = "wikitext2.txt"
WINDOW_WORDS = 200
ROWS = 8  # the most that the engine gives at once

Loss = tuple[float, int]  # summed over so many tokens


def measure(bench: Bench) -> Iterator[Row]:
    bench.product.close()
    words = _read(bench.path(FILE)).split()
    starts = list(range(0, len(words) - 1, WINDOW_WORDS))
    Random(0).shuffle(starts)  # or a small sample would be all of one article
    windows = bench.sample(" ".join(words[start : start + WINDOW_WORDS]) for start in starts)
    if not windows:
        raise FootnoteError(f"{bench.path(FILE)} holds no text after the {bench.options.skip} windows skipped.")
    model = prepare_chat_model(bench.product.model, report)
    own = _losses(bench, windows, model.gguf, model.adapter)
    yield _row("perplexity", own, "10.3")
    if model.adapter:
        base = _losses(bench, windows, model.gguf, None)
        yield _row("perplexity without the adapter", base, "9.9")
        rises = [100 * math.exp((ours - theirs) / size) for (ours, size), (theirs, _) in zip(own, base, strict=True)]
        ratio = 100 * math.exp(_mean(own) - _mean(base))
        yield Row("the first as a percentage of the second", "off", ratio, around(ratio, rises), len(own), paper="104")


def text_loss(engine: "LlamaEngine", text: str) -> Loss:
    """The negative log-probability of every token but the first."""
    tokens = engine.encode(text)[: engine.context_size]
    total = 0.0
    for start in range(1, len(tokens), ROWS):
        targets = tokens[start : start + ROWS]
        logits = engine.next_logits(tokens[: start + len(targets) - 1], len(targets)).astype(np.float64)
        total += float(np.sum(np.logaddexp.reduce(logits, axis=1) - logits[range(len(targets)), targets]))
    return total, len(tokens) - 1


def _read(path: Path) -> str:
    try:
        return decode_text(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())
    except (OSError, EOFError) as error:
        raise FootnoteError(f"Cannot read {path}: {error}.") from error


def _losses(bench: Bench, windows: Sequence[str], gguf: Path, adapter: Path | None) -> list[Loss]:
    setting = {"model": bench.product.model, "adapter": bool(adapter)}
    requests = {text: {"text": hashlib.sha256(text.encode()).hexdigest(), **setting} for text in windows}
    if missing := [text for text, request in requests.items() if not bench.kept.get(request)]:
        from assistant.engine.llama import LlamaEngine

        meter = Meter("perplexity", len(missing))
        with closing(LlamaEngine(gguf.stem, gguf, adapter)) as engine:
            for text in missing:
                bench.kept.put(requests[text], text_loss(engine, text))
                meter.advance()
    return [bench.kept.get(requests[text]) for text in windows]


def _row(measure: str, losses: Sequence[Loss], paper: str) -> Row:
    interval = around(_mean(losses), [total / size for total, size in losses])
    bounds = (math.exp(interval[0]), math.exp(interval[1])) if interval else None
    return Row(measure, "off", math.exp(_mean(losses)), bounds, len(losses), paper=paper)


def _mean(losses: Sequence[Loss]) -> float:
    return statistics.fmean([total / size for total, size in losses], [size for _, size in losses])
