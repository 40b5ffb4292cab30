"""The one fake model: it writes what a script says, byte by byte, and obeys what decoding forbids.

A script maps a piece of a question to the reply, with calls up to their arrow: "[Calculator(2 + 2) -> That makes 4."
A list gives successive replies. A side job (translation, QA) is looked up in the same way, by its last user turn.
"<again>" starts what the model writes only when it is asked again, after a sentence was taken back.
"""

import re
from array import array

from assistant.engine import shared_length
from assistant.engine.template import ChatTemplate
from assistant.loading import LoadedModel
from assistant.service import Assistant
from models.errors import Stopped

MARKUP = 256  # markup tokens are bytes shifted by this, so that content cannot spell them
RETRY = b"<again>"
TEMPLATE = (
    "{% for m in messages %}<{{ m.role }}>{{ m.content }}</>{% endfor %}"
    "{% if add_generation_prompt %}<assistant>{% endif %}"
)


class ScriptedCache:
    """A token's state is the token itself."""

    identity = "scripted"

    def __init__(self):
        self.held = []
        self.tokens_read = 0

    def read(self, tokens, job):
        if job.stop.is_set():
            raise Stopped
        if missing := len(tokens) - shared_length(self.held, tokens):
            self.tokens_read += missing
            self.held = list(tokens)

    def spans(self, start, end):
        return [(first, min(first + 128, end)) for first in range(start, end, 128)]

    def copy_out(self, start, end):
        return memoryview(array("i", self.held[start:end]).tobytes())

    def copy_in(self, state, tokens, start):
        self.held[start:] = state.cast("i")
        assert self.held == list(tokens)
        return True


class ScriptedEngine:
    name = "scripted"

    def __init__(self, script, *, delay=0.0, context_size=32_000):
        self.script = {key: [value] if isinstance(value, str) else list(value) for key, value in script.items()}
        self.delay = delay
        self.context_size = context_size
        self.template = ChatTemplate(TEMPLATE)
        self.cache = ScriptedCache()
        self.prompts = []
        self._left = self._written = b""
        self._is_new_turn = True

    def encode(self, text):
        return list(text.encode())

    def encode_markup(self, markup):
        return [MARKUP + byte for byte in markup.encode()]

    def decode(self, tokens):
        return bytes(token % MARKUP for token in tokens)

    def preload(self, prefix, job):
        self.cache.read(prefix, job)
        self._is_new_turn = True

    def prefers(self, prompt, token, margin, job):
        return True

    def close(self):
        pass

    def generate(self, prompt, sampling, job):
        assert len(prompt) < self.context_size
        text = self.decode(prompt).decode(errors="replace")
        self.prompts.append(text)
        if job.side:
            yield from self._reply_to(text)
            return
        self.cache.read(prompt, job)
        if self._is_new_turn:
            self._left, self._is_new_turn = self._reply_to(text), False
        elif self._written == b"(" and not text.endswith("("):
            self._left = self._left.partition(b"->")[2]  # the call was refused, or code gave its input
        self._left = self._left.removeprefix(RETRY)
        while self._left and not self._left.startswith(RETRY):
            if job.stop.wait(self.delay) if self.delay else job.stop.is_set():
                raise Stopped
            token, self._left = self._left[0], self._left[1:]
            self._written = bytes([token])
            yield token

    def _reply_to(self, prompt):
        question = re.findall(r"<user>(.*?)</>", prompt, re.DOTALL)[-1]
        keys = [key for key in self.script if key in question]
        if not keys:
            return b"I have no script for that."
        replies = self.script[max(keys, key=len)]
        return (replies.pop(0) if len(replies) > 1 else replies[0]).encode()


def scripted_assistant(home, script, *, delay=0.0, engine=None, trained=False):
    """A started Assistant with the real tools, retriever and checker."""
    model = LoadedModel(engine or ScriptedEngine(script, delay=delay), calls_tools=trained)
    assistant = Assistant(home, loader=lambda reference, report: model)
    assistant.start(warm=False)
    return assistant
