"""What the other rows of an upload say about a row.

Class names change, but classmates mostly stay together.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import combinations

from students.core.messages import InputError, gettext_noop
from students.grades.matching import evidence
from students.grades.matching.register import Person, Register
from students.grades.matching.rows import Row, Slot, class_label, fold

MOST_NAMESAKES = 1000  # rows of one cohort in one upload
# What holds for this many rows, and for most of a class, is true of the file and no accident.
FEWEST_FOR_A_PATTERN = 5


class ClassList:
    """Everyone whom the upload lists for one cohort and period."""

    def __init__(self, register: Register, exam_year: int) -> None:
        self.register, self.exam_year = register, exam_year
        self.names: Counter[str] = Counter()

    def covers(self, person: Person) -> bool:
        """Whether the person's classmates are listed too."""
        listed, total = self._attendance
        return any(2 * listed[label] >= total[label] for label in person.classes or {""})

    def near_misses(self, name: str) -> list[Person]:
        """Unlisted students whose name is one letter, some accents or one middle name away."""
        from rapidfuzz import distance, process  # most imports never come here

        absent, shortened = self._absent
        close = process.extract(
            name, absent, scorer=distance.OSA.distance, score_cutoff=1, limit=None
        )
        names = [match for match, *_ in close] + shortened.get(name, [])
        names += [short for short in _without_a_middle_name(name) if short not in self.names]
        people = []
        for near in names:
            people += self.register.named(self.exam_year, near)
        return people

    @cached_property
    def cohort_lacks_accents(self) -> bool:
        return _lack_accents([people[0].details["full_name"] for people in self._cohort.values()])

    @property
    def _cohort(self) -> dict[str, list[Person]]:
        return self.register.cohort(self.exam_year)

    @cached_property
    def _attendance(self) -> tuple[Counter[str], Counter[str]]:
        """For each stored class, how many of its students are listed, and how many it has."""
        listed, total = Counter[str](), Counter[str]()
        for name, people in self._cohort.items():
            for person in people:
                labels = person.classes or {""}
                total.update(labels)
                if name in self.names:
                    listed.update(labels)
        return listed, total

    @cached_property
    def _absent(self) -> tuple[list[str], dict[str, list[str]]]:
        """The stored names that are not all listed, and those names by each shortened form."""
        absent = [name for name, people in self._cohort.items() if self.names[name] < len(people)]
        shortened = defaultdict(list)
        for name in absent:
            for short in _without_a_middle_name(name):
                shortened[short].append(name)
        return absent, shortened


class ClassSheet:
    """One class on one sheet. Its rows are decided together, before any of them is placed."""

    def __init__(self, class_list: ClassList, rows: list[Row]) -> None:
        self.class_list, self.rows = class_list, rows
        self.label = class_label(rows[0].slot[0], rows[0].class_name)
        class_list.names.update([row.name for row in rows])

    @cached_property
    def classes(self) -> set[str]:
        """The stored classes that it continues: the one of its name, and any where most sat."""
        former = _classes_of_more_than(max(1, len(self.rows) / 2), self._namesakes)
        return {self.label, *former} - {""}

    @cached_property
    def source_classes(self) -> set[str]:
        """The stored classes from which a good part of its students come."""
        return _classes_of_more_than(
            len(self.rows) / 5, [people for people in self._namesakes if len(people) == 1]
        )

    @cached_property
    def are_strangers(self) -> bool:
        """Whether fewer than half of its names are stored."""
        return len(self.rows) >= 3 and 2 * sum(map(bool, self._namesakes)) < len(self.rows)

    @cached_property
    def accents_optional(self) -> bool:
        return (
            _lack_accents([row.identity.full_name for row in self.rows])
            or self.class_list.cohort_lacks_accents
        )

    @cached_property
    def has_only_new_codes(self) -> bool:
        return not any(self.class_list.register.holders(row.identity) for row in self.rows)

    @cached_property
    def reuses_codes(self) -> bool:
        """Some schools number every cohort from 1 again."""
        return self.mostly(self._held_in_another_cohort(row, same_name=False) for row in self.rows)

    @cached_property
    def is_in_another_cohort(self) -> bool:
        """A whole class does not repeat a year, so the file's year is probably wrong."""
        return self.mostly(self._held_in_another_cohort(row, same_name=True) for row in self.rows)

    @cached_property
    def _namesakes(self) -> list[list[Person]]:
        return [self.class_list.register.named(row.exam_year, row.name) for row in self.rows]

    def _held_in_another_cohort(self, row: Row, same_name: bool) -> bool:
        register = self.class_list.register
        others = register.holders(row.identity)
        if same_name:
            others = others + same_birth_date_in_adjacent_cohorts(register, row)
        for person in others:
            has_same_name = fold(person.details["full_name"]) == fold(row.identity.label)
            if person.exam_year != row.exam_year and has_same_name == same_name:
                return True
        return False

    def mostly(self, findings: Iterable[bool]) -> bool:
        count = sum(findings)
        return count >= FEWEST_FOR_A_PATTERN and 2 * count > len(self.rows)


