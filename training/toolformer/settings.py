"""The `[toolformer]` tables of a preset."""

import re
from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt

from training.settings import Corpus, Section

CallName = Literal["Calculator", "Calendar", "Translator", "QA", "WikiSearch", "Search", "Library"]


class TextCorpus(Corpus):
    tools: list[CallName] | None = None  # those to sample for; by default, all
    holds_calls: bool = False  # calls already written in it are run and filtered like the sampled ones
    remove: re.Pattern[str] | None = None  # markup to take out


class SamplingSettings(Section):
    threshold: float = Field(ge=0, lt=1)  # τs
    positions: PositiveInt  # k
    calls: PositiveInt  # m
    texts: PositiveInt | None = None  # the most to try


class ToolSettings(Section):
    sampling: SamplingSettings
    min_gain: float  # τf
    max_examples: PositiveInt = 25_000


class ChainSettings(Section):
    texts: int = Field(default=0, ge=0)  # the most to annotate again; 0 leaves the second pass out
    min_gain: float = 0.5  # of the first pass's calls, for it to build on them


class ToolformerSettings(Section):
    corpora: list[TextCorpus] = Field(min_length=1)
    passages: list[Corpus] = []  # what QA and WikiSearch search: titled passages, or a ZIM file
    tools: dict[CallName, ToolSettings] = Field(min_length=1)
    chain: ChainSettings = ChainSettings()
    length: int = Field(256, ge=16)  # tokens of a text or a reply that are annotated
    temperature: PositiveFloat = 1.0
    batch: PositiveInt = 4  # texts whose calls are sampled side by side

    def min_gain(self, tool: str) -> float:
        """A written call to a tool with no table of its own is held to the paper's default."""
        return next((own.min_gain for name, own in self.tools.items() if name == tool), 1.0)
