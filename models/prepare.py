"""From what the user calls a model to files that llama.cpp can load."""

import os
from dataclasses import dataclass
from pathlib import Path

from models.catalog import BASE_SUFFIX, CHAT_MODELS, DEFAULT_CHAT_MODEL, SOURCE_FILES, ChatEntry
from models.download import NotOnHub, discard, fetch, needs_no_network
from models.errors import ModelError
from models.folders import claimed
from models.gguf_check import check_gguf
from models.hub_reference import HubReference, shards
from models.progress import Report
from models.quantize import convert_and_quantize
from models.runs import read_run


@dataclass(frozen=True)
class ChatModel:
    name: str
    gguf: Path
    adapter: Path | None = None
    calls_tools: bool = False  # trained to; any other model is shown examples
    ranker: Path | None = None
    scorer: Path | None = None


def prepare_chat_model(reference: str | None, report: Report) -> ChatModel:
    """`reference` is a catalog name, a GGUF file, a Hugging Face GGUF reference or a training run's folder."""
    return _prepare((reference or "").strip() or DEFAULT_CHAT_MODEL, report, ())


def _prepare(reference: str, report: Report, runs: tuple[Path, ...]) -> ChatModel:
    name = reference.lower()
    if entry := CHAT_MODELS.get(name.removesuffix(BASE_SUFFIX)):
        adapter = entry.adapter if name == entry.name else None
        return ChatModel(name, _install(entry, report), adapter, calls_tools=adapter is not None)
    # A path copied from a file manager may come in quotes. Unlike Path's methods, these never raise.
    path = os.path.expanduser(reference.strip("\"'"))  # noqa: PTH111
    if os.path.isdir(path):  # noqa: PTH112
        return _from_run(Path(path).resolve(), report, runs)
    if os.path.isfile(path):  # noqa: PTH113
        return _from_files([Path(shard).absolute() for shard in shards(path)])
    hub_reference = HubReference.parse(reference)
    # A mistyped path under a folder that is here is not sent to the hub.
    if hub_reference and not os.path.isdir(reference.partition("/")[0]):  # noqa: PTH112
        return _from_files(hub_reference.fetch(report))
    raise ModelError(
        f"There is no model, file or folder named '{reference}'. Give one of {', '.join(CHAT_MODELS)}; a GGUF file; "
        "a Hugging Face reference such as owner/repo:Q4_K_M; or a training run's folder."
    )


def _from_files(files: list[Path]) -> ChatModel:
    for file in files:
        check_gguf(file)
    return ChatModel(files[0].stem, files[0])


def _from_run(folder: Path, report: Report, runs: tuple[Path, ...]) -> ChatModel:
    if folder in runs:
        raise ModelError(f"The training run {folder} names itself as its base model.")
    run = read_run(folder)
    if run.adapter:
        check_gguf(run.adapter, "adapter")
    base = _from_files([run.gguf]) if run.gguf else _prepare(run.base or DEFAULT_CHAT_MODEL, report, (*runs, folder))
    return ChatModel(run.name, base.gguf, run.adapter or base.adapter, True, run.ranker, run.scorer)


def _install(entry: ChatEntry, report: Report) -> Path:
    if not entry.path.is_file():
        with claimed(entry.path, report):
            if not entry.path.is_file():
                _download_or_build(entry, report)
    return entry.path


def _download_or_build(entry: ChatEntry, report: Report) -> None:
    try:
        published = fetch(entry.gguf_repo, [entry.gguf_filename], report) / entry.gguf_filename
    except ModelError as error:
        if not isinstance(error, NotOnHub) and not needs_no_network(entry.repo, SOURCE_FILES):
            raise
        convert_and_quantize(fetch(entry.repo, SOURCE_FILES, report), entry.path, entry.quantization, report)
        discard(entry.repo)
        return
    try:
        check_gguf(published)
        published.replace(entry.path)
    finally:
        published.unlink(missing_ok=True)
