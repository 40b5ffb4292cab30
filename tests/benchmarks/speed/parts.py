"""The measurements. Each part has a new home, and prints its own figures."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import chain, cycle, islice
from pathlib import Path

import psutil
from playwright.sync_api import Browser

from assistant.service import Assistant
from assistant.syntax import write_request
from models.folders import models_folder
from tests.benchmarks.speed.bare import Bare
from tests.benchmarks.speed.clients import ask_batch, opened_tab
from tests.benchmarks.speed.figures import show, show_against, show_count, show_stage
from tests.benchmarks.speed.questions import COPYING, EXACT, FREE, PLAIN, PROBE, TRANSLATION
from training.evaluation.grading import holds
from training.evaluation.tasks.web import Answerable

STAGES = ("call started", "sources on screen", "first word", "end")
WRITTEN_CHARACTERS = 400
IDLE_SECONDS = 15


@dataclass(frozen=True)
class Setup:
    browser: Browser
    home: Path
    model: str | None
    cases: list[Answerable]
    count: int
    turns: int
    pause: float
    clients: list[str]

    def tab(self):
        return opened_tab(self.browser, self.home, self.model, self.pause)

    def ask_each(self, questions):
        """For each client, its name and its replies, every one in a new conversation."""
        if "cli" in self.clients:
            yield "Command line", ask_batch(self.home, self.model, questions)
        if "browser" in self.clients:
            with self.tab() as tab:
                replies = [tab.ask_anew(question) for question in questions]
            yield "Browser", replies


def web(setup):
    """The stages of a web answer, and its accuracy."""
    for client, replies in setup.ask_each([case.question for case in setup.cases]):
        for stage in STAGES:
            show_stage(client, replies, stage)
        pairs = [(case, reply.message) for case, reply in zip(setup.cases, replies, strict=True)]
        show_count(f"{client}, right anywhere", [not m.declined and holds(m.text, case.answers) for case, m in pairs])
        show_count(f"{client}, right in the first 40 words", [case.is_right(message) for case, message in pairs])
        show_count(f"{client}, cited", [bool(message.sources) for _, message in pairs])


def plain(setup):
    """The first word with no tool, against bare llama.cpp."""
    questions = PLAIN[: setup.count]
    with closing(Bare(setup.model)) as bare:
        floors = [bare.first_word(question) for question in questions]
    show("Bare, first word", floors, "s")
    for client, replies in setup.ask_each(questions):
        show_against(client, replies, "first word", floors)
        show_count(f"{client}, used no tool", [not reply.message.calls for reply in replies])


def exact(setup):
    """A calculator or calendar result, against the bare cost of the question and of the call's tokens."""
    questions, answers = zip(*EXACT[: setup.count], strict=True)
    for client, replies in setup.ask_each(questions):
        called = [(text, reply) for text, reply in zip(questions, replies, strict=True) if reply.message.calls]
        with closing(Bare(setup.model)) as bare:
            floors = [bare.first_word(text) + bare.writing(_first_call(reply)) for text, reply in called]
        for stage in ("result on screen", "first word"):
            show_against(client, [reply for _, reply in called], stage, floors)
        show_count(f"{client}, called a tool", [bool(reply.message.calls) for reply in replies])
        show_count(
            f"{client}, right", [holds(r.message.text, [gold]) for r, gold in zip(replies, answers, strict=True)]
        )


def conversation(setup):
    """The same question at the first and last turns, after another conversation, and after a restart."""
    kinds = zip(cycle(PLAIN), cycle(question for question, _ in EXACT), cycle(case.question for case in setup.cases))
    with setup.tab() as tab:
        tab.ask_anew(PLAIN[0])  # or the first turn would pay for what the first reply loads
        before = _disk_bytes(setup)
        first = tab.ask_anew(PROBE)
        id = first.message.conversation
        between = [tab.ask(question) for question in islice(chain.from_iterable(kinds), setup.turns - 2)]
        probes = {f"Turn {setup.turns}": tab.ask(PROBE)}
        tab.ask_anew(PLAIN[1])
        tab.open(id)
        probes["After another conversation"] = tab.ask(PROBE)
    with setup.tab() as tab:
        tab.open(id)
        probes["After a restart"] = tab.ask(PROBE)
    [probes["After a restart, command line"]] = ask_batch(setup.home, setup.model, [PROBE], id)
    show_stage("Turn 1", [first], "first word")
    for name, reply in probes.items():
        show_against(name, [reply], "first word", [first.seconds["first word"]], "turn 1")
    for stage in STAGES:
        show_stage("Web questions along the way", between[2::3], stage)
    print("First word of turns 2 on:", *(f"{reply.seconds.get('first word', 0):.1f}" for reply in between))
    show("Disk taken by the three conversations", [(_disk_bytes(setup) - before) / 1e6], "MB")
    with closing(Assistant(setup.home)) as assistant:
        assistant.delete(id)
    show("And once the long one is deleted", [(_disk_bytes(setup) - before) / 1e6], "MB")


def writing(setup):
    """Tokens a second in the browser, free and copying, against bare llama.cpp writing the same words."""
    with setup.tab() as tab, closing(Bare(setup.model)) as bare:
        for kind, questions in (("Free", FREE), ("Copying", COPYING)):
            ours, theirs = [], []
            for question in questions[: setup.count]:
                reply = tab.ask_anew(question, WRITTEN_CHARACTERS)
                if rest := reply.text[len(reply.opening) :]:
                    tab.wait(setup.pause)
                    bare.first_word(question)
                    ours.append(len(bare.tokens(rest)) / (reply.seconds["end"] - reply.seconds["first word"]))
                    theirs.append(len(bare.tokens(rest)) / bare.writing(rest))
            if ours:
                show(f"{kind}, browser", ours, "tokens/s")
                show(f"{kind}, bare", theirs, "tokens/s")
                show(kind, [a / b for a, b in zip(ours, theirs, strict=True)], "times bare")


def resources(setup):
    """Peak memory while every default tool is asked for, then CPU with the page open and idle."""
    done = threading.Event()
    with setup.tab() as tab, ThreadPoolExecutor() as pool:
        peak = pool.submit(_peak_bytes, tab.process, done)
        try:
            for question in (EXACT[0][0], EXACT[1][0], TRANSLATION, *(case.question for case in setup.cases)):
                tab.ask_anew(question)
        finally:
            done.set()
        show("Peak memory of the app's processes", [peak.result() / 1e9], "GB")
        tab.wait(setup.pause)
        before = _total(tab.process, _cpu_seconds)
        tab.wait(IDLE_SECONDS)
        show("Idle", [(_total(tab.process, _cpu_seconds) - before) / IDLE_SECONDS * 100], "% of a core")


def _first_call(reply):
    call = reply.message.calls[0]
    return write_request(call.name, call.input)


def _disk_bytes(setup):
    files = chain(setup.home.rglob("*"), models_folder().rglob("*"))
    return sum(file.stat().st_size for file in files if file.is_file())


def _peak_bytes(process, done):
    peak = 0
    while not done.wait(0.1):
        with suppress(psutil.NoSuchProcess):  # a child ended while it was being counted
            peak = max(peak, _total(process, lambda each: each.memory_info().rss))
    return peak


def _cpu_seconds(process):
    return sum(process.cpu_times()[:2])


def _total(process, measure):
    return sum(map(measure, (process, *process.children(recursive=True))))
