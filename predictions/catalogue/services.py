"""A school's own changes: edits by hand, and taking an import back.

Wishes follow their programme through both.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations

from django.db.models import QuerySet

from predictions.catalogue import built_in, overlay, store
from predictions.catalogue.identity import key_of
from predictions.catalogue.models import (
    HiddenCutoff,
    Move,
    StoredBand,
    StoredCorrection,
    StoredCutoff,
)
from predictions.catalogue.types import Cutoff, InstitutionCorrection, Programme, University
from students.core import audit
from students.core.messages import Message, gettext_noop
from students.models import School, User
from students.uploads.models import Upload


def add_by_hand(school: School, user: User, row: Cutoff) -> None:
    with store.changing(school):
        add_row(school, row)
        record_edit(school, user, gettext_noop("Added a cut-off: %(programme)s, %(year)s"), row)


def change_by_hand(
    school: School, user: User, programme: Programme, old: Cutoff, new: Cutoff | None
) -> None:
    """Replace a cut-off, or delete it if there is no new one.

    The rows that it had overridden go with it.
    """
    exam_year = store.whole_catalogue(school.pk).exam_year
    gone = shown_rows_about(school, programme, old)
    uploads = store.uploads_behind(school, gone)
    # A row that goes may also have spoken for other combinations.
    origins = {row.figure: row for row in gone}
    rest = [
        row
        for row in programme.cutoffs
        if row != old and row.figure in origins and was_part_of(row, gone)
    ]
    origin = origins.get(old.figure, old)
    with store.changing(school):
        take_away(school, programme, gone, origin)
        for row in rest:
            add_row(
                school,
                row,
                uploads.get(origins[row.figure].fingerprint) or uploads.get(origin.fingerprint),
            )
        if new:
            add_row(school, new)
            record_edit(
                school, user, gettext_noop("Changed a cut-off: %(programme)s, %(year)s"), old
            )
        else:
            record_edit(
                school, user, gettext_noop("Deleted a cut-off: %(programme)s, %(year)s"), old
            )
        redirect_lost_keys(school, exam_year, [programme], successor=key_of(new) if new else None)


def restore_hidden(school: School, user: User) -> None:
    with store.changing(school):
        HiddenCutoff.objects.filter(school=school).delete()
        audit.record(
            school, user, audit.Action.EDIT, Message(gettext_noop("Restored the deleted cut-offs"))
        )


def correct_by_hand(
    school: School, user: User, correction: InstitutionCorrection, name: str
) -> None:
    with store.changing(school):
        store.add_corrections(school, [correction])
        what = Message(gettext_noop("Changed the details or fee of %(name)s"), {"name": name})
        audit.record(school, user, audit.Action.EDIT, what)


def take_back_corrections(
    school: School, user: User, university: University, programme: Programme | None
) -> None:
    name = f"{university.name}, {programme.name}" if programme else university.name
    with store.changing(school):
        typed_in(school, university.code, programme.aliases if programme else [""]).delete()
        what = Message(gettext_noop("Took back the changes to %(name)s"), {"name": name})
        audit.record(school, user, audit.Action.UNDO, what)


def typed_in(
    school: School, university_code: str, keys: Sequence[str] = ("",)
) -> QuerySet[StoredCorrection]:
    """The corrections made by hand to an institution, or to the programme with these keys."""
    by_hand = StoredCorrection.objects.filter(school=school, upload=None)
    return by_hand.filter(university_code=university_code, programme_key__in=keys)


def remove_upload(upload: Upload) -> None:
    before = store.whole_catalogue(upload.school_id)
    with store.changing(upload.school):
        guess_missing_causes(upload.school, before.exam_year)
        for model in (StoredCutoff, StoredBand, StoredCorrection):
            model.objects.filter(upload=upload).delete()
        show_what_lost_rows_hid(upload.school)
        touched = [
            programme
            for programme in before.programmes
            if programme.university.code in before.changed
        ]
        redirect_lost_keys(upload.school, before.exam_year, touched)


def shown_rows_about(school: School, programme: Programme, cutoff: Cutoff) -> list[Cutoff]:
    """The programme's rows about this cut-off that are not hidden yet, overridden ones too."""
    hidden = store.hidden_in(school.pk)
    found = []
    for row in store.rows_behind(school.pk, [programme.university.code]):
        if (
            row.overlaps(cutoff)
            and key_of(row) in programme.aliases
            and row.fingerprint not in hidden
        ):
            found.append(row)
    return found


