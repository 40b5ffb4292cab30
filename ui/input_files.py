"""The files that commands read: JSON exports, and batches with one JSON value a line."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from assistant.text_files import decode_text
from models.errors import FootnoteError

Line = TypeVar("Line", bound=BaseModel)


def read_file(path: Path, max_bytes: int | None = None) -> bytes:
    """Of a file over `max_bytes`, just enough to show that it is."""
    try:
        with path.open("rb") as file:
            return file.read(-1 if max_bytes is None else max_bytes + 1)
    except OSError as error:
        raise FootnoteError(f"Cannot read {path}: {error.strerror}.") from error


def read_lines(path: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers. `-` is standard input."""
    content = sys.stdin.buffer.read() if path == "-" else read_file(Path(path))
    # Not splitlines(): JSON strings may hold U+2028.
    for number, line in enumerate(decode_text(content).split("\n"), 1):
        if line.strip():
            yield number, line


def parse_line(text: str, shape: type[Line]) -> Line:
    try:
        return shape.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise FootnoteError(f"{where}: {first['msg']}." if where else f"{first['msg']}.") from error
