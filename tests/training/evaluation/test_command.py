import json
import math
import re
from contextlib import closing
from pathlib import Path

import pytest

from assistant.engine.llama import LlamaEngine
from assistant.loading import LoadedModel
from tests.loopback_web import LoopbackWeb
from tests.scripted import ScriptedEngine
from training.cli import main
from training.evaluation import product
from training.evaluation.tasks import chat, everyday, long_form, maths, perplexity
from training.records import read_records

BRIDGE = "The Orlen Bridge is 412 metres long."
ASKS_LENGTH = "How long is the Orlen Bridge"
SEARCHES = f"[Search({ASKS_LENGTH}) -> {BRIDGE}"
PROBLEMS = [{"question": "What is 6 times 7?", "answer": 42}, {"question": "What is 8 times 9?", "answer": 72}]


@pytest.fixture
def evaluate(tmp_path, monkeypatch, capsys):
    """Runs a task on these records with a scripted model, and gives (score, n) by measure and mode."""

    def run(task, records, script, *words, status=0, delay=0):
        def load(reference, report):
            run.loads += 1
            return LoadedModel(ScriptedEngine(script, delay=delay), calls_tools=True)

        monkeypatch.setattr(product, "load_model", load)
        (tmp_path / f"{task}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        assert main(["eval", "--data", str(tmp_path), "--tasks", task, *map(str, words)]) == status
        output, run.errors = capsys.readouterr()
        rows = [[cell.strip() for cell in line.split("|")[1:]] for line in output.splitlines() if "|" in line][2:]
        run.papers = [row[6] for row in rows]
        return {(row[0], row[1]): (row[2], int(row[4])) for row in rows}

    run.loads = 0
    return run


@pytest.fixture
def web(monkeypatch):
    with LoopbackWeb() as server:
        server.use(monkeypatch)
        server.add_page("/bridge", "Orlen Bridge", f"{BRIDGE}\nIt crosses the river Vesna and opened in 1931.")
        yield server


def test_scores_stand_beside_the_papers_with_tools_on_and_off(evaluate):
    script = {"6 times": ["[Calculator(6 * 7) -> It is 42.", "It is 41."], "8 times": "It is 72."}
    assert evaluate("svamp", PROBLEMS, script) == {
        ("right in the last sentence", "on"): ("100.0", 2),
        ("called the calculator", "on"): ("50.0", 2),
        ("right in the last sentence", "off"): ("50.0", 2),
    }
    assert evaluate.papers == ["29.4", "", "6.3"]


def test_a_run_resumes_after_a_kill_and_scoring_again_loads_no_model(evaluate, tmp_path):
    words = ("--tools", "off", "--out", tmp_path / "out")
    evaluate("svamp", PROBLEMS, {"times": "It is 42."}, *words, "--limit", 1)
    with (tmp_path / "out" / "svamp.jsonl").open("a") as file:
        file.write('{"version": 1, "requ')
    whole = evaluate("svamp", PROBLEMS, {"times": "It is 72."}, *words)
    assert list(whole.values()) == [("100.0", 2)]
    assert evaluate("svamp", PROBLEMS, {}, *words) == whole
    assert list(evaluate("svamp", PROBLEMS, {}, *words, "--skip", 1).values()) == [("100.0", 1)]
    assert evaluate.loads == 2
    assert list(evaluate("svamp", PROBLEMS, {}, *words, "--model", "another").values()) == [("0.0", 2)]


def test_open_questions_are_answered_from_the_sets_passages(evaluate, tmp_path):
    records = [{"question": ASKS_LENGTH, "answers": ["412 metres"], "title": "Orlen/Bridge", "passage": BRIDGE}]
    scores = evaluate("nq", records, {"Orlen": SEARCHES}, "--tools", "on", "--out", tmp_path / "out")
    assert list(scores.values()) == [("100.0", 1)]
    assert json.loads((tmp_path / "out" / "nq.jsonl").read_bytes())["result"]["sources"][0]["quote"] == BRIDGE


def test_everyday_requests_are_scored_on_tool_and_answer_at_their_own_time(evaluate):
    records = [
        {"question": "Day?", "tool": "calendar", "expect": "wednesday", "now": "2027-03-10T09:00:00+01:00"},
        {"question": "Sum?", "tool": "calculator", "expect": "1250", "reject": "about"},
        {"question": "Hello", "tool": None},
    ]
    script = {"Day": "[Calendar(today) -> It is Wednesday.", "Sum": "It is about 1,250.", "Hello": "Hi."}
    assert list(evaluate("everyday", records, script, "--tools", "on").values()) == [("66.7", 3), ("50.0", 2)]


def test_a_reply_with_no_answer_to_check_is_stopped_once_its_choice_shows(evaluate, tmp_path):
    records = [{"question": "Story", "tool": None}, {"question": "Poem", "tool": None}]
    script = {"Story": " ".join(f"Day {n}." for n in range(200)), "Poem": "[Calculator(6 * 7) -> It is 42."}
    scores = evaluate("everyday", records, script, "--tools", "on", "--out", tmp_path / "out", delay=0.002)
    assert scores["right tool, or none", "on"] == ("50.0", 2)
    story = json.loads((tmp_path / "out" / "everyday.jsonl").read_text().splitlines()[0])
    assert story["result"]["status"] == "stopped"


def test_the_chat_replies_of_two_models_stand_under_their_question(evaluate, tmp_path):
    for model in ("one", "two"):
        words = ("--tools", "off", "--model", model, "--out", tmp_path / "out")
        evaluate("chat", [{"question": "Hello"}], {"Hello": f"I am {model}."}, *words)
    blocks = (tmp_path / "out" / "chat.md").read_text().strip().split("\n\n")
    assert blocks == ["## Hello", "### one, tools off", "I am one.", "### two, tools off", "I am two."]


def test_large_numbers_are_asked_in_place_of_svamps_own(evaluate, tmp_path):
    (tmp_path / "svamp.jsonl").write_text(json.dumps({"question": "What is 5 times 13?", "answer": 65}))
    assert list(evaluate("svamp_large", [], {"times": "It is 65."}, "--tools", "off").values()) == [("0.0", 1)]


@pytest.mark.parametrize(
    ("task", "kind", "size"),
    [
        ("everyday", everyday.Request, 130),
        ("chains", everyday.Request, 30),
        ("school", maths.Problem, 50),
        ("chat", chat.Request, 30),
    ],
)
def test_the_projects_own_cases_can_be_read(task, kind, size):
    path = Path(__file__).parents[2] / "benchmarks" / "data" / f"{task}.jsonl"
    assert len({case.question for case in read_records(path, kind)}) == size


def test_translation_is_scored_in_both_directions(evaluate):
    records = [{"en": "The dog sleeps.", "de": "Der Hund schläft.", "fr": "Le chien dort."}]
    scores = evaluate("translation", records, {"": "The dog sleeps."}, "--tools", "off", "--languages", "de")
    assert list(scores) == [("de-en: chrF", "off"), ("en-de: chrF", "off")]
    assert [score == "100.0" for score, _ in scores.values()] == [True, False]


def test_a_web_answer_is_scored_on_its_words_and_its_quote(evaluate, web):
    records = [{"question": ASKS_LENGTH, "answers": ["412"], "date": "2025-03-07"}]
    scores = evaluate("web", records, {"Orlen": SEARCHES}, "--tools", "on")
    assert [score for score, _ in scores.values()] == ["100.0", "100.0", "100.0", "0.0"]


def test_a_search_server_that_is_down_does_not_pass_for_declining(evaluate, tmp_path):
    scores = evaluate("invented", [{"question": ASKS_LENGTH}], {"Orlen": SEARCHES}, "--out", tmp_path / "out", status=1)
    assert scores["declined", "on"] == ("0.0", 1)
    assert "Could not reach SearXNG" in evaluate.errors
    assert not (tmp_path / "out" / "invented.jsonl").exists()


def test_citations_are_judged_once_and_the_verdicts_kept(evaluate, web, monkeypatch, tmp_path):
    judges = [lambda premise, sentence: sentence in premise]
    monkeypatch.setattr(long_form, "load_judge", judges.pop)
    for _ in range(2):
        scores = evaluate("long_form", [{"question": ASKS_LENGTH}], {"Orlen": SEARCHES}, "--out", tmp_path / "out")
        assert scores["citation recall", "on"] == scores["citation precision", "on"] == ("100.0", 1)


def test_without_a_named_server_the_web_stays_off(evaluate, monkeypatch, tmp_path):
    monkeypatch.delenv("FOOTNOTE_SEARXNG_URL")
    evaluate("web", [], {}, status=1)
    assert "--live-web" in evaluate.errors
    evaluate("svamp", PROBLEMS[:1], {}, "--tools", "on", "--out", tmp_path / "out")
    assert "web" not in json.loads((tmp_path / "out" / "svamp.jsonl").read_bytes())["request"]["tools"]


def test_a_bad_line_is_named_before_a_model_loads(evaluate):
    evaluate("svamp", [PROBLEMS[0], {"question": "What?"}], {}, status=1)
    assert "svamp.jsonl, line 2: answer is missing" in evaluate.errors
    assert evaluate.loads == 0


def test_perplexity_is_that_of_the_quantized_model_token_by_token(small_model, tmp_path, capsys):
    text = "The river rises in the hills and flows slowly through the town to the sea."
    with closing(LlamaEngine("small", small_model.gguf)) as engine:
        tokens = engine.encode(text)
        rows = [engine.next_logits(tokens[:end], 1)[0].tolist() for end in range(1, len(tokens))]
    losses = [math.log(sum(map(math.exp, row))) - row[token] for row, token in zip(rows, tokens[1:], strict=True)]
    (tmp_path / perplexity.FILE).write_text(text)
    assert main(["eval", "--data", str(tmp_path), "--tasks", "perplexity", "--model", "smollm2-135m"]) == 0
    printed = float(re.search(r"\| perplexity +\| off +\| ([\d.]+)", capsys.readouterr().out)[1])
    assert printed == pytest.approx(math.exp(sum(losses) / len(losses)), rel=0.05)
