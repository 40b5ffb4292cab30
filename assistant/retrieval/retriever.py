"""Fine retrieval: the few sentences, out of many pages, that the model gets to read."""

import re
from collections.abc import Sequence

from assistant.encoder import CrossEncoder
from assistant.retrieval.answerability import pages_answer, pages_on_subject
from assistant.retrieval.documents import Document, Evidence
from assistant.retrieval.names import find_names
from assistant.retrieval.passages import BROAD_WORDS, pack
from assistant.retrieval.question import choose_question, complete_follow_up
from assistant.retrieval.ranking import Logits, rank, read_sentences, shortlisted
from assistant.retrieval.recency import find_period, without_relative_dates
from assistant.retrieval.terms import terms
from assistant.tools.base import ToolContext

ASKS_SUMMARY = re.compile(
    r"\b(?:summar\w+|tl;?dr|gist|overview|recap|synopsis|sum (?:\w+ )?up|(?:main|key) (?:point|idea|takeaway)s?)\b",
    re.IGNORECASE,
)


class Retriever:
    def __init__(self, ranker: CrossEncoder) -> None:
        self.ranker = ranker

    def select(
        self, query: str, documents: Sequence[Document], context: ToolContext, logits: Logits | None = None
    ) -> Evidence:
        """The best passages of `documents`, which come best first, within `context.evidence_words`.

        Selections that share `logits` score a sentence only once.
        """
        period = find_period(f"{query}. {context.question}", context.now)
        query, asked = without_relative_dates(query), without_relative_dates(context.question)
        chosen = choose_question(query, asked)
        # No page needs to hold the word "summarise".
        question = ASKS_SUMMARY.sub("explain", complete_follow_up(query, asked) or chosen)
        sentences = read_sentences(documents, context)
        if not (shortlist := shortlisted(question, sentences, period, context)):
            return Evidence([], answers=False)
        # Only the user's capitals can show that the query's first word is a name.
        searched = set(terms(chosen))
        names = [*find_names(chosen), *(name for name in find_names(asked) if searched.issuperset(name))]
        logits = logits or Logits(self.ranker)

        def choose(*, in_haste: bool) -> Evidence:
            ranked = rank(question, shortlist, logits, context, in_haste=in_haste)
            passages = pack(ranked, question, context.evidence_words)
            if (pages := pages_on_subject(names, ranked, sentences)) is None:
                return Evidence(passages, answers=False)
            best = max(ranked, key=lambda candidate: candidate.relevance)
            return Evidence(passages, pages_answer(question, best, pages, len(sentences)), best.relevance)

        # A long answer draws on the whole shortlist, and nothing is declined on a part of it.
        if context.evidence_words < BROAD_WORDS and (evidence := choose(in_haste=True)).answers:
            return evidence
        return choose(in_haste=False)
