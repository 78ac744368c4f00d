"""Institutions, trades and fees through the flow of preview, commit and undo."""

from collections.abc import Sequence
from typing import Any

from django.http import QueryDict

from predictions.catalogue import services, store
from predictions.catalogue.forms import InstitutionAnswersForm
from predictions.catalogue.identity import key_of
from predictions.catalogue.reader import institutions
from predictions.catalogue.reader.context import TableContext
from predictions.catalogue.reader.institutions import InstitutionFindings
from predictions.catalogue.snapshot import Catalogue
from predictions.catalogue.types import OWNERSHIP_NAMES, Fee, InstitutionCorrection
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
    gettext_noop("Province"),
    gettext_noop("Public or private"),
    gettext_noop("Website"),
    gettext_noop("Fee, million a year"),
    gettext_noop("Replaces"),
)


class InstitutionImporter(Importer):
    title = gettext_noop("Institutions and fees")
    roles = COUNSELORS
    home = "catalogue:institutions"
    template = "catalogue/preview.html"
    vocabulary = institutions.VOCABULARY

    def read(self, upload: Upload, files: Sequence[File], report: Report) -> InstitutionFindings:
        catalogue = store.whole_catalogue(upload.school_id)
        return institutions.read(
            files, TableContext(**upload.options), catalogue, mapping_for(upload)
        )

    def plan(self, upload: Upload, reading: InstitutionFindings) -> Plan:
        catalogue = store.whole_catalogue(upload.school_id)
        corrections = list(
            dict.fromkeys(
                filter(None, (what_is_new(one, catalogue) for one in reading.corrections))
            )
        )
        trades = {key_of(trade): trade for trade in reading.cutoffs}
        names = {key: trade.programme_name for key, trade in trades.items()}
        rows = [described(one, catalogue, names) for one in corrections]
        priced = {one.programme_key for one in corrections}
        for key, trade in trades.items():
            if key not in priced:
                rows.append([trade.university_name, trade.programme_name, "", "", "", "", ""])

        def save() -> Any:
            store.add_corrections(upload.school, corrections, upload)
            store.add(upload.school, trades.values(), upload)

        added = {one.university_code for one in corrections} - catalogue.universities.keys()
        counts = {
            gettext_noop("New institutions"): len(added),
            gettext_noop("New programmes"): len(trades),
            gettext_noop("Fees"): sum(one.fee is not None for one in corrections),
            gettext_noop("Skipped rows"): len(reading.skipped),
        }
        return Plan(save if rows else None, counts, reading.report(), COLUMNS, rows)

    def undo(self, upload: Upload, record: Any) -> None:
        services.remove_upload(upload)

    def form(self, upload: Upload, data: QueryDict | None) -> InstitutionAnswersForm:
        initial = upload.options | suggested_answers(upload)
        return InstitutionAnswersForm(
            data, initial=initial, catalogue=store.whole_catalogue(upload.school_id)
        )


def what_is_new(
    correction: InstitutionCorrection, catalogue: Catalogue
) -> InstitutionCorrection | None:
    """Only what differs, so that an export with one cell changed changes one thing."""
    known = catalogue.universities.get(correction.university_code)
    if known is None:
        return correction
    old_fee = fee_before(correction, catalogue)
    new = correction._replace(
        province="" if correction.province == known.province else correction.province,
        ownership="" if correction.ownership == known.ownership else correction.ownership,
        website="" if correction.website == known.website else correction.website,
        fee=None if correction.fee and correction.fee.says_the_same_as(old_fee) else correction.fee,
    )
    return new if new.province or new.ownership or new.website or new.fee else None


def fee_before(correction: InstitutionCorrection, catalogue: Catalogue) -> Fee | None:
    if correction.programme_key:
        programme = catalogue.get(correction.programme_key)
        return programme.fee if programme else None
    university = catalogue.universities.get(correction.university_code)
    return university.fee if university else None


def described(
    correction: InstitutionCorrection, catalogue: Catalogue, trades: dict[str, str]
) -> list[Cell]:
    university = catalogue.universities.get(correction.university_code)
    programme = catalogue.get(correction.programme_key)
    return [
        university.name if university else correction.university_name,
        programme.name if programme else trades.get(correction.programme_key, ""),
        correction.province,
        correction.ownership and Message(OWNERSHIP_NAMES[correction.ownership]),
        correction.website,
        fee_cell(correction.fee),
        fee_cell(fee_before(correction, catalogue)) if correction.fee else "",
    ]


def fee_cell(fee: Fee | None) -> Cell:
    if fee is None:
        return ""
    template = "%(low)s (%(year)s)" if fee.low == fee.high else "%(low)s–%(high)s (%(year)s)"
    return Message(template, {"low": fee.low, "high": fee.high, "year": fee.school_year or "?"})
