import subprocess
import sys

import pytest

from models.errors import FootnoteError
from training import cli
from training.outcome import settings_of
from training.pipeline import STAGES
from training.preset import load_preset


@pytest.mark.parametrize("name", ["smoke", "cpu", "cuda"])
def test_each_shipped_preset_has_all_five_tools_and_every_stages_settings(name):
    preset = load_preset(name)
    searches = {"Search", "Library"} if name == "cpu" else {"WikiSearch"}
    assert set(preset.toolformer.tools) == {"Calculator", "Calendar", "Translator", "QA", *searches}
    assert all(len(settings_of(stage, preset)) == len(stage.settings) for stage in STAGES.values())


def test_the_cuda_preset_has_the_papers_settings():
    preset = load_preset("cuda")
    tools = {
        name: (tool.sampling.threshold, tool.sampling.positions, tool.sampling.calls, tool.min_gain)
        for name, tool in preset.toolformer.tools.items()
    }
    assert tools["QA"] == tools["WikiSearch"] == tools["Calendar"] == (0.05, 5, 5, 1.0)
    assert tools["Calculator"] == tools["Translator"] == (0, 20, 10, 0.5)
    training = preset.finetune
    assert (training.batch, training.rate, training.warm_up, training.max_steps) == (128, 1e-5, 0.1, 2000)


def test_set_changes_numbers_words_and_list_items():
    changes = ["finetune.rate=2e-4", "model=owner/name", "toolformer.corpora.0.limit = 3"]
    preset = load_preset("smoke", changes)
    assert (preset.finetune.rate, preset.model, preset.toolformer.corpora[0].limit) == (2e-4, "owner/name", 3)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("finetune.rat=1", "finetune.rat is not a known key"),
        ("finetune.rate=-1", "finetune.rate: Input should be greater than 0"),
        ("finetune", "section.key=value"),
        ("model.size=1", "no such setting"),
        ("toolformer.corpora.9.limit=1", "no such setting"),
        ("toolformer.tools.Oracle.min_gain=1", "Oracle"),
    ],
)
def test_a_bad_setting_is_named(change, message):
    with pytest.raises(FootnoteError, match=message):
        load_preset("smoke", [change])


def test_a_missing_or_broken_preset_is_named(tmp_path):
    with pytest.raises(FootnoteError, match="cpu, cuda, smoke or a TOML file"):
        load_preset("gpu")
    (tmp_path / "own.toml").write_text("model = \n")
    with pytest.raises(FootnoteError, match=r"own\.toml is not valid TOML.*line 1"):
        load_preset(str(tmp_path / "own.toml"))


def test_without_the_train_extra_the_command_says_how_to_get_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "peft", None)
    assert cli.main(["all", "--preset", "smoke", "--out", str(tmp_path)]) == 1
    assert "needs peft. Install the train extra" in capsys.readouterr().err


def test_the_help_needs_no_torch():
    script = "import sys; sys.modules['torch'] = None; from training.cli import main; main(['--help'])"
    shown = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert all(name in shown for name in (*STAGES, "data", "eval"))
