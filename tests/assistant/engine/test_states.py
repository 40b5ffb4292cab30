import errno
import os
import shutil
import sys

import pytest

from assistant.engine import Job
from assistant.engine.states import SPARE_BYTES, WORTH_A_FILE, SavedStates
from tests.scripted import ScriptedCache

TOKENS = list(range(300))  # three pieces, and a little over 1,200 bytes


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "states"


@pytest.fixture
def states(folder):
    return SavedStates(folder, 2500)


def save(states, owner="a", tokens=TOKENS):
    cache = ScriptedCache()
    cache.read(tokens, Job())
    states.save(owner, cache, tokens)


def restored(states, owner="a", tokens=TOKENS, model="scripted"):
    cache = ScriptedCache()
    cache.identity = model
    states.restore(owner, cache, tokens, Job())
    return len(cache.held)


def size(folder):
    return sum(file.stat().st_size for file in folder.iterdir())


def test_a_short_history_is_not_worth_a_file(states):
    save(states, tokens=TOKENS[: WORTH_A_FILE - 1])
    assert states.owners() == set()


def test_a_growing_history_writes_only_what_it_has_added(states, folder):
    save(states, tokens=TOKENS[:200])
    before = set(folder.iterdir())
    save(states)
    (added,) = set(folder.iterdir()) - before
    assert (added.stat().st_size, restored(states)) == (100 * 4 + 4, 300)


def test_an_edited_history_keeps_its_start_and_drops_the_rest(states, folder):
    save(states)
    before, edited = size(folder), [*TOKENS[:200], *TOKENS[:100]]
    assert restored(states, tokens=edited) == 128
    save(states, tokens=edited)
    assert (restored(states, tokens=edited), size(folder)) == (300, before)


def test_a_state_serves_no_other_model(states):
    save(states)
    assert restored(states, model="another") == 0


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:50], lambda data: b"x" + data[1:]])
def test_a_damaged_piece_is_left_out_and_then_replaced(states, folder, damage):
    save(states)
    (middle,) = folder.glob("a.128-*")
    middle.write_bytes(damage(middle.read_bytes()))
    assert restored(states) == 128
    save(states)
    assert restored(states) == 300


def test_the_least_recently_used_state_goes_at_the_limit(states, folder):
    save(states, "a")
    save(states, "b")
    for file in folder.iterdir():
        os.utime(file, (file.stat().st_mtime - 60,) * 2)
    restored(states, "a")
    save(states, "c")
    assert [restored(states, owner) for owner in "abc"] == [300, 0, 300]
    assert size(folder) <= 2500


def test_of_a_state_beyond_the_limit_the_start_is_kept(states):
    save(states, tokens=TOKENS * 3)
    assert restored(states, tokens=TOKENS * 3) == 512


def test_states_never_take_the_last_of_the_disk(states, tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=SPARE_BYTES)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    save(states)
    assert states.owners() == set()


def test_a_write_that_fails_leaves_no_file_and_is_no_error(states, monkeypatch):
    def disk_is_full(state):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("assistant.engine.states._checksum", disk_is_full)
    save(states)
    assert states.owners() == set()


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX permissions")
def test_only_the_user_can_read_a_state(states, folder):
    save(states)
    assert {path.stat().st_mode & 0o777 for path in [folder, *folder.iterdir()]} == {0o700, 0o600}
