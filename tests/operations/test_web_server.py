import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from waitress.adjustments import Adjustments

from students.operations import web_server


def draw(drawn):
    with web_server.one_page_at_a_time():
        drawn.set()


def test_a_page_waits_for_a_brief_one(monkeypatch):
    monkeypatch.setattr(web_server, "SLOW_PAGE", 3600)
    drawn = threading.Event()
    with ThreadPoolExecutor(1) as other_thread:
        with web_server.one_page_at_a_time():
            other_thread.submit(draw, drawn)
            assert not drawn.wait(0.05)
        assert drawn.wait(60)


def test_a_page_does_not_wait_for_a_slow_one():
    drawn = threading.Event()
    with ThreadPoolExecutor(1) as other_thread, web_server.one_page_at_a_time():
        other_thread.submit(draw, drawn)
        assert drawn.wait(60)


def test_a_page_that_fails_gives_up_its_turn():
    with pytest.raises(ValueError), web_server.one_page_at_a_time():
        raise ValueError
    assert web_server._drawing.take_by(0)
    web_server._drawing.release()


def test_the_server_waits_for_a_page_that_is_being_sent_and_then_sends_the_rest():
    ours, phone = socket.socketpair()
    with ours, phone, ThreadPoolExecutor(1) as server_thread:
        server = SimpleNamespace(active_channels={})
        connection = web_server.Connection(server, ours, None, Adjustments(), map={})
        connection.requests = ["a page"]
        with connection.outbuf_lock:
            connection.outbufs[0].append(b"the rest")
            connection.total_outbufs_len = 8
            sending = server_thread.submit(connection.handle_write)
            with pytest.raises(TimeoutError):
                sending.result(timeout=0.05)
        sending.result(timeout=60)
        assert phone.recv(100) == b"the rest"
