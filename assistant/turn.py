"""One turn, from the question to the checked answer, as a stream of events."""

import re
from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace

from assistant import prompt, syntax
from assistant.commentary import Commentary
from assistant.decoding import Decoder, Request
from assistant.engine import Job
from assistant.events import CallFinished, CallStarted, Event
from assistant.evidence_sums import NAMES, ExactTools
from assistant.generator import AnswerWriter, Piece
from assistant.interpreter import Interpreter
from assistant.length import length_for
from assistant.loading import LoadedModel
from assistant.messages import Call, ToolName
from assistant.narration import CUT_QUESTION, CUT_REPLY, NEEDS_CONSENT, NOT_FOUND, Checked, Narrator
from assistant.research import Findings, Research
from assistant.retrieval.names import find_names
from assistant.retrieval.recency import YEAR, find_period
from assistant.steering import steer
from assistant.task import Task
from assistant.toolbox import Toolbox
from assistant.tools.base import ToolContext, WrongTool
from models.errors import FootnoteError

MAX_CALLS = 6
MAX_REPLY_TOKENS = 1500
THOROUGH_EVIDENCE = 2
SOMEONES_OWN = re.compile(r"\w['’]s\b|\b(?:my|our)\b", re.IGNORECASE)
GUESSED_DATE = "That date is a guess: nothing in the conversation gives it."

LOCAL_TOOLS: dict[str, ToolName] = {
    syntax.CALCULATOR: "calculator",
    syntax.CALENDAR: "calendar",
    syntax.TRANSLATOR: "translator",
}

GoesOn = Generator[Event, None, bool]  # returns whether the model has more to write


