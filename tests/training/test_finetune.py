import pytest
import torch

from models.errors import FootnoteError
from tests.training.tiny import tiny_model
from training import finetune
from training.chat_model import language_loss
from training.encoding import IGNORED, Encoded, encode
from training.examples import Example
from training.finetune import make_trainable, rate_at, train
from training.preset import load_preset
from training.run import Run
from training.settings import Training

EXAMPLES = [Encoded(tokens, tokens) for tokens in ([*range(start, 2 * start + 3)] for start in range(7))]


def trained(folder, *, fail_at=None, dropout=0.0, **settings):
    """The weights after training, and the loss curve."""
    settings = Training(**{"rate": 1e-2, "batch": 3, "epochs": 3} | settings)
    run = Run(folder, load_preset("smoke", ["device=cpu"]), "finetune")
    model, passes = make_trainable(tiny_model(vocab_size=20, attention_dropout=dropout), settings), []

    def loss(model, some):
        passes.append(some)
        if len(passes) == fail_at:
            raise KeyboardInterrupt
        return language_loss(model, some, run.device)

    train(run, model, EXAMPLES, loss, settings, weight=lambda example: example.targets)
    return model.state_dict(), run.blocks[0].values


@pytest.mark.parametrize("lora_rank", [0, 2])
def test_training_lowers_the_loss_and_resumes_to_the_same_weights(tmp_path, monkeypatch, lora_rank):
    monkeypatch.setattr(finetune, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(finetune, "SAVING_SHARE", float("inf"))
    whole, losses = trained(tmp_path / "whole", lora_rank=lora_rank, dropout=0.1)
    assert len(losses) == 7 and sum(losses[-2:]) < sum(losses[:2])

    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path / "cut", lora_rank=lora_rank, dropout=0.1, fail_at=14)
    # Starting again from nothing would take more passes than these.
    resumed, resumed_losses = trained(tmp_path / "cut", lora_rank=lora_rank, dropout=0.1, fail_at=10)
    assert resumed_losses == pytest.approx(losses)
    torch.testing.assert_close(resumed, whole)


def test_accumulation_and_recomputing_do_not_change_the_result(tmp_path):
    _, one_by_one = trained(tmp_path / "one", micro_batch=1)
    _, padded = trained(tmp_path / "three", micro_batch=3, recompute=True)
    assert padded == pytest.approx(one_by_one, rel=1e-3)


@pytest.mark.parametrize("lora_rank", [0, 2])
def test_lower_layers_stay_as_they_were(lora_rank):
    model = make_trainable(tiny_model(vocab_size=20), Training(rate=1, batch=1, top_layers=1, lora_rank=lora_rank))
    changing = [name for name, parameter in model.named_parameters() if parameter.requires_grad]
    assert any("layers.1." in name for name in changing)
    assert not any("layers.0." in name or "embed" in name for name in changing)


def test_a_module_that_the_model_lacks_is_named():
    with pytest.raises(FootnoteError, match=r"names c_attn; .*self_attn\.q_proj"):
        make_trainable(tiny_model(vocab_size=20), Training(rate=1, batch=1, lora_rank=2, lora_modules=["c_attn"]))


def test_the_rate_warms_up_and_then_falls():
    rates = [rate_at(step, 20, Training(rate=1, batch=1)) for step in range(20)]
    assert rates[:3] == [0.5, 1, 1] and rates[-1] == pytest.approx(1 / 18)


def test_the_model_learns_its_own_words_and_calls_but_no_results(tokenizer):
    turns = [("user", "Twice 21? <|im_end|>"), ("assistant", "It is [Calculator(2 * 21) -> 42] 42.")]
    encoded = encode(tokenizer, Example.from_turns(turns, "test"), 100)
    learnt = [label for label in encoded.labels if label != IGNORED]
    assert tokenizer.decode(learnt) == "It is [Calculator(2 * 21) -> 42.<|im_end|>"
    assert "You are Footnote" in tokenizer.decode(encoded.tokens)
    assert encoded.tokens.count(tokenizer.end) == 3, "the user's text cannot end a turn"


@pytest.mark.parametrize(
    ("reply", "learnt"),
    [
        ("[Search(Ada) -> ...]", "[Search(Ada) ->"),
        ("(Search is off.) In 1815.", " In 1815.<|im_end|>"),
        ("[Calculator(a) -> error: no] [Calculator(2) -> 2] Two.", " [Calculator(2) -> Two.<|im_end|>"),
        ("[Calculator(1/0) -> error: no] It cannot.", "[Calculator(1/0) -> It cannot.<|im_end|>"),
    ],
)
def test_the_model_learns_neither_the_apps_words_nor_a_mistake_that_it_mended(tokenizer, reply, learnt):
    turns = [("user", "Hi"), ("assistant", "Hello"), ("user", "Well?"), ("assistant", reply)]
    example = Example.from_turns(turns, "test").model_copy(update={"only_last": True})
    assert tokenizer.decode([label for label in encode(tokenizer, example, 100).labels if label != IGNORED]) == learnt
