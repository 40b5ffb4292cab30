from datetime import datetime

import pytest

from tests.loopback_web import LoopbackWeb
from tests.scripted import ScriptedEngine, scripted_assistant

NOW = datetime.fromisoformat("2031-05-06T12:00:00+02:00")
BRIDGE = "The Ormley Bridge is 412 m long.\nThe Ormley Bridge opened on 3 May 2031 after four years of work."


class Chat:
    """One conversation with the scripted model and the real tools."""

    def __init__(self, home, script, tools, *, trained=False, **engine_options):
        self.engine = ScriptedEngine(script, **engine_options)
        self.assistant = scripted_assistant(home, script, engine=self.engine, trained=trained)
        self.conversation = self.assistant.new_conversation()
        if tools is not None:
            self.conversation.tools = tools

    def start(self, question, **options):
        return self.assistant.ask(self.conversation, question, now=NOW, **options)

    def ask(self, question, **options):
        message = self.start(question, **options).result()
        assert message.error is None
        return message


@pytest.fixture
def chat(home):
    chats = []

    def open_chat(script, tools=None, **engine_options):
        chats.append(Chat(home, script, tools, **engine_options))
        return chats[-1]

    yield open_chat
    for opened in chats:
        opened.assistant.close()


@pytest.fixture
def web(monkeypatch):
    with LoopbackWeb() as server:
        server.use(monkeypatch)
        server.add_page("/bridge", "Ormley Bridge", BRIDGE)
        yield server
