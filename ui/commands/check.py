"""Check an export's claims against its quotes, or any claims against their sources."""

import argparse
import json
import sys
from functools import cache
from pathlib import Path

from pydantic import BaseModel

from assistant.citations.checker import Checker
from assistant.citations.excerpts import best_quote
from assistant.citations.recheck import recheck
from assistant.encoder import CrossEncoder
from assistant.export import parse_json
from assistant.export.formats.json import MAX_BYTES
from assistant.retrieval.documents import Document, Passage
from models.encoders import ENTAILMENT, prepare_encoder
from models.errors import FootnoteError
from ui.input_files import parse_line, read_file, read_lines
from ui.terminal import report

MAX_LINE_CHARACTERS = 1_000_000


class _Line(BaseModel):
    claim: str
    sources: list[str]
    question: str = ""


def configure(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("export", nargs="?", type=Path, metavar="EXPORT.json", help="a JSON export")
    what.add_argument("--batch", metavar="FILE", help='JSON Lines of {"claim", "sources": [text]}; - is standard input')


def run(args: argparse.Namespace) -> int:
    return _check_export(args.export) if args.export else _check_batch(args.batch)


@cache
def _checker() -> Checker:
    return Checker(CrossEncoder(prepare_encoder(ENTAILMENT, report)))


def _check_export(path: Path) -> int:
    _, messages = parse_json(read_file(path, MAX_BYTES))
    questions: dict[str | None, str] = {message.id: message.text for message in messages}
    total = changed = 0
    for message in messages:
        again = recheck(message, questions.get(message.parent, ""), _checker)
        for stored, fresh in zip(message.sentences, again, strict=True):
            total += 1
            changed += fresh.verdict != stored.verdict
            fields = fresh.model_dump(include={"text", "verdict", "sources", "expression", "reason"})
            _write({"message": message.id, **fields, "exported_verdict": stored.verdict})
    print(f"Sentences checked: {total}. Verdicts that differ from the export's: {changed}.", file=sys.stderr)
    return 0


def _check_batch(path: str) -> int:
    status = 0
    for number, text in read_lines(path):
        try:
            line = _parse(text)
        except FootnoteError as error:
            print(f"footnote: {path}, line {number}: {error}", file=sys.stderr)
            _write({"verdict": None, "line": number, "error": str(error)})
            status = 1
            continue
        passages = [Passage(Document("", "", source), source, 0.0) for source in line.sources]
        finding = _checker().check(line.claim, passages, line.question)
        cited = [index + 1 for index in finding.sources]
        quote = best_quote(line.claim, line.sources[finding.sources[0]]) if cited else None
        _write({"verdict": finding.verdict, "sources": sorted(cited), "quote": quote, "reason": finding.reason})
    return status


def _parse(text: str) -> _Line:
    if len(text) > MAX_LINE_CHARACTERS:
        raise FootnoteError(f"The line is over the limit of {MAX_LINE_CHARACTERS:,} characters.")
    return parse_line(text, _Line)


def _write(record: dict[str, object]) -> None:
    print(json.dumps(record, ensure_ascii=False), flush=True)
