"""A lock for work that is nearly always brief, with a way out when one holder is slow."""

import math
import threading
import time


class Turn:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._taken_at = 0.0

    def take_by(self, deadline: float) -> bool:
        """`deadline` is on the clock of `time.monotonic`."""
        if not self._lock.acquire(timeout=max(deadline - time.monotonic(), 0)):
            return False
        self._taken_at = time.monotonic()
        return True

    def take_behind_brief_holders(self, brief: float, deadline: float = math.inf) -> bool:
        """Gives up as soon as one holder has kept it for more than `brief` seconds."""
        while not self.take_by(min(self._taken_at + brief, deadline)):
            if time.monotonic() >= min(self._taken_at + brief, deadline):
                return False
        return True

    def release(self) -> None:
        self._lock.release()
