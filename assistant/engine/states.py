"""Cache states kept on disk, so that tokens that were read once are not read again.

A state is a chain of pieces, a file each, so a growing conversation writes only what it has added. A piece's name
holds a digest of the model and of every token up to its end, and its content ends in a checksum. A file is thus
either right or ignored, and processes need no lock. The files only save time: no failure of the disk is an error.
"""

import hashlib
import os
import re
import shutil
import time
import zlib
from array import array
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from assistant.engine import Cache, Job, shared_length
from models.errors import Stopped

WORTH_A_FILE = 64  # tokens
# Bytes. Together they stay under 2 GB, even while several processes are each writing a piece.
OPENINGS_LIMIT, CONVERSATIONS_LIMIT = 550_000_000, 1_350_000_000
SPARE_BYTES = 1_000_000_000  # left free on the disk, for the history and everything else

_NAME = re.compile(r"(\w+)\.(\d+)-(\d+)\.\w+\.state")
_CHECKSUM_BYTES = 4


@dataclass(frozen=True)
class _Piece:
    path: Path
    owner: str
    start: int
    end: int


class SavedStates:
    """A folder with one state for each owner. Beyond `limit` bytes, what was used least recently goes."""

    def __init__(self, folder: Path, limit: int) -> None:
        self._folder = folder
        self._limit = limit

    def restore(self, owner: str, cache: Cache, tokens: Sequence[int], job: Job) -> None:
        """Bring the cache as far along `tokens` as the owner's state goes."""
        with suppress(OSError):
            for piece in self._chain(owner, cache, tokens, shared_length(cache.held, tokens)):
                if job.stop.is_set():
                    raise Stopped
                _mark_used(piece)
                content = memoryview(piece.path.read_bytes())
                state, checksum = content[:-_CHECKSUM_BYTES], content[-_CHECKSUM_BYTES:]
                if checksum != _checksum(state) or not cache.copy_in(state, tokens[: piece.end], piece.start):
                    piece.path.unlink()
                    return

    def save(self, owner: str, cache: Cache, tokens: Sequence[int], *, start: int = 0) -> None:
        """Extend the owner's state with what the cache holds of `tokens`, from `start` on."""
        end = shared_length(cache.held, tokens)
        if end - start < WORTH_A_FILE:
            return
        with suppress(OSError):
            chain = self._chain(owner, cache, tokens, start)
            for piece in self._pieces():
                if piece in chain:
                    _mark_used(piece)
                elif piece.owner == owner:  # of an earlier version, or of turns that no longer fit
                    piece.path.unlink(missing_ok=True)
            for span in cache.spans(chain[-1].end if chain else start, end):
                state = cache.copy_out(*span)
                if not (state and self._make_room(len(state) + _CHECKSUM_BYTES, owner)):
                    return
                _write(self._piece(owner, cache, tokens, *span), state)

    def owners(self) -> set[str]:
        return {piece.owner for piece in self._pieces()}

    def remove(self, owner: str) -> None:
        """Unlike the rest, this raises OSError: the caller has promised that the files go."""
        for piece in self._pieces():
            if piece.owner == owner:
                piece.path.unlink(missing_ok=True)

    def _chain(self, owner: str, cache: Cache, tokens: Sequence[int], reach: int) -> list[_Piece]:
        """The pieces that follow `tokens` from position `reach` on, without a gap."""
        chain = []
        for piece in sorted(self._pieces(), key=lambda piece: (piece.start, -piece.end)):
            fits = piece.owner == owner and piece.start <= reach < piece.end
            if fits and piece == self._piece(owner, cache, tokens, piece.start, piece.end):
                chain.append(piece)
                reach = piece.end
        return chain

    def _piece(self, owner: str, cache: Cache, tokens: Sequence[int], start: int, end: int) -> _Piece:
        return _Piece(self._folder / f"{owner}.{start}-{end}.{digest(cache, tokens[:end])}.state", owner, start, end)

    def _pieces(self) -> list[_Piece]:
        names = filter(None, (_NAME.fullmatch(path.name) for path in self._folder.glob("*.state")))
        return [_Piece(self._folder / name[0], name[1], int(name[2]), int(name[3])) for name in names]

    def _make_room(self, size: int, owner: str) -> bool:
        self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        files = {}
        for path in self._folder.glob("*.state"):
            with suppress(FileNotFoundError):  # another process removed it
                files[path] = path.stat()
        room = self._limit - sum(file.st_size for file in files.values())
        for path in sorted(files, key=lambda path: files[path].st_mtime_ns):
            if room < size and not path.name.startswith(f"{owner}."):
                path.unlink(missing_ok=True)
                room += files[path].st_size
        return size <= min(room, shutil.disk_usage(self._folder).free - SPARE_BYTES)


def digest(cache: Cache, tokens: Sequence[int]) -> str:
    return hashlib.sha256(cache.identity.encode(errors="replace") + array("i", tokens).tobytes()).hexdigest()[:32]


def _checksum(state: memoryview) -> bytes:
    return zlib.crc32(state).to_bytes(_CHECKSUM_BYTES, "little")


def _write(piece: _Piece, state: memoryview) -> None:
    try:
        with open(piece.path, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(state)
            file.write(_checksum(state))
    except OSError:
        piece.path.unlink(missing_ok=True)
        raise
    _mark_used(piece)


def _mark_used(piece: _Piece) -> None:
    """Later pieces are dated earlier, so that they go first: a chain is of no use without its start."""
    used = time.time() - piece.start / 100
    os.utime(piece.path, (used, used))
