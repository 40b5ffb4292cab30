"""The models that Footnote knows by name."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from models.download import repo_folder
from models.folders import models_folder

SHIPPED = Path(__file__).with_name("shipped")  # what `footnote-train --preset cpu` makes
SCORER = SHIPPED / "scorer"
BASE_SUFFIX = "-base"  # after a name: that model without its adapter
SOURCE_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
TRANSLATE_EXTRA = (
    'the translate extra (in Footnote\'s folder: uv sync --extra translate, or pip install ".[translate]")'
)


@dataclass(frozen=True)
class ChatEntry:
    name: str
    description: str
    repo: str  # the safetensors; the publisher's GGUF files are in a repository of the same name plus "-GGUF"
    quantization: str
    gguf_bytes: int
    adapter: Path | None = None
    licence: str = "Apache-2.0"

    @property
    def gguf_repo(self) -> str:
        return f"{self.repo}-GGUF"

    @property
    def gguf_filename(self) -> str:
        return f"{self.repo.partition('/')[2]}-{self.quantization}.gguf".lower()

    @property
    def path(self) -> Path:
        return models_folder() / "chat" / f"{self.name}.gguf"


@dataclass(frozen=True)
class TranslationEntry:
    name: str
    title: str
    description: str
    repo: str
    filenames: tuple[str, ...]
    download_bytes: int
    licence: str

    @property
    def folder(self) -> Path:
        return repo_folder(self.repo)

    @property
    def installed(self) -> bool:
        return all((self.folder / name).is_file() for name in self.filenames)

    @property
    def runnable(self) -> bool:
        """Whether the `translate` extra is there."""
        return all(find_spec(package) for package in ("torch", "transformers", "sentencepiece"))


DEFAULT_CHAT_MODEL = "smollm2-1.7b"

CHAT_MODELS = {
    entry.name: entry
    for entry in (
        ChatEntry(
            "smollm2-1.7b",
            "SmolLM2 1.7B, trained to call tools: the best answers",
            "HuggingFaceTB/SmolLM2-1.7B-Instruct",
            "Q4_K_M",
            1_056_000_000,
            SHIPPED / "adapter.gguf",
        ),
        ChatEntry(
            "smollm2-360m",
            "SmolLM2 360M: faster, and often wrong",
            "HuggingFaceTB/SmolLM2-360M-Instruct",
            "Q8_0",
            386_000_000,
        ),
        ChatEntry(
            "smollm2-135m",
            "SmolLM2 135M: for tests",
            "HuggingFaceTB/SmolLM2-135M-Instruct",
            "Q8_0",
            145_000_000,
        ),
    )
}

M2M100 = TranslationEntry(
    "m2m100",
    "M2M100-418M",
    "M2M100-418M: translates between 100 languages",
    "facebook/m2m100_418M",
    (
        "config.json",
        "generation_config.json",
        "tokenizer_config.json",
        "special_tokens_map.json",
        "vocab.json",
        "sentencepiece.bpe.model",
        "pytorch_model.bin",
    ),
    1_942_000_000,
    "MIT",
)
