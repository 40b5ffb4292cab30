"""A LoRA adapter over the model. Side jobs run without it: asked to translate, it would call the translator."""

import ctypes
from pathlib import Path

import llama_cpp

from models.errors import ModelError


class Adapter:
    def __init__(self, context: llama_cpp.llama_context_p, path: Path) -> None:
        self._context, self._path = context, path
        self._lora = llama_cpp.llama_adapter_lora_init(llama_cpp.llama_get_model(context), bytes(path))
        self._is_on = False
        self.switch(on=True)

    def switch(self, *, on: bool) -> None:
        if on == self._is_on:
            return
        adapters, scales = (llama_cpp.llama_adapter_lora_p_ctypes * 1)(self._lora), (ctypes.c_float * 1)(1.0)
        if not self._lora or llama_cpp.llama_set_adapters_lora(self._context, adapters, int(on), scales):
            raise ModelError(f"The adapter {self._path} is damaged, or was trained for another model.")
        self._is_on = on
