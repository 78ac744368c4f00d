"""Where a class went, as one choice and one line of text for each student."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.translation import gettext as _

from predictions.admissions import services
from predictions.admissions.models import Outcome, Wish
from predictions.catalogue.models import ProgrammeReference
from predictions.catalogue.snapshot import Catalogue
from predictions.catalogue.types import Programme
from students.core.queries import by_student
from students.models import Student, User
from students.names import tidy

REFERENCE = ("programme_key", "programme_name", "university_code", "university_name")
# A choice is one of these two, a status, or a programme's key after the prefix.
UNKNOWN, AS_TYPED, PROGRAMME = "", "typed", "programme:"
OTHER_PATHS = [
    status
    for status in Outcome.Status
    if status not in (Outcome.Status.ENROLLED, Outcome.Status.UNDECIDED)
]
LONGEST_TEXT, MOST_CANDIDATES = 200, 8

Columns = dict[str, str]


class DestinationAnswer(NamedTuple):
    choice: str = UNKNOWN
    text: str = ""

    def __str__(self) -> str:
        return f"{self.choice}|{self.text}"


class Unclear(Exception):
    """A row that needs another look. Its argument says why."""


@dataclass
class DestinationRow:
    student: Student
    outcome: Outcome | None
    wishes: Sequence[Wish]
    typed: DestinationAnswer | None = None  # what could not be saved
    problem: str = ""
    candidates: list[Programme] = field(default_factory=list)

    @property
    def stored(self) -> DestinationAnswer:
        outcome = self.outcome
        if not outcome or outcome.status == Outcome.Status.UNDECIDED:
            return DestinationAnswer()
        if not outcome.enrolled:
            return DestinationAnswer(outcome.status, outcome.place)
        if outcome.programme_key:
            return DestinationAnswer(PROGRAMME + outcome.programme_key)
        return DestinationAnswer(AS_TYPED, outcome.admitted_to)

    @property
    def shown(self) -> DestinationAnswer:
        return self.typed or self.stored

    @property
    def unused_offer(self) -> str:
        """Where they were admitted, unless they enrolled there."""
        return self.outcome.admitted_to if self.outcome and not self.outcome.enrolled else ""

    @property
    def references(self) -> dict[str, ProgrammeReference]:
        """By choice. The stored programme stays on offer even if it has left the wish list."""
        found: dict[str, ProgrammeReference] = {}
        for each in (*self.wishes, self.outcome):
            if each and each.programme_key:
                found.setdefault(PROGRAMME + each.programme_key, each)
        return found

    @property
    def programmes(self) -> dict[str, str]:
        """The name of each choice of programme."""
        names = {}
        for each in self.candidates:
            names[PROGRAMME + each.key] = f"{each.name}, {each.university.name}"
        for choice, reference in self.references.items():
            names[choice] = f"{reference.programme_name}, {reference.university_name}"
        return names


def rows_for(students: Sequence[Student]) -> list[DestinationRow]:
    outcomes = by_student(students, Outcome.objects.all())
    wishes = by_student(students, Wish.objects.all())
    return [
        DestinationRow(student, next(iter(outcomes[student.pk]), None), wishes[student.pk])
        for student in students
    ]


def save(
    rows: Iterable[DestinationRow], posted: Mapping[str, str], user: User, catalogue: Catalogue
) -> int:
    """Saves the rows that were changed on the page, and gives their number.

    A row that cannot be saved keeps what was typed, and gets a `problem`. The caller has held the
    school's turn since it read the rows.
    """
    saved = 0
    for row in rows:
        pk = row.student.pk
        was = posted.get(f"was-{pk}")
        answer = DestinationAnswer(
            posted.get(f"choice-{pk}", ""), tidy(posted.get(f"text-{pk}", ""))
        )
        if was is None or str(answer) == was or answer == row.stored:
            continue
        try:
            columns = columns_for(row, answer, was, catalogue)
            if columns == columns_of(row.outcome):
                continue
            if was != str(row.stored):
                now = row.outcome.destination if row.outcome else _("Not known yet")
                clash = _("Someone has just recorded “%(now)s”. Save again to replace it.")
                raise Unclear(clash % {"now": now})
        except Unclear as problem:
            row.typed, row.problem = answer, str(problem)
            continue
        services.record_outcome(row.student, user, columns)
        row.outcome = Outcome(**columns) if columns else None
        saved += 1
    return saved


def columns_for(
    row: DestinationRow, answer: DestinationAnswer, was: str, catalogue: Catalogue
) -> Columns | None:
    """None erases the outcome."""
    choice, text = answer
    was_choice, _bar, was_text = was.partition("|")
    if len(text) > LONGEST_TEXT:
        raise Unclear(_("Type at most %(count)s characters.") % {"count": LONGEST_TEXT})

    nowhere = dict.fromkeys(REFERENCE, "")
    if choice in OTHER_PATHS:  # they may have been admitted somewhere, and gone elsewhere
        return (columns_of(row.outcome) or nowhere) | {"status": choice, "place": text}
    enrolled = {"status": Outcome.Status.ENROLLED.value, "place": ""}
    if choice == AS_TYPED:
        if not text:
            raise Unclear(_("Type the university's name."))
        return nowhere | enrolled | {"university_name": text}
    if text and text != was_text and choice in (UNKNOWN, was_choice):
        return Outcome.to(programme_named(text, row, catalogue)) | enrolled
    if choice == UNKNOWN:
        return None
    if reference := row.references.get(choice):
        return {name: getattr(reference, name) for name in REFERENCE} | enrolled
    if programme := catalogue.get(choice.removeprefix(PROGRAMME)):
        row.candidates = [programme]
        return Outcome.to(programme) | enrolled
    raise Unclear(_("This programme is no longer in the catalogue."))


def programme_named(text: str, row: DestinationRow, catalogue: Catalogue) -> Programme:
    match = catalogue.match(text)
    if match.certain:
        return match.candidates[0]
    row.candidates = match.candidates[:MOST_CANDIDATES]
    if row.candidates:
        raise Unclear(_("Which programme is this? The likeliest are now in the list."))
    raise Unclear(_("No such programme was found. Choose from the list what kind of place it is."))


def columns_of(outcome: Outcome | None) -> Columns | None:
    if not outcome:
        return None
    return {name: getattr(outcome, name) for name in (*REFERENCE, "status", "place")}
