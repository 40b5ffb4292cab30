import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.catalog import CHAT_MODELS
from models.errors import ModelError
from models.folders import models_folder
from models.gguf_check import check_gguf
from models.prepare import ChatModel, prepare_chat_model
from models.progress import silent
from models.runs import write_manifest
from tests.models.tiny import gguf_bytes

GGUF = gguf_bytes()
PUBLISHED = "HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF/smollm2-1.7b-instruct-q4_k_m.gguf"
pytestmark = pytest.mark.usefixtures("hub")


def prepare(reference):
    return prepare_chat_model(reference and str(reference), silent)


def start(reference, report="silent", then=""):
    code = "import os, sys; from models.prepare import *; from models.progress import *; "
    code += f"prepare_chat_model({reference!r}, {report}); {then}"
    return subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True)


def files_kept():
    return [file.name for file in models_folder().rglob("*") if file.is_file() and file.suffix != ".lock"]


def write(path, content=GGUF):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def test_the_default_is_the_publishers_file(hub):
    hub.files[PUBLISHED] = GGUF
    model = prepare(None)
    assert (model.name, model.gguf.read_bytes()) == ("smollm2-1.7b", GGUF)
    assert files_kept() == ["smollm2-1.7b.gguf"]


def test_a_mirror_that_serves_something_else_installs_nothing(hub):
    hub.files[PUBLISHED] = b"version https://git-lfs.github.com/spec/v1"
    with pytest.raises(ModelError, match="not a GGUF file"):
        prepare(None)
    assert not files_kept()


def test_two_processes_build_a_missing_gguf_once_and_leave_nothing_else(hub_without_gguf):
    assert [process.wait() for process in [start("smollm2-135m"), start("smollm2-135m")]] == [0, 0]
    check_gguf(CHAT_MODELS["smollm2-135m"].path)
    assert files_kept() == ["smollm2-135m.gguf"]
    assert hub_without_gguf.bytes_sent == sum(map(len, hub_without_gguf.files.values()))


def test_a_build_that_was_killed_is_done_again_even_with_the_hub_down(hub_without_gguf):
    assert start(
        "smollm2-135m", "lambda p: p.label.startswith('Converting') and p.fraction > 0.5 and os._exit(9)"
    ).wait()
    assert not CHAT_MODELS["smollm2-135m"].path.exists()
    hub_without_gguf.status = 503
    check_gguf(prepare("smollm2-135m").gguf)
    assert files_kept() == ["smollm2-135m.gguf"]


def test_a_hub_in_trouble_does_not_start_the_larger_download(hub_without_gguf):
    hub_without_gguf.status = 503
    with pytest.raises(ModelError, match=r"q8_0\.gguf.*Try again later"):
        prepare("smollm2-135m")


def test_a_later_start_uses_no_network_and_imports_nothing_heavy(hub):
    hub.files[PUBLISHED] = GGUF
    prepare(None)
    hub.requests.clear()
    modules = start(None, then="print(*sys.modules)").communicate()[0].split()
    assert "models.prepare" in modules and not hub.requests
    assert not {"httpx", "huggingface_hub", "numpy", "gguf", "llama_cpp", "filelock"} & set(modules)


def test_a_users_file_is_used_where_it_is(tmp_path):
    path = write(tmp_path / "my model.gguf")
    assert prepare(path) == prepare(f'"{path}"') == ChatModel("my model", path)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "not a GGUF file"),
        (b"<html>", "not a GGUF file"),
        (GGUF[:60], "cut short or damaged"),
        (GGUF[:-1], "is cut short: it has"),
        (gguf_bytes("adapter"), "is a GGUF adapter"),
    ],
    ids=["empty", "a web page", "half a header", "one byte short", "an adapter"],
)
def test_a_bad_file_says_what_is_wrong_with_it(tmp_path, content, reason):
    with pytest.raises(ModelError, match=reason):
        prepare(write(tmp_path / "bad.gguf", content))


@given(length=st.integers(0, 400), junk=st.binary(max_size=40))
def test_a_file_that_breaks_off_in_its_header_always_gets_a_clear_error(tmp_path_factory, length, junk):
    path = write(tmp_path_factory.getbasetemp() / "junk.gguf", GGUF[:length] + junk)
    with pytest.raises(ModelError, match=r"junk\.gguf is"):
        check_gguf(path)


