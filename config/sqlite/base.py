"""Django's SQLite backend, with the writers of one process queueing for their turn outside SQLite.

A connection that waits inside SQLite holds its own mutex. If the writer then collects one of that
connection's old cursors as garbage, each waits for the other, and every request stalls until the
timeout. It happened a few times in a thousand sign-ins with 100 students at a time.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

from students.core import web_threads
from students.core.turns import Turn

_WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")
_LONG_WRITE = 0.5  # seconds; no page writes for so long, even on a busy computer
_turns: dict[str, Turn] = {}  # the right to write, by database file


def wait_for(turn: Turn, patience: float) -> bool:
    """A web thread is replaced only while it waits behind one long write, such as an import.

    Behind a queue of short ones, more threads would only lengthen the queue.
    """
    deadline = time.monotonic() + patience
    if turn.take_behind_brief_holders(_LONG_WRITE, deadline):
        return True
    if time.monotonic() >= deadline:
        return False
    with web_threads.replaced_while_waiting():
        return turn.take_by(deadline)


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.patience: float = self.settings_dict["OPTIONS"]["timeout"]  # seconds
        self._turn: Turn | None = None
        self.execute_wrappers.append(self._in_turn)

    @contextmanager
    def limited_patience(self, seconds: float) -> Iterator[None]:
        """Wait no longer for a writer of this process, or of another."""
        usual = self.patience
        self._set_patience(seconds)
        try:
            yield
        finally:
            self._set_patience(usual)

    def _set_patience(self, seconds: float) -> None:
        self.patience = seconds
        self.ensure_connection()
        self.connection.execute(f"PRAGMA busy_timeout = {int(1000 * seconds)}")

    def _in_turn(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        if not self._turn and sql.startswith(_WRITES):
            turn = _turns.setdefault(str(self.settings_dict["NAME"]), Turn())
            if not wait_for(turn, self.patience):
                raise OperationalError("database is locked")
            self._turn = turn
        return self._then_end_turn(execute, sql, *arguments)

    def _commit(self) -> None:
        self._then_end_turn(super()._commit)  # type: ignore[misc]

    def _rollback(self) -> None:
        self._then_end_turn(super()._rollback)  # type: ignore[misc]

    def _close(self) -> None:
        try:
            super()._close()  # type: ignore[misc]
        finally:
            self._end_turn()

    def _then_end_turn(self, step: Callable[..., Any], *arguments: Any) -> Any:
        """Do the step, then let the next writer in, unless a transaction is still open."""
        try:
            return step(*arguments)
        finally:
            if self._turn and not self.connection.in_transaction:
                self._end_turn()

    def _end_turn(self) -> None:
        if turn := self._turn:
            self._turn = None
            turn.release()
