import pytest
import torch

from tests.training.tiny import tiny_model
from training.chat_model import language_loss
from training.encoding import IGNORED, Encoded
from training.finetune import make_trainable
from training.int8 import Int8Linear, to_int8
from training.packed_loss import PackedLoss
from training.preset import load_preset
from training.run import Run
from training.settings import Training

ROWS = ([1, 2, 3, 4, 5, 6], [1, 2, 7, 8], [1, 2, 3, 9, 9, 9, 4])
EXAMPLES = [Encoded(row, [IGNORED, IGNORED, *row[2:]]) for row in ROWS]


def adapted(**config):
    model = make_trainable(tiny_model(vocab_size=20, **config), Training(rate=1, batch=1, top_layers=1, lora_rank=2))
    for name, parameter in model.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(parameter, std=0.05)
    return model


def packed(model, folder):
    return PackedLoss(Run(folder, load_preset("smoke", ["device=cpu"]), "finetune"), model, 1)


def gradient(model, loss):
    return torch.cat(
        [g.flatten() for g in torch.autograd.grad(loss, [p for p in model.parameters() if p.requires_grad])]
    )


def test_packing_gives_the_loss_and_the_gradient_of_padding(tmp_path):
    model = adapted()
    expected = language_loss(model, EXAMPLES, "cpu")
    expected_gradient = gradient(model, expected)
    loss = packed(model, tmp_path)(model, EXAMPLES)
    assert loss.item() == pytest.approx(expected.item(), rel=0.01)
    assert torch.cosine_similarity(gradient(model, loss), expected_gradient, 0) > 0.999


def test_the_frozen_layers_read_each_example_once(tmp_path):
    model, passes = adapted(), []
    model.get_decoder().layers[0].register_forward_hook(lambda layer, inputs, output: passes.append(output.shape[1]))
    loss = packed(model, tmp_path)
    first = loss(model, EXAMPLES[:2]).item()
    loss(model, EXAMPLES)
    assert loss(model, EXAMPLES[:2]).item() == first
    assert passes == [2 + 3 + 1, 6]


def test_a_rehearsed_example_costs_only_what_the_adapter_changed(tmp_path):
    model = adapted()
    loss, rehearsed = packed(model, tmp_path), [Encoded(row, row, rehearsed=True) for row in ROWS]
    assert loss(model, rehearsed).item() > 0.01
    for name, parameter in model.named_parameters():
        if "lora_B" in name:
            torch.nn.init.zeros_(parameter)
    assert loss(model, rehearsed).item() == pytest.approx(0, abs=1e-5)
    assert gradient(model, loss(model, EXAMPLES)).any(), "the adapter is on again"


def test_integers_follow_floats_forward_and_backward_despite_a_huge_value():
    torch.manual_seed(0)
    linear, input = torch.nn.Linear(192, 128), torch.randn(2, 5, 192)
    input[0, 0, 7] = 5000
    results = []
    for module in (linear, Int8Linear(linear)):
        output = module(input.requires_grad_())
        results.append((output, *torch.autograd.grad(output.square().sum(), input)))
    for exact, rounded in zip(*results, strict=True):
        assert ((exact - rounded).norm(dim=-1) / exact.norm(dim=-1)).max() < 0.05


def test_an_adapter_trains_over_integers():
    base = to_int8(tiny_model(vocab_size=20, hidden_size=64, intermediate_size=128))
    assert isinstance(base.model.layers[0].mlp.up_proj, Int8Linear)
    model = make_trainable(base, Training(rate=1, batch=1, lora_rank=2))
    assert gradient(model, language_loss(model, EXAMPLES, "cpu")).any()
