"""From questions to the generator's examples, with a teacher behind a loopback server."""

import json
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from assistant import prompt
from tests.loopback_web import LoopbackWeb
from tests.scripted import ScriptedEngine, scripted_assistant
from training.examples import Example
from training.preset import load_preset
from training.records import read_records
from training.run import Run
from training.webglm import screen, teachers
from training.webglm.answers import Answer, Reference
from training.webglm.correction import segments
from training.webglm.generator import NO_ANSWER
from training.webglm.settings import ScreenSettings

LOCKS, SLATE = "The Brenlow Canal has fourteen locks.", "Barges carry slate from Harrowfen to the coast."
HOW_MANY = {"question": "How many locks does the Brenlow Canal have?", "sources": [LOCKS], "answers": ["14"]}
WHAT = {"question": "What do barges carry from Harrowfen?", "sources": [SLATE]}


def corrected(draft, **fields):
    references = [Reference(url=str(n), title="", text=text) for n, text in enumerate((LOCKS, SLATE))]
    answer = Answer(source="", question="Why?", references=references, draft=draft, taught=True, **fields)
    return answer.model_copy(update={"segments": segments(answer, 0.75)})


def test_citations_follow_the_words_wherever_the_teacher_put_its_marks():
    answer = corrected("The canal has fourteen locks[2]. Barges carry slate. [1, 2][9] Owls  nest there [1] . And then")
    assert [(segment.text, segment.written, segment.cites) for segment in answer.segments] == [
        ("The canal has fourteen locks.", [2], [1]),
        ("Barges carry slate.", [1, 2, 9], [2]),
        ("Owls nest there.", [1], []),
    ]


@pytest.mark.parametrize(
    ("draft", "gold", "outcome"),
    [
        ("The canal has fourteen locks [1]. Barges carry slate [2].", ["14"], screen.KEPT),
        ("The canal has fourteen locks.", [], screen.KEPT),
        ("Owls nest in the old mill [1].", [], screen.LITTLE_OVERLAP),
        ("", [], screen.LITTLE_OVERLAP),
        ("The Brenlow Canal has fourteen locks [1]. Locks carry the canal to the coast [2].", [], screen.FEW_CITATIONS),
        ("The canal has fourteen locks [2]. Barges carry slate [1].", [], screen.MUCH_CORRECTED),
        ("Barges carry slate [2].", ["14"], screen.WRONG),
    ],
)
def test_each_filter_drops_its_own_kind_of_bad_answer(draft, gold, outcome):
    assert screen.judge(corrected(draft, gold=gold), ScreenSettings()) == outcome


