"""The `webglm` tables of a preset."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from assistant.citations.correction import THRESHOLD
from models.encoders import RANKER
from training.settings import Corpus, Section, Training

Share = Annotated[float, Field(ge=0, le=1)]
HeldOut = Annotated[float, Field(ge=0, lt=1)]


class Questions(Corpus):
    own_answers: bool = False  # take each record's answer in place of the teacher's; an empty one says there is none
    remove: re.Pattern[str] | None = None  # the set's own markup in those answers
    explanations: bool = False  # keep only the questions to which the app gives a long answer
    search: bool = False  # find the pages with the SearXNG server that FOOTNOTE_SEARXNG_URL names


class TeacherSettings(Section):
    kind: Literal["llama.cpp", "torch", "server"] = "llama.cpp"
    model: str  # what `footnote --model` takes, a Hugging Face causal model, or the server's name for one
    url: str | None = None  # an OpenAI-compatible server's, such as http://127.0.0.1:8000/v1
    batch: PositiveInt = 1  # questions at a time
    instruction: str | None = None  # by default the teacher induces it

    @model_validator(mode="after")
    def _names_its_server(self) -> Self:
        if (self.kind == "server") != bool(self.url):
            raise ValueError('kind = "server" and url go together')
        # The model's card repeats the settings.
        if self.url and not re.fullmatch(r"https?://[^@?\s]+", self.url):
            raise ValueError(
                "url must start with http:// or https://, and hold no key: put that in FOOTNOTE_TEACHER_KEY"
            )
        return self


class CorrectionSettings(Section):
    threshold: Share = THRESHOLD


class ScreenSettings(Section):
    min_overlap: Share = 0.7  # of the answer's words, found in its references
    min_cited: Share = 0.75  # of its sentences, left with a citation
    max_corrected: Share = 0.5  # of the teacher's citations, removed as wrong


class GeneratorSettings(Section):
    """The most examples of each kind, the teacher's first. The ranker learns from all."""

    short: NonNegativeInt | None = None
    long: NonNegativeInt | None = None
    unanswerable: NonNegativeInt | None = None


class EncoderSettings(Section):
    model: str = RANKER  # a BERT or DeBERTa-v3 model
    length: int = Field(256, ge=16, le=512)  # tokens a pair
    dropout: float = Field(0.1, ge=0, lt=1)
    training: Training


class RankerSettings(EncoderSettings):
    held_out: HeldOut = 0.15  # the share of questions on which it must beat the model that it starts from


class PreferenceSettings(Section):
    corpora: list[Corpus] = Field(min_length=1)
    min_votes: int = 4
    min_answers: int = Field(8, ge=2)  # with that many votes
    min_rank_gap: PositiveInt = 5
    min_vote_ratio: float = Field(1, ge=1)  # stands in for the rank gap where threads are short
    max_pairs: PositiveInt | None = None  # from one question
    held_out: HeldOut = 0.1  # the share of questions kept back to measure the scorer


class ScorerSettings(EncoderSettings):
    summaries: list[Corpus] = []  # pairs to warm up on


class WebGLMSettings(Section):
    questions: list[Questions] = Field(min_length=1)
    teacher: TeacherSettings
    correction: CorrectionSettings = CorrectionSettings()
    screen: ScreenSettings = ScreenSettings()
    generator: GeneratorSettings = GeneratorSettings()
    ranker: RankerSettings
    preferences: PreferenceSettings
    scorer: ScorerSettings
