"""Streams a preset's corpora, from the data folder, the hub or a composer."""

import importlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from models.errors import FootnoteError
from training.records import Record, read_objects, validate
from training.settings import Corpus


def read_corpus(corpus: Corpus, kind: type[Record], data: Path | None) -> Iterator[Record]:
    """`data` is `Run.data`. `kind` should ignore fields that it does not know, as pydantic does by default."""
    if corpus.file:
        rows = read_objects(find_file(corpus.file, data))
    else:
        rows = _composed_rows(corpus.composer) if corpus.composer else _hub_rows(corpus)
    for place, row in islice(rows, corpus.skip, corpus.limit and corpus.skip + corpus.limit):
        renamed = {ours: row[theirs] for ours, theirs in corpus.fields.items() if theirs in row}
        yield validate(row | renamed, kind, place)


def find_file(name: str, data: Path | None) -> Path:
    folders = (data, data / "train") if data else (Path(),)
    for folder in folders:
        for ending in ("", ".jsonl", ".jsonl.gz"):
            if (path := folder / f"{name}{ending}").is_file():
                return path
    raise FootnoteError(
        f"There is no {name} in {folders[0].resolve()}. "
        "Name the folder that holds it with --data; `footnote-train data` fetches the public sets."
    )


def _composed_rows(name: str) -> Iterator[tuple[str, dict[str, Any]]]:
    try:
        compose = importlib.import_module(f"training.compose.{name}").compose
    except (ModuleNotFoundError, AttributeError) as error:
        raise FootnoteError(f"There is no composer named {name} in training/compose.") from error
    for number, composed in enumerate(compose(Random(name)), 1):
        yield f"{name}, conversation {number}", composed.model_dump() | {"only_last": True}


def _hub_rows(corpus: Corpus) -> Iterator[tuple[str, dict[str, Any]]]:
    from datasets import load_dataset

    try:
        rows = load_dataset(corpus.dataset, corpus.config, split=corpus.split, streaming=True)
        for number, row in enumerate(rows, 1):
            yield f"{corpus.dataset}, row {number}", row
    except Exception as error:  # the library passes on the errors of every format and protocol that it reads
        raise FootnoteError(f"Cannot read the data set {corpus.dataset}: {error}") from error
