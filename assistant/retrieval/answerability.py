"""Whether pages answer a question, or are only about something similar."""

from assistant.retrieval.names import is_named, possible_names, spellings
from assistant.retrieval.question import EXPLAIN
from assistant.retrieval.ranking import Candidate
from assistant.retrieval.terms import terms

# In ranker logits. The ranker measures topic: it gives 8 to The Starry Night for "The Starry Afternoon".
HOPELESS = -6.5
DOUBTFUL = 2.0
CONVINCING = 6.0
GOOD_PAGE_GAP = 5.0

PLENTY_SENTENCES = 150  # in this much text, one word's absence means something
SHORT_QUESTION_TERMS = 7

Page = list[set[str]]  # the terms of its title and of each sentence


def pages_on_subject(names: list[list[str]], ranked: list[Candidate], sentences: list[Candidate]) -> list[Page] | None:
    """The good pages about what the question names; None if a name is on none. `ranked` is the scored shortlist."""
    pages = good_pages(ranked, sentences, max(candidate.relevance for candidate in ranked) - GOOD_PAGE_GAP)
    named = [[is_named(name, page) for name in names] for page in pages]
    if not all(map(any, zip(*named, strict=True))):
        return None
    return [page for page, held in zip(pages, named, strict=True) if any(held)] or pages


def pages_answer(question: str, best: Candidate, pages: list[Page], sentences_read: int) -> bool:
    """What is asked of a thing must stand on a page about that thing."""
    known = {term for page in pages for sentence in page for term in sentence}
    asked = set(terms(question))
    if best.relevance < HOPELESS:
        return len(asked & best.terms.keys()) > 0.7 * len(asked)  # the ranker knows English only
    if best.relevance >= CONVINCING or EXPLAIN.search(question):
        return True  # an explanation may well do without the question's words
    if sentences_read < PLENTY_SENTENCES:
        return best.relevance >= 0 or len(asked) <= 2 or len(asked & known) >= len(asked) / 2
    unknown = {term for term in asked if len(term) > 4 and not spellings(term, known)}
    if best.relevance < DOUBTFUL and len(asked) <= SHORT_QUESTION_TERMS:
        return not unknown
    return unknown.isdisjoint(terms(possible_names(question)))


def good_pages(ranked: list[Candidate], sentences: list[Candidate], floor: float) -> list[Page]:
    """Those with a sentence above the floor. A page's year counts as a term of each of its sentences."""
    documents = {c.span.document.url: c.span.document for c in ranked if c.relevance >= floor}
    years = {url: (document.published or "")[:4] for url, document in documents.items()}
    pages = {url: [{*terms(document.title), years[url]}] for url, document in documents.items()}
    for sentence in sentences:
        if (url := sentence.span.document.url) in pages:
            pages[url].append({*sentence.terms, years[url]})
    return list(pages.values())
