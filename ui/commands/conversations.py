"""List conversations with their ids, the latest first."""

import argparse
import sys
from datetime import datetime

from assistant.settings import home_folder
from assistant.store import Store
from ui.terminal import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--search", metavar="TEXT", default="", help="only those that hold all of these words")


def run(args: argparse.Namespace) -> int:
    conversations = Store(home_folder()).conversations(args.search, limit=sys.maxsize)
    for conversation in conversations:
        updated = datetime.fromisoformat(conversation.updated).astimezone()
        title = printable(" ".join(conversation.title.split()))
        print(f"{conversation.id}  {updated:%Y-%m-%d %H:%M}  {title or 'Untitled'}")
    if not conversations:
        print("No conversation matches." if args.search else "There are no conversations yet.", file=sys.stderr)
    return 0
