"""The school's students in memory: found by code or name, and changed without touching the database."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

from students.curriculum import period_order
from students.importing.matching.rows import Identity, Slot, Values, class_label, fold

BLANK_DETAILS: dict[str, Any] = {
    **dict.fromkeys([*Identity._fields, "class_name", "region", "priority_group"], ""),
    "exam_year": 0,
    "electives": [],
    "language": "english",
}
_identifying = itemgetter(*Identity._fields)

Loader = Callable[[int], Iterable[tuple[int, Slot, Values]]]  # exam year -> student, period, values


class Alias(NamedTuple):
    """Another way in which files name a student: a misspelling, an old code, or a cohort that they left."""

    exam_year: int
    identity: Identity
    until: int | None = None  # for a cohort that they left, the first stage that belongs to the later one


@dataclass(eq=False, slots=True)
class Person:
    pk: int | None
    details: dict[str, Any]
    aliases: list[Alias] = field(default_factory=list)
    marks: dict[Slot, Values] = field(default_factory=dict)
    # What this import says, changed or not, and what stood there before. Under None are the details.
    stated: dict[Slot | None, Values] = field(default_factory=dict)
    before: dict[Slot | None, Values] = field(default_factory=dict)
    new_aliases: list[Alias] = field(default_factory=list)
    identities: list[Identity] = field(default_factory=list)  # kept by the register
    classes: set[str] = field(default_factory=set)  # the label of every class that they have sat in

    @property
    def exam_year(self) -> int:
        return self.details["exam_year"]

    @property
    def identity(self) -> Identity:
        return Identity._make(_identifying(self.details))

    @property
    def is_nameless(self) -> bool:
        return self.details["full_name"] in (self.details["school_code"], self.details["ministry_code"])

    @property
    def has_changed(self) -> bool:
        return any(old != (self.marks.get(slot, {}) if slot else self.details) for slot, old in self.before.items())

    def load(self, slot: Slot, values: Values) -> None:
        self.marks[slot] = values
        if "class_name" in values:
            self.classes.add(class_label(slot[0], values["class_name"]))

    def write(self, slot: Slot, values: Values) -> None:
        """None clears a value. No dictionary is changed in place, so `before` and the rows can share them."""
        current = self.marks.get(slot, {})
        self._note(slot, current, values)
        if merged := _without_gaps(current | values if current else values):
            self.load(slot, merged)
        else:
            self.marks.pop(slot, None)

    def write_details(self, values: Values) -> None:
        self._note(None, self.details, values)
        self.details = self.details | values

    def _note(self, section: Slot | None, current: Values, values: Values) -> None:
        self.before.setdefault(section, current)
        self.stated[section] = self.stated[section] | values if section in self.stated else values


class Register:
    def __init__(self, people: Iterable[Person], load_marks: Loader, load_log: Loader) -> None:
        """The loaders give a cohort's marks, and what imports have said of them, and are called only at need."""
        self.people = list(people)
        self.by_pk = {person.pk: person for person in self.people}
        self._load_marks, self._loaded = load_marks, set[int]()
        self._load_log = load_log
        self._logs: dict[int, dict[tuple[int | None, Slot], Values]] = {}
        self._by_code: dict[tuple[str, str], list[Person]] = defaultdict(list)
        self._by_name: dict[int, dict[str, list[Person]]] = defaultdict(dict)
        for person in self.people:
            self.index(person)
            person.classes.update(filter(None, [person.details["class_name"]]))

    def add(self, exam_year: int, identity: Identity) -> Person:
        self.load(exam_year)
        person, identity = Person(None, BLANK_DETAILS), identity._replace(full_name=identity.label)
        person.write_details({"exam_year": exam_year, **{k: v for k, v in identity._asdict().items() if v}})
        self.people.append(person)
        self.index(person)
        return person

    def remember(self, person: Person, alias: Alias) -> None:
        if alias not in person.aliases:
            person.aliases.append(alias)
            person.new_aliases.append(alias)
            self.index(person)

    def index(self, person: Person) -> None:
        """Call after a change to a person's name, codes or cohort."""
        known_as = [Alias(person.exam_year, person.identity), *person.aliases]
        person.identities = [alias.identity for alias in known_as]
        for year, identity, _ in known_as:
            named = self._by_name[year].setdefault(fold(identity.full_name), [])
            for people in (named, *(self._by_code[code] for code in identity.codes())):
                if person not in people:
                    people.append(person)

    def load(self, exam_year: int) -> None:
        if exam_year not in self._loaded:
            self._loaded.add(exam_year)
            for pk, slot, values in self._load_marks(exam_year):
                if person := self.by_pk.get(pk):  # a preview takes no lock, so a student may have come since
                    person.load(slot, values)

    def last_imported(self, person: Person, slot: Slot) -> Values:
        if (log := self._logs.get(person.exam_year)) is None:
            log = self._logs[person.exam_year] = defaultdict(dict)
            for pk, period, values in self._load_log(person.exam_year):
                log[pk, period].update(values)
        return log[person.pk, slot]

    def holders(self, identity: Identity) -> list[Person]:
        """Those who have any of these codes, in any cohort."""
        found = [person for code in identity.codes() for person in self._by_code.get(code, ())]
        return list(dict.fromkeys(found)) if len(found) > 1 else found

    def without_others_codes(self, identity: Identity, exam_year: int, person: Person | None) -> Identity:
        taken = [
            code[0]
            for code in identity.codes()
            if any(other is not person and other.exam_year == exam_year for other in self._by_code.get(code, ()))
        ]
        return identity.without(taken) if taken else identity

    def cohort(self, exam_year: int) -> dict[str, list[Person]]:
        """By folded name. It includes those who have left the cohort."""
        return self._by_name[exam_year]

    def named(self, exam_year: int, folded_name: str) -> list[Person]:
        return self._by_name[exam_year].get(folded_name, [])


def _without_gaps(values: Values) -> Values:
    return {key: value for key, value in values.items() if value is not None} if None in values.values() else values


def latest_class(marks: dict[Slot, Values]) -> str:
    slots = [slot for slot, values in marks.items() if "class_name" in values]
    return marks[max(slots, key=_authority)]["class_name"] if slots else ""


@cache
def _authority(slot: Slot) -> tuple[object, ...]:
    """A mock exam's list may name rooms or groups, so its class counts only where the grade has no other."""
    return slot[0], slot[1] != "mock", period_order(slot)
