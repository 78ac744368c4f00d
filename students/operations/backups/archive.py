"""The backup file: a zip of one JSON-lines file per table, a manifest, and its signature."""

import hashlib
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime
from io import BufferedReader, BufferedWriter
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from students.core.messages import InputError, Report, gettext_noop, report_nothing
from students.models import Role
from students.operations import schema
from students.operations.backups import tables
from students.operations.backups.tables import DatabaseTable

FORMAT = 1
ROWS_PER_REPORT = 5000
MAX_EXPANSION = 100  # real backups unpack to about ten times their size
_SMALL = 20_000_000

DAMAGED = gettext_noop("This file is not a Sĩ Tử backup, or it is damaged. Nothing was changed.")
TOO_NEW = gettext_noop(
    "This backup was made by a newer version of Sĩ Tử. Update Sĩ Tử, then restore it."
)
CLASHES = gettext_noop(
    "This backup does not fit the records here; "
    "another school may now have its name or one of its usernames. "
    "Nothing was changed."
)


@dataclass(frozen=True)
class Manifest:
    format: int
    made_at: str
    whole: bool  # the installation, and not one school taken out of it
    schools: list[int]
    has_operator: bool
    migrations: list[list[str]]
    tables: dict[str, dict[str, Any]]  # name -> columns, rows, sha256

    @property
    def only_school(self) -> int | None:
        """The school to which everything in the file belongs, if there is one."""
        return self.schools[0] if len(self.schools) == 1 and not self.has_operator else None


def write(file: IO[bytes], school: int | None = None, report: Report = report_nothing) -> Manifest:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive, tables.snapshot():
        migrations = tables.that_matter(schema.applied())
        by_name = {table.name: table for table in tables.after(migrations)}
        total_rows = sum(table.rows(school).count() for table in by_name.values())
        progress = _Progress(report, gettext_noop("Writing the backup"), total_rows)
        written = {}
        for name, table in by_name.items():
            written[name] = _write_table(archive, table, progress.counting(table.lines(school)))
        manifest = Manifest(
            format=FORMAT,
            made_at=timezone.now().isoformat(),
            whole=school is None,
            schools=list(by_name[tables.SCHOOL].rows(school).values_list("pk", flat=True)),
            has_operator=by_name["students.user"].rows(school).filter(role=Role.OPERATOR).exists(),
            migrations=sorted(map(list, migrations)),
            tables=written,
        )
        text = json.dumps(asdict(manifest), indent=1).encode()
        archive.writestr("manifest.json", text)
        archive.writestr("signature", _sign(text))
    return manifest


@dataclass
class _Progress:
    report: Report
    step: str
    total_rows: int
    rows_done: int = 0

    def counting(self, lines: Iterator[bytes]) -> Iterator[bytes]:
        for line in lines:
            if self.rows_done % ROWS_PER_REPORT == 0:
                self.report(100 * self.rows_done / max(self.total_rows, 1), self.step)
            self.rows_done += 1
            yield line


def _write_table(archive: ZipFile, table: DatabaseTable, lines: Iterator[bytes]) -> dict[str, Any]:
    digest, count = hashlib.sha256(), 0
    with BufferedWriter(archive.open(f"{table.name}.jsonl", "w", force_zip64=True)) as member:
        for line in lines:
            member.write(line)
            digest.update(line)
            count += 1
    return {"columns": table.columns, "rows": count, "sha256": digest.hexdigest()}


def _sign(manifest: bytes) -> str:
    return salted_hmac("backup", manifest, algorithm="sha256").hexdigest()


class Archive:
    """A backup file whose manifest has been read and checked."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._open() as archive:
            unpacked_size = sum(member.file_size for member in archive.infolist())
            if unpacked_size > _SMALL + MAX_EXPANSION * path.stat().st_size:
                raise InputError(DAMAGED)
            text = archive.read("manifest.json")
            self.made_here = constant_time_compare(archive.read("signature"), _sign(text))
            if json.loads(text)["format"] > FORMAT:
                raise InputError(TOO_NEW)
            self.manifest = Manifest(**json.loads(text))
            self.made_at = timezone.localtime(datetime.fromisoformat(self.manifest.made_at))
            self.schools = set(self.manifest.schools)
            self.school_names = self._school_names(archive)
            self.student_count = int(self.manifest.tables["students.student"]["rows"])
            self.migrations = tables.that_matter(
                (app, name) for app, name in self.manifest.migrations
            )
        if not self.migrations <= schema.shipped():
            raise InputError(TOO_NEW)

    def load(self, report: Report = report_nothing) -> None:
        """Insert every row, inside the caller's transaction, into tables of the same version."""
        expected = tables.after(self.migrations)
        try:
            with self._open() as archive:
                found = {name: table["columns"] for name, table in self.manifest.tables.items()}
                if found != {table.name: table.columns for table in expected}:
                    raise InputError(DAMAGED)
                total_rows = sum(table["rows"] for table in self.manifest.tables.values())
                progress = _Progress(report, gettext_noop("Putting the records back"), total_rows)
                for table in expected:
                    table.insert(progress.counting(self._lines(archive, table)))
            connection.check_constraints()
        except IntegrityError as error:
            raise InputError(CLASHES if self.made_here else DAMAGED) from error

    def _school_names(self, archive: ZipFile) -> list[str]:
        column = self.manifest.tables[tables.SCHOOL]["columns"].index("name")
        return [
            str(json.loads(line)[column])
            for line in archive.read(f"{tables.SCHOOL}.jsonl").splitlines()
        ]

    def _lines(self, archive: ZipFile, table: DatabaseTable) -> Iterator[bytes]:
        digest = hashlib.sha256()
        with BufferedReader(archive.open(f"{table.name}.jsonl")) as member:  # type: ignore[type-var]
            for line in member:
                digest.update(line)
                yield line
        if digest.hexdigest() != self.manifest.tables[table.name]["sha256"]:
            raise InputError(DAMAGED)

    @contextmanager
    def _open(self) -> Iterator[ZipFile]:
        broken_zip = (BadZipFile, zlib.error, EOFError, RuntimeError, OSError)
        broken_rows = (
            LookupError,
            TypeError,
            ValueError,
            AttributeError,
            OverflowError,
            ValidationError,
            DataError,
        )
        with self.path.open("rb") as file:
            try:
                with ZipFile(file) as archive:
                    yield archive
            except (*broken_zip, *broken_rows) as error:
                raise InputError(DAMAGED) from error
