"""Text from any source, on its way through the one retriever."""

import math
from dataclasses import dataclass, field

from assistant.messages import timestamp


@dataclass(frozen=True)
class Document:
    """A web page, a search snippet, a stretch of a file, or one page of a PDF. Paragraphs are lines."""

    url: str
    title: str
    text: str
    published: str | None = None  # an ISO date
    page: int | None = None
    private: bool = False  # from the user's own files
    retrieved: str = field(default_factory=timestamp)


@dataclass(frozen=True)
class Passage:
    document: Document
    text: str  # word for word from the document
    score: float


@dataclass(frozen=True)
class Evidence:
    """The best passages, best first. Where `answers` is false they are only the nearest misses."""

    passages: list[Passage]
    answers: bool
    relevance: float = -math.inf  # the ranker's best logit, unless the text lacks a name that the question holds