class Turn:
    def __init__(self, task: Task, model: LoadedModel, toolbox: Toolbox, context: ToolContext, job: Job) -> None:
        self._task, self._engine, self._toolbox, self._context, self._job = task, model.engine, toolbox, context, job
        self._model = model
        self._names = callable_names(task.tools)
        self._prompt = model.prompt_for(task)
        tokens = prompt.to_tokens(self._engine, self._prompt.turns)
        self._research = Research(toolbox, task.tools, task.history, task.allowed_query)
        is_prompted = task.tools and not model.calls_tools
        steering = steer(self._names, context.question, has_link=bool(self._research.urls)) if is_prompted else None
        self._decoder = Decoder(self._engine, tokens, job, max_tokens=MAX_REPLY_TOKENS, steering=steering)
        if model.calls_tools:
            self._decoder.switched_off = set(syntax.CALL_NAMES) - self._names
        self._interpreter = Interpreter(toolbox, context, enabled="translator" in task.tools)
        self._narrator = Narrator()
        self._commentary = Commentary(self._narrator, toolbox, context.question)
        self._calls: dict[Request, Call] = {}

    def events(self) -> Iterator[Event]:
        self._engine.preload(self._model.opening_tokens(self._task.tools, self._task.instructions), self._job)
        if self._interpreter.is_english and (query := self._research.given_query()):
            self._decoder.given_inputs[syntax.SEARCH] = query
        request = self._users_request() or (yield from self._write())
        while request:
            if not (yield from self._run(request)):
                return
            if len(self._calls) >= MAX_CALLS:
                self._names = set()
            request = yield from self._write()
        yield from self._conclude()

    def _users_request(self) -> Request | None:
        """The call that the user's own action stands for: consent to a query, or a file sent with the question."""
        if self._task.allowed_query and "web" in self._task.tools:
            self._decoder.open_call(syntax.SEARCH)
            return Request(syntax.SEARCH, self._task.allowed_query)
        if self._task.history[-1].attachments and "library" in self._task.tools:
            self._decoder.open_call(syntax.LIBRARY)
            return Request(syntax.LIBRARY, prompt.shorten(self._engine, " ".join(self._context.question.split()), 60))
        return None

    def _write(self) -> Generator[Event, None, Request | None]:
        for written in self._decoder.write(self._names, temperature=0.0 if self._calls else self._task.temperature):
            if isinstance(written, Request):
                return written
            yield from self._commentary.feed(written)
        return None

    def _run(self, request: Request) -> GoesOn:
        if request in self._calls:
            self._decoder.close_call(request, syntax.result_for_model(self._calls[request]))
            self._names = set()
        elif request.name == syntax.TRANSLATOR:
            return (yield from self._translate(request))
        elif request.name in LOCAL_TOOLS:
            return (yield from self._compute(request))
        elif not self._research.may_run(request):
            self._decoder.refuse_call()
            self._names &= LOCAL_TOOLS.keys()
        elif request.name == syntax.QA:
            return (yield from self._look_up(request))
        else:
            yield from self._answer_from_evidence(request)
            return False
        return True

    def _compute(self, request: Request) -> GoesOn:
        yield from self._commentary.pause()
        call, is_wrong_tool = self._call_local(request)
        if is_wrong_tool and self._decoder.reconsider(request.name):
            return True
        if is_wrong_tool and (search := self._search_for_event(request)):
            yield from self._answer_from_evidence(search)
            return False
        self._narrator.translate = self._interpreter.from_english()
        yield CallStarted(call)
        yield from self._finish(request, call)
        return True

    def _search_for_event(self, request: Request) -> Request | None:
        """The calendar was asked about something with a name of its own, whose date only a source can give."""
        if request.name != syntax.CALENDAR or self._calls or syntax.SEARCH not in self._names:
            return None
        is_named = any(len(name) > 1 for name in find_names(request.input))  # one word is often a friend's
        is_public = is_named and not SOMEONES_OWN.search(f"{request.input} {self._context.question}")
        search = Request(syntax.SEARCH, request.input)
        return search if is_public and self._research.may_run(search) else None

    def _translate(self, request: Request) -> GoesOn:
        """The translation is the answer, as it stands: a small model would only damage it in retelling."""
        if not self._toolbox.translator.has_work(request.input, self._context):
            if not self._decoder.reconsider(request.name):
                self._decoder.refuse_call()
            return True
        yield from self._commentary.flush()
        yield CallStarted(Call(tool="translator", name=request.name, input=request.input))
        call, _ = self._call_local(request)
        yield from self._finish(request, call)
        yield from self._narrator.decline(call.error) if call.error else self._commentary.quote(call)
        following = None if call.error else self._decoder.next_call({syntax.TRANSLATOR})
        if following and following not in self._calls and len(self._calls) < MAX_CALLS:
            yield from self._translate(following)
        return False

    def _look_up(self, request: Request) -> GoesOn:
        yield from self._commentary.pause()
        found = yield from self._research.find(request, self._context)
        if not found.call:
            yield from self._decline(found)
            return False
        self._calls[request] = found.call
        self._commentary.learn(found.call, found.passages)
        self._decoder.close_call(request, syntax.result_for_model(found.call))
        self._names -= {*syntax.RETRIEVING, syntax.TRANSLATOR}
        return True

    def _answer_from_evidence(self, request: Request) -> Iterator[Event]:
        """Only a sum or a date can follow evidence, so nothing that a page or a file says can send anything out."""
        yield from self._commentary.flush()
        question = yield from self._interpreter.to_english()
        self._narrator.translate = self._interpreter.from_english()
        words = length_for(question).evidence_words * (THOROUGH_EVIDENCE if self._task.thorough else 1)
        found = yield from self._research.find(request, replace(self._context, question=question, evidence_words=words))
        if not found.passages:
            yield from self._decline(found)
            return
        tools = ExactTools(self._names & NAMES, lambda request: self._call_local(request)[0])
        turns = self._prompt.turns
        writer = AnswerWriter(self._model, self._toolbox.checker, tools, self._job, turns, question, found.passages)
        pieces: Iterable[Piece] = (
            writer.best_of_several(self._toolbox.scorer, self._context.report)
            if self._task.thorough
            else writer.write(self._task.temperature)
        )
        self._narrator.new_paragraph()
        checked = []
        for piece in pieces:
            if isinstance(piece, Call):
                yield from (CallStarted(piece.model_copy(update={"result": None, "error": None})), CallFinished(piece))
            else:
                checked += [piece] if isinstance(piece, Checked) else []
                yield from self._narrator.tell(piece)
        if checked:
            yield from self._narrator.caveats(checked, find_period(question, self._context.now))
        else:
            yield from self._narrator.decline(NOT_FOUND, found.passages)

    def _conclude(self) -> Iterator[Event]:
        yield from self._commentary.flush()
        if self._calls and not self._narrator.has_spoken:  # a small model sometimes stops at the result
            *_, call = self._calls.values()
            yield from self._narrator.decline(call.error) if call.error else self._commentary.quote(call)
        if self._decoder.ran_out:
            yield from self._narrator.say(CUT_REPLY)
        if self._prompt.question_was_cut:
            yield from self._narrator.say(CUT_QUESTION)

    def _call_local(self, request: Request) -> tuple[Call, bool]:
        """The finished call, and whether its input was no matter for this tool."""
        call = Call(tool=LOCAL_TOOLS[request.name], name=request.name, input=request.input)
        if request.name == syntax.CALENDAR and self._retries_with_a_guess(request):
            return call.model_copy(update={"error": GUESSED_DATE}), False
        try:
            result = getattr(self._toolbox, call.tool)(request.input, self._context)
        except FootnoteError as error:
            return call.model_copy(update={"error": str(error)}), isinstance(error, WrongTool)
        return call.model_copy(update={"result": result.text, "note": result.note}), False

    def _retries_with_a_guess(self, request: Request) -> bool:
        """Told that a festival's name is no date, the model makes one up."""
        calls = self._calls.values()
        known = " ".join([*(message.text for message in self._task.history), *(call.result or "" for call in calls)])
        return any(call.error for call in calls) and any(year not in known for year in YEAR.findall(request.input))

    def _finish(self, request: Request, call: Call) -> Iterator[Event]:
        self._calls[request] = call
        self._commentary.learn(call)
        self._decoder.close_call(request, syntax.result_for_model(call))
        yield CallFinished(call)

    def _decline(self, found: Findings) -> Iterator[Event]:
        reason = NEEDS_CONSENT if found.held_query else found.error or NOT_FOUND
        yield from self._narrator.decline(reason, found.nearest, found.held_query)


def callable_names(tools: frozenset[ToolName]) -> set[str]:
    names = {name for name, tool in LOCAL_TOOLS.items() if tool in tools}
    if tools & {"web", "library"}:
        names |= {syntax.SEARCH, syntax.WIKI_SEARCH, syntax.QA}
    return names | {syntax.LIBRARY} if "library" in tools else names
