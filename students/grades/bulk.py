"""Writing many rows.

`bulk_create` would spend longer preparing them than the reader takes to read them.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import orjson
from django.db import connection, models

from students.core.queries import batches

_BATCH_ROWS = 1000


def as_json(value: Any) -> str:
    """With the standard library's encoder, writing out the marks took a fifth of an import."""
    return orjson.dumps(value).decode()


def insert(
    model: type[models.Model], columns: Sequence[str], rows: Iterable[Any], clause: str = ""
) -> None:
    names = ", ".join(map(connection.ops.quote_name, columns))
    placeholders = ", ".join(["%s"] * len(columns))
    execute(f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({placeholders}) {clause}", rows)


def execute(statement: str, rows: Iterable[Any]) -> None:
    """In batches, since Django's SQLite cursor keeps every row of a call until it ends."""
    with connection.cursor() as cursor:
        for batch in batches(rows, _BATCH_ROWS):
            cursor.executemany(statement, batch)
