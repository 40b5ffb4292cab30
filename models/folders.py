"""Where model files live, and how they get there whole."""

import errno
import glob
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from models.errors import ModelError
from models.progress import Progress, Report

_MORE_ROOM = "Free some space, or set FOOTNOTE_MODELS to a folder on another disk."


def models_folder() -> Path:
    chosen = os.environ.get("FOOTNOTE_MODELS")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("footnote", appauthor=False) / "models"


def size_text(size: int) -> str:
    if size >= 1e9:
        return f"{size / 1e9:.1f} GB"
    if size >= 1e6:
        return f"{size / 1e6:.0f} MB"
    return f"{max(size / 1e3, 1):.0f} kB" if size else "0 kB"


def require_space(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise ModelError(
            f"Not enough disk space in {folder}: {size_text(needed)} needed, {size_text(free)} free. {_MORE_ROOM}"
        )


@contextmanager
def claimed(path: Path, report: Report) -> Iterator[None]:
    """The sole right to change `path`, among threads and processes. Disk failures inside become ModelErrors."""
    import filelock  # slow to import, and a prepared machine never gets here

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(path.with_name(f".{path.name}.lock"))
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.2)
            except filelock.Timeout:
                report(Progress(f"Waiting for another job that is preparing {path.name}"))
        try:
            yield
        finally:
            lock.release()
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise ModelError(f"The disk that holds {path.parent} is full. {_MORE_ROOM}") from error
        raise ModelError(f"Cannot change {path}: {error.strerror or error}.") from error


@contextmanager
def written_whole(target: Path) -> Iterator[Path]:
    """A path in a scratch folder, for a file or folder that becomes `target` only if the block ends well.

    It clears what a killed job left, so jobs that may share a target must hold `claimed(target)`.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    clear_scratch(target)
    with tempfile.TemporaryDirectory(prefix=f".{target.name}.", suffix=".partial", dir=target.parent) as scratch:
        draft = Path(scratch) / target.name
        yield draft
        publish(draft, target)


def scratch_folders(target: Path) -> list[Path]:
    return list(target.parent.glob(f".{glob.escape(target.name)}.*.partial"))


def clear_scratch(target: Path) -> None:
    for scratch in scratch_folders(target):
        shutil.rmtree(scratch, ignore_errors=True)


def publish(draft: Path, target: Path) -> None:
    """Renames `draft` once its bytes are on the disk, so that a power cut cannot leave a hollow `target`."""
    for file in draft.rglob("*") if draft.is_dir() else [draft]:
        if file.is_file():
            with file.open("ab") as stream:
                os.fsync(stream.fileno())
    draft.replace(target)
