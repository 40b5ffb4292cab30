import json
from contextlib import closing
from datetime import datetime
from types import SimpleNamespace

import pytest

from tests.assistant.library.samples import zim_file
from training.examples import ChatTurn
from training.preset import load_preset
from training.run import Run
from training.toolformer.execute import Executor
from training.toolformer.texts import Candidate, Text, read_texts

ASKED = [ChatTurn(role="user", content="Tell me.")]


def reply(turns, **limits):
    return "Hello everyone" if "bonjour" in turns[-1][1] else "Ilse Marrowby"


@pytest.fixture(scope="module")
def execute(tmp_path_factory):
    out = tmp_path_factory.mktemp("execute")
    archive = zim_file(out / "wikipedia.zim")
    preset = load_preset("smoke", [f"toolformer.passages=[{{file='passages'}}, {{file='{archive}'}}]"])
    writer = SimpleNamespace(name="scripted", complete=reply)
    with closing(Executor(Run(out, preset, "execute"), writer)) as executor:

        def run(name, input, body="Some text.", **fields):
            text = Text(body=body, candidates=[Candidate(offset=0, name=name, input=input)], **fields)
            return executor.execute([text])[0].candidates[0]

        yield run


def test_a_texts_date_stands_for_today(execute):
    assert execute("Calendar", "tomorrow", date=datetime(2024, 2, 28)).result == "Thursday, 29 February 2024"
    assert execute("Calendar", "tomorrow").dropped == "the text has no date"


def test_a_failed_call_is_dropped_with_its_error(execute):
    call = execute("Calculator", "1 / 0")
    assert call.dropped == "the tool failed" and call.result.startswith("error: ")


def test_searches_read_the_passages_and_the_zim_file(execute):
    assert execute("QA", "Who built the Orvane Light?").result == "Ilse Marrowby"
    assert execute("WikiSearch", "Brenlow Canal").result.startswith("Brenlow Canal: The Brenlow Canal carries slate")
    assert execute("WikiSearch", "Eiffel Tower").result.startswith("Eiffel Tower: ")
    assert execute("WikiSearch", "quarks").dropped == "nothing found"


def test_a_text_does_not_find_itself(execute):
    own = "The Brenlow Canal carries slate from Harrowfen to the coast."
    assert execute("WikiSearch", "Brenlow Canal", own).dropped == "nothing found"


def test_a_reply_may_call_the_translator_only_if_it_is_the_translation(execute):
    assert execute("Translator", "to English: bonjour à tous", "Paris is large.", context=ASKED).dropped
    assert not execute("Translator", "to English: bonjour à tous", "Hello!", context=ASKED).dropped


def test_a_corpus_gives_each_reply_without_its_markup_and_a_date_from_its_url(tmp_path):
    roles = ["user", "assistant"] * 2
    records = [
        {"text": "Today is Monday. " * 99, "url": "https://example.org/2019/04/15/news"},
        {"messages": [{"role": role, "content": f"{n} <<note>>"} for n, role in enumerate(roles)]},
    ]
    (tmp_path / "own.jsonl").write_text("\n".join(map(json.dumps, records)))
    changes = ["toolformer.corpora=[{file='own', remove='<<.*?>>'}]", "solving.corpora=[]"]
    preset = load_preset("smoke", changes, tmp_path)
    news, first, second = read_texts(Run(tmp_path, preset, "sample"), "QA")
    assert news.date == datetime(2019, 4, 15) and len(news.body) <= 1024
    assert (first.question, first.body, second.question, second.body) == ("0", "1", "2", "3")
