"""The yardstick: llama.cpp alone, on the product's GGUF file and threads, with no adapter, tools or page."""

import time

import llama_cpp

from assistant.threads import thread_count
from models.prepare import prepare_chat_model
from models.progress import silent


class Bare:
    def __init__(self, model):
        gguf, threads = prepare_chat_model(model, silent).gguf, thread_count()
        self._llama = llama_cpp.Llama(str(gguf), n_ctx=4096, n_threads=threads, n_threads_batch=threads, verbose=False)
        self.first_word("Hello")  # from now on the template's opening is cached, as the product's is

    def tokens(self, text):
        return self._llama.tokenize(text.encode(), add_bos=False)

    def first_word(self, question):
        began = time.perf_counter()
        self._llama.create_chat_completion([{"role": "user", "content": question}], temperature=0, max_tokens=1)
        return time.perf_counter() - began

    def writing(self, text):
        """Seconds to go on from the last question with this text, a token at a time."""
        began = time.perf_counter()
        for token in self.tokens(text):
            self._llama.eval([token])
        return time.perf_counter() - began

    def close(self):
        self._llama.close()
