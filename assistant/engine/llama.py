"""The engine on llama.cpp. One thread at a time may use it."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import llama_cpp
import numpy as np

from assistant.engine import Job, Sampling, shared_length
from assistant.engine.adapter import Adapter
from assistant.engine.cache import MAX_BATCH, SEQUENCES, LlamaCache
from assistant.engine.drafting import DRAFT_LENGTH, Drafter
from assistant.engine.sampling import majority_bias, sample
from assistant.engine.states import OPENINGS_LIMIT, SavedStates, digest
from assistant.engine.template import ChatTemplate
from assistant.engine.vocabulary import Vocabulary
from assistant.threads import thread_count
from models.errors import ModelError
from models.folders import models_folder

CONTEXT_SIZE = 4096
CPU_BATCH = 64
MAX_EXPECTED = 12  # tokens


class LlamaEngine:
    def __init__(self, name: str, gguf: Path, adapter: Path | None = None) -> None:
        logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL)
        llama_cpp.llama_backend_init()
        self.name = name
        self._model = _load_model(gguf)
        self._vocabulary = Vocabulary(self._model)
        self.template = self._load_template(gguf)
        self.context_size = min(CONTEXT_SIZE, llama_cpp.llama_model_n_ctx_train(self._model))
        self._context = _open_context(self._model, self.context_size)
        files = [(file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in (gguf, adapter) if file]
        identity = f"{llama_cpp.__version__}{files}{_key_type(self._model)}"
        lora = Adapter(self._context, adapter) if adapter else None
        self.cache = LlamaCache(self._context, self._vocabulary.size, identity, lora)
        self._openings = SavedStates(models_folder() / "prefixes", OPENINGS_LIMIT)
        self._random = np.random.default_rng()

    @property
    def tokens_read(self) -> int:
        return self.cache.tokens_read

    def encode(self, text: str) -> list[int]:
        return self._vocabulary.encode(text)

    def encode_markup(self, markup: str) -> list[int]:
        return self._vocabulary.encode_markup(markup)

    def decode(self, tokens: Sequence[int]) -> bytes:
        return self._vocabulary.decode(tokens)

    def generate(self, prompt: Sequence[int], sampling: Sampling, job: Job) -> Iterator[int]:
        tokens, bias = list(prompt), sampling.opening_bias
        drafter = Drafter(prompt)
        # The drafter waits for a token: a prompt ends in markup or a call's syntax, whose earlier sequels mislead.
        guesses = list(sampling.expected[:MAX_EXPECTED])
        while len(tokens) + DRAFT_LENGTH < self.context_size:
            del guesses[self.context_size - len(tokens) if self.cache.can_step_back else 0 :]
            rows = self.cache.logits(tokens + guesses, job, rows=len(guesses) + 1)
            if sampling.by_majority is not None and len(tokens) == len(prompt):
                bias = {**majority_bias(rows[0], sampling.by_majority), **bias}
            # Sampled before any is yielded: the caller may run a side job, which overwrites the rows.
            accepted = []
            for row, guess in zip(rows, [*guesses, None], strict=True):
                accepted.append(sample(row, sampling.temperature, bias, self._random))
                bias = {}
                if accepted[-1] != guess:
                    break
            for token in accepted:
                if self._vocabulary.ends_turn(token):
                    return
                tokens.append(token)
                drafter.add(token)
                yield token
            guesses = drafter.draft()

    def prefers(self, prompt: Sequence[int], token: int, margin: float, job: Job) -> bool:
        return sample(self.cache.logits(prompt, job)[0], 0.0, {token: -margin}, self._random) == token

    def next_logits(self, tokens: Sequence[int], rows: int) -> np.ndarray:
        """The logits after each of the last `rows` tokens, at most eight; for measuring the model."""
        return np.stack(self.cache.logits(tokens, Job(), rows=rows))

    def preload(self, prefix: Sequence[int], job: Job) -> None:
        if shared_length(self.cache.held, prefix) < len(prefix):
            owner = digest(self.cache, prefix)
            self._openings.restore(owner, self.cache, prefix, job)
            self.cache.read(prefix, job)
            self._openings.save(owner, self.cache, prefix)

    def close(self) -> None:
        self.cache.close()
        llama_cpp.llama_free(self._context)
        llama_cpp.llama_model_free(self._model)

    def _load_template(self, gguf: Path) -> ChatTemplate:
        source = llama_cpp.llama_model_chat_template(self._model, None)
        if not source:
            raise ModelError(f"{gguf.name} has no chat template. Choose a chat or instruct model.")
        text, vocabulary = source.decode(), self._vocabulary
        if vocabulary.needs_bos and "bos_token" not in text and vocabulary.bos not in text:
            text = "{{ bos_token }}" + text
        return ChatTemplate(text, bos=vocabulary.bos, eos=vocabulary.eos)


def _load_model(gguf: Path) -> llama_cpp.llama_model_p:
    params = llama_cpp.llama_model_default_params()
    params.n_gpu_layers = -1 if llama_cpp.llama_supports_gpu_offload() else 0
    params.load_mode = llama_cpp.LLAMA_LOAD_MODE_NONE  # a mapped file would sit beside its repacked copy
    model = llama_cpp.llama_model_load_from_file(bytes(gguf), params)
    if not model:
        raise ModelError(f"llama.cpp could not load {gguf}: it is damaged, of an unknown kind, or too large.")
    return model


def _key_type(model: llama_cpp.llama_model_p) -> int:
    """8-bit keys save a quarter of the cache. They come in blocks of 32, which must fill a head."""
    heads = llama_cpp.llama_model_n_head(model)
    fits = heads > 0 and llama_cpp.llama_model_n_embd(model) % (32 * heads) == 0
    return llama_cpp.GGML_TYPE_Q8_0 if fits else llama_cpp.GGML_TYPE_F16


def _open_context(model: llama_cpp.llama_model_p, size: int) -> llama_cpp.llama_context_p:
    params = llama_cpp.llama_context_default_params()
    params.n_ctx = size
    params.n_batch = params.n_ubatch = MAX_BATCH
    params.n_seq_max, params.kv_unified = SEQUENCES, True
    params.n_threads = params.n_threads_batch = thread_count()
    if not llama_cpp.llama_supports_gpu_offload():
        # On a CPU it pays only for batches of 64 tokens or more, and ours are shorter.
        params.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
        # Without it, each token of a batch holds a score for every head and position: 0.5 MB with the default model.
        params.n_ubatch = CPU_BATCH
    params.type_k = _key_type(model)
    context = llama_cpp.llama_init_from_model(model, params)
    if not context:
        raise ModelError("There is not enough memory for the model's context. Choose a smaller model.")
    return context
