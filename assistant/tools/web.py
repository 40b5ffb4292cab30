"""The Web tool: search, read the pages found, and keep the best passages. Or read the page at a URL."""

import dataclasses
from collections.abc import Callable

from assistant.library import overview
from assistant.retrieval.addresses import PrivateAddress, Resolver, system_resolver
from assistant.retrieval.documents import Document, Evidence
from assistant.retrieval.fetch import Outcome, fetch_pages
from assistant.retrieval.links import LINK, opening_link
from assistant.retrieval.ranking import Logits
from assistant.retrieval.recency import find_period
from assistant.retrieval.recent_pages import RecentPages
from assistant.retrieval.retriever import Retriever
from assistant.retrieval.search import search
from assistant.retrieval.terms import terms, words
from assistant.settings import Settings
from assistant.tools.base import ToolContext, ToolError, ToolResult
from assistant.tools.privacy import MAX_QUERY_CHARACTERS
from models.errors import FootnoteError

RESULTS_SECONDS, RESULT_PDF_PAGES = 4.0, 40
URL_SECONDS, URL_PDF_PAGES = 15.0, 300  # nothing can stand in for a page that the user asked about
PAGE_WORDS = "link url site website webpage web post blog story news open check fetch visit think"


class Web:
    def __init__(
        self, retriever: Retriever, settings: Callable[[], Settings], *, resolve: Resolver = system_resolver
    ) -> None:
        self.retriever = retriever
        self.settings = settings
        self.resolve = resolve
        self.recent = RecentPages()

    def __call__(self, text: str, context: ToolContext) -> ToolResult:
        if url := opening_link(text):  # a link later in a query is searched for
            return self.read(url, context)
        return self.search(text, context)

    def wikipedia(self, query: str, context: ToolContext) -> ToolResult:
        return self.search(query, context, site="wikipedia.org")

    def search(self, query: str, context: ToolContext, site: str | None = None) -> ToolResult:
        query = " ".join(query.encode(errors="ignore").decode().split())
        if not any(map(str.isalnum, query)):
            raise ToolError("The query is empty. Give a few words to search for.")
        if len(query) > MAX_QUERY_CHARACTERS:
            raise ToolError(f"The query is too long. Give a short line, of at most {MAX_QUERY_CHARACTERS} characters.")
        context.report(f"Searching for “{query}”")
        hits = search(f"{query} site:{site}" if site else query, self.settings(), context)
        context.report(f"Reading {len(hits)} {'page' if len(hits) == 1 else 'pages'}")
        logits = Logits(self.retriever.ranker)

        def select(outcomes: list[Outcome]) -> Evidence:
            return self.retriever.select(query, to_read(hits, outcomes), context, logits)

        outcomes = fetch_pages(
            [hit.url for hit in hits],
            context,
            seconds=RESULTS_SECONDS,
            pdf_pages=RESULT_PDF_PAGES,
            resolve=self.resolve,
            recent=self.recent,
            meanwhile=select,
        )
        notes = [f"Read {sum(isinstance(outcome, list) for outcome in outcomes)} of {len(hits)} pages"]
        notes += {str(outcome) for outcome in outcomes if isinstance(outcome, PrivateAddress)}
        if period := find_period(f"{query}. {context.question}", context.now):
            notes.append(period.describe())
        context.report("Choosing passages")
        return ToolResult("", "; ".join(notes), select(outcomes))

    def read(self, url: str, context: ToolContext) -> ToolResult:
        context.report(f"Reading {url}")
        (pages,) = fetch_pages([url], context, seconds=URL_SECONDS, pdf_pages=URL_PDF_PAGES, resolve=self.resolve)
        if isinstance(pages, Exception):
            reason = str(pages) if isinstance(pages, FootnoteError) else "its content is damaged"
            raise ToolError(f"Could not read {url}: {reason.rstrip('.')}.") from pages
        question = " ".join(LINK.sub(" ", context.question).split())
        if not asks_about_the_whole(question, pages[0].title):
            evidence = self.retriever.select(question, pages, dataclasses.replace(context, question=question))
            if evidence.answers or not overview.asks_for_summary(question):
                return ToolResult("", evidence=evidence)
        opening = overview.opening_passages(pages, context.evidence_words)
        return ToolResult("", "Read the opening of the page", Evidence(opening, answers=True))


def asks_about_the_whole(question: str, title: str) -> bool:
    """Whether nothing is left to look for, once the words that only point at the page are gone."""
    pointing = set(terms(f"{PAGE_WORDS} {title if overview.asks_for_summary(question) else ''}"))
    rest = [word for word in words(question) if pointing.isdisjoint(terms(word))]
    return overview.asks_nothing_specific(" ".join(rest), [])


def to_read(hits: list[Document], outcomes: list[Outcome]) -> list[Document]:
    """Each result's page, or its snippet where the page has not come."""
    documents: list[Document] = []
    for hit, outcome in zip(hits, outcomes, strict=True):
        documents += [hit] if isinstance(outcome, Exception) else [completed(page, hit) for page in outcome]
    return documents


def completed(page: Document, hit: Document) -> Document:
    """The page, with the date and title that the search engine knew where it has none of its own."""
    has_title = page.page is None and page.title not in page.url
    return dataclasses.replace(
        page, title=page.title if has_title else hit.title, published=page.published or hit.published
    )
