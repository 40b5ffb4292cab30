"""Coarse retrieval, second half: pages read in parallel, under one deadline."""

import functools
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from urllib.parse import unquote, urlsplit

from assistant.messages import Sent
from assistant.retrieval import background
from assistant.retrieval.addresses import Resolver
from assistant.retrieval.documents import Document
from assistant.retrieval.download import PDF, Download, PageError, TooSlow, download
from assistant.retrieval.extract import extract_page, extract_text
from assistant.retrieval.pdf import read_pdf
from assistant.retrieval.recent_pages import RecentPages
from assistant.tools.base import ToolContext

# Half of the pages are enough after the first of these times if they include the top results, or else after the second.
HASTE_SECONDS, PATIENCE_SECONDS = 0.5, 1.05
TOP_RESULTS = 3
LULL_SECONDS = 0.3  # until then, more pages are about to come

Outcome = list[Document] | Exception


def fetch_pages(
    urls: Sequence[str],
    context: ToolContext,
    *,
    seconds: float,
    pdf_pages: int,
    resolve: Resolver,
    recent: RecentPages | None = None,
    meanwhile: Callable[[list[Outcome]], object] = lambda outcomes: None,
) -> list[Outcome]:
    """For each URL, best first, its documents (a PDF has one a page), or the reason why there are none.

    `meanwhile` is given what has come so far, whenever there is more of it and only the network is waited for.
    """
    started = time.monotonic()
    abandoned = threading.Event()
    recording = threading.Lock()
    arrived: set[str] = set()  # downloaded, and so worth the wait for their text
    shown = passed_on = 0

    def record(sent: Sent) -> None:
        with recording:
            if abandoned.is_set():
                raise TooSlow
            context.record(sent)

    def fetch(url: str) -> list[Document]:
        if pages := kept.get(url):
            return pages
        page = download(url, seconds, resolve, record)
        if abandoned.is_set():
            raise TooSlow
        arrived.add(url)
        return read(page, pdf_pages)

    def enough() -> bool:
        nonlocal shown, passed_on
        on_the_way = {url for url, job in jobs.items() if not job.done()}
        pages_read = sum(url not in on_the_way and not job.exception() for url, job in jobs.items())
        if pages_read != shown:
            shown = pages_read
            context.report(f"Read {pages_read} of {len(jobs)} pages")
        if not arrived.isdisjoint(on_the_way):
            return False
        waited = time.monotonic() - started
        limit = HASTE_SECONDS if on_the_way.isdisjoint(urls[:TOP_RESULTS]) else PATIENCE_SECONDS
        if pages_read >= len(on_the_way) and waited > limit:
            return True
        if on_the_way and pages_read > passed_on and waited > LULL_SECONDS:
            passed_on = pages_read
            meanwhile([outcome(jobs[url]) for url in urls])
        return False

    context.check_stop()
    recent = recent or RecentPages()
    kept = {url: recent.get(url) for url in urls}
    jobs = {url: background.start(functools.partial(fetch, url)) for url in urls}
    try:
        background.wait(jobs.values(), seconds, context, enough)
    finally:
        with recording:
            abandoned.set()
    outcomes = [outcome(jobs[url]) for url in urls]
    for url, pages in zip(urls, outcomes, strict=True):
        if isinstance(pages, list) and not kept[url]:
            recent.add(url, pages)
    return outcomes


def outcome(job: Future[list[Document]]) -> Outcome:
    try:
        return job.result() if job.done() else TooSlow()
    except Exception as error:  # whatever one page does to a parser, the others still count
        return error


def read(page: Download, pdf_pages: int) -> list[Document]:
    address = urlsplit(page.url)
    name = unquote(address.path).rstrip("/").rpartition("/")[2] or address.netloc
    if page.media_type == PDF:
        documents = read_pdf(page.content, page.url, name, max_pages=pdf_pages)
    elif "html" in page.media_type:
        documents = [extract_page(page.content, page.url, page.charset)]
    else:
        documents = [Document(page.url, name, extract_text(page.content, page.charset))]
    if not any(document.text for document in documents):
        raise PageError("it has no readable text; it may need JavaScript or a login")
    return documents
