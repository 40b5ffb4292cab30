"""How soon the real command answers, through the browser and the command line, with the model loaded.

Figures are medians. Run it on an idle machine.
"""

import argparse
import os
import sys
import tempfile
from itertools import islice
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from tests.benchmarks.speed import parts
from tests.ui.app.browser import launch_chromium
from training.evaluation.tasks.web import Answerable
from training.records import read_records

PARTS = {
    part.__name__: part
    for part in (parts.web, parts.plain, parts.exact, parts.conversation, parts.writing, parts.resources)
}
CLIENTS = ("cli", "browser")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--search", required=True, metavar="URL", help="a server that speaks SearXNG's JSON API")
    parser.add_argument("--cases", required=True, type=Path, metavar="FILE", help="JSON Lines of {question, answers}")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--clients", nargs="+", choices=CLIENTS, default=CLIENTS, help="for web, plain and exact")
    parser.add_argument("--count", type=int, default=12, help="the first so many questions of each kind")
    parser.add_argument("--turns", type=int, default=20, help="the length of the long conversation")
    parser.add_argument("--pause", type=float, default=3, help="seconds before each question in the browser")
    parser.add_argument("--model")
    args = parser.parse_args()
    if args.count < 1 or args.turns < 2:
        parser.error("--count must be at least 1, and --turns at least 2")
    os.environ.update(FOOTNOTE_SEARXNG_URL=args.search, FOOTNOTE_ALLOW_HOSTS=urlsplit(args.search).hostname or "")
    cases = list(islice(read_records(args.cases, Answerable), args.count))
    sys.stdout.reconfigure(line_buffering=True)
    expect.set_options(timeout=300_000)
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for name in args.parts:
            print(f"\n{name}: {PARTS[name].__doc__}")
            with tempfile.TemporaryDirectory() as home:
                PARTS[name](
                    parts.Setup(
                        browser, Path(home), args.model, cases, args.count, args.turns, args.pause, args.clients
                    )
                )


if __name__ == "__main__":
    main()
