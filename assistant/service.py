"""Footnote as the page, the command line and the evaluations use it."""

import textwrap
import threading
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from assistant.history_cache import HistoryCache
from assistant.library import Entry, Library
from assistant.loading import Loader, load_model
from assistant.messages import MAX_MESSAGE_CHARACTERS, Attachment, Conversation, Message, Text
from assistant.reply import Reply
from assistant.store import NotFound, StorageError, Store
from assistant.task import Task, usable_tools
from assistant.worker import Readiness, Worker
from models.errors import FootnoteError
from models.progress import Report, silent

TITLE_CHARACTERS = 60
RETRY_TEMPERATURE = 0.7  # a second version should differ from the first


class Assistant:
    def __init__(self, home: Path, model: str | None = None, *, loader: Loader = load_model) -> None:
        self.store = Store(home)
        self.library = Library(home)
        self._model = model
        self._histories = HistoryCache(home, self.store)
        self._worker = Worker(self.store, self.library, self._histories, loader)
        self._replies: dict[str, Reply] = {}
        self._lock = threading.RLock()

    @property
    def readiness(self) -> Readiness:
        return self._worker.readiness

    def start(self, *, warm: bool = True) -> None:
        """Prepare the model in the background, and with `warm` the tools too. Questions queue meanwhile."""
        self._worker.load(self._model or self.store.settings().model, warm=warm)
        with suppress(StorageError):
            self._histories.forget_deleted()  # a process may have been killed in the middle of a deletion

    def use_model(self, reference: str | None) -> None:
        """Switch in the background. The choice is kept only once the model has loaded."""

        def remember() -> None:
            self.store.save_settings(self.store.settings().model_copy(update={"model": reference}))

        self._worker.load(reference, warm=True, then=remember)

    def close(self) -> None:
        for conversation_id in list(self._replies):
            self.stop(conversation_id)
        self._worker.close()

    def new_conversation(self) -> Conversation:
        """It is stored with its first question."""
        return Conversation(tools=usable_tools(self.store.settings().default_tools, self.library))

    def ask(
        self,
        conversation: Conversation,
        question: str,
        *,
        files: Sequence[tuple[Path, str]] = (),
        now: datetime | None = None,
        report: Report = silent,
    ) -> Reply:
        """`files` are attachments, each with the name to show; `report` hears how reading them goes."""
        text = checked_question(question)
        self._require_idle(conversation.id)
        attached: list[Entry] = []
        try:
            for path, name in files:
                attached.append(self.library.add(path, report, name=name, conversation=conversation.id))
            return self._ask(conversation, text, attached, now)
        except BaseException:
            self._erase_unsent(conversation.id, attached)
            raise

    def edit(self, question_id: str, text: str) -> Reply:
        old = self._message(question_id, "user")
        message = Message(
            conversation=old.conversation,
            parent=old.parent,
            role="user",
            parts=[Text(text=checked_question(text))],
            attachments=old.attachments,
        )
        return self._reply_to(self.store.conversation(old.conversation), message, is_new=True)

    def regenerate(self, reply_id: str) -> Reply:
        old = self._message(reply_id, "assistant")
        temperature = RETRY_TEMPERATURE if old.status == "done" else 0.0
        return self._reply_to(
            self.store.conversation(old.conversation), self.store.message(old.parent or ""), temperature=temperature
        )

    def allow_query(self, reply_id: str) -> Reply:
        """Answer again, sending the query that this reply held back."""
        old = self._message(reply_id, "assistant")
        if not old.held_query:
            raise FootnoteError("This reply holds no query.")
        return self._reply_to(
            self.store.conversation(old.conversation), self.store.message(old.parent or ""), allowed=old.held_query
        )

    def reply_in(self, conversation_id: str) -> Reply | None:
        reply = self._replies.get(conversation_id)
        return reply if reply and not reply.ended else None

    def stop(self, conversation_id: str) -> None:
        if reply := self.reply_in(conversation_id):
            reply.stop.set()
            if reply.claim():  # it was still in the queue
                self._worker.finish(reply, "stopped")

    def delete(self, conversation_id: str) -> None:
        self.stop(conversation_id)
        self.library.forget_conversation(conversation_id)
        try:
            self.store.delete_conversation(conversation_id)
        finally:
            self._histories.forget_deleted()

    def _ask(self, conversation: Conversation, text: str, attached: Sequence[Entry], now: datetime | None) -> Reply:
        with self._lock:
            conversation = self._as_stored(conversation, needs_library=bool(attached))
            message = Message(
                conversation=conversation.id,
                parent=conversation.leaf,
                role="user",
                parts=[Text(text=text)],
                attachments=[Attachment(id=entry.id, name=entry.name) for entry in attached],
            )
            titled = conversation.model_copy(update={"title": conversation.title or _title(text)})
            return self._reply_to(titled, message, is_new=True, now=now)

    def _erase_unsent(self, conversation_id: str, attached: Sequence[Entry]) -> None:
        """A file that no question holds is listed nowhere, so the user could never remove it."""
        unsent = {entry.id for entry in attached}
        with suppress(FootnoteError):  # the question's own failure is the one to report
            with suppress(NotFound):
                unsent -= {file.id for message in self.store.messages(conversation_id) for file in message.attachments}
            if unsent:
                self.library.remove(*unsent)

    def _reply_to(
        self,
        conversation: Conversation,
        question: Message,
        *,
        is_new: bool = False,
        now: datetime | None = None,
        temperature: float = 0.0,
        allowed: str | None = None,
    ) -> Reply:
        with self._lock:
            self._require_idle(conversation.id)
            history = [*(self.store.branch(conversation.id, question.parent) if question.parent else ()), question]
            tools = frozenset(usable_tools(conversation.tools, self.library, history))
            task = Task(history, tools, self.store.settings().instructions, conversation.thorough, temperature, allowed)
            message = Message(conversation=conversation.id, parent=question.id, role="assistant", status="writing")
            self.store.add_messages(conversation, *([question] if is_new else []), message)
            reply = Reply(message)
            self._replies = {id: other for id, other in self._replies.items() if not other.ended}
            self._replies[conversation.id] = reply
            self._worker.answer(task, reply, now)
            return reply

    def _as_stored(self, conversation: Conversation, *, needs_library: bool) -> Conversation:
        """The caller's copy may be stale: the store knows the switches and the last message."""
        try:
            conversation = self.store.conversation(conversation.id)
        except NotFound:
            if conversation.leaf:
                raise
        if needs_library and "library" not in conversation.tools:
            conversation = conversation.model_copy(update={"tools": [*conversation.tools, "library"]})
            self.store.save_conversation(conversation)
        return conversation

    def _require_idle(self, conversation_id: str) -> None:
        if self.reply_in(conversation_id):
            raise FootnoteError("This conversation is still writing a reply. Wait for it, or stop it.")

    def _message(self, id: str, role: str) -> Message:
        message = self.store.message(id)
        if message.role != role:
            raise FootnoteError(f"Message {id} is not {'a question' if role == 'user' else 'a reply'}.")
        return message


def checked_question(question: str) -> str:
    if not question.strip():
        raise FootnoteError("The message is empty.")
    if len(question) > MAX_MESSAGE_CHARACTERS:
        raise FootnoteError(
            f"The message has {len(question):,} characters, and the limit is {MAX_MESSAGE_CHARACTERS:,}. "
            "Attach it as a file instead."
        )
    return question.encode(errors="replace").decode().replace("\r\n", "\n").strip("\n")


def _title(question: str) -> str:
    first, *rest = textwrap.wrap(" ".join(question[:1000].split()), TITLE_CHARACTERS) or [""]
    return first + ("…" if rest else "")
