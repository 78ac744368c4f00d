"""Cut-offs and certificate tables through the flow of preview, commit and undo."""

from collections.abc import Sequence
from typing import Any

from django.http import QueryDict

from predictions.catalogue import services, store
from predictions.catalogue.diff import CutoffChange, changes
from predictions.catalogue.forms import AnswersForm
from predictions.catalogue.methods import CERTIFICATE_NAMES, METHOD_NAMES
from predictions.catalogue.reader import reading
from predictions.catalogue.reader.context import TableContext
from predictions.catalogue.reader.findings import Findings
from predictions.catalogue.types import Band
from students.access import COUNSELORS
from students.core.messages import Message, Report, gettext_noop
from students.grades.column_mapping import mapping_for
from students.tables.grids import File
from students.uploads.importers import Cell, Importer, Plan
from students.uploads.models import Upload
from students.uploads.suggestions import suggested_answers

COLUMNS = (
    gettext_noop("University"),
    gettext_noop("Programme"),
    gettext_noop("Year"),
    gettext_noop("Admission method"),
    gettext_noop("Combinations"),
    gettext_noop("Cut-off"),
    gettext_noop("Out of"),
    gettext_noop("Replaces"),
)
BAND_COLUMNS = (
    gettext_noop("University"),
    gettext_noop("Certificate"),
    gettext_noop("Year"),
    gettext_noop("From this score"),
    gettext_noop("Converted mark"),
    gettext_noop("Bonus points"),
)
STAY_HIDDEN = gettext_noop(
    "Rows that were changed or deleted by hand stay as you left them: %(count)s."
)


class CutoffImporter(Importer):
    title = gettext_noop("Cut-off data")
    roles = COUNSELORS
    home = "catalogue:data"
    template = "catalogue/preview.html"
    accept = f"{Importer.accept},.json"
    vocabulary = reading.VOCABULARY

    def read(self, upload: Upload, files: Sequence[File], report: Report) -> Findings:
        known = store.whole_catalogue(upload.school_id).universities
        return reading.read(files, TableContext(**upload.options), known, mapping_for(upload))

    def plan(self, upload: Upload, reading: Findings) -> Plan:
        catalogue = store.whole_catalogue(upload.school_id)
        hidden = store.hidden_in(upload.school_id)
        shown = [row for row in reading.cutoffs if row.fingerprint not in hidden]
        year = max([catalogue.exam_year, *(row.year + 1 for row in shown)])
        before = store.build_for(upload.school_id, year)
        after = store.build_for(upload.school_id, year, shown)
        found = list(changes(before, after, shown))
        known_bands = [*catalogue.bands, *store.bands_of(upload.school_id)]
        bands = [] if _tables(reading.bands) <= _tables(known_bands) else reading.bands
        kept_out = len(reading.cutoffs) - len(shown)

        def save() -> Any:
            # Unchanged rows too, so that undoing an earlier import takes nothing from this one.
            store.add(upload.school, reading.cutoffs, upload)
            store.add_bands(upload.school, reading.bands, upload)

        return Plan(
            store=save if found or bands else None,
            counts=_counts(reading, found, bands),
            problems=([Message(STAY_HIDDEN, {"count": kept_out})] if kept_out else [])
            + reading.report(),
            columns=COLUMNS,
            rows=[_described(change) for change in sorted(found, key=_changed_scores_first)],
            detail={"band_columns": BAND_COLUMNS, "bands": list(map(_described_band, bands))},
        )

    def undo(self, upload: Upload, record: Any) -> None:
        services.remove_upload(upload)

    def form(self, upload: Upload, data: QueryDict | None) -> AnswersForm:
        initial = upload.options | suggested_answers(upload)
        return AnswersForm(data, initial=initial, catalogue=store.whole_catalogue(upload.school_id))


def _tables(bands: list[Band]) -> set[frozenset[tuple[object, ...]]]:
    tables: dict[object, set[tuple[object, ...]]] = {}
    for band in bands:
        tables.setdefault(band.table, set()).add((*band.table, band.minimum, band.mark, band.bonus))
    return set(map(frozenset, tables.values()))


def _counts(reading: Findings, found: list[CutoffChange], bands: list[Band]) -> dict[str, int]:
    replacing = sum(change.replaces is not None for change in found)
    cutoffs = {
        gettext_noop("New programmes"): len(
            {change.programme for change in found if not change.known_programme}
        ),
        gettext_noop("New cut-offs"): len(found) - replacing,
        gettext_noop("Changed cut-offs"): replacing,
        gettext_noop("Already known"): len(reading.cutoffs) - len(found),
    }
    certificates = {gettext_noop("Certificate bands"): len(bands)}
    skipped = {gettext_noop("Skipped rows"): len(reading.skipped)}
    return (cutoffs if reading.cutoffs else {}) | (certificates if reading.bands else {}) | skipped


def _changed_scores_first(change: CutoffChange) -> int:
    return 1 if change.replaces is None else 0 if change.replaces.score != change.row.score else 2


def _described(change: CutoffChange) -> list[Cell]:
    row, programme = change.row, change.programme
    scale: Cell = row.scale or (row.score and Message(gettext_noop("unclear")))
    method, combinations = Message(METHOD_NAMES[row.method]), ", ".join(row.combinations)
    old: Cell = change.replaces and change.replaces.score
    if change.replaces and old == row.score:
        old = Message(gettext_noop("the same score, with other details"))
    return [
        programme.university.name,
        programme.name,
        str(row.year),
        method,
        combinations,
        row.score,
        scale,
        old,
    ]


def _described_band(band: Band) -> list[Cell]:
    name = CERTIFICATE_NAMES[band.certificate]
    return [band.university_code, name, str(band.year), band.minimum, band.mark, band.bonus]
