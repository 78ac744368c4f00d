"""Reading and changing a school's catalogue.

Its layers are the built-in catalogue, then the shared rows, then the school's own.
"""

import secrets
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from sys import intern
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.db.models import F, Q, QuerySet

from predictions.catalogue import built_in
from predictions.catalogue.models import (
    HiddenCutoff,
    Move,
    Revision,
    StoredBand,
    StoredCorrection,
    StoredCutoff,
)
from predictions.catalogue.snapshot import Catalogue
from predictions.catalogue.types import Band, Cutoff, Hidden, InstitutionCorrection
from students.core.queries import batches
from students.models import School
from students.periods import coming_exam_year
from students.signals import announce_change
from students.uploads.models import Upload

if TYPE_CHECKING:  # the reader is slow to import, and pages have no use for it
    from predictions.catalogue.reader.findings import Findings

MOST_SNAPSHOTS = 8  # each keeps a few MiB of the arrays that chances are worked out with
BAND_COLUMNS = ("year", "university_code", "certificate", "minimum", "mark", "bonus", "source")

Tokens = tuple[str | None, str | None]  # of the shared rows, and of the school's own

# By school and exam year, the latest version only, and the least recently used first.
snapshots: dict[tuple[int | None, int], tuple[Tokens, Catalogue]] = {}
# A class that signs in together should wait for one snapshot, not build forty.
building = threading.RLock()


def catalogue_for(school_id: int | None, exam_year: int) -> Catalogue:
    """Costs one small query while nothing has changed.

    Schools that changed nothing share one snapshot.
    """
    revisions: dict[int | None, str] = dict(
        Revision.objects.filter(seen_by(school_id)).order_by("pk").values_list("school", "token")
    )
    owner = school_id if school_id in revisions else None
    tokens = (revisions.get(None), revisions.get(owner))
    with building:
        if not revisions:
            return built_in.catalogue(exam_year)
        made_for, catalogue = snapshots.pop((owner, exam_year), (None, None))
        if catalogue is None or made_for != tokens:
            catalogue = with_moves(build_for(owner, exam_year), owner)
        snapshots[owner, exam_year] = tokens, catalogue
        if len(snapshots) > MOST_SNAPSHOTS:
            del snapshots[next(iter(snapshots))]
        return catalogue


def whole_catalogue(school_id: int | None) -> Catalogue:
    """With every year, for browsing and editing.

    Nearly always the snapshot that this year's advice uses.
    """
    current = catalogue_for(school_id, coming_exam_year())
    return (
        current
        if current.newest_year < current.exam_year
        else catalogue_for(school_id, current.newest_year + 1)
    )


def build_for(school_id: int | None, exam_year: int, incoming: Sequence[Cutoff] = ()) -> Catalogue:
    """From the database as it is now, even in mid-change, as if `incoming` were imported."""
    from predictions.catalogue import (
        overlay,  # linking is slow to import, and an unchanged catalogue needs none
    )

    with building:
        base = built_in.catalogue(exam_year)
    rows, bands = [*stored_cutoffs(school_id), *incoming], bands_of(school_id)
    hidden = list(
        map(
            Hidden._make, HiddenCutoff.objects.filter(school=school_id).values_list(*Hidden._fields)
        )
    )
    corrections = [
        one.correction() for one in StoredCorrection.objects.filter(school=school_id).order_by("pk")
    ]
    if not (rows or bands or hidden or corrections):
        return base
    return overlay.build(rows, exam_year, bands, base, hidden, corrections)


def with_moves(catalogue: Catalogue, school_id: int | None) -> Catalogue:
    moves = tuple(
        Move.objects.filter(school=school_id).order_by("pk").values_list("old_key", "new_key")
    )
    return replace(catalogue, moves=moves) if moves else catalogue


def rows_behind(school_id: int, university_codes: Iterable[str]) -> list[Cutoff]:
    """The built-in rows of these institutions, then every stored row, hidden or not."""
    rows: list[Cutoff] = []
    for code in set(university_codes):
        for record in built_in.records().get(code, ()):
            rows += record.rows
    return rows + stored_cutoffs(school_id)


def stored_cutoffs(school_id: int | None) -> list[Cutoff]:
    """The shared ones, then the school's own."""
    shared = shared_cutoffs(*Revision.objects.filter(school=None).values_list("token", flat=True))
    return [*shared, *(cutoffs_owned_by(school_id) if school_id else ())]


@lru_cache(maxsize=1)
def shared_cutoffs(*_tokens: str) -> tuple[Cutoff, ...]:
    return tuple(cutoffs_owned_by(None))