class Listing:
    """All the rows of an upload, by class and by name."""

    def __init__(
        self, register: Register, rows: Sequence[Row], held_namesakes: Iterable[Row] = ()
    ) -> None:
        """`held_namesakes` still wait from earlier uploads.

        They may be students whom the register lacks.
        """
        self._named: dict[tuple[int, str], list[Row]] = defaultdict(list)
        self._held: dict[tuple[int, str], set[str]] = defaultdict(set)
        self._beside: dict[tuple[object, ...], list[Row]] = {}  # by cohort, name and periods
        class_lists: dict[tuple[int, Slot], ClassList] = {}
        groups: dict[tuple[int, Slot, int, str], list[Row]] = defaultdict(list)
        for row in rows:
            groups[row.exam_year, row.slot, row.source.number, row.class_name].append(row)
            self._named[row.exam_year, row.name].append(row)
        self._repeated = {key for key, named in self._named.items() if _share_a_period(named)}
        for key in self._repeated:
            _check_size(self._named[key])
        self.groups = [
            ClassSheet(class_lists.setdefault(key[:2], ClassList(register, key[0])), rows)
            for key, rows in groups.items()
        ]
        self.groups.sort(key=_best_identified_first)
        self.group_of: dict[Row, ClassSheet] = {}
        for group in self.groups:
            self.group_of |= dict.fromkeys(group.rows, group)
        self.listed_again = set(filter(self._is_listed_again, self.groups))
        for row in held_namesakes:
            self.note_held_namesake(row)

    def note_held_namesake(self, row: Row) -> None:
        self._held[row.exam_year, row.name].add(class_label(row.slot[0], row.class_name))

    def has_held_namesake_in(self, row: Row, classes: set[str]) -> bool:
        return not classes.isdisjoint(self._held.get((row.exam_year, row.name), ()))

    def listed_beside(self, row: Row) -> list[Row]:
        """The rows of the same period whose name is the row's, or differs only in accents."""
        if (row.exam_year, row.name) not in self._repeated:
            return [row]
        key = row.exam_year, row.name, *row.marks
        if key not in self._beside:
            named, periods = self._named[row.exam_year, row.name], row.marks.keys()
            self._beside[key] = [other for other in named if not periods.isdisjoint(other.marks)]
        return self._beside[key]

    def _is_listed_again(self, group: ClassSheet) -> bool:
        """A class is never all namesakes of another, so one of the two has the wrong period."""
        findings = []
        for row in group.rows:
            if group.class_list.names[row.name] > 1 and not row.identity.has_codes:
                beside = self.listed_beside(row)
                findings.append(any(_only_marks_differ(row, other) for other in beside))
        return group.mostly(findings)

    def has_namesakes(self, row: Row) -> bool:
        """Whether the cohort is known to have two students of this name, stored or not."""
        if (row.exam_year, row.name) in self._held:
            return True
        if (row.exam_year, row.name) not in self._repeated:
            return False
        name, optional = row.identity.full_name, self.group_of[row].accents_optional
        rows = [
            other
            for other in self._named[row.exam_year, row.name]
            if evidence.same_name(other.identity.full_name, name, optional)
        ]
        return any(evidence.are_two_students(a, b) for a, b in combinations(rows, 2))


def same_birth_date_in_adjacent_cohorts(register: Register, row: Row) -> list[Person]:
    """The row's namesakes, a year above or below, who were born on its date."""
    if not row.identity.birth_date:
        return []
    people = [*register.named(row.exam_year - 1, row.name)]
    people += register.named(row.exam_year + 1, row.name)
    return [person for person in people if person.details["birth_date"] == row.identity.birth_date]


def _classes_of_more_than(count: float, namesakes: Iterable[list[Person]]) -> set[str]:
    seats: list[str] = []
    for people in namesakes:
        classes: set[str] = set()
        for person in people:
            classes |= person.classes
        seats += classes
    return {label for label, seated in Counter(seats).items() if seated > count}


def _share_a_period(rows: Sequence[Row]) -> bool:
    slots: list[Slot] = []
    for row in rows:
        slots += row.marks
    return len(set(slots)) < len(slots)


def _only_marks_differ(row: Row, earlier: Row) -> bool:
    is_alike = not evidence.contradict(row.identity, earlier.identity) and (
        row.class_name == earlier.class_name or not (row.class_name and earlier.class_name)
    )
    return (
        earlier.source.number < row.source.number
        and is_alike
        and evidence.are_two_students(row, earlier)
    )


def _check_size(namesakes: list[Row]) -> None:
    """Namesakes without codes are compared pair by pair, and so many mean a misread column."""
    if not all(row.identity.codes() for row in namesakes[MOST_NAMESAKES:]):
        template = gettext_noop(
            "More than %(limit)s rows have the name “%(name)s” and no code. Check the name column."
        )
        raise InputError(template, limit=MOST_NAMESAKES, name=namesakes[-1].identity.full_name)


def _best_identified_first(group: ClassSheet) -> tuple[object, ...]:
    """So that students are created from the rows that say most, in whatever order files came."""
    row = group.rows[0]
    lacks = (
        not row.identity.full_name,
        not row.identity.codes(),
        not row.identity.birth_date,
        not row.class_name,
    )
    return (
        row.exam_year,
        lacks,
        row.slot[0],
        row.slot[1] in ("mock", "exam"),
        row.slot,
        row.source.file,
    )


def _lack_accents(names: Sequence[str]) -> bool:
    return sum(map(str.isascii, names)) > 0.9 * len(names)


def _without_a_middle_name(name: str) -> list[str]:
    words = name.split()
    return [" ".join(words[:n] + words[n + 1 :]) for n in range(1, len(words) - 1)]
