"""Taking an import back, value by value, without disturbing what people and later imports have said since."""

from collections import defaultdict
from collections.abc import Sequence

from django.db import models
from django.db.models import Exists, OuterRef

from students.importing import relations, storage
from students.importing.matching.register import BLANK_DETAILS, Person, latest_class
from students.importing.matching.rows import Slot, Values, has_scores
from students.importing.models import HeldRow, LoggedChange
from students.messages import Message, gettext_noop
from students.models import Student
from students.queries import batches
from students.signals import announce_change
from students.uploads.models import Upload


def undo_import(upload: Upload) -> Message | None:
    students = Student.objects.filter(pk__in=upload.changes.values("student"))
    register = storage.load_register(students)
    for year in {person.exam_year for person in register.people}:
        register.load(year)
    histories: dict[int, list[LoggedChange]] = defaultdict(list)
    for change in LoggedChange.objects.filter(student__in=students).order_by("pk"):
        histories[change.student_id].append(change)
    undos = [_Undo(register.by_pk[pk], history, upload.pk) for pk, history in histories.items()]
    storage.save_people(upload.school_id, register.people)
    heirs = [heir for undo in undos for heir in undo.heirs]
    LoggedChange.objects.bulk_create(
        heirs, update_conflicts=True, unique_fields=["id"], update_fields=["created", "sections"]
    )
    _forget(upload)
    removed = _remove_unused([pk for pk, undo in zip(histories, undos, strict=True) if undo.is_removable])
    announce_change(upload.school)
    values, people = sum(undo.left for undo in undos), sum(undo.created for undo in undos) - removed
    if not values and not people:
        return None
    return Message(
        gettext_noop("Kept because of later edits or imports: %(values)s values and %(students)s students."),
        {"values": values, "students": people},
    )


class _Undo:
    """One student's part. A later import that repeats a value inherits it, with the duty to restore the old one."""

    def __init__(self, person: Person, history: Sequence[LoggedChange], upload_id: int) -> None:
        self.person = person
        self.others = [change for change in history if change.upload_id != upload_id]
        self.heirs: set[LoggedChange] = set()
        self.left = 0
        self.created = self.is_removable = False
        for change in reversed(history):
            if change.upload_id == upload_id:
                self._take_back(change)

    def _take_back(self, change: LoggedChange) -> None:
        later = [other for other in self.others if other.pk > change.pk]
        follows_marks = self.person.details["class_name"] == latest_class(self.person.marks)
        for section, old, new in change.sections:
            if section:
                self._restore_period(tuple(section), self._reversal(section, old, new, later))
            elif change.created:
                self._disown(new)
            elif values := self._reversal(None, old, new, later):
                self.person.write_details(values)
        if follows_marks and (class_name := latest_class(self.person.marks)):
            self.person.write_details({"class_name": class_name})

    def _reversal(self, section: list[object] | None, old: Values, new: Values, later: list[LoggedChange]) -> Values:
        current = self.person.marks.get(tuple(section), {}) if section else self.person.details  # type: ignore[arg-type]
        successors = [(change, part) for change in later for part in change.sections if part[0] == section]
        reversal = {}
        for key, value in new.items():
            heir, part = next(((change, part) for change, part in successors if key in part[2]), (None, None))
            if heir and part:
                if part[1].get(key) == value:
                    part[1][key] = old.get(key)
                    self.heirs.add(heir)
            elif current.get(key) == value:
                reversal[key] = old.get(key)
                continue
            self.left += section is not None and old.get(key) != value
        return reversal

    def _restore_period(self, slot: Slot, reversal: Values) -> None:
        result = {
            key: value for key, value in (self.person.marks.get(slot, {}) | reversal).items() if value is not None
        }
        if not has_scores(result):
            reversal = dict.fromkeys(self.person.marks.get(slot, {}))
        elif "class_name" not in result:
            reversal.pop("class_name", None)  # the marks that stay were still earned in that class
        self.person.write(slot, reversal)

    def _disown(self, details: Values) -> None:
        """The student keeps their name and codes for as long as they exist."""
        self.created = True
        if not self.others:
            class_name = self.person.details["class_name"]  # it moves with the marks, and is nobody's work
            self.is_removable = self.person.details == BLANK_DETAILS | details | {"class_name": class_name}
            return
        heir = self.others[0]
        theirs: Values = next((new for section, _, new in heir.sections if section is None), {})
        heir.sections = [[None, {}, details | theirs], *(part for part in heir.sections if part[0] is not None)]
        heir.created = True
        self.heirs.add(heir)


def _forget(upload: Upload) -> None:
    for rows in (upload.changes, upload.held_rows, upload.aliases, upload.corrections):
        rows.all().delete()
    HeldRow.objects.filter(replaced_by=upload).update(replaced_by=None)


def _remove_unused(ids: Sequence[int]) -> int:
    """Remove those on whom nobody has spent any work: no marks, login, note, wish or changed setting."""
    settings = [f for f in relations.plain_fields() if f.name not in (*BLANK_DETAILS, "released")]
    unused = Student.objects.filter(**{field.name: field.get_default() for field in settings})
    for key in relations.student_keys():
        if key.remote_field.on_delete is models.CASCADE:
            unused = unused.exclude(Exists(relations.rows_with(key, OuterRef("pk"))))
    return sum(unused.filter(pk__in=batch).delete()[1].get(Student._meta.label, 0) for batch in batches(ids))
