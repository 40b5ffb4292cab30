"""Add, list, remove and search your own files and offline Wikipedia."""

import argparse
import os
import sys
import textwrap
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path

from assistant.library import SUFFIXES, Entry, Library, LibraryError
from assistant.settings import home_folder
from models.folders import size_text
from ui.terminal import printable, report

EMPTY = "The library is empty. Add files with `footnote library add PATH`."


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    add = actions.add_parser("add", help=f"add files ({', '.join(SUFFIXES)}), or folders with all that is below them")
    add.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    actions.add_parser("list", help="list the files, newest first")
    remove = actions.add_parser("remove", help="erase files from the library; your own copies stay")
    remove.add_argument("files", nargs="+", metavar="ID_OR_NAME")
    search = actions.add_parser("search", help="print the passages that the model would be given")
    search.add_argument("query", nargs="+", metavar="QUERY")


def run(args: argparse.Namespace) -> int:
    library = Library(home_folder())
    match args.action:
        case "add":
            return _add(library, args.paths)
        case "remove":
            return _remove(library, args.files)
        case "search":
            return _search(library, " ".join(args.query))
        case _:
            return _list(library)


def _add(library: Library, paths: list[Path]) -> int:
    failures = []

    def fail(message: object) -> None:
        failures.append(message)
        print(message, file=sys.stderr)

    for path in map(Path.expanduser, paths):
        files = list(_files_below(path, fail)) if os.path.isdir(path) else [path]  # noqa: PTH112 (it never raises)
        if not files:
            fail(f"{path} holds no file that the library reads ({', '.join(SUFFIXES)}).")
        for file in files:
            try:
                print(_describe(library.add(file, report)), flush=True)
            except LibraryError as error:
                fail(error if file.parent == Path() else f"{file.parent}: {error}")
    return 1 if failures else 0


def _files_below(folder: Path, fail: Callable[[str], None]) -> Iterator[Path]:
    """Without hidden files, Word's lock files, and Footnote's own copies."""
    home = home_folder().resolve()
    skipped = 0
    for parent, folders, names in os.walk(folder, onerror=lambda e: fail(f"Cannot read {e.filename}: {e.strerror}.")):
        folders[:] = sorted(n for n in folders if not n.startswith(".") and Path(parent, n).resolve() != home)
        for name in sorted(name for name in names if not name.startswith((".", "~$"))):
            if name.lower().endswith(SUFFIXES):
                yield Path(parent, name)
            else:
                skipped += 1
    if skipped:
        print(f"{folder}: skipped {skipped} of an unsupported type.", file=sys.stderr)


def _list(library: Library) -> int:
    entries = library.entries()
    for entry in entries:
        print(_describe(entry))
    if not entries:
        print(EMPTY, file=sys.stderr)
    return 0


def _remove(library: Library, wanted: list[str]) -> int:
    entries = library.entries()
    chosen = []
    for word in wanted:
        matches = [entry for entry in entries if word in (entry.id, entry.name)]
        if not matches:
            raise LibraryError(f"The library has no file with the id or name {word}. Nothing was removed.")
        if len(matches) > 1:
            raise LibraryError(f"Several files are named {word}. Give an id: {', '.join(e.id for e in matches)}.")
        chosen += matches
    library.remove(*(entry.id for entry in chosen))
    for entry in chosen:
        print(f"Removed {entry.name}")
    return 0


def _search(library: Library, query: str) -> int:
    # Only a search needs the ranker, which is slow to import.
    from assistant.encoder import CrossEncoder
    from assistant.retrieval.retriever import Retriever
    from assistant.tools.base import ToolContext
    from assistant.tools.library import LibrarySearch
    from models.encoders import RANKER, prepare_encoder

    if library.is_empty:
        raise LibraryError(EMPTY)
    search = LibrarySearch(library, Retriever(CrossEncoder(prepare_encoder(RANKER, report))))
    result = search(query, ToolContext(now=datetime.now().astimezone(), question=query))
    if result.note:
        print(result.note, file=sys.stderr)
    passages = result.evidence.passages if result.evidence else []
    answers = bool(result.evidence and result.evidence.answers)
    if not answers:
        print("Nothing in the library answers that." + (" The nearest passages:" if passages else ""), file=sys.stderr)
    for passage in passages:
        page = f", page {passage.document.page}" if passage.document.page else ""
        print(printable(f"{passage.document.title}{page}\n{textwrap.indent(passage.text, '    ')}"))
    return 0 if answers else 1


def _describe(entry: Entry) -> str:
    pages = f"{entry.pages} p." if entry.pages else ""
    line = f"{entry.id}  {entry.added[:10]}  {entry.kind:8} {size_text(entry.size):>8} {pages:>8}  {entry.name}"
    return f"{line}  ({entry.note})" if entry.note else line