class Teacher(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.heard.append((self.path, self.headers["Authorization"], body))
        reply = self.server.replies.pop(0)
        self.send_response(reply if isinstance(reply, int) else 200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": reply}}]}).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def teacher(monkeypatch):
    """Give it `replies`: texts, or HTTP statuses."""
    monkeypatch.setattr(teachers, "RETRY_SECONDS", (0,))
    monkeypatch.setenv(teachers.KEY_VARIABLE, "sesame")
    with ThreadingHTTPServer(("127.0.0.1", 0), Teacher) as server:
        server.heard = []
        server.setting = f"teacher={{kind='server', model='big', url='http://127.0.0.1:{server.server_port}/v1'}}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def examples(stage):
    return list(read_records(stage.out / "generator" / "examples.jsonl", Example))


def test_the_teacher_follows_its_own_instruction_and_no_answer_is_paid_for_twice(stage, corpus, teacher, capsys):
    settings = (f"questions={corpus('asked', [HOW_MANY, WHAT])}", teacher.setting)
    teacher.replies = ["Answer with citations.", 503, "The canal has fourteen locks [1].", 500, 500]
    assert stage("generator", *settings) == 1
    assert "HTTP 500" in capsys.readouterr().err
    teacher.replies = ["Barges carry slate [1]."]
    assert stage("generator", *settings) == 0
    answers = examples(stage)[1::2]  # each follows its search
    assert [e.messages[-1].content for e in answers] == ["The canal has fourteen locks.", "Barges carry slate."]
    path, key, body = teacher.heard[-1]
    assert (path, key, body["model"]) == ("/v1/chat/completions", "Bearer sesame", "big")
    shown, example, asked = (message["content"] for message in body["messages"])
    assert shown.startswith("Answer with citations.") and "[2]" in example and f"[1] {SLATE}" in asked
    assert not any(b"sesame" in path.read_bytes() for path in stage.out.rglob("*.*") if path.is_file())


def test_a_stage_that_keeps_nothing_says_why(stage, corpus, teacher, capsys):
    assert stage("screen", f"questions={corpus('bare', [{'question': 'Why?'}])}") == 1
    assert "needs sources or a passage" in capsys.readouterr().err
    teacher.replies = ["Answer.", "Owls nest in the old mill [1]."]
    assert stage("screen", f"questions={corpus('asked', [WHAT])}", teacher.setting) == 1
    assert "too little overlap (min_overlap)" in capsys.readouterr().err


def test_an_example_is_the_conversation_that_the_app_holds(stage, corpus, home, monkeypatch):
    question = HOW_MANY["question"].rstrip("?")
    engine = ScriptedEngine({"locks": f"[Search({question}) -> {LOCKS}"})
    with LoopbackWeb() as web, closing(scripted_assistant(home, {}, engine=engine, trained=True)) as assistant:
        web.use(monkeypatch)
        web.add_page("/canal", "Brenlow Canal", f"{LOCKS} {SLATE}")
        assert assistant.ask(assistant.new_conversation(), question).result().sources
        records = [{"question": question, "answer": "The Brenlow Canal has [ 1 fourteen locks ]."}]
        options = r", search=true, own_answers=true, remove='\[ \d+ | \]'"
        assert stage("generator", f"questions={corpus('asked', records, options)}") == 0
    search, example = examples(stage)
    assert search.turns == [("user", question), ("assistant", f"[Search({question}) -> ...]")]
    assert engine.prompts[-1].endswith(engine.decode(prompt.to_tokens(engine, example.turns[:-1])).decode())
    assert example.turns[-1] == ("assistant", LOCKS)


def test_the_reply_learnt_for_sources_that_do_not_answer_makes_the_app_decline(stage, corpus, home, tmp_path):
    records = [WHAT | {"answer": SLATE}, HOW_MANY | {"answer": ""}]
    assert stage("generator", f"questions={corpus('asked', records, ', own_answers=true')}") == 0
    assert examples(stage)[-1].turns[-1] == ("assistant", NO_ANSWER)
    (tmp_path / "canal.txt").write_text(LOCKS)
    with closing(scripted_assistant(home, {"locks": f"[Library({HOW_MANY['question']}) -> {NO_ANSWER}"})) as assistant:
        assistant.library.add(tmp_path / "canal.txt")
        reply = assistant.ask(assistant.new_conversation(), HOW_MANY["question"]).result()
    assert reply.declined and LOCKS in reply.calls[0].result


def test_searching_needs_a_named_server(stage, corpus, monkeypatch, capsys):
    monkeypatch.delenv("FOOTNOTE_SEARXNG_URL")
    assert stage("references", f"questions={corpus('asked', [], ', search=true')}") == 1
    assert "FOOTNOTE_SEARXNG_URL" in capsys.readouterr().err


def test_a_teacher_on_torch_answers_a_batch_as_it_would_one_at_a_time(tiny, tmp_path):
    run = Run(tmp_path, load_preset("smoke", [f"webglm.teacher={{kind='torch', model='{tiny}'}}"]), "bootstrap")
    chats = [[("user", "Why?")], [("user", "How many locks does the canal have?")]]
    with teachers.open_teacher(run) as teacher:
        together = teacher(chats, 4)
        assert together == [teacher([chat], 4)[0] for chat in chats]
    assert all(together) and together[0] != together[1]
