"""What a turn is asked to do."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from assistant.library import Library
from assistant.messages import Message, ToolName


@dataclass(frozen=True)
class Task:
    history: Sequence[Message]  # ends with the question
    tools: frozenset[ToolName]
    instructions: str = ""
    thorough: bool = False
    temperature: float = 0.0
    allowed_query: str | None = None  # a held query that the user has let go


def usable_tools(tools: Iterable[ToolName], library: Library, history: Sequence[Message] = ()) -> list[ToolName]:
    """The tools, less the library while it has nothing to search."""
    has_files = not library.is_empty or any(message.attachments for message in history)
    return [tool for tool in tools if tool != "library" or has_files]
