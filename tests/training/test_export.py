"""The ways to export that the smoke preset does not take."""

from contextlib import closing

import pytest
import torch

from assistant.loading import load_model
from models.errors import ModelError
from models.progress import silent
from tests.training.tiny import tiny_model
from training import chat_model, webglm
from training.examples import EXAMPLES_FILE, Example
from training.export import stage
from training.language_model import load_language_model
from training.preset import load_preset
from training.records import write_records
from training.run import Run

PLAIN = ("finetune.packed=false", "rehearsal.corpora=[]", "refine.extra=[]")


def trained(out, model, *changes):
    """A run that is ready to export its chat model."""
    preset = load_preset("smoke", [f"model='{model}'", "device=cpu", *PLAIN, *changes])
    for source in ("merge", webglm.EXAMPLES_STAGE, "rehearse"):
        write_records(out / source / EXAMPLES_FILE, [Example(text="Two and two make four.")])
    chat_model.run(Run(out, preset, "finetune"))
    for encoder in stage.ENCODERS:
        (out / "model" / encoder).mkdir(parents=True)
    return Run(out, preset, "model")


def test_a_model_trained_in_full_agrees_with_its_export(tiny, tmp_path):
    stage.run(trained(tmp_path, tiny, "finetune.lora_rank=0", "finetune.top_layers=0", "export.quantization=F16"))
    tokens = list(range(300, 310))
    with torch.no_grad():
        model = load_language_model(str(tmp_path / "finetune" / "model"), torch.device("cpu"))
        expected = model(torch.tensor([tokens])).logits[0, -4:]
    with closing(load_model(str(tmp_path), silent).engine) as engine:
        torch.testing.assert_close(torch.as_tensor(engine.next_logits(tokens, 4)), expected, atol=0.1, rtol=0)


def test_a_model_of_another_kind_is_trained_and_its_weights_are_left_to_convert(tokenizer, tmp_path):
    tiny_model("gpt2", vocab_size=49152).save_pretrained(tmp_path / "gpt2")
    tokenizer.source.save_pretrained(tmp_path / "gpt2")
    with pytest.raises(ModelError, match=r"convert_hf_to_gguf.*merged-weights"):
        stage.run(trained(tmp_path, tmp_path / "gpt2"))
    assert (tmp_path / "model" / "merged-weights" / "model.safetensors").is_file()
