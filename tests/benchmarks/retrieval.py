"""How often the Web tool's evidence holds the answer, and whether it declines questions about invented things.

Start a search server on loopback that holds the pages of DIR/web.jsonl.gz, and give its address.
Each question is its own query. Rows 100:240 and the invented questions marked "tune" are the ones to tune on.
"""

import argparse
import gzip
import json
import os
import statistics
import time
from datetime import datetime
from pathlib import Path
from urllib.parse import urlsplit

from tokenizers import Tokenizer

from assistant.encoder import CrossEncoder
from assistant.prompt import evidence_question
from assistant.retrieval import passages
from assistant.retrieval.recent_pages import RecentPages
from assistant.retrieval.retriever import Retriever
from assistant.retrieval.spans import word_count
from assistant.retrieval.terms import words
from assistant.settings import Settings
from assistant.tools.base import ToolContext
from assistant.tools.web import Web
from models.encoders import RANKER, prepare_encoder
from models.progress import silent

INVENTED = Path(__file__).parent / "data" / "invented.jsonl"


class TimedRetriever(Retriever):
    def select(self, query, documents, context, logits=None):
        started = time.perf_counter()
        evidence = super().select(query, documents, context, logits)
        self.documents, self.seconds = documents, time.perf_counter() - started
        return evidence


def holds(text, answers):
    def plain(text):
        return " ".join(["", *(word for word in words(text.lower()) if word not in ("a", "an", "the")), ""])

    return any(plain(answer) in plain(text) for answer in answers)


def tokens(tokenizer, question, quotes):
    """What the quotes, with their pages' dates, add to the prompt."""
    with_quotes, without = (len(tokenizer.encode(evidence_question(question, given)).ids) for given in (quotes, []))
    return with_quotes - without


def measure(web, case, evidence_words, tokenizer=None):
    web.recent = RecentPages()  # or a question would be spared the pages of an earlier one
    now = datetime.fromisoformat(case.get("date", "2026-07-15")).astimezone()
    started = time.perf_counter()
    evidence = web(case["question"], ToolContext(now, case["question"], evidence_words=evidence_words)).evidence
    seconds = time.perf_counter() - started
    answers, quotes = case.get("answers", []), [passage.text for passage in evidence.passages]
    return {
        "pages hold the answer": any(holds(document.text, answers) for document in web.retriever.documents),
        "evidence holds it": any(holds(quote, answers) for quote in quotes),
        "first passage holds it": holds(quotes[0], answers),
        "declined": not evidence.answers,
        "declined, though the evidence holds it": not evidence.answers and any(holds(q, answers) for q in quotes),
        "words": sum(map(word_count, quotes)),
        **({"tokens": tokens(tokenizer, case["question"], evidence.passages)} if tokenizer else {}),
        "seconds of the last ranking": web.retriever.seconds,
        "seconds in all": seconds,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, metavar="DIR")
    parser.add_argument("--searxng", required=True, metavar="URL")
    parser.add_argument("--rows", default="0:100", metavar="FROM:TO")
    parser.add_argument("--words", type=int, default=150)
    parser.add_argument("--chance-per-word", type=float, default=passages.CHANCE_PER_WORD)
    parser.add_argument("--tokenizer", type=Tokenizer.from_file, metavar="FILE", help="the model's tokenizer.json")
    parser.add_argument("--invented", choices=["report", "tune", "none"], default="report")
    args = parser.parse_args()
    passages.CHANCE_PER_WORD = args.chance_per_word
    os.environ.update(FOOTNOTE_SEARXNG_URL=args.searxng, FOOTNOTE_ALLOW_HOSTS=urlsplit(args.searxng).netloc)
    web = Web(TimedRetriever(CrossEncoder(prepare_encoder(RANKER, silent))), Settings)

    with gzip.open(args.data / "web.jsonl.gz", "rt", encoding="utf-8") as lines:
        cases = [json.loads(line) for line in lines][slice(*map(int, args.rows.split(":")))]
    results = [measure(web, case, args.words, args.tokenizer) for case in cases]
    for name in results[0]:
        values = [result[name] for result in results]
        counted = isinstance(values[0], bool)
        print(
            f"{name}: {sum(values)} of {len(values)}"
            if counted
            else f"{name}: median {statistics.median(values):.2f}, mean {statistics.mean(values):.2f}"
        )

    declined = {}
    for case in map(json.loads, INVENTED.read_text(encoding="utf-8").splitlines()):
        if case["part"] == args.invented:
            declined.setdefault(case["kind"], []).append(measure(web, case, args.words)["declined"])
    for kind, values in declined.items():
        print(f"invented ({kind}) declined: {sum(values)} of {len(values)}")


if __name__ == "__main__":
    main()
