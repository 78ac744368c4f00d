from concurrent.futures import ThreadPoolExecutor

import pytest

from config.sqlite import base
from students.core import web_threads
from students.core.turns import Turn


@pytest.mark.parametrize(("long_write", "expected_sizes"), [(3600, []), (0, [9, 8])])
def test_a_web_thread_is_replaced_only_behind_a_long_write(monkeypatch, long_write, expected_sizes):
    monkeypatch.setattr(base, "_LONG_WRITE", long_write)
    turn, sizes = Turn(), []
    assert base.wait_for(turn, patience=0)
    with ThreadPoolExecutor(1, initializer=web_threads.Pool(8, sizes.append).enter) as server:
        assert not server.submit(base.wait_for, turn, patience=0.2).result()
        turn.release()
        assert server.submit(base.wait_for, turn, patience=0).result()
    assert sizes == expected_sizes
