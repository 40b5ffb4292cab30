"""Sentences in the order of their use to a question: a shortlist by BM25, then the cross-encoder."""

import math
import re
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from assistant.encoder import CrossEncoder
from assistant.retrieval.documents import Document
from assistant.retrieval.guesses import Guesser, agreement
from assistant.retrieval.question import closing_question
from assistant.retrieval.recency import YEAR, Period, staleness
from assistant.retrieval.spans import Span, split_spans
from assistant.retrieval.terms import bm25, rarity, terms
from assistant.tools.base import ToolContext

SHORTLIST = 48
FINALISTS = 8
ENOUGH = 3.0  # a sentence this good is seldom beaten by one further down the shortlist
TEMPERATURE = 3.0  # a lead of this many logits makes a sentence e times as likely to hold the answer
BATCH = 16  # Stop is checked between batches
OPENS_WITH_PRONOUN = re.compile(r"(?:He|She|It|They|His|Her|Its|Their) ")

# What the cross-encoder cannot see in a lone sentence, in its own unit, the logit.
TITLE_WEIGHT = 7.0  # the title holds words of the question that the sentence leaves out
LEAD_WEIGHT = 3.0  # a page opens with its main facts
RESULT_WEIGHT = 0.3  # for each place further down the search results
AGREEMENT_WEIGHT = 5.0  # other good sentences make the same guess
SUBJECT_WEIGHT = 2.0  # its guess stands in the title: the page is about that
CLOSING_WEIGHT = 0.7  # for each logit of its fit to the question without its background
YEAR_WEIGHT = 3.0  # the page is from the year that the question names
NO_NEWS_PENALTY = 4.0  # it asks the question or repeats it
MATCH_WEIGHT = 10.0  # for the shortlist, the best BM25 score stands in for the cross-encoder's


@dataclass
class Candidate:
    span: Span
    before: Span | None  # its neighbours in the document
    after: Span | None
    terms: Counter[str]
    prior: float = 0.0  # from its page and its place there
    relevance: float = 0.0  # the cross-encoder's logit
    score: float = 0.0  # all things considered
    guesses: set[str] = field(default_factory=set)


class Logits:
    """The cross-encoder's scores. Each pair is scored once, so that ranking can begin while pages still load."""

    def __init__(self, ranker: CrossEncoder) -> None:
        self._ranker = ranker
        self._known: dict[tuple[str, str], float] = {}

    def of(self, question: str, candidates: list[Candidate]) -> list[float]:
        pairs = [(question, as_read(candidate.span)) for candidate in candidates]
        if new := [pair for pair in pairs if pair not in self._known]:
            self._known.update(zip(new, self._ranker.score(new)[:, 0].tolist(), strict=True))
        return [self._known[pair] for pair in pairs]


def rank(
    question: str, waiting: list[Candidate], logits: Logits, context: ToolContext, *, in_haste: bool
) -> list[Candidate]:
    """A shortlist, best first. In haste, only up to the first batch that holds a good sentence."""
    shortlist: list[Candidate] = []
    while batch := waiting[len(shortlist) : len(shortlist) + BATCH]:
        context.check_stop()
        for candidate, logit in zip(batch, logits.of(question, batch), strict=True):
            candidate.relevance, candidate.score = logit, logit + candidate.prior
        shortlist += batch
        if in_haste and any(min(c.relevance, c.score) >= ENOUGH for c in shortlist):
            break
    weigh_guesses(question, shortlist)
    shortlist.sort(key=lambda candidate: -candidate.score)
    if closing := closing_question(question):
        # The best match for the whole may only repeat the background.
        finalists = shortlist[:FINALISTS]
        fits = logits.of(closing, finalists)
        for candidate, fit in zip(finalists, fits, strict=True):
            candidate.score += CLOSING_WEIGHT * (fit - statistics.fmean(fits))
    return sorted(shortlist, key=lambda candidate: -candidate.score)


def weigh_guesses(question: str, shortlist: list[Candidate]) -> None:
    """The cross-encoder likes a sentence that repeats the question as well as one that answers it."""
    guesser = Guesser(question, [candidate.span.text for candidate in shortlist])
    guesses = [guesser.guesses(candidate.span.text) for candidate in shortlist]
    asked = set(terms(question))
    for candidate, held, agreed in zip(shortlist, guesses, agreement(guesses, chances(shortlist)), strict=True):
        in_title = not held.isdisjoint(terms(candidate.span.document.title))
        no_news = candidate.span.text.endswith(("?", "？")) or candidate.terms.keys() <= asked
        candidate.guesses = held
        candidate.score += AGREEMENT_WEIGHT * agreed + SUBJECT_WEIGHT * in_title - NO_NEWS_PENALTY * no_news


def chances(candidates: list[Candidate]) -> list[float]:
    """How likely each is to be the one that answers, if one does."""
    odds = [math.exp(candidate.score / TEMPERATURE) for candidate in candidates]
    total = sum(odds)
    return [each / total for each in odds]


def as_read(span: Span) -> str:
    """What the cross-encoder reads. A short title names the page's subject, which "she" or "it" then stands for."""
    title = span.document.title
    return f"{title}. {span.text}" if len(title.split()) <= 5 and OPENS_WITH_PRONOUN.match(span.text) else span.text


def read_sentences(documents: Sequence[Document], context: ToolContext) -> list[Candidate]:
    """Every sentence, with the part of its prior that does not depend on the question."""
    results = {url: place for place, url in enumerate(dict.fromkeys(document.url for document in documents))}
    sentences = []
    for document in documents:
        context.check_stop()
        spans = list(split_spans(document))
        for place, (before, span, after) in enumerate(zip([None, *spans], spans, [*spans[1:], None], strict=False)):
            lead = 1 / (1 + place / 3) if document.page in (None, 1) else 0
            prior = LEAD_WEIGHT * lead - RESULT_WEIGHT * min(results[document.url], 8)
            sentences.append(Candidate(span, before, after, Counter(terms(span.text)), prior))
    return sentences


def shortlisted(
    question: str, sentences: list[Candidate], period: Period | None, context: ToolContext
) -> list[Candidate]:
    bags = [sentence.terms for sentence in sentences]
    weights = rarity(set(terms(question)), bags)
    matches = bm25(weights, bags)
    years = YEAR.findall(question)
    best = max([1.0, *matches])
    titles = {title: weights.keys() & terms(title) for title in {s.span.document.title for s in sentences}}
    for sentence, match in zip(sentences, matches, strict=True):
        document = sentence.span.document
        in_title = sum(weights[term] for term in titles[document.title] if term not in sentence.terms)
        sentence.prior += TITLE_WEIGHT * min(1, in_title / best)
        if period or not years:
            sentence.prior -= staleness(document.published, sentence.span.text, period, context.now.date())
        elif (document.published or "")[:4] in years:
            sentence.prior += YEAR_WEIGHT
        sentence.score = MATCH_WEIGHT * match / best + sentence.prior
    shortlist: dict[str, Candidate] = {}
    for sentence in sorted(sentences, key=lambda sentence: -sentence.score):
        if sentence.terms:
            shortlist.setdefault(sentence.span.text, sentence)
        if len(shortlist) == SHORTLIST:
            break
    return list(shortlist.values())