def cutoffs_owned_by(school_id: int | None) -> Iterator[Cutoff]:
    stored = StoredCutoff.objects.filter(school=school_id).order_by("pk")
    return map(cutoff_from, stored.values_list(*Cutoff._fields).iterator())


def uploads_behind(school: School, rows: Sequence[Cutoff]) -> dict[str, Upload]:
    """By fingerprint, the latest of the school's imports that gave each of these rows."""
    alike = StoredCutoff.objects.filter(
        school=school, programme_name__in={row.programme_name for row in rows}
    )
    found = list(alike.exclude(upload=None).order_by("pk").values_list("upload", *Cutoff._fields))
    uploads = Upload.objects.only("pk").in_bulk({upload for upload, *_ in found})
    return {cutoff_from(columns).fingerprint: uploads[upload] for upload, *columns in found}


def hidden_in(school_id: int | None) -> set[str]:
    return set(HiddenCutoff.objects.filter(school=school_id).values_list("fingerprint", flat=True))


def bands_of(school_id: int | None) -> list[Band]:
    """The imported ones.

    A later import replaces a table as a whole, since its bands may begin at other scores.
    """
    tables: dict[object, dict[object, list[Band]]] = defaultdict(lambda: defaultdict(list))
    stored = StoredBand.objects.filter(seen_by(school_id)).order_by(
        F("school").asc(nulls_first=True), "pk"
    )
    for school, upload, *columns in stored.values_list("school", "upload", *BAND_COLUMNS):
        band = Band(*columns)
        tables[band.table][school, upload].append(band)
    bands = []
    for versions in tables.values():
        bands += list(versions.values())[-1]
    return bands


def add(school: School | None, cutoffs: Iterable[Cutoff], upload: Upload | None = None) -> None:
    with changing(school):
        for batch in batches(cutoffs, 1000):  # so that few models are in memory at once
            StoredCutoff.objects.bulk_create(
                StoredCutoff(school=school, upload=upload, **row._asdict()) for row in batch
            )


def add_bands(school: School | None, bands: Iterable[Band], upload: Upload | None = None) -> None:
    stored = []
    for band in bands:
        stored.append(
            StoredBand(
                school=school, upload=upload, **{name: getattr(band, name) for name in BAND_COLUMNS}
            )
        )
    with changing(school):
        StoredBand.objects.bulk_create(stored)


def add_corrections(
    school: School, corrections: Iterable[InstitutionCorrection], upload: Upload | None = None
) -> None:
    with changing(school):
        StoredCorrection.objects.bulk_create(
            StoredCorrection.of(one, school, upload) for one in corrections
        )


def share(found: "Findings") -> None:
    """Add rows for every school.

    One that is there already moves to the end, so that the last import wins.
    """
    with transaction.atomic():
        unshare(found)
        add(None, found.cutoffs)
        add_bands(None, found.bands)


def unshare(found: "Findings") -> int:
    """Returns how many shared rows it took away."""
    with changing(None):
        count = delete_cutoffs(StoredCutoff.objects.filter(school=None), found.cutoffs)
        for year, code, certificate in {band.table for band in found.bands}:
            table = StoredBand.objects.filter(
                school=None, year=year, university_code=code, certificate=certificate
            )
            count += table.delete()[0]
    return count


def delete_cutoffs(stored: QuerySet[StoredCutoff], rows: Iterable[Cutoff]) -> int:
    """Delete those of the stored rows that say the same as any of these."""
    unwanted = {row.fingerprint for row in rows}
    listed = stored.values_list("pk", *Cutoff._fields).iterator()
    doomed = [pk for pk, *columns in listed if cutoff_from(columns).fingerprint in unwanted]
    return sum(StoredCutoff.objects.filter(pk__in=batch).delete()[0] for batch in batches(doomed))


@contextmanager
def changing(school: School | None) -> Iterator[None]:
    """Every write goes through here, so that each process notices it."""
    with transaction.atomic():
        yield
        token = secrets.token_hex(16)
        if not Revision.objects.filter(school=school).update(token=token):
            Revision.objects.create(school=school, token=token)
        for each in [school] if school else School.objects.order_by("pk"):
            announce_change(each, marks=False)


def seen_by(school_id: int | None) -> Q:
    return Q(school=None) | Q(school=school_id)


def cutoff_from(columns: Sequence[Any]) -> Cutoff:
    """Names and sources repeat thousands of times, so one copy of each is kept."""
    row: list[Any] = [intern(value) if isinstance(value, str) else value for value in columns]
    for position in map(Cutoff._fields.index, ("combinations", "doubled")):
        row[position] = tuple(map(intern, row[position]))
    return Cutoff(*row)
