"""The web servers of `serve`."""

import socket
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.channel import HTTPChannel
from waitress.server import create_server

from students.core import tunnel, web_threads
from students.core.turns import Turn

THREADS = 8
WAITRESS: dict[str, Any] = {
    "ident": "",
    "threads": THREADS,
    # A year group at once, and under the 512 sockets that Windows can watch.
    "connection_limit": 400,
    "clear_untrusted_proxy_headers": False,  # config.proxy decides whom to believe
}
SLOW_PAGE = 0.5  # seconds
# Beside a busy job, a page waits so many seconds for Python after each of its queries. Python's
# own 0.005 made pages take seconds during an import.
SWITCH_INTERVAL = 0.001

_drawing = Turn()


@contextmanager
def one_page_at_a_time() -> Iterator[None]:
    """Python runs one thread at a time, and changes thread at every query and array operation.

    Pages drawn side by side therefore cost about half as much again as pages drawn in turn.
    Nobody waits for a slow page, though.
    """
    has_turn = _drawing.take_behind_brief_holders(SLOW_PAGE)
    try:
        yield
    finally:
        if has_turn:
            _drawing.release()


class Connection(HTTPChannel):
    def handle_write(self) -> None:
        """Wait while a page's own thread is sending it.

        Waitress would keep trying instead, which in a rush takes a fifth of the processor time.
        """
        with self.outbuf_lock:
            super().handle_write()


def create(listener: socket.socket, marks: dict[str, Any] | None = None) -> Any:
    """A server with threads of its own. `marks` are added to the `META` of each request."""
    sys.setswitchinterval(SWITCH_INTERVAL)
    django = get_wsgi_application()

    def application(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        pool.enter()
        environ.update(marks or {})
        # A form mostly waits for the disk or a password's hash, which hold no other thread up.
        if environ["REQUEST_METHOD"] == "POST":
            return django(environ, start_response)
        with one_page_at_a_time():
            return django(environ, start_response)

    server: Any = create_server(application, sockets=[listener], **WAITRESS)
    server.channel_class = Connection
    pool = web_threads.Pool(THREADS, server.task_dispatcher.set_thread_count)
    return server


def start_for_tunnel() -> None:
    """A second server, so that a crowd from outside cannot use up this computer's connections.

    It always listens, so that switching on needs no restart, and refuses everything while off. If
    its port is taken, the computer is served all the same and the page for phones says so.
    """
    try:
        listener = socket.create_server(("127.0.0.1", settings.TUNNEL_PORT))
    except (OSError, OverflowError):
        return
    server = create(listener, marks={tunnel.MARK: ""})
    threading.Thread(target=server.run, daemon=True).start()
    tunnel.listening.set()
