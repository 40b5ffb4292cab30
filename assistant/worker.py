"""The one thread that owns the model. Everything that needs it queues here."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Literal

import tzlocal

from assistant.engine import Job
from assistant.events import CallFinished, CallStarted
from assistant.history_cache import HistoryCache
from assistant.library import Library
from assistant.loading import LoadedModel, Loader
from assistant.messages import Status
from assistant.reply import Reply
from assistant.store import NotFound, StorageError, Store
from assistant.task import Task, usable_tools
from assistant.toolbox import Toolbox
from assistant.tools.base import ToolContext
from models.errors import FootnoteError, ModelError, Stopped
from models.progress import Progress

SAVE_SECONDS = 0.5


@dataclass(frozen=True)
class Readiness:
    """After a failed switch the state is "ready", with an error: the earlier model still answers."""

    state: Literal["preparing", "ready", "failed"]
    progress: Progress | None = None
    error: str | None = None
    model: str | None = None


class Worker:
    def __init__(self, store: Store, library: Library, histories: HistoryCache, loader: Loader) -> None:
        self.readiness = Readiness("preparing", Progress("Starting"))
        self._store, self._library, self._histories, self._loader = store, library, histories, loader
        self._loaded: tuple[LoadedModel, Toolbox] | None = None
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._cancel_loading = threading.Event()
        self._is_wanted = threading.Event()  # ends what is being done in idle time
        self._current: Reply | None = None
        self._thread = threading.Thread(target=self._work, name="model", daemon=True)
        self._thread.start()

    def load(self, reference: str | None, *, warm: bool, then: Callable[[], None] = lambda: None) -> None:
        """Queue a change of model. It cancels one that is still under way."""
        self._cancel_loading.set()
        self._cancel_loading = threading.Event()
        self.readiness = Readiness("preparing", Progress("Starting"), model=self.readiness.model)
        self._queue(partial(self._load, reference, warm, then, self._cancel_loading))

    def answer(self, task: Task, reply: Reply, now: datetime | None) -> None:
        self._queue(partial(self._answer, task, reply, now))

    def finish(self, reply: Reply, status: Status, error: str | None = None) -> None:
        try:
            self._store.update_message(reply.conclude(status, error, self.readiness.model))
        except NotFound:
            pass  # its conversation was deleted
        except StorageError as failure:
            reply.conclude("failed", f"This reply is not saved. {failure}", self.readiness.model)
        reply.end()

    def close(self) -> None:
        self._cancel_loading.set()
        self._queue(None)
        self._thread.join(timeout=10)

    def _queue(self, job: Callable[[], None] | None) -> None:
        self._jobs.put(job)
        self._is_wanted.set()

    def _work(self) -> None:
        while job := self._jobs.get():
            job()
        self._unload()

    def _unload(self) -> None:
        if self._loaded:
            self._loaded[1].close()
            self._loaded[0].engine.close()
            self._loaded = None

    def _load(self, reference: str | None, warm: bool, then: Callable[[], None], cancel: threading.Event) -> None:
        def report(progress: Progress) -> None:
            if cancel.is_set():
                raise Stopped
            self.readiness = replace(self.readiness, state="preparing", progress=progress)

        error = None
        try:
            report(Progress("Starting"))
            model = self._loader(reference, report)
            self._unload()
            toolbox = Toolbox(model, self._library, self._store.settings, partial(self._report_loading, report))
            self._loaded = model, toolbox
            then()
            if warm:
                self._warm(model, toolbox, Job(cancel, lambda step: report(replace(step, label="Warming up"))))
        except Stopped:
            return
        except Exception as failure:
            error = _describe(failure)
        name = self._loaded[0].engine.name if self._loaded else None
        if not cancel.is_set():
            self.readiness = Readiness("ready" if self._loaded else "failed", error=error, model=name)

    def _warm(self, model: LoadedModel, toolbox: Toolbox, job: Job) -> None:
        import assistant.turn  # noqa: F401 (so that the first question does not wait for it)

        settings = self._store.settings()
        tools = usable_tools(settings.default_tools, self._library)
        toolbox.warm()
        model.engine.preload(model.opening_tokens(tools, settings.instructions), job)

    def _report_loading(self, at_start: Callable[[Progress], None], progress: Progress) -> None:
        """A small model loads at start-up, or when a reply first needs it."""
        (partial(_show, self._current) if self._current else at_start)(progress)

    def _answer(self, task: Task, reply: Reply, now: datetime | None) -> None:
        if not reply.claim():
            return
        self._current = reply
        try:
            self._write(task, reply, now or datetime.now(tzlocal.get_localzone()))
            self.finish(reply, "done")
        except Stopped:
            self.finish(reply, "stopped")
        except Exception as failure:
            self.finish(reply, "failed", _describe(failure))
        self._current = None
        if self._loaded:
            self._prepare_next(self._loaded[0], task, reply)

    def _prepare_next(self, model: LoadedModel, task: Task, reply: Reply) -> None:
        self._is_wanted.clear()
        if not self._jobs.empty():
            self._is_wanted.set()
        try:
            self._histories.prepare_next(model, task, reply.result(), Job(self._is_wanted))
        except Exception as failure:  # it only saves time, and the next question reads what is missing
            logging.getLogger(__name__).warning("Could not read ahead: %s", _describe(failure))

    def _write(self, task: Task, reply: Reply, now: datetime) -> None:
        from assistant.turn import Turn  # slow to import, and the page should not wait for it

        if not self._loaded:
            raise ModelError(self.readiness.error or "No model is loaded.")
        context = ToolContext(
            now=now,
            question=task.history[-1].text,
            last_reply=task.history[-2].text if len(task.history) > 1 else "",
            region=self._store.settings().region,
            attachments=tuple(file.id for message in task.history for file in message.attachments),
            stop=reply.stop,
            report=reply.report,
            record=reply.record,
        )
        reply.report("Thinking")
        job = Job(reply.stop, partial(_show, reply))
        self._histories.resume(self._loaded[0], task, job)
        saved = time.monotonic()
        for event in Turn(task, *self._loaded, context, job).events():
            reply.add(event)
            context.check_stop()
            if isinstance(event, CallStarted | CallFinished) or time.monotonic() - saved > SAVE_SECONDS:
                with suppress(StorageError):  # reported once, at the end
                    self._store.update_message(reply.wait().message)
                saved = time.monotonic()


def _show(reply: Reply, progress: Progress) -> None:
    if reply.stop.is_set():
        raise Stopped
    reply.report(progress.label if progress.fraction is None else f"{progress.label} {progress.fraction:.0%}")


def _describe(failure: Exception) -> str:
    """A bug must not end the worker, or every later question would wait for ever."""
    if isinstance(failure, FootnoteError):
        return str(failure)
    logging.getLogger(__name__).error("Unexpected error", exc_info=failure)
    return f"Footnote hit an unexpected error ({type(failure).__name__}: {failure})."
