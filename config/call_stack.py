"""Spares each request a slow spot in Python that was mended in 2026.

Earlier releases keep the call stack in blocks of 16 KiB, and free a block as soon as it is left
(https://github.com/python/cpython/issues/142183). Templates nest deeply enough to cross from one
block to the next. Where a loop lies on that line, every call in it asks the system for memory: the
roster then took 42 ms in place of 21.
"""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]

# Of 8 bytes. Python rounds the block up to 256 KiB, which leaves half of it to the request.
FRAME_SLOTS = 2**14


def in_one_block(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        return get_response(request)

    middleware.__code__ = middleware.__code__.replace(co_stacksize=FRAME_SLOTS)
    return middleware
