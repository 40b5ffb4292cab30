"""The kinds of table that a preset is built from."""

from typing import Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator


class Section(BaseModel):
    """A table of a preset. A mistyped key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Corpus(Section):
    """Records from a local file, a hub data set or one of our composers; `training.corpus.read_corpus` streams them."""

    file: str | None = None  # JSON Lines, under the data folder unless absolute; .jsonl and .gz may be left off
    dataset: str | None = None  # a Hugging Face data set, in place of `file`
    composer: str | None = None  # or a module of training/compose
    config: str | None = None
    split: str = "train"
    fields: dict[str, str] = {}  # our name for a field = its name in the source
    skip: int = Field(default=0, ge=0)
    limit: PositiveInt | None = None
    credit: str = ""  # authors and licence, for the card

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if [self.file, self.dataset, self.composer].count(None) != 2:
            raise ValueError("give either file or dataset, or else composer")
        if self.composer and not self.limit:
            raise ValueError("a composer never ends: give a limit")
        return self

    @property
    def name(self) -> str:
        return self.file or self.dataset or self.composer or ""


class Training(Section):
    """One run of `training.finetune.train`."""

    rate: PositiveFloat
    batch: PositiveInt  # examples a step, over all processes
    micro_batch: PositiveInt = 1  # examples a forward pass
    epochs: PositiveFloat = 1
    max_steps: PositiveInt | None = None
    warm_up: float = Field(0.1, ge=0, le=1)  # the share of steps over which the rate rises; then it falls to zero
    weight_decay: NonNegativeFloat = 0
    top_layers: int = Field(0, ge=0)  # train only so many of the last layers; 0 trains them all
    lora_rank: int = Field(0, ge=0)  # 0 trains the weights themselves
    lora_alpha: PositiveFloat = 16
    lora_modules: list[str] = []  # by default, every linear map of a layer
    recompute: bool = False  # gradient checkpointing: less memory, more time
