"""The folder of kept backups. A file's name says when and why it was made, and whose it is."""

import os
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import datetime
from pathlib import Path
from typing import IO, NamedTuple

from django.conf import settings
from django.db import DatabaseError, models, transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from students.core.messages import InputError, Report, gettext_noop, report_nothing
from students.operations.backups import archive, encryption
from students.operations.models import LastDone

_STAMP = "%Y%m%d-%H%M%S-%f"
_UNFINISHED = "situ-unfinished-"
_CANNOT_WRITE = gettext_noop(
    "No backup could be written to %(folder)s (%(reason)s). The disk may be full or unplugged. "
    "Nothing was changed."
)
_LATEST = "any backup"
_LEFT_OVER_AFTER = 3600  # seconds


class BackupReason(models.TextChoices):
    DAILY = "daily", _("Daily backup")
    MANUAL = "manual", _("Made on request")
    MIGRATION = "update", _("Before an update")
    RESTORE = "restore", _("Before a restore")
    UPLOADED = "uploaded", _("Restore from a file")  # waits only for the admin's word


_NAME = re.compile(
    rf"situ-(\d{{8}}-\d{{6}}-\d{{6}})-({'|'.join(BackupReason.values)})(?:-school(\d+))?\.zip"
)


class KeptBackup(NamedTuple):
    path: Path
    made_at: datetime
    reason: BackupReason
    school: int | None  # set if the file holds this school's records and no one else's

    @property
    def is_uploaded(self) -> bool:
        return self.reason == BackupReason.UPLOADED

    def discard_if_uploaded(self) -> None:
        if self.is_uploaded:
            self.path.unlink(missing_ok=True)


def keep(reason: BackupReason, school: int | None = None, report: Report = report_nothing) -> Path:
    path = add(reason, school, report)
    prune()
    # Before a migration, the table that holds the note may not exist yet.
    if school is None and reason != BackupReason.MIGRATION:
        _note_backup()
    return path


def add(reason: BackupReason, school: int | None, report: Report = report_nothing) -> Path:
    with _explained(settings.BACKUP_DIR), _unfinished(_folder()) as file:
        manifest = archive.write(file, school, report)
        return _finish(file, _new_path(reason, manifest.only_school))


def take_in(content: Iterable[bytes], school: int | None) -> Path:
    """A backup from elsewhere, kept only until it is restored.

    `school` is that of the admin who brought it.
    """
    with _explained(settings.BACKUP_DIR), _unfinished(_folder()) as file:
        file.writelines(content)
        return _finish(file, _new_path(BackupReason.UPLOADED, school))


def temporary_path(name: str) -> Path:
    """In the one folder that workers and web processes share. If left behind, it is cleared."""
    return settings.BACKUP_DIR / f"{_UNFINISHED}{name}"


def clear_leftovers() -> None:
    """Files that a killed process left unfinished, and uploads that nobody went on to restore."""
    uploaded = [kept.path for kept in listing() if kept.is_uploaded]
    for left in (*uploaded, *settings.BACKUP_DIR.glob(f"{_UNFINISHED}*")):
        with suppress(OSError):
            if left.stat().st_mtime < time.time() - _LEFT_OVER_AFTER:
                left.unlink()


def check_folder() -> None:
    """Raises InputError if a backup could not be written now."""
    with _explained(settings.BACKUP_DIR), _unfinished(_folder()) as file:
        file.write(b"test")


def prune() -> None:
    """Each kind has its own limit, so that a run of restores cannot push out the daily backups."""
    seen: Counter[tuple[BackupReason, int | None]] = Counter()
    for kept in listing():
        seen[kept.reason, kept.school] += 1
        if seen[kept.reason, kept.school] > settings.BACKUPS_KEPT:
            with suppress(OSError):  # on Windows, while someone downloads it
                kept.path.unlink()


def save_as(path: Path, school: int | None = None, passphrase: str = "") -> Path:
    with _explained(path.parent), _unfinished(path.parent) as file:
        with encryption.encrypting(file, passphrase) if passphrase else nullcontext(file) as target:
            archive.write(target, school)
        _finish(file, path)
    if school is None:
        _note_backup()
    return path


def listing() -> list[KeptBackup]:
    """Newest first."""
    names = sorted((path.name for path in settings.BACKUP_DIR.glob("situ-*.zip")), reverse=True)
    return [kept for kept in map(named, names) if kept]


def named(name: str) -> KeptBackup | None:
    """What a file of that name would be, whether it exists or not."""
    if parts := _NAME.fullmatch(name):
        with suppress(ValueError):  # no such date
            made_at = timezone.make_aware(datetime.strptime(parts[1], _STAMP))
            return KeptBackup(
                settings.BACKUP_DIR / name,
                made_at,
                BackupReason(parts[2]),
                int(parts[3]) if parts[3] else None,
            )
    return None


def last_backup_at() -> datetime | None:
    """Of the whole installation, by any machine."""
    return LastDone.objects.filter(name=_LATEST).values_list("done_at", flat=True).first()


def _note_backup() -> None:
    # A database on a full disk can still be backed up.
    with suppress(DatabaseError), transaction.atomic():
        LastDone.objects.update_or_create(name=_LATEST, defaults={"done_at": timezone.now()})


def _folder() -> Path:
    settings.BACKUP_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    clear_leftovers()
    return settings.BACKUP_DIR


def _new_path(reason: BackupReason, school: int | None) -> Path:
    stamp = timezone.localtime().strftime(_STAMP)
    owner = f"-school{school}" if school else ""
    return settings.BACKUP_DIR / f"situ-{stamp}-{reason.value}{owner}.zip"


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(_CANNOT_WRITE, folder=str(folder), reason=error.strerror) from error


@contextmanager
def _unfinished(folder: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that has no backup's name until it is whole."""
    file = tempfile.NamedTemporaryFile(dir=folder, prefix=_UNFINISHED, delete=False)  # noqa: SIM115
    try:
        with file:
            yield file
    finally:
        Path(file.name).unlink(missing_ok=True)


def _finish(file: IO[bytes], path: Path) -> Path:
    file.flush()
    os.fsync(file.fileno())
    file.close()
    return Path(file.name).replace(path)
