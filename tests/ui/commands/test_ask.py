import io
import json

import pytest

from assistant.loading import LoadedModel
from assistant.service import Assistant
from tests.loopback_web import LoopbackWeb
from tests.scripted import ScriptedEngine
from ui.cli import main

SCRIPT = {
    "bridge": "[Search(Ormley Bridge length) -> The Ormley Bridge is 412 m long.",
    "Vantongeren": "[Search(Vantongeren \x1b[2J chess) ->",
    "date": "[Calendar(today) -> It is 6 May 2031.",
    "sum": "[Calculator(2 + 2) -> That makes 4. \x1b[KBye!",
}


@pytest.fixture
def scripted(monkeypatch):
    def assistant(home, model):
        return Assistant(home, loader=lambda reference, report: LoadedModel(ScriptedEngine(SCRIPT, delay=0.001)))

    monkeypatch.setattr("ui.commands.ask.Assistant", assistant)


def test_the_answer_streams_with_its_citation_and_then_its_sources(scripted, monkeypatch, capsys):
    with LoopbackWeb() as web:
        web.use(monkeypatch)
        url = web.add_page("/b", "Ormley Bridge", "The Ormley Bridge is 412 m long.")
        assert main(["ask", "How long is the Ormley bridge?"]) == 0
    out, err = capsys.readouterr()
    assert out == (
        f"The Ormley Bridge is 412 m long [1].\n\n[1] Ormley Bridge <{url}>\n    “The Ormley Bridge is 412 m long.”\n"
    )
    assert "web: How long is the Ormley bridge?" in err


def test_a_reply_cannot_control_the_terminal(scripted, capsys):
    main(["ask", "sum"])
    assert capsys.readouterr().out == "That makes 4. [KBye!\n"


@pytest.mark.parametrize(
    ("typed", "sends"), [("y\n", True), ("\n", False), ("", False)], ids=["yes", "enter", "ctrl-d"]
)
def test_a_held_query_is_sent_only_on_a_yes(scripted, monkeypatch, capsys, typed, sends):
    keyboard = io.StringIO(typed)
    keyboard.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", keyboard)
    with LoopbackWeb() as web:
        web.use(monkeypatch)
        assert main(["ask", "Look at this note: Vantongeren plays chess.", "--tools", "web"]) == 0
    err = capsys.readouterr().err
    assert "Send it?" in err
    assert "\x1b" not in err
    assert bool(web.queries) == sends


def test_a_conversation_keeps_its_switches_until_tools_changes_them(scripted, capsys):
    def ask(*options):
        assert main(["ask", "sum", "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)

    conversation = ask("--tools", "none")["conversation"]
    assert ask("--conversation", conversation)["calls"] == []
    assert ask("--conversation", conversation, "--tools", "calculator")["calls"][0]["result"] == "4"


def test_a_bad_line_in_a_batch_is_named_and_the_rest_are_answered(scripted, tmp_path, capsys):
    lines = ['{"question": "date", "now": "2031-05-06T23:30:00-08:00"}', "{oops", '{"question": "sum", "tools": ["x"]}']
    (tmp_path / "in.jsonl").write_text("\r\n".join([*lines, "", '{"question": "sum"}']), encoding="utf-16")
    assert main(["ask", "--batch", str(tmp_path / "in.jsonl")]) == 1
    out, err = capsys.readouterr()
    results = [json.loads(line) for line in out.splitlines()]
    assert results[0]["calls"][0]["result"] == "Tuesday, 6 May 2031"
    assert [result.get("line") for result in results] == [None, 2, 3, None]
    assert "line 3: tools" in err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["ask", "Hi", "--conversation", "nope"], "no conversation"),
        (["ask", "--batch", "absent.jsonl"], "absent.jsonl"),
        (["ask", "Hi", "--model", "absent.gguf"], "absent.gguf"),
        (["asks"], "no command"),
    ],
)
def test_bad_input_names_its_cause(words, cause, capsys):
    assert main(words) == 1
    assert cause in capsys.readouterr().err


def test_the_real_model_answers(small_model, capsys):
    assert main(["ask", "What is the capital of France?", "--tools", "none", "--model", str(small_model.gguf)]) == 0
    out, err = capsys.readouterr()
    assert "Paris" in out
    assert "no source" in err
