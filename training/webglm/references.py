"""References: for each question, the passages that the app's retriever would give the model to read."""

import datetime
import os
from collections import Counter
from collections.abc import Iterator
from functools import cache

from pydantic import BaseModel, Field

from assistant.encoder import CrossEncoder
from assistant.length import LONG, length_for
from assistant.retrieval.documents import Document, Evidence
from assistant.retrieval.ranking import as_read
from assistant.retrieval.retriever import Retriever
from assistant.retrieval.search import NothingFound
from assistant.retrieval.spans import split_spans
from assistant.settings import Settings
from assistant.tools.base import ToolContext
from assistant.tools.web import Web
from models.encoders import RANKER, prepare_encoder
from models.errors import FootnoteError
from training.corpus import read_corpus
from training.progress import report
from training.report.blocks import Table
from training.run import Run
from training.stage import KeptNothing
from training.webglm.answers import ANSWERS_FILE, Answer, Reference, answers_of
from training.webglm.settings import Questions

PASSED_OVER = 6


class Page(BaseModel):
    title: str = ""
    text: str
    date: str | None = None


class Asked(BaseModel):
    """A question with the text to answer it from: several `sources`, or one `passage`, whole or in sentences."""

    question: str = Field(pattern=r"\S")
    sources: list[Page | str] = []
    title: str = ""
    passage: str | list[str] = ""
    date: datetime.date | None = None  # it stands for today
    answer: str | None = None
    answers: list[str | dict] = []  # short gold answers; a forum's own are of no use here

    def documents(self) -> list[Document]:
        passage = self.passage if isinstance(self.passage, str) else " ".join(self.passage)
        pages = [Page(text=source) if isinstance(source, str) else source for source in self.sources]
        return [
            Document(f"page:{number}", page.title, page.text, page.date or None)
            for number, page in enumerate([*pages, Page(title=self.title, text=passage)], 1)
            if page.text.strip()
        ]


def run(run: Run) -> None:
    corpora = run.preset.webglm.questions
    if any(corpus.search for corpus in corpora) and not os.environ.get("FOOTNOTE_SEARXNG_URL", "").strip():
        raise FootnoteError("webglm.questions has search = true. Name a SearXNG server in FOOTNOTE_SEARXNG_URL.")
    asked = [(corpus, record) for corpus in corpora for record in _read(corpus, run)]
    retriever = cache(lambda: Retriever(CrossEncoder(prepare_encoder(RANKER, report))))

    def work(batch: list[tuple[Questions, Asked]]) -> Iterator[Answer]:
        for corpus, record in batch:
            evidence = _retrieve(retriever(), record, search=corpus.search)
            if evidence and evidence.answers:  # otherwise the app declines, and the model reads nothing
                yield _with_references(run, corpus, record, evidence)

    run.map(ANSWERS_FILE, asked, work, total=len(asked))
    kept = Counter(answer.source for answer in answers_of(run, run.stage))
    rows: list[list] = [[name, count, kept[name]] for name, count in Counter(c.name for c, _ in asked).items()]
    run.show(Table(title="Questions", columns=["Corpus", "Read", "With references"], rows=rows))
    if not kept:
        raise KeptNothing(
            f"The retriever found an answer to none of {len(asked)} questions. Each record of webglm.questions needs "
            "sources or a passage that answers it, or its corpus needs search = true."
        )


def _read(corpus: Questions, run: Run) -> Iterator[Asked]:
    for number, record in enumerate(read_corpus(corpus, Asked, run.data), corpus.skip + 1):
        if corpus.own_answers and record.answer is None:
            raise FootnoteError(f"{corpus.name}, record {number}: answer is missing, and own_answers is set.")
        if not corpus.explanations or length_for(record.question) is LONG:
            yield record


def _retrieve(retriever: Retriever, record: Asked, *, search: bool) -> Evidence | None:
    now = datetime.datetime.combine(record.date or datetime.date.today(), datetime.time(12), datetime.UTC)
    context = ToolContext(now, record.question, evidence_words=length_for(record.question).evidence_words)
    if not search:
        return retriever.select(record.question, record.documents(), context)
    try:
        return Web(retriever, Settings)(record.question, context).evidence
    except NothingFound:
        return None


def _with_references(run: Run, corpus: Questions, record: Asked, evidence: Evidence) -> Answer:
    references = [
        Reference(url=p.document.url, title=p.document.title, text=p.text, published=p.document.published)
        for p in evidence.passages
    ]
    pages = record.documents() or {p.document.url: p.document for p in evidence.passages}.values()
    others = [
        as_read(span)
        for page in pages
        for span in split_spans(page)
        if not any(span.text in reference.text for reference in references)
    ]
    draft = record.answer if corpus.own_answers else None
    return Answer(
        source=corpus.name,
        question=record.question.strip(),
        references=references,
        passed_over=run.random(record.question).sample(others, min(len(others), PASSED_OVER)),
        gold=[answer for answer in record.answers if isinstance(answer, str)],
        draft=draft and (corpus.remove.sub("", draft) if corpus.remove else draft).strip(),
    )
