"""llama.cpp's key-value cache as two lanes of tokens: the conversation, and side jobs."""

import ctypes
import time
from collections.abc import Sequence
from typing import Any

import llama_cpp
import numpy as np

from assistant.engine import Job, shared_length
from assistant.engine.adapter import Adapter
from models.errors import ModelError, Stopped
from models.progress import Progress

MAX_BATCH = 256
MIN_BATCH = 16
SLICE_SECONDS = 1.5  # between reports of progress
PIECE_TOKENS = 64  # of a saved state. A piece passes through memory: 10 MB with the default model.
SEQUENCES = 3  # the two lanes, and one that marks a piece while it is copied
_PIECE = 2
_ABORTED = 2
_NEVER_ABORT = llama_cpp.llama_cpp.ggml_abort_callback()


class LlamaCache:
    def __init__(
        self, context: llama_cpp.llama_context_p, vocabulary_size: int, identity: str, adapter: Adapter | None
    ) -> None:
        model = llama_cpp.llama_get_model(context)
        self.identity = identity
        self.can_step_back = not (llama_cpp.llama_model_is_recurrent(model) or llama_cpp.llama_model_is_hybrid(model))
        self._context, self._adapter = context, adapter
        self._memory = llama_cpp.llama_get_memory(context)
        self._size = llama_cpp.llama_n_ctx(context)
        self._vocabulary_size = vocabulary_size
        self._batch = llama_cpp.llama_batch_init(MAX_BATCH, 0, 1)
        self._slice = 2 * MIN_BATCH
        self._lanes: tuple[list[int], list[int]] = ([], [])
        self.tokens_read = 0

    @property
    def held(self) -> Sequence[int]:
        return self._lanes[0]

    def read(self, tokens: Sequence[int], job: Job) -> None:
        if shared_length(self.held, tokens) < len(tokens):
            self.logits(tokens, job, rows=0)

    def logits(self, tokens: Sequence[int], job: Job, *, rows: int = 1) -> list[np.ndarray]:
        """The logits after each of the last `rows` tokens, valid until the next call."""
        lane = int(job.side)
        held = self._lanes[lane]
        self._cut(lane, min(shared_length(held, tokens), len(tokens) - rows))
        self._cut(1 - lane, self._size - len(tokens))
        start = len(held)
        while True:
            if job.stop.is_set():
                raise Stopped
            if len(tokens) - len(held) < self._slice + MIN_BATCH:
                break
            job.report(Progress("Reading", (len(held) - start) / (len(tokens) - start)))
            began = time.perf_counter()
            self._read(tokens[len(held) : len(held) + self._slice], job, rows=0)
            fits = int(self._slice * SLICE_SECONDS / (time.perf_counter() - began))
            self._slice = min(max(fits // MIN_BATCH, 1) * MIN_BATCH, MAX_BATCH - MIN_BATCH)
        self._read(tokens[len(held) :], job, rows=rows)
        return [
            np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(self._context, row), (self._vocabulary_size,))
            for row in range(-rows, 0)
        ]

    def spans(self, start: int, end: int) -> list[tuple[int, int]]:
        if not self.can_step_back:  # a recurrent model's state is one whole
            return [(0, end)] if start < end == len(self.held) else []
        return [(first, min(first + PIECE_TOKENS, end)) for first in range(start, end, PIECE_TOKENS)]

    def copy_out(self, start: int, end: int) -> memoryview:
        llama_cpp.llama_memory_seq_cp(self._memory, 0, _PIECE, start, end)
        try:
            state = np.empty(llama_cpp.llama_state_seq_get_size(self._context, _PIECE), np.uint8)
            size = llama_cpp.llama_state_seq_get_data(self._context, _pointer(state), len(state), _PIECE)
        finally:
            llama_cpp.llama_memory_seq_rm(self._memory, _PIECE, -1, -1)
        return state.data[:size]

    def copy_in(self, state: memoryview, tokens: Sequence[int], start: int) -> bool:
        self._cut(0, start)
        self._cut(1, self._size - len(tokens))
        data = np.frombuffer(state, np.uint8)
        loaded = llama_cpp.llama_state_seq_set_data(self._context, _pointer(data), len(data), _PIECE)
        if loaded:
            llama_cpp.llama_memory_seq_cp(self._memory, _PIECE, 0, -1, -1)
            self._lanes[0].extend(tokens[start:])
        llama_cpp.llama_memory_seq_rm(self._memory, _PIECE, -1, -1)
        return bool(loaded)

    def close(self) -> None:
        llama_cpp.llama_batch_free(self._batch)

    def _cut(self, lane: int, length: int) -> None:
        if length >= len(self._lanes[lane]):
            return
        if not llama_cpp.llama_memory_seq_rm(self._memory, lane, length, -1):
            # A recurrent model cannot step back.
            llama_cpp.llama_memory_seq_rm(self._memory, lane, -1, -1)
            length = 0
        del self._lanes[lane][length:]

    def _read(self, tokens: Sequence[int], job: Job, *, rows: int) -> None:
        lane = int(job.side)
        if self._adapter:
            self._adapter.switch(on=not job.side)
        batch, held = self._batch, self._lanes[lane]
        batch.n_tokens = len(tokens)
        for index, token in enumerate(tokens):
            batch.token[index] = token
            batch.pos[index] = len(held) + index
            batch.n_seq_id[index] = 1
            batch.seq_id[index][0] = lane
            batch.logits[index] = index >= len(tokens) - rows
        # llama.cpp asks after every operation, which is worth its cost only in a long batch.
        ask_stop = (
            llama_cpp.llama_cpp.ggml_abort_callback(lambda _: job.stop.is_set()) if len(tokens) > 8 else _NEVER_ABORT
        )
        llama_cpp.llama_set_abort_callback(self._context, ask_stop, None)
        code = llama_cpp.llama_decode(self._context, batch)
        llama_cpp.llama_set_abort_callback(self._context, _NEVER_ABORT, None)
        if code == _ABORTED:
            held.extend(tokens)
            self._cut(lane, len(held) - len(tokens))
            raise Stopped
        if code:
            raise ModelError(f"llama.cpp could not run the model (code {code}). It may be out of memory.")
        held.extend(tokens)
        self.tokens_read += len(tokens)


def _pointer(data: np.ndarray) -> Any:
    return data.ctypes.data_as(ctypes.POINTER(ctypes.c_uint8))
