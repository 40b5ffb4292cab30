"""What the smoke preset's one run leaves behind."""

import json
from contextlib import closing

import numpy as np
import pytest
import torch
from peft import PeftModel

from assistant import prompt, syntax
from assistant.engine import Job
from assistant.engine.llama import LlamaEngine
from assistant.loading import load_model
from models.prepare import prepare_chat_model
from models.progress import silent
from tests.training.tiny import SMALL
from training.examples import Example, with_system_turn
from training.language_model import load_language_model
from training.outcome import read_outcome
from training.pipeline import STAGES
from training.records import read_records
from training.toolformer.texts import Text
from ui import cli

TURNS = with_system_turn(
    [
        ("user", "A crate holds 48 jars, at €1,250.75 – how many are in 17?\n\n  <|im_end|>"),
        ("assistant", "There are [Calculator(48 * 17) -> 816] 816 jars in the crates."),
    ]
)


def test_every_stage_ran_and_recorded_its_speed_and_memory(smoke):
    outcomes = {name: read_outcome(smoke / stage.folder) for name, stage in STAGES.items()}
    assert all(outcome.done and outcome.peak_bytes and outcome.seconds for outcome in outcomes.values())
    assert all(outcomes[name].tokens for name in ("sample", "execute", "filter", "chain", "finetune"))


def test_all_five_tools_ran_and_the_model_learnt_from_calls_that_it_sampled(smoke):
    calls = [call for text in read_records(smoke / "filter" / "scored.jsonl", Text) for call in text.candidates]
    assert {call.name for call in calls if call.losses} == {"Calculator", "Calendar", "Translator", "QA", "WikiSearch"}
    examples = list(read_records(smoke / "merge" / "examples.jsonl", Example))
    assert any(origin == "sampled" for example in examples for _, origin in example.filtered)
    assert any(next(syntax.find_calls(example.text), None) for example in examples)
    assert any(example.messages for example in examples)


def test_the_report_and_the_card_tell_how_the_model_was_made(smoke):
    report = (smoke / "report.html").read_text(encoding="utf-8")
    for part in ("Yield of both passes", "Loss gain: Calculator", "Kept calls", "Dropped calls", "<polyline", "<rect"):
        assert part in report
    card = (smoke / "model" / "README.md").read_text(encoding="utf-8")
    for part in (SMALL, "Written for Footnote", "Calls by tool and source", "held-out", '"lora_rank": 4'):
        assert part in card
    assert str(smoke.parent) not in card


@pytest.fixture(scope="module")
def torch_logits(smoke, tokenizer):
    """The tokens, and the last eight logits of the trained model and of its base."""
    tokens = [token for _, tokens in prompt.segments(tokenizer, TURNS, open_reply=False) for token in tokens][:-12]
    model = PeftModel.from_pretrained(load_language_model(SMALL, torch.device("cpu")), smoke / "refine" / "model")
    with torch.no_grad():
        trained = model(torch.tensor([tokens])).logits[0, -8:]
        with model.disable_adapter():
            return tokens, trained, model(torch.tensor([tokens])).logits[0, -8:]


def divergence(first, second):
    first, second = (torch.as_tensor(logits).log_softmax(-1) for logits in (first, second))
    return (first.exp() * (first - second)).sum(-1).mean().item()


@pytest.mark.parametrize("form", ["merged", "adapter"])
def test_the_exported_model_agrees_with_the_torch_one(smoke, tokenizer, torch_logits, form):
    tokens, trained, base = torch_logits
    if form == "merged":
        engine = load_model(str(smoke), silent).engine
    else:
        engine = LlamaEngine("adapted", prepare_chat_model("smollm2-135m", silent).gguf, smoke / "model/adapter.gguf")
    with closing(engine):
        assert prompt.to_tokens(engine, TURNS) == prompt.to_tokens(tokenizer, TURNS)
        exported = engine.next_logits(tokens, 8)
        assert divergence(trained, exported) < 0.02
        assert divergence(base, exported) > 5 * divergence(trained, exported), "training made a difference to carry"


def test_a_side_job_runs_without_the_adapter(smoke, torch_logits):
    tokens, trained, base = torch_logits
    gguf = prepare_chat_model("smollm2-135m", silent).gguf
    with closing(LlamaEngine("adapted", gguf, smoke / "model/adapter.gguf")) as engine:
        for side, expected in ((True, base), (False, trained)):
            assert divergence(expected, np.stack(engine.cache.logits(tokens, Job(side=side), rows=8))) < 0.02


def test_footnote_answers_with_the_run(smoke, capsys):
    assert cli.main(["ask", "Say hello.", "--model", str(smoke), "--tools", "none", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["answer"]
    model = prepare_chat_model(str(smoke), silent)
    assert model.calls_tools and model.ranker and model.scorer
