from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.utils import timezone

from predictions.catalogue import store
from predictions.catalogue.methods import METHOD_NAMES
from predictions.catalogue.places import province_of
from predictions.catalogue.reader import reading
from predictions.catalogue.reader.context import TableContext
from students import years
from students.core import audit
from students.core.commands import SituCommand
from students.core.messages import Message, gettext_noop


class Command(SituCommand):
    help = (
        "Add cut-offs or certificate tables to the catalogue of every school. "
        "Options stand in for missing columns."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")
        parser.add_argument("--year", type=int)
        parser.add_argument("--university", default="", help="its code or its name")
        parser.add_argument("--province", default="")
        parser.add_argument("--method", default="", choices=list(METHOD_NAMES))
        parser.add_argument("--source", default="", help="by default, the file's name")
        parser.add_argument(
            "--remove", action="store_true", help="take away what these files added"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        found = reading.read_files(
            options["files"], _answers(options), store.whole_catalogue(None).universities
        )
        if options["remove"]:
            self._finish(
                audit.Action.UNDO,
                gettext_noop("Removed %(count)s shared rows."),
                count=store.unshare(found),
            )
            return
        store.share(found)
        for problem in found.report():
            self.stderr.write(str(problem))
        self._finish(
            audit.Action.IMPORT,
            gettext_noop(
                "Imported %(cutoffs)s cut-offs and %(bands)s certificate bands; "
                "skipped %(skipped)s rows."
            ),
            cutoffs=len(found.cutoffs),
            bands=len(found.bands),
            skipped=len(found.skipped),
        )

    def _finish(self, action: audit.Action, template: str, **counts: int) -> None:
        audit.record(None, None, action, summary := Message(template, counts))
        self.stderr.write(str(summary))


def _answers(options: dict[str, Any]) -> TableContext:
    allowed = years.of_cutoffs(timezone.localdate())
    if options["year"] is not None and options["year"] not in allowed:
        raise CommandError(f"--year must be from {allowed[0]} to {allowed[-1]}.")
    if options["province"] and not province_of(options["province"]):
        raise CommandError(f"There is no province named {options['province']!r}.")
    return TableContext(
        **{name: options[name] for name in ("year", "university", "province", "method", "source")}
    )
