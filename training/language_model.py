"""A Hugging Face causal model, with a tokenizer that `assistant.prompt` can use."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import torch
import transformers

from assistant.engine.template import ChatTemplate
from models.errors import ModelError
from training.finetune import uses_bf16
from training.int8 import to_int8

# For a base model, which has no template of its own.
PLAIN_TEMPLATE = (
    "{% for message in messages %}{{ message.role | title }}:\n{{ message.content }}{{ eos_token }}{% endfor %}"
    "{% if add_generation_prompt %}Assistant:\n{% endif %}"
)


class Tokenizer:
    def __init__(self, reference: str) -> None:
        with loading(reference):
            self.source = transformers.AutoTokenizer.from_pretrained(reference)
        self.source.chat_template = self.source.chat_template or PLAIN_TEMPLATE
        self.end: int = self.source.eos_token_id
        # What stands before plain text, so that its first token has a probability.
        self.start: list[int] = self.source.encode("") or [self.source.get_added_vocab().get("<|endoftext|>", self.end)]
        self._line_feed = self._tokenize("\n")
        self._adds_space = self.decode(self._tokenize("a")) != "a"
        self.template = ChatTemplate(
            self.source.chat_template, bos=self.source.bos_token or "", eos=self.source.eos_token
        )

    def encode(self, text: str) -> list[int]:
        """Tokens for text that follows other text: never a control token, nor the space that SentencePiece adds."""
        return self.encode_with_starts(text)[0]

    def encode_with_starts(self, text: str) -> tuple[list[int], list[int]]:
        """Also the offset in `text` at which each token starts."""
        lead = "\n" if self._adds_space else ""
        encoded = self.source(
            lead + text, add_special_tokens=False, split_special_tokens=True, return_offsets_mapping=True, verbose=False
        )
        skipped = len(self._line_feed) if lead else 0
        spans = encoded["offset_mapping"]
        # Some tokenizers leave a word's leading space out of its span.
        starts = [min(start, end) - len(lead) for (_, end), (start, _) in pairwise([(0, 0), *spans])]
        return encoded["input_ids"][skipped:], starts[skipped:]

    def encode_markup(self, markup: str) -> list[int]:
        return self.source.encode(markup, add_special_tokens=False, split_special_tokens=False)

    def decode(self, tokens: Sequence[int]) -> str:
        # After another token, a leading space is kept.
        whole = self.source.decode([*self._line_feed, *tokens], clean_up_tokenization_spaces=False)
        return whole.partition("\n")[2]

    def _tokenize(self, text: str) -> list[int]:
        return self.source.encode(text, add_special_tokens=False, split_special_tokens=True, verbose=False)


def load_language_model(reference: str, device: Any, *, int8: bool = False) -> Any:
    """In eval mode; in bf16 on a GPU that has it, since a CPU is quicker in full precision, or in `int8`."""
    with loading(reference):
        if int8 and device.type == "cpu":
            return to_int8(transformers.AutoModelForCausalLM.from_pretrained(reference, dtype="auto")).eval()
        dtype = torch.bfloat16 if uses_bf16(device) else torch.float32
        return transformers.AutoModelForCausalLM.from_pretrained(reference, dtype=dtype).to(device).eval()


@contextmanager
def loading(reference: str) -> Iterator[None]:
    """Quiets transformers, and puts its failure to load `reference` into words."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError) as error:
        raise ModelError(f"Cannot load the model {reference}: {str(error).splitlines()[0]}") from error
