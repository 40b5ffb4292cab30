"""Keeps a conversation's history read: ahead of its next question, and on disk for when the user comes back to it."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from assistant import prompt
from assistant.engine import Job, shared_length
from assistant.engine.states import CONVERSATIONS_LIMIT, WORTH_A_FILE, SavedStates
from assistant.loading import LoadedModel
from assistant.messages import Message
from assistant.store import NotFound, StorageError, Store
from assistant.task import Task
from models.errors import Stopped

PAUSE_SECONDS = 0.2  # for the page to draw the reply, or for a batch to ask its next question
STEP = 16  # tokens read at a time: a request that interrupts loses no more than these


class HistoryCache:
    def __init__(self, home: Path, store: Store) -> None:
        self._states = SavedStates(home / "model-states", CONVERSATIONS_LIMIT)
        self._store = store

    def resume(self, model: LoadedModel, task: Task, job: Job) -> None:
        """Before a reply: restore what was saved of its prompt."""
        engine = model.engine
        engine.preload(model.opening_tokens(task.tools, task.instructions), job)
        tokens = prompt.to_tokens(engine, model.prompt_for(task).turns)
        self._states.restore(task.history[-1].conversation, engine.cache, tokens, job)

    def prepare_next(self, model: LoadedModel, task: Task, reply: Message, job: Job) -> None:
        """After a reply: read up to where the next question will start, until `job` stops, and save what is read."""
        cache = model.engine.cache
        unasked = Message(conversation=reply.conversation, parent=reply.id, role="user")
        following = model.prompt_for(replace(task, history=[*task.history, reply, unasked]))
        tokens = prompt.prefix_tokens(model.engine, following.turns[:-1])
        # Whoever pressed Stop expects the machine to go quiet.
        if reply.status == "done" and not job.stop.wait(PAUSE_SECONDS):
            with suppress(Stopped):
                for start in range(shared_length(cache.held, tokens), len(tokens), STEP):
                    cache.read(tokens[: start + STEP], job)
        if not self._exists(reply.conversation):
            return
        opening = len(model.opening_tokens(task.tools, task.instructions))  # a long one has a state of its own
        self._states.save(reply.conversation, cache, tokens, start=opening if opening >= WORTH_A_FILE else 0)
        # A deletion during the save, here or in another process, cannot have seen the files written after it.
        self._forget_if_deleted(reply.conversation)

    def forget_deleted(self) -> None:
        """Remove the state of every conversation that is not in the history."""
        for conversation_id in self._states.owners():
            self._forget_if_deleted(conversation_id)

    def _forget_if_deleted(self, conversation_id: str) -> None:
        try:
            if not self._exists(conversation_id):
                self._states.remove(conversation_id)
        except OSError as error:
            raise StorageError(
                f"Cannot remove {error.filename}, which holds part of a deleted conversation: {error.strerror}."
            ) from error

    def _exists(self, conversation_id: str) -> bool:
        try:
            self._store.conversation(conversation_id)
        except (NotFound, StorageError):  # one that cannot be read cannot be deleted either, so it keeps no state
            return False
        return True
