"""HTML from the macros in templates/. Everything is escaped unless it is already Markup."""

import re
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from assistant.citations.marks import supporting_spans
from assistant.export.links import source_link
from assistant.messages import NO_SOURCE_NOTE, TOOL_NAMES, Message, Sentence, Source
from models.folders import size_text

_LIBRARY_FILE = re.compile(r"file://(/library/\w+/[\w%.~-]+)")


@cache
def macros(template: str) -> Any:
    return _environment().get_template(f"{template}.html").module


@cache
def _environment() -> Environment:
    loader = FileSystemLoader(Path(__file__).parent / "templates")
    environment = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.globals.update(NO_SOURCE_NOTE=NO_SOURCE_NOTE, TOOL_NAMES=TOOL_NAMES)
    environment.filters.update(
        {f.__name__: f for f in (clipboard_text, day, link, marked, minute, site)}, size=size_text
    )
    return environment


def local_time(stamp: str) -> datetime | None:
    """None for what is no date: an imported file may hold anything."""
    try:
        return datetime.fromisoformat(stamp).astimezone()
    except (ValueError, OverflowError, OSError):
        return None


def day(stamp: str) -> str:
    time = local_time(stamp)
    return f"{time.day} {time:%b %Y}" if time else stamp


def minute(stamp: str) -> str:
    time = local_time(stamp)
    return f"{day(stamp)}, {time:%H:%M}" if time else stamp


def period(stamp: str) -> str:
    time = local_time(stamp)
    if time is None:
        return "Undated"
    age = (date.today() - time.date()).days
    return "Today" if age < 1 else "Yesterday" if age == 1 else "Previous 7 days" if age <= 7 else f"{time:%B %Y}"


def site(source: Source) -> str:
    try:
        host = urlsplit(source.url).hostname if source_link(source) else None
    except ValueError:
        return source.url
    return host.removeprefix("www.") if host else "your library"


def link(source: Source) -> str | None:
    if file := _LIBRARY_FILE.fullmatch(source.url):
        return f"{file[1]}#page={source.page}" if source.page else file[1]
    return source_link(source)


def marked(quote: str, sentence: str) -> Markup:
    html, cursor = Markup(), 0
    for start, end in supporting_spans(sentence, quote):
        html += Markup("{}<mark>{}</mark>").format(quote[cursor:start], quote[start:end])
        cursor = end
    return html + quote[cursor:]


def clipboard_text(reply: Message) -> str:
    """The answer with its warnings and its sources, as plain text."""
    parts = [
        part.model_copy(update={"text": part.with_marks(" [unsupported]")})
        if isinstance(part, Sentence) and part.verdict == "unsupported"
        else part
        for part in reply.parts
    ]
    paragraphs = [reply.model_copy(update={"parts": parts}).answer]
    for source in reply.sources:
        page = f", page {source.page}" if source.page else ""
        paragraphs.append(
            f"[{source.n}] {source.title}{page}. {source.url} (read {day(source.retrieved)})\n“{source.quote}”"
        )
    return "\n\n".join(paragraphs)
