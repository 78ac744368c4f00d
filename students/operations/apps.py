from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.core.management import CommandError
from django.core.signals import request_started
from django.db.models.signals import pre_migrate

from students.core.messages import InputError, gettext_noop

# Kinds of job
BACKUP = "backup"
DAILY_BACKUP = "daily_backup"
RESTORE = "restore"
TIDYING = "tidying"


class OperationsConfig(AppConfig):
    name = "students.operations"

    def ready(self) -> None:
        from students.core.jobs import runner
        from students.operations import disk_space, middleware

        chores = "students.operations.chores"
        runner.register(BACKUP, f"{chores}.back_up_on_request", gettext_noop("Backup on request"))
        runner.register(DAILY_BACKUP, f"{chores}.back_up_daily", gettext_noop("Daily backup"))
        runner.register(RESTORE, f"{self.name}.backups.restore_job.run", gettext_noop("Restore"))
        runner.register(TIDYING, f"{chores}.tidy", gettext_noop("Daily tidying"))
        request_started.connect(disk_space.draw)
        user_logged_in.connect(middleware.warn_staff)
        pre_migrate.connect(back_up_before_migrating, sender=self)


def back_up_before_migrating(plan: list[Any], **kwargs: Any) -> None:
    """If the backup fails, the migration does not start."""
    from students.operations import schema
    from students.operations.backups import storage

    if plan and schema.holds_a_school():
        try:
            storage.keep(storage.BackupReason.MIGRATION)
        except InputError as error:
            raise CommandError(error) from error
