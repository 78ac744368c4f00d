"""The tables of any version of the product, as plain rows.

Models come from the migrations and not from the code, so an older database can be read and written
too.
"""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any

from django.db import OperationalError, connection, connections, models, transaction
from django.db.migrations.loader import MigrationLoader

from students.core.queries import batches
from students.operations.schema import Migration

# Sessions, sign-in attempts, Django's unused permissions, and the state of this machine's own
# processes.
LEFT_OUT_APPS = {"auth", "axes", "contenttypes", "sessions"}
LEFT_OUT_MODELS = {"jobs.worker", "operations.lastdone", "operations.chore"}  # its former name
# Files that wait a few hours to be downloaded. They can be larger than all the records together.
WRITTEN_EMPTY = {"exports.export", "exports.exportcontent"}
WRITTEN_EMPTY |= {"reports.batch", "reports.batchcontent", "enrolment.workbook"}  # formerly
SCHOOL = "students.school"
_BATCH = 500

quote = connection.ops.quote_name


def that_matter(migrations: Iterable[Migration]) -> frozenset[Migration]:
    return frozenset((app, name) for app, name in migrations if app not in LEFT_OUT_APPS)


@lru_cache(maxsize=2)
def after(migrations: frozenset[Migration]) -> list["DatabaseTable"]:
    """The tables that a backup holds, as they are once these migrations have run."""
    loader = MigrationLoader(None)
    state = loader.project_state(sorted(migrations & set(loader.graph.nodes)))
    kept = []
    for model in state.apps.get_models(include_auto_created=True):
        meta = model._meta
        is_left_out = meta.app_label in LEFT_OUT_APPS or meta.label_lower in LEFT_OUT_MODELS
        if meta.managed and not meta.proxy and not is_left_out:
            kept.append(DatabaseTable(model))
    return sorted(kept, key=lambda table: table.name)


class DatabaseTable:
    def __init__(self, model: type[models.Model]) -> None:
        self.model = model
        self.name = model._meta.label_lower
        self.fields = [field for field in model._meta.concrete_fields if not field.generated]
        self.columns = [field.attname for field in self.fields]
        self.path_to_school = _path_to_school(model)

    def rows(self, school: int | None) -> models.QuerySet[Any]:
        """All rows, or one school's. A table that leads to no school has none of a school's."""
        rows = self.model._base_manager.all()
        if school is None:
            return rows
        if self.path_to_school is None:
            return rows.none()
        return rows.filter(**{"__".join([*self.path_to_school, "pk"]): school})

    def lines(self, school: int | None) -> Iterator[bytes]:
        if self.name in WRITTEN_EMPTY:
            return
        for row in self.rows(school).order_by("pk").values_list(*self.columns).iterator(_BATCH):
            yield (
                json.dumps(row, default=_as_text, ensure_ascii=False, separators=(",", ":")).encode(
                    errors="surrogatepass"
                )
                + b"\n"
            )

    def insert(self, lines: Iterator[bytes]) -> None:
        """In SQL, because `bulk_create` would stamp today's date on `auto_now` columns."""
        names = ", ".join(quote(str(field.column)) for field in self.fields)
        slots = ", ".join(["%s"] * len(self.fields))
        sql = f"INSERT INTO {self.sql_name} ({names}) VALUES ({slots})"
        database = connections["default"]  # looking it up for each value would double the time
        with database.cursor() as cursor:
            for batch in batches(lines, _BATCH):
                cursor.executemany(sql, [self._values(line, database) for line in batch])
        self._raise_sequence()

    @property
    def sql_name(self) -> str:
        return quote(self.model._meta.db_table)

    def _values(self, line: bytes, database: Any) -> list[Any]:
        pairs = zip(self.fields, json.loads(line), strict=True)
        return [field.get_db_prep_save(field.to_python(value), database) for field, value in pairs]

    def _raise_sequence(self) -> None:
        """Never lowered, as on SQLite, so that a key once given out is not given to another row."""
        key = self.model._meta.auto_field
        if key and connection.vendor == "postgresql":
            highest = f"(SELECT MAX({quote(str(key.column))}) FROM {self.sql_name})"
            with connection.cursor() as cursor:
                cursor.execute(
                    (
                        "SELECT setval(s, GREATEST(nextval(s), "
                        f"{highest})) FROM pg_get_serial_sequence(%s, %s) AS s"
                    ),
                    [self.sql_name, key.column],
                )


def empty(tables: list[DatabaseTable], school: int | None) -> None:
    """Farthest from the school first, while the rows that lead to it are still there."""
    for table in sorted(tables, key=lambda table: -len(table.path_to_school or ())):
        if school is None or table.path_to_school is not None:
            table.rows(school)._raw_delete("default")  # `delete` would load every row


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read sees the same moment, and no writer waits.

    Django's `atomic` would take SQLite's write lock.
    """
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(
            "BEGIN"
            if connection.vendor == "sqlite"
            else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
        )
        try:
            yield
        finally:
            with suppress(OperationalError):  # an error may have ended the transaction already
                cursor.execute("ROLLBACK")


@contextmanager
def writing_alone(tables: list[DatabaseTable]) -> Iterator[None]:
    """A transaction that other writers wait for. Readers see the old rows until it ends."""
    with transaction.atomic():
        if connection.vendor == "postgresql":  # on SQLite every transaction is like that
            _lock(tables)
        yield


def _lock(tables: list[DatabaseTable], tries: int = 5) -> None:
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(
                f"LOCK TABLE {', '.join(table.sql_name for table in tables)} IN EXCLUSIVE MODE"
            )
    except OperationalError:  # a deadlock with a writer that had begun, which can now finish
        if tries == 1:
            raise
        _lock(tables, tries - 1)


def _path_to_school(model: type[models.Model], seen: tuple[type, ...] = ()) -> list[str] | None:
    """The foreign keys that lead from a row to its school, such as ["student", "school"]."""
    if model._meta.label_lower == SCHOOL:
        return []
    owners = []
    for field in model._meta.concrete_fields:
        if not isinstance(field, models.ForeignKey) or field.related_model in seen:
            continue
        if field.remote_field.on_delete is models.CASCADE:
            owners.append(field)
    # The row's own `school` first, then the keys that cannot be empty.
    owners.sort(key=lambda key: (key.related_model._meta.label_lower != SCHOOL, key.null))
    for key in owners:
        if (rest := _path_to_school(key.related_model, (*seen, model))) is not None:
            return [key.name, *rest]
    return None


def _as_text(value: object) -> str:
    """In the form that each field's `to_python` reads back."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
