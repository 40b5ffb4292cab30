"""Stream one answer and its sources, or answer a file of questions."""

import argparse
import json
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from pydantic import AwareDatetime, BaseModel

from assistant.messages import TOOL_NAMES, Conversation, Message, ToolName
from assistant.reply import Reply
from assistant.result import as_result
from assistant.service import Assistant, checked_question
from assistant.settings import home_folder
from models.errors import FootnoteError, ModelError
from ui import terminal
from ui.input_files import parse_line, read_lines
from ui.transcript import Transcript


class BatchLine(BaseModel):
    question: str
    tools: list[ToolName] | None = None
    conversation: str | None = None
    now: AwareDatetime | None = None


def configure(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("question", nargs="?")
    what.add_argument("--batch", metavar="FILE", help="JSON Lines of {question, tools, conversation, now}")
    parser.add_argument("--tools", type=_tool_list, help=f"some of {','.join(TOOL_NAMES)}, or none")
    parser.add_argument("--conversation", metavar="ID", help="go on with this conversation")
    parser.add_argument("--attach", metavar="FILE", type=Path, action="append", default=[], help="ask about a file")
    parser.add_argument("--thorough", action="store_true", help="read more, and keep the best of several answers")
    parser.add_argument("--model", help="a catalog name, a GGUF file or reference, or a training run's folder")
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


def run(args: argparse.Namespace) -> int:
    with closing(Assistant(home_folder(), args.model)) as assistant:
        return _ask_one(assistant, args) if args.batch is None else _ask_batch(assistant, args)


def _ask_one(assistant: Assistant, args: argparse.Namespace) -> int:
    # A wrong id or a bad question should not wait for the model.
    if args.conversation:
        assistant.store.conversation(args.conversation)
    checked_question(args.question)
    _prepare(assistant, warm=False)
    conversation = _conversation(assistant, args.conversation, args.tools, args.thorough)
    files = [(path, path.name) for path in args.attach]
    reply = assistant.ask(conversation, args.question, files=files, report=terminal.report)
    message = reply.result() if args.json else _stream(reply)
    if message.held_query and not args.json and _consents(message.held_query):
        message = _stream(assistant.allow_query(message.id))
    if args.json:
        print(json.dumps(as_result(message), ensure_ascii=False))
    if message.error:
        raise FootnoteError(message.error)
    return 0


def _ask_batch(assistant: Assistant, args: argparse.Namespace) -> int:
    lines = list(read_lines(args.batch))
    _prepare(assistant, warm=True)
    files = [(path, path.name) for path in args.attach]
    failures = 0
    for number, text in lines:
        try:
            line = parse_line(text, BatchLine)
            tools = args.tools if line.tools is None else line.tools
            conversation = _conversation(assistant, line.conversation or args.conversation, tools, args.thorough)
            result = as_result(assistant.ask(conversation, line.question, files=files, now=line.now).result())
        except FootnoteError as error:
            result = {"line": number, "error": str(error)}
        if result["error"]:
            failures += 1
            print(f"footnote: {args.batch}, line {number}: {result['error']}", file=sys.stderr)
        print(json.dumps(result, ensure_ascii=False), flush=True)
    return 1 if failures else 0


def _prepare(assistant: Assistant, *, warm: bool) -> None:
    assistant.start(warm=warm)
    while (readiness := assistant.readiness).state == "preparing":
        if readiness.progress:
            terminal.report(readiness.progress)
        time.sleep(0.05)
    terminal.report.clear()
    if readiness.error:
        raise ModelError(readiness.error)


def _conversation(
    assistant: Assistant, id: str | None, tools: Sequence[ToolName] | None, thorough: bool
) -> Conversation:
    changes: dict[str, object] = {} if tools is None else {"tools": list(dict.fromkeys(tools))}
    if thorough:
        changes["thorough"] = True
    if id:
        return assistant.store.update_conversation(id, **changes)
    return assistant.new_conversation().model_copy(update=changes)


def _stream(reply: Reply) -> Message:
    transcript, version = Transcript(), -1
    while True:
        snapshot = reply.wait(version, timeout=0.5)
        version = snapshot.version
        transcript.show(snapshot)
        if snapshot.ended:
            return snapshot.message


def _consents(query: str) -> bool:
    print(f"The query is: {terminal.printable(query)}", file=sys.stderr)
    if not sys.stdin.isatty():
        return False
    print("Send it? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _tool_list(text: str) -> list[ToolName]:
    names = [name.strip().lower() for name in text.split(",")]
    if names == ["none"]:
        return []
    if unknown := [name for name in names if name not in TOOL_NAMES]:
        raise argparse.ArgumentTypeError(
            f"there is no tool {unknown[0]!r}; choose from {', '.join(TOOL_NAMES)}, or none"
        )
    return [name for name in TOOL_NAMES if name in names]
