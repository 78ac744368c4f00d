"""One university's own rules: its weights, and its offsets between combinations."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from predictions.facts import read_facts
from students.core.messages import gettext_noop

# What a university's score can be made of. The first three are the subjects of the combination.
SOURCE_NAMES = {
    "exam": gettext_noop("Exam scores"),
    "transcript": gettext_noop("Transcript marks"),
    "grade12": gettext_noop("Grade-12 marks"),
    "transcript_average": gettext_noop("Transcript average"),
    "grade12_average": gettext_noop("Grade-12 average"),
    "vact": gettext_noop("V-ACT test"),
    "hsa": gettext_noop("HSA test"),
    "tsa": gettext_noop("TSA test"),
}
WEIGHED = ("math", "literature", "language", "other")


class Weighting(NamedTuple):
    """One way of adding up a score.

    Of several that hold for a programme, the student's best counts.
    """

    scale: int = 30  # of the cut-offs that it is for: 100 for a composite, and 30 covers 40 too
    # National codes or their beginnings, such as 738 for law; none means all.
    majors: tuple[str, ...] = ()
    other_than: tuple[str, ...] = ()
    combinations: tuple[str, ...] = ()  # none means all that no other weighting names
    math: float = 1
    literature: float = 1
    language: float = 1
    other: float = 1
    # Such as 2, 1, 1, where it is not known which subject takes which.
    unnamed_weights: tuple[float, ...] = ()
    # A key of SOURCE_NAMES, and its percent.
    shares: tuple[tuple[str, float], ...] = (("exam", 100),)
    without_test: str = ""  # only for students who have no score in this test

    def holds_for(self, major: str) -> bool:
        if major.startswith(self.other_than):
            return False
        return not self.majors or major.startswith(self.majors)


class Offsets(NamedTuple):
    """How far each combination's cut-off lay above the base combination's, in one year."""

    year: int
    base: str
    points: tuple[tuple[str, float], ...]


class UniversityRule(NamedTuple):
    weightings: tuple[Weighting, ...] = ()
    offsets: tuple[Offsets, ...] = ()
    takes_transcripts: bool | None = None  # in the exam year; None until an admin has checked

    def to_json(self) -> dict[str, Any]:
        return {
            "weightings": [weighting._asdict() for weighting in self.weightings],
            "offsets": [table._asdict() for table in self.offsets],
            "takes_transcripts": self.takes_transcripts,
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "UniversityRule":
        weightings = tuple(Weighting(**frozen(fields)) for fields in stored["weightings"])
        offsets = tuple(Offsets(**frozen(fields)) for fields in stored["offsets"])
        return cls(weightings, offsets, stored["takes_transcripts"])


def frozen(value: Any) -> Any:
    """With tuples for JSON's lists, since rules are keys of caches."""
    if isinstance(value, dict):
        return {name: frozen(each) for name, each in value.items()}
    return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value


@cache
def built_in(exam_year: int) -> dict[str, UniversityRule]:
    """By university code.

    A formula is announced before the exam, and offsets come out with the cut-offs after it.
    """
    weightings = defaultdict(list)
    for row in read_facts("university_formulas.csv"):
        if int(row["year"]) <= exam_year:
            weightings[row["university_code"]].append(weighting_in(row))
    tables = defaultdict(list)
    for row in read_facts("combination_offsets.csv"):
        if int(row["year"]) < exam_year:
            table = (row["university_code"], int(row["year"]), row["base_combination"])
            tables[table].append((row["combination"], float(row["offset"])))
    offsets = defaultdict(list)
    for (code, year, base), points in tables.items():
        offsets[code].append(Offsets(year, base, tuple(points)))
    return {
        code: UniversityRule(tuple(weightings[code]), tuple(offsets[code]))
        for code in [*weightings, *offsets]
    }


def weighting_in(row: Mapping[str, Any]) -> Weighting:
    """From a row of the built-in file, or from the form that has the same fields."""
    weights: dict[str, Any] = {subject: float(row[subject] or 1) for subject in WEIGHED}
    return Weighting(
        scale=int(row["scale"]),
        majors=tuple(row["majors"].split()),
        other_than=tuple(row["other_than"].split()),
        combinations=tuple(row["combinations"].split()),
        unnamed_weights=tuple(map(float, row["unnamed_weights"].split())),
        shares=tuple((source, float(row[source])) for source in SOURCE_NAMES if row[source]),
        without_test=row["without_test"],
        **weights,
    )
