"""Add a JSON export to the history, and print its conversation's id."""

import argparse
from pathlib import Path

from assistant.export import import_json
from assistant.export.formats.json import MAX_BYTES
from assistant.settings import home_folder
from assistant.store import Store
from ui.input_files import read_file


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a file from `footnote export --format json`")


def run(args: argparse.Namespace) -> int:
    content = read_file(args.file, MAX_BYTES)
    print(import_json(Store(home_folder()), content).id)
    return 0