@pytest.mark.parametrize(
    "reference", ["smollm3", "./gone.gguf", "ann/gone.gguf", "docs/runs/gone.gguf", "x" * 5000, "\0"], ids=range(6)
)
def test_an_unknown_reference_lists_the_choices_and_is_not_sent_out(hub, tmp_path, monkeypatch, reference):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs").mkdir()
    with pytest.raises(ModelError, match="Give one of smollm2"):
        prepare(reference)
    assert not hub.requests


@pytest.mark.parametrize(
    ("reference", "chosen"),
    [
        ("ann/tiny-GGUF", "tiny-Q4_K_M"),
        ("ann/tiny-GGUF:q4_k", "tiny-Q4_K"),
        ("ann/tiny-GGUF:F16", "tiny.f16"),
        ("hf.co/ann/tiny-GGUF:Q4_K_M", "tiny-Q4_K_M"),
        ("ann/tiny-GGUF/tiny-BF16.gguf", "tiny-BF16"),
        ("https://huggingface.co/ann/tiny-GGUF/blob/main/tiny-Q4_K.gguf", "tiny-Q4_K"),
        ("https://hf.co/ann/tiny-GGUF/resolve/v2/old%20one.gguf?download=true", "old one"),
        ("ann/tiny-GGUF:Q8_0", "tiny-Q8_0-00001-of-00002"),
    ],
)
def test_a_hub_reference_is_downloaded_once(hub, reference, chosen):
    names = ["tiny-Q4_K_M", "tiny-Q4_K", "tiny-BF16", "tiny.f16", "mmproj-F16"]
    names += [f"Q8_0/tiny-Q8_0-0000{n}-of-00002" for n in (1, 2)]
    hub.files = {f"ann/tiny-GGUF/{name}.gguf": GGUF for name in names} | {"ann/tiny-GGUF@v2/old one.gguf": GGUF}
    model = prepare(reference)
    assert model.name == chosen and len(files_kept()) == (2 if "-of-" in chosen else 1)
    hub.requests.clear()
    assert prepare(reference) == model and not hub.requests


def test_a_missing_quantization_lists_those_on_offer(hub):
    hub.files = {"ann/tiny/tiny-Q8_0.gguf": GGUF, "ann/torch/model.safetensors": b""}
    with pytest.raises(ModelError, match=r"no Q2_K file.*tiny-Q8_0\.gguf"):
        prepare("ann/tiny:Q2_K")
    with pytest.raises(ModelError, match="holds no GGUF file"):
        prepare("ann/torch")


def test_the_default_comes_with_our_adapter_and_its_base_without(hub):
    hub.files[PUBLISHED] = GGUF
    trained, base = prepare(None), prepare("smollm2-1.7b-base")
    check_gguf(trained.adapter, "adapter")
    assert trained.calls_tools
    assert base == ChatModel("smollm2-1.7b-base", trained.gguf)


def test_a_training_run_puts_its_adapter_and_ranker_over_its_base(hub, tmp_path):
    hub.files[PUBLISHED] = GGUF
    run = tmp_path.resolve() / "first-run"
    adapter = write(run / "model" / "adapter.gguf", gguf_bytes("adapter"))
    (run / "model" / "ranker").mkdir()
    write_manifest(run, base="smollm2-1.7b", adapter="adapter.gguf")
    expected = ChatModel("first-run", CHAT_MODELS["smollm2-1.7b"].path, adapter, True, run / "model" / "ranker", None)
    assert prepare(run) == prepare(run / "model") == expected


def test_a_merged_run_needs_no_base_and_can_be_moved(hub, tmp_path):
    write(tmp_path / "run" / "model" / "merged.gguf")
    write_manifest(tmp_path / "run", base="smollm2-1.7b", gguf="merged.gguf")
    moved = (tmp_path / "run").rename(tmp_path / "moved").resolve()
    assert prepare(moved) == ChatModel("moved", moved / "model" / "merged.gguf", calls_tools=True)
    assert not hub.requests


@pytest.mark.parametrize(
    ("manifest", "reason"),
    [
        (None, "not a finished training run"),
        ("{", "Cannot read"),
        ("[]", "no version"),
        ('{"version": 2}', "newer Footnote"),
        ('{"version": 1, "gguf": 3}', "text or null"),
        ('{"version": 1, "gguf": "gone.gguf"}', "Cannot read.*gone.gguf"),
        ('{"version": 1, "base": "."}', "names itself"),
    ],
)
def test_a_bad_run_says_what_is_wrong_with_it(tmp_path, monkeypatch, manifest, reason):
    monkeypatch.chdir(tmp_path)
    if manifest:
        write(tmp_path / "model" / "footnote-model.json", manifest.encode())
    with pytest.raises(ModelError, match=reason):
        prepare(tmp_path)
