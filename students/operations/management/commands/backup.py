import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils import timezone

from students import audit
from students.commands import SituCommand, find_school
from students.messages import InputError, Message, gettext_noop
from students.models import School
from students.operations.backups import shelf
from students.operations.backups.archive import Archive


class Command(SituCommand):
    help = "Write a backup, while the application runs or not, and print its path."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", help="Default: a new file in the backups folder.")
        parser.add_argument("--school", help="Only this school's records.")

    def handle(self, file: str | None, school: str | None, **options: Any) -> None:
        schools = [find_school(school)] if school else list(School.objects.all())
        scope = schools[0].pk if school else None
        path = shelf.save_as(_target(file), scope) if file else shelf.keep(shelf.Reason.MANUAL, scope)
        self.stdout.write(str(path))
        for saved in schools:
            audit.record(saved, None, audit.Action.BACKUP, Message(gettext_noop("Made a backup")))


def _target(typed: str) -> Path:
    file = Path(typed)
    if file.is_dir() or typed.endswith(("/", os.sep)):  # a missing folder, such as an unplugged drive, is refused
        return file / f"situ-{timezone.localtime():%Y%m%d-%H%M%S}.zip"
    if file.exists() and not _may_replace(file):
        raise CommandError(f"{file} exists and is not a backup. Choose another name.")
    return file


def _may_replace(file: Path) -> bool:
    with suppress(InputError):
        return file.is_file() and bool(file.stat().st_size == 0 or Archive(file))
    return False
