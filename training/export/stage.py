"""Export: the chat model, the ranker and the scorer, in the formats that the app runs."""

import shutil
from pathlib import Path

import torch
import transformers

from models.catalog import CHAT_MODELS
from models.encoders import convert_encoder
from models.errors import ModelError
from models.folders import size_text, written_whole
from models.quantize import convert_and_quantize
from models.runs import write_manifest
from training.export.adapter import write_adapter
from training.export.card import write_card
from training.language_model import Tokenizer, loading
from training.progress import report
from training.report.blocks import Table
from training.run import Run

ADAPTER, MERGED = "adapter.gguf", "chat.gguf"
ENCODERS = ("ranker", "scorer")


def run(run: Run) -> None:
    preset = run.preset
    trained = run.out / ("refine" if preset.refine.extra else "finetune") / "model"
    for name in ENCODERS:
        if not (run.folder / name).exists():
            convert_encoder(run.out / name / "model", run.folder / name)
    with loading(preset.model):
        config = transformers.AutoConfig.from_pretrained(preset.model).to_dict()
    has_adapter = bool(preset.finetune.lora_rank) and config["model_type"] == "llama"
    if has_adapter:
        write_adapter(trained, config, run.folder / ADAPTER)
    base = next((entry.name for entry in CHAT_MODELS.values() if entry.repo == preset.model), None)
    merged = preset.export.merged or not (has_adapter and base)
    if merged:
        _write_merged(run, trained)
    rows: list[list] = [
        [name, _size(run.folder / name)] for name in (MERGED, ADAPTER, *ENCODERS) if (run.folder / name).exists()
    ]
    files = Table(title="Files", columns=["File", "Size"], rows=rows)
    run.show(files)
    write_card(run, files)
    write_manifest(run.out, base=base, gguf=MERGED if merged else None, adapter=None if merged else ADAPTER)


def _write_merged(run: Run, trained: Path) -> None:
    weights, target = run.folder / "merged-weights", run.folder / MERGED
    if not target.exists():
        if not weights.exists():
            with written_whole(weights) as draft:
                _save_merged_weights(run, trained, draft)
        try:
            convert_and_quantize(weights, target, run.preset.export.quantization, report)
        except ModelError as error:
            raise ModelError(
                f"{error} The trained weights are in {weights}. If you make {target} from them, export will finish."
            ) from error
    shutil.rmtree(weights, ignore_errors=True)


def _save_merged_weights(run: Run, trained: Path, target: Path) -> None:
    from peft import PeftModel

    is_lora = bool(run.preset.finetune.lora_rank)
    source = run.preset.model if is_lora else str(trained)
    with loading(source):
        # Not bf16, whose steps are coarser than much of what training changed.
        model = transformers.AutoModelForCausalLM.from_pretrained(source, dtype=torch.float16)
    if is_lora:
        model = PeftModel.from_pretrained(model, trained, torch_device="cpu").merge_and_unload()
    model.save_pretrained(target)
    Tokenizer(run.preset.model).source.save_pretrained(target)


def _size(path: Path) -> str:
    size = sum(file.stat().st_size for file in (path.iterdir() if path.is_dir() else [path]))
    return size_text(size)
