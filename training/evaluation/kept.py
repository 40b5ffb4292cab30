"""What the models gave, written down as it comes, so that a run resumes and scoring again takes no model."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from models.errors import FootnoteError

VERSION = 1


class Kept:
    """Results by request. Each is a line of `path`; with no path they last as long as the run."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._results: dict[str, Any] = {}
        written = path.read_bytes() if path and path.is_file() else b""
        self._is_cut_short = bool(written) and not written.endswith(b"\n")
        for line in written.splitlines():
            with suppress(ValueError, KeyError, TypeError):  # cut short by a kill, so it is asked again
                entry = json.loads(line)
                self._results[_key(entry["request"])] = entry["result"]

    def get(self, request: dict[str, Any]) -> Any:
        return self._results.get(_key(request))

    def entries(self) -> Iterator[tuple[dict[str, Any], Any]]:
        return ((json.loads(key), result) for key, result in self._results.items())

    def put(self, request: dict[str, Any], result: Any) -> None:
        self._results[_key(request)] = result
        if not self._path:
            return
        line = json.dumps({"version": VERSION, "request": request, "result": result}, ensure_ascii=False)
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("ab") as file:
                file.write(b"\n" * self._is_cut_short + line.encode(errors="backslashreplace") + b"\n")
        except OSError as error:
            raise FootnoteError(f"Cannot write {self._path}: {error.strerror}.") from error
        self._is_cut_short = False


def _key(request: dict[str, Any]) -> str:
    return json.dumps(request, sort_keys=True)
