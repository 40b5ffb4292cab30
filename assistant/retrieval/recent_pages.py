"""Pages read in the last few minutes, which a follow-up or a second search would otherwise fetch again."""

import time
from collections.abc import Callable

from assistant.retrieval.documents import Document

KEEP_SECONDS = 180  # short, since a page may hold a score or a price
MAX_CHARACTERS = 4_000_000


class RecentPages:
    """In memory only, and for one thread."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._pages: dict[str, tuple[float, list[Document]]] = {}  # oldest first

    def get(self, url: str) -> list[Document] | None:
        now = self._clock()
        self._pages = {key: kept for key, kept in self._pages.items() if now - kept[0] < KEEP_SECONDS}
        return self._pages[url][1] if url in self._pages else None

    def add(self, url: str, documents: list[Document]) -> None:
        self._pages[url] = self._clock(), documents
        while sum(len(document.text) for _, page in self._pages.values() for document in page) > MAX_CHARACTERS:
            del self._pages[next(iter(self._pages))]
