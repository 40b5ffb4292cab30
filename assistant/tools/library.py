"""The `library` tool: attachments first, then the user's files and offline Wikipedia."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from assistant.library import Entry, Library, LibraryError, overview
from assistant.library.terms import index_terms, query_terms
from assistant.library.zim import ZimArchive
from assistant.retrieval.documents import Document, Evidence
from assistant.retrieval.retriever import Retriever
from assistant.tools.base import ToolContext, ToolError, ToolResult

CHUNKS = 12
ARTICLES = 4
OVERVIEW_FILES = 4
ON_TOPIC = -3.0  # the ranker's logit for a passage with its title
SURELY_ON_TOPIC = 2.0  # then the file's name may hold the words that its sentences lack
MOST_WORDS = 0.7
SHORT_CHUNKS = 4  # about two pages
FAINT = -8.5  # most paraphrases of a sentence score above this, and a question on another matter near -11


def least_relevance(is_short: bool, *, opens_conversation: bool) -> float:
    """The relevance above which the model is left to judge an attachment, which seldom holds a question's own words.

    A first question came with the file. A later one may be on any matter, and must not be kept from the web.
    """
    if is_short and opens_conversation:
        return -math.inf
    return FAINT if is_short or opens_conversation else math.inf


class LibrarySearch:
    def __init__(self, library: Library, retriever: Retriever) -> None:
        self._library = library
        self._retriever = retriever

    def __call__(self, query: str, context: ToolContext) -> ToolResult:
        query = query.strip() or context.question
        context.report("Searching the library")
        attachments = self._library.attachments(context.attachments)
        # Asked for a summary, a model that has not read the file can only guess at a query.
        request = context.question if overview.asks_for_summary(context.question) else query
        if files := self._asked_about_as_a_whole(request, attachments):
            return self._overview(files, context)
        if attachments:
            return self._search_attachments_first(query, request, attachments, context)
        return self._search_library(query, context)

    def wikipedia(self, query: str, context: ToolContext) -> ToolResult:
        if not self._library.has_wikipedia:
            raise ToolError("The library holds no Wikipedia. Add a Kiwix ZIM file to it.")
        context.report("Searching Wikipedia in the library")
        return self._search_with_articles(query.strip() or context.question, [], context)

    def _search_attachments_first(
        self, query: str, request: str, attachments: list[Entry], context: ToolContext
    ) -> ToolResult:
        matches = self._library.search(query, CHUNKS, [entry.id for entry in attachments])
        openings = [self._library.opening(entry.id, CHUNKS) for entry in attachments]
        is_short = sum(map(len, openings)) <= SHORT_CHUNKS
        # With no word in common, the ranker may still find the answer by its meaning.
        attached = self._select(query, list(chain(*openings)) if is_short else matches or openings[-1], context)
        if self._convinces(query, attached):
            return ToolResult("", evidence=attached)
        points_at_them = overview.points_at_a_file(context.question or query, attachments)
        if points_at_them and overview.asks_for_summary(request):
            return self._overview(overview.meant_attachments(request, attachments), context)
        result = self._search_library(query, context)
        if (result.evidence and result.evidence.answers) or not (matches or is_short):
            return result
        # The user vouches for the topic by pointing at a file, or by sending it: the query is then the question.
        is_the_question = query.split() == context.question.split()
        answers = attached.answers and (points_at_them or is_the_question)
        if is_the_question:
            answers |= attached.relevance > least_relevance(is_short, opens_conversation=not context.last_reply)
        return replace(result, evidence=replace(attached, answers=answers))

    def _asked_about_as_a_whole(self, request: str, attachments: list[Entry]) -> list[Entry]:
        files = overview.named_files(request, attachments)
        if not files and overview.may_name_a_file(request):
            files = overview.named_files(request, [entry for entry in self._library.entries() if entry.kind != "zim"])
        for meant in (files, overview.meant_attachments(request, attachments)):
            if meant and overview.asks_nothing_specific(request, meant):
                return meant
        return []

    def _overview(self, files: Sequence[Entry], context: ToolContext) -> ToolResult:
        files = files[-OVERVIEW_FILES:]
        budget = context.evidence_words // len(files)
        openings = (overview.opening_passages(self._library.opening(file.id, CHUNKS), budget) for file in files)
        passages = [passage for opening in openings for passage in opening]
        note = f"Read the opening of {', '.join(file.name for file in files)}"
        return ToolResult("", note, Evidence(passages, answers=bool(passages)))

    def _search_library(self, query: str, context: ToolContext) -> ToolResult:
        return self._search_with_articles(query, self._library.search(query, CHUNKS), context)

    def _search_with_articles(self, query: str, documents: list[Document], context: ToolContext) -> ToolResult:
        problems = []
        for entry in self._library.archives():
            try:
                for article in ZimArchive(entry, self._library.path_of(entry.id)).search(query, ARTICLES):
                    context.check_stop()
                    documents.append(article)
            except LibraryError as error:
                problems.append(str(error))
        evidence = self._select(query, documents, context)
        evidence = replace(evidence, answers=self._convinces(query, evidence))
        if problems and not evidence.answers:
            raise ToolError(" ".join(problems))
        return ToolResult("", " ".join(problems) or None, evidence)

    def _select(self, query: str, documents: Sequence[Document], context: ToolContext) -> Evidence:
        context.check_stop()
        return self._retriever.select(query, documents, context) if documents else Evidence([], answers=False)

    def _convinces(self, query: str, evidence: Evidence) -> bool:
        """The retriever trusts its pages to be on topic, as a search engine's are. Ours may share just one word."""
        texts = [f"{passage.document.title}. {passage.text}" for passage in evidence.passages[:3]]
        if evidence.relevance == -math.inf:
            return False
        asked = set(query_terms(query)) - set(index_terms(overview.GENERAL_WORDS))
        shared = max(len(asked.intersection(index_terms(text))) for text in texts)
        if evidence.answers and shared > MOST_WORDS * len(asked):
            return True  # the ranker knows English only
        best = self._retriever.ranker.score([(query, text) for text in texts]).max()
        return bool(best > (ON_TOPIC if evidence.answers else SURELY_ON_TOPIC))
