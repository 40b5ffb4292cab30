"""The two ways to ask the real command. Each gives the stored reply, and the seconds to each stage of it."""

import json
import os
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass

from playwright.sync_api import expect

from assistant.messages import Message
from assistant.store import Store
from tests.benchmarks.page import started_command
from tests.ui.app.browser import box, button, finished, replies, visit, wait_until_usable

# Sends the question, and notes when the page first holds each stage. A reply is stopped at `limit` characters.
WATCH = """(limit) => new Promise((resolve) => {
    const thread = document.getElementById("thread"), last = () => thread.querySelector(":scope > .reply:last-child");
    const earlier = last()?.id, seconds = {}, began = performance.now();
    const marks = { "call started": ".call", "result on screen": ".call .outcome", "sources on screen": ".found" };
    let opening = "";
    const observer = new MutationObserver(() => {
        const reply = last(), now = (performance.now() - began) / 1000;
        if (!reply || reply.id === earlier) return;
        for (const [stage, mark] of Object.entries(marks)) if (reply.querySelector(mark)) seconds[stage] ??= now;
        const answer = reply.querySelector(".answer").cloneNode(true);
        answer.querySelectorAll(".call").forEach((call) => call.remove());
        const text = answer.textContent.trim();
        if (!/[\\p{L}\\p{N}]/u.test(text)) delete seconds["first word"];  // none yet, or it was taken back
        else if (!("first word" in seconds)) [seconds["first word"], opening] = [now, text];
        if (reply.dataset.poll && !(limit && text.length >= limit)) return;
        observer.disconnect();
        if (reply.dataset.poll) document.getElementById("stop").click();
        resolve({ id: reply.dataset.id, seconds: { ...seconds, end: now }, opening, text });
    });
    observer.observe(thread, { subtree: true, childList: true, characterData: true, attributes: true });
    document.getElementById("composer").requestSubmit();
})"""


@dataclass(frozen=True)
class Timed:
    message: Message
    seconds: dict[str, float]  # by stage; a stage that never came is missing
    opening: str = ""  # on the page at the first word
    text: str = ""  # and at the end


def ask_batch(home, model, questions, conversation=None):
    """The command prints a reply only when it is whole, so the times are those that it reports."""
    lines = "".join(json.dumps({"question": question, "conversation": conversation}) + "\n" for question in questions)
    command = [sys.executable, "-m", "ui", "ask", "--batch", "-", *(["--model", model] if model else [])]
    environment = os.environ | {"FOOTNOTE_HOME": str(home)}
    output = subprocess.run(command, input=lines.encode(), stdout=subprocess.PIPE, env=environment, check=True).stdout
    messages = [_stored(home, json.loads(line)["message"]) for line in output.splitlines()]
    stages = ({"first word": message.seconds.first_word, "end": message.seconds.total} for message in messages)
    return [
        Timed(message, {stage: time for stage, time in seconds.items() if time is not None})
        for message, seconds in zip(messages, stages, strict=True)
    ]


@contextmanager
def opened_tab(browser, home, model, pause):
    with started_command(home, model) as (url, process), closing(browser.new_page()) as page:
        visit(page, url)
        expect(page.locator("#readiness")).to_be_hidden()
        yield Tab(page, url, process, home, pause)


class Tab:
    def __init__(self, page, url, process, home, pause):
        self.process = process
        self._page, self._url, self._home, self._pause = page, url, home, pause

    def wait(self, seconds):
        self._page.wait_for_timeout(seconds * 1000)

    def open(self, conversation):
        visit(self._page, f"{self._url}/?c={conversation}")

    def ask(self, question, limit=None):
        """In the conversation on show, after the pause in which a person would read and type."""
        box(self._page).fill(question)
        self.wait(self._pause)
        seen = self._page.evaluate(WATCH, limit)
        finished(replies(self._page).last)
        return Timed(_stored(self._home, seen.pop("id")), **seen)

    def ask_anew(self, question, limit=None):
        button(self._page, "New chat").click()
        expect(self._page.locator("#welcome")).to_be_visible()
        wait_until_usable(self._page)
        return self.ask(question, limit)


def _stored(home, id):
    with closing(Store(home)) as store:
        message = store.message(id)
    if message.error:
        raise SystemExit(f"A reply failed, so its time means nothing: {message.error}")
    return message
