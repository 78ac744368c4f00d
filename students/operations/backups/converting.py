"""Brings a backup up to date, or takes one school out of it, by way of an empty scratch database.

`restoring` runs this as a program: SOURCE TARGET [SCHOOL]. A refusal goes to standard output as a
Message.
"""

import gc
import json
import logging
import sys
from pathlib import Path

import django
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from students.core.disk import FULL_DISK, is_full_disk
from students.core.messages import InputError


def convert(source: Path, target: Path, school: int | None) -> None:
    from students.operations import schema  # models can be imported only after `django.setup`
    from students.operations.backups import archive, tables

    if schema.applied():
        raise SystemExit("This program runs only on an empty scratch database.")
    backup = archive.Archive(source)
    _migrate(backup.migrations)
    with transaction.atomic():
        # A migration may have added rows of its own.
        tables.empty(tables.after(backup.migrations), None)
        backup.load()
    _migrate(frozenset(schema.shipped()))
    with target.open("wb") as file:
        archive.write(file, school)


def _migrate(wanted: frozenset[tuple[str, str]]) -> None:
    """Forwards only: naming an applied migration as a target would undo those after it."""
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate(
        None, plan=[step for step in everything if (step[0].app_label, step[0].name) in wanted]
    )


def main(source: str, target: str, school: str = "") -> int:
    gc.set_threshold(100_000)  # migrations build models by the thousand, and few are garbage
    django.setup()
    try:
        convert(Path(source), Path(target), int(school) if school else None)
    except InputError as error:
        print(json.dumps(error.message.to_json()))
    except Exception as error:
        logging.exception("The backup could not be converted.")
        if is_full_disk(error):
            print(json.dumps(FULL_DISK.to_json()))
    else:
        return 0
    return 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