def was_part_of(row: Cutoff, gone: list[Cutoff]) -> bool:
    return any(row.overlaps(other) for other in gone)


def add_row(school: School, row: Cutoff, upload: Upload | None = None) -> None:
    HiddenCutoff.objects.filter(school=school, fingerprint=row.fingerprint).delete()
    store.add(school, [row], upload)


def take_away(school: School, programme: Programme, rows: list[Cutoff], chosen: Cutoff) -> None:
    """What was typed in is deleted. Anything else is only hidden, and can be restored."""
    store.delete_cutoffs(StoredCutoff.objects.filter(school=school, upload=None), rows)
    code = programme.university.code
    left = {row.fingerprint for row in store.rows_behind(school.pk, [code]) if row in rows}
    cause = chosen.fingerprint if chosen.fingerprint in left else ""
    HiddenCutoff.objects.bulk_create(
        HiddenCutoff(school=school, university_code=code, fingerprint=one, because_of=cause)
        for one in left
    )


def rows_that_may_be_hidden(school: School) -> list[Cutoff]:
    codes = HiddenCutoff.objects.filter(school=school).values_list("university_code", flat=True)
    return store.rows_behind(school.pk, codes) if codes else []


def count_hidden(school: School) -> int:
    return len(
        store.hidden_in(school.pk) & {row.fingerprint for row in rows_that_may_be_hidden(school)}
    )


def show_what_lost_rows_hid(school: School) -> None:
    """Deleting an imported row hides the rows beneath it only while that import stands."""
    present = {row.fingerprint for row in rows_that_may_be_hidden(school)}
    for one in HiddenCutoff.objects.filter(school=school):
        if one.fingerprint not in present or (one.because_of and one.because_of not in present):
            one.delete()


def guess_missing_causes(school: School, exam_year: int) -> None:
    """Of two hidden rows about one cut-off, the later is taken to be the one that was deleted."""
    unexplained = {
        one.fingerprint: one for one in HiddenCutoff.objects.filter(school=school, because_of=None)
    }
    if not unexplained:
        return
    catalogue = overlay.build(
        store.stored_cutoffs(school.pk), exam_year, base=built_in.catalogue(exam_year)
    )
    rows = [row for row in rows_that_may_be_hidden(school) if row.fingerprint in unexplained]
    for earlier, later in combinations(rows, 2):
        if later.overlaps(earlier) and catalogue.get(key_of(later)) is catalogue.get(
            key_of(earlier)
        ):
            unexplained[earlier.fingerprint].because_of = later.fingerprint
    for one in unexplained.values():
        one.because_of = one.because_of or one.fingerprint
    HiddenCutoff.objects.bulk_update(unexplained.values(), ["because_of"])


def redirect_lost_keys(
    school: School, exam_year: int, programmes: Iterable[Programme], successor: str | None = None
) -> None:
    """Point each key that has just lost its rows at what is left of its programme."""
    after = store.build_for(school.pk, exam_year)
    moves = []
    for programme in programmes:
        alive = [key for key in programme.aliases if after.listed_under(key)]
        if heir := alive[0] if alive else successor:
            moves += [
                Move(school=school, old_key=key, new_key=heir)
                for key in programme.aliases
                if key not in alive
            ]
    Move.objects.bulk_create(moves)


def record_edit(school: School, user: User, template: str, row: Cutoff) -> None:
    values = {"programme": f"{row.university_code} {row.programme_name}", "year": row.year}
    audit.record(school, user, audit.Action.EDIT, Message(template, values))
