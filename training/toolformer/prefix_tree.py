"""Many token sequences through one model, with each shared prefix read once and stored once."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from transformers import Cache, DynamicLayer

from models.errors import FootnoteError

ROOT = -1
_TOKENS_A_PASS = {"cpu": 384, "cuda": 2048}
_LAYER_KINDS = {"full_attention", "sliding_attention"}


class _RoomyLayer(DynamicLayer):
    """Keeps room to grow. The stock layer copies all that it holds at each step, which takes longer than the step."""

    _room: torch.Tensor | None = None

    def update(self, keys: torch.Tensor, values: torch.Tensor, *_: Any, **__: Any) -> tuple[torch.Tensor, torch.Tensor]:
        start = self.get_seq_length()
        end = start + keys.shape[-2]
        if self._room is None or end > self._room.shape[-2]:
            room = keys.new_empty(2, *keys.shape[:-2], end + end // 2, keys.shape[-1])
            if self._room is not None:
                room[..., :start, :] = self._room[..., :start, :]
            self._room, self.is_initialized = room, True
        self._room[0, ..., start:end, :], self._room[1, ..., start:end, :] = keys, values
        self.keys, self.values = self._room[..., :end, :]
        return self.keys, self.values


class PrefixTree:
    """A node is a token after a path of tokens.

    The nodes go through the model as one row, under a mask that lets each see only its own path. So there is no
    padding, and a branch needs no copy of the cache. A model that takes no such mask reads each path whole.
    """

    def __init__(self, model: Any) -> None:
        self._model = model
        self._config = model.config.get_text_config()
        self._takes_mask = (model._supports_attention_backend or self._config.model_type == "gptj") and (
            set(getattr(self._config, "layer_types", None) or ()) <= _LAYER_KINDS
        )
        self._nodes: dict[tuple[int, int], int] = {}  # by parent and token
        self._parents: list[int] = []
        self._tokens: list[int] = []
        self._depths: list[int] = []
        self._cache = Cache(layer_class_to_replicate=_RoomyLayer)
        self._read = 0
        self.tokens_read = 0

    def __len__(self) -> int:
        return len(self._tokens)

    def add(self, parent: int, tokens: Sequence[int]) -> list[int]:
        """The nodes of `tokens` after `parent`. Nothing is read until a result is asked for."""
        path = []
        for token in tokens:
            node = self._nodes.setdefault((parent, token), len(self))
            if node == len(self):
                self._parents.append(parent)
                self._tokens.append(token)
                self._depths.append(0 if parent == ROOT else self._depths[parent] + 1)
            path.append(parent := node)
        limit = getattr(self._config, "max_position_embeddings", None)
        if path and limit and self._depths[path[-1]] >= limit:
            raise FootnoteError(f"A text with its prompt passes the model's {limit} tokens. Lower toolformer.length.")
        return path

    def restart(self, tokens: Sequence[int]) -> int:
        """The node of a path that becomes the only one. What it shares with the first so far is not read again."""
        kept = 0
        while kept < len(tokens) - 1 and self._nodes.get((kept - 1, tokens[kept])) == kept:
            kept += 1
        self.cut_back(kept)
        return self.add(ROOT, tokens)[-1] if tokens else ROOT

    def cut_back(self, size: int) -> None:
        """Forgets all but the first `size` nodes."""
        while len(self) > size:
            del self._nodes[self._parents.pop(), self._tokens.pop()], self._depths[-1]
        if self._read > size:
            self._cache.crop(size - self._read)
            self._read = size

    def log_probabilities(self, queries: Sequence[tuple[int, int]]) -> list[float]:
        """For each node and token, log p of that token next. The nodes must be new since the last result."""
        asked: dict[int, list[int]] = {}
        for node, token in queries:
            asked.setdefault(node, []).append(token)
        found: dict[tuple[int, int], float] = {}
        for nodes, logits in self._logits(sorted(asked)):
            places = [(row, token) for row, node in enumerate(nodes) for token in asked[node]]
            values = logits.log_softmax(-1)[tuple(torch.tensor(places, device=logits.device).T)].tolist()
            found |= {(nodes[row], token): value for (row, token), value in zip(places, values, strict=True)}
        return [found[query] for query in queries]

    def generate(
        self, starts: Sequence[int], temperature: float, max_tokens: int, has_ended: Callable[[list[int]], bool]
    ) -> list[list[int]]:
        """Tokens after each of these new nodes, all drawn side by side. Temperature 0 takes the likeliest."""
        written: list[list[int]] = [[] for _ in starts]
        tips = dict(enumerate(starts))
        while tips:
            rows = {
                node: row
                for nodes, logits in self._logits(sorted(set(tips.values())))
                for node, row in zip(nodes, logits, strict=True)
            }
            logits = torch.stack([rows[node] for node in tips.values()])
            drawn = torch.multinomial((logits / temperature).softmax(-1), 1) if temperature else logits.argmax(-1)
            for (branch, tip), token in zip(list(tips.items()), drawn.flatten().tolist(), strict=True):
                written[branch].append(token)
                if len(written[branch]) == max_tokens or has_ended(written[branch]):
                    del tips[branch]
                else:
                    tips[branch] = self.add(tip, [token])[0]
        return written

    @torch.inference_mode()
    def _logits(self, nodes: list[int]) -> Iterator[tuple[list[int], torch.Tensor]]:
        if not self._takes_mask:
            yield from self._read_paths(nodes)
            return
        device = self._model.device
        depths = torch.tensor(self._depths, device=device)
        enter, leave = (torch.tensor(order, device=device) for order in self._walk())
        while nodes and self._read <= nodes[-1]:
            first, end = self._read, min(self._read + _TOKENS_A_PASS[device.type], len(self))
            own = enter[first:end, None]
            sees = (enter[:end] <= own) & (own < leave[:end])
            wanted = [node for node in nodes if first <= node < end]
            logits = self._model(
                input_ids=torch.tensor([self._tokens[first:end]], device=device),
                position_ids=depths[None, first:end],
                attention_mask=self._masks(sees, depths[first:end], depths[:end]),
                cache=self._cache,
                use_cache=True,
                logits_to_keep=torch.tensor([node - first for node in wanted or [first]], device=device),
            ).logits[0]
            self._read = end
            self.tokens_read += end - first
            if wanted:
                yield wanted, logits.float()

    def _walk(self) -> tuple[list[int], list[int]]:
        """When a depth-first walk enters and leaves each node: a node's path holds those entered and not yet left."""
        sizes = [1] * (len(self) + 1)  # the last place is the root's
        for node in reversed(range(len(self))):
            sizes[self._parents[node]] += sizes[node]
        enter, free = [0] * len(self), [0] * (len(self) + 1)
        for node, parent in enumerate(self._parents):
            enter[node] = free[parent]
            free[parent] += sizes[node]
            free[node] = enter[node] + 1
        return enter, [start + size for start, size in zip(enter, sizes, strict=False)]

    def _masks(self, sees: torch.Tensor, own_depths: torch.Tensor, depths: torch.Tensor) -> Any:
        def additive(visible: torch.Tensor) -> torch.Tensor:
            mask = torch.zeros_like(visible, dtype=self._model.dtype)
            return mask.masked_fill_(~visible, torch.finfo(mask.dtype).min)[None, None]

        if not (window := getattr(self._config, "sliding_window", None)):
            return additive(sees)
        near = additive(sees & (own_depths[:, None] - depths < window))
        if getattr(self._config, "layer_types", None):
            return {"full_attention": additive(sees), "sliding_attention": near}
        return near

    def _read_paths(self, nodes: list[int]) -> Iterator[tuple[list[int], torch.Tensor]]:
        unread = set(nodes)
        while unread:
            path = [max(unread)]
            while self._parents[path[-1]] != ROOT:
                path.append(self._parents[path[-1]])
            tokens = torch.tensor([[self._tokens[node] for node in reversed(path)]], device=self._model.device)
            logits = self._model(input_ids=tokens, use_cache=False).logits[0]
            self.tokens_read += len(path)
            wanted = sorted(unread.intersection(path))
            unread.difference_update(path)
            yield wanted, logits[[self._depths[node] for node in wanted]].float()
