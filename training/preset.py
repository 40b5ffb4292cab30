"""A preset: every setting of a run, read from a TOML file."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, ValidationError, model_validator

from assistant.text_files import decode_text
from models.errors import FootnoteError
from training.records import describe_problem
from training.settings import Corpus, Section, Training
from training.toolformer.settings import ToolformerSettings
from training.webglm.settings import WebGLMSettings

PRESETS = Path(__file__).with_name("presets")


class FinetuneSettings(Training):
    length: int = Field(1024, ge=16)  # tokens an example
    extra: list[Corpus] = []  # texts and conversations to learn as they stand, unfiltered
    held_out: float = Field(0.02, ge=0, lt=1)  # the share of examples kept back to measure the loss
    packed: bool = False  # for LoRA on a Llama model: no padding, and the frozen layers read each example once


class RefineSettings(Section):
    """A second round, on what mends the first one's failures. Without `extra` there is none."""

    extra: list[Corpus] = []
    repeat: list[str] = []  # sources of the first round whose examples are all seen again
    replay: float = Field(default=0.25, ge=0, le=1)  # the share of its other examples that is seen again
    rate: PositiveFloat | None = None  # by default the first round's


class RehearsalCorpus(Corpus):
    tokens: PositiveInt = 64  # the most that the base model writes of a reply


class RehearsalSettings(Section):
    corpora: list[RehearsalCorpus] = []  # texts, and conversations that end on the user's turn
    batch: PositiveInt = 16  # replies written side by side


class SolvingSettings(Section):
    corpora: list[Corpus] = []  # word problems with a number for an answer
    tokens: PositiveInt = 150  # a longer solution is dropped
    batch: PositiveInt = 16  # solutions written side by side
    large_share: float = Field(default=0.6, ge=0, le=1)  # of the solutions are told again with large numbers


class ExportSettings(Section):
    quantization: str = "Q4_K_M"
    merged: bool = True  # besides the adapter, a model that needs no other file


class Preset(Section):
    model: str  # a Hugging Face causal model, or a folder that holds one
    seed: int = Field(0, ge=0)
    device: Literal["auto", "cpu", "cuda"] = "auto"
    int8: bool = False  # on a CPU, the frozen weights are multiplied as 8-bit integers
    data: str | None = None  # the data folder, relative to the preset; --data overrides it
    solving: SolvingSettings = SolvingSettings()
    toolformer: ToolformerSettings
    webglm: WebGLMSettings
    rehearsal: RehearsalSettings = RehearsalSettings()
    finetune: FinetuneSettings
    refine: RefineSettings = RefineSettings()
    export: ExportSettings = ExportSettings()

    @model_validator(mode="after")
    def _keeps_a_base_where_one_is_needed(self) -> Self:
        if (self.int8 or self.finetune.packed or self.refine.extra) and not self.finetune.lora_rank:
            raise ValueError("int8, finetune.packed and refine need a finetune.lora_rank above 0")
        if self.rehearsal.corpora and not self.finetune.packed:
            raise ValueError("rehearsal.corpora needs finetune.packed")
        return self


def load_preset(reference: str, changes: Sequence[str] = (), data: Path | None = None) -> Preset:
    """`reference` is a shipped preset's name or a file; each change reads `section.key=value`."""
    shipped = {path.stem: path for path in sorted(PRESETS.glob("*.toml"))}
    path = shipped.get(reference, Path(reference))
    try:
        tables = tomllib.loads(decode_text(path.read_bytes()))
    except OSError as error:
        raise FootnoteError(
            f"Cannot read the preset {reference}: {error.strerror}. Give {', '.join(shipped)} or a TOML file."
        ) from error
    except tomllib.TOMLDecodeError as error:
        raise FootnoteError(f"{path} is not valid TOML: {error}") from error
    for change in changes:
        _apply(tables, change)
    try:
        preset = Preset.model_validate(tables)
    except ValidationError as error:
        raise FootnoteError(f"In the preset {reference}, {describe_problem(error)}") from error
    folder = data or (path.parent / preset.data if preset.data else None)
    return preset.model_copy(update={"data": str(folder.resolve()) if folder else None})


def _apply(tables: dict[str, Any], change: str) -> None:
    key, equals, text = (part.strip() for part in change.partition("="))
    if not key or not equals:
        raise FootnoteError(f"--set takes section.key=value, not {change!r}.")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = text  # the shell has taken the quotes
    *sections, name = key.split(".")
    table: Any = tables
    try:
        for section in sections:
            table = table[int(section)] if isinstance(table, list) else table.setdefault(section, {})
        table[int(name) if isinstance(table, list) else name] = value
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise FootnoteError(f"--set {key}: the preset has no such setting.") from error
