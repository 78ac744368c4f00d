"""What the catalogue is made of.

Everything is immutable, because one snapshot serves many requests.
"""

from dataclasses import dataclass
from hashlib import blake2s
from statistics import median
from typing import NamedTuple

from predictions.catalogue.methods import EXAM_SCALES, TEST_SCALES
from predictions.catalogue.notes import facts_in
from predictions.catalogue.spelling import spelled_out
from students.core.messages import Message, gettext_noop

MADE_UP = "_"  # begins the code of a school that was given only by name

LEVEL_NAMES = {
    "university": gettext_noop("University degree"),
    "college": gettext_noop("College (cao đẳng)"),
    "vocational": gettext_noop("Vocational (trung cấp)"),
}
OWNERSHIP_NAMES = {
    "public": gettext_noop("Public school"),
    "private": gettext_noop("Private school"),
    "foreign": gettext_noop("Foreign-owned school"),
    "military": gettext_noop("Military school"),
    "police": gettext_noop("Police school"),
}
HIGHEST_FEE = 1000  # million đồng a year
OWN_NOTICE = gettext_noop("the university's own notice")  # a source whose address is not known
CORRECTED_HERE = gettext_noop("corrected by your school")


def digest(*parts: object) -> str:
    return blake2s("\t".join(map(str, parts)).encode(), digest_size=8).hexdigest()


class Cutoff(NamedTuple):
    """One published cut-off, tidied and classified."""

    year: int
    university_code: str
    university_name: str
    province: str
    programme_code: str
    programme_name: str
    level: str
    method: str
    combinations: tuple[str, ...]  # codes; empty when unknown
    score: float | None  # None lists a programme that has no cut-off, as many colleges do
    scale: int | None  # None when unclear
    doubled: tuple[str, ...]  # the subjects that count twice
    note: str
    source: str

    @property
    def fingerprint(self) -> str:
        """Equal for rows that say the same thing, whoever published them.

        Hidden rows are stored by it, so a change to what it is made of needs a data migration.
        """
        programme = (self.programme_code, self.programme_name, self.level)
        figure = (self.score, self.scale, " ".join(self.doubled), self.note)
        return digest(
            self.year, self.university_code, *programme, self.method, self.combinations, *figure
        )

    @property
    def comparable(self) -> bool:
        """Whether a total of exam papers can be held against it."""
        return self.method == "exam" and self.score is not None and self.scale in EXAM_SCALES

    @property
    def figure(self) -> tuple[object, ...]:
        """All but the programme, its combinations and the source."""
        return self.year, self.method, self.score, self.scale, self.doubled, self.note

    @property
    def converted(self) -> bool:
        """Whether it was put on the exam's scale by a formula that is not known.

        No raw score can be held against such a cut-off.
        """
        if self.method in TEST_SCALES:
            return self.scale in EXAM_SCALES
        return self.method == "transcript" and facts_in(self.note).converted

    @property
    def grade12_only(self) -> bool:
        """False where all three years count, and also where the source does not say."""
        return self.method == "transcript" and facts_in(self.note).grade12_only

    @property
    def parts(self) -> tuple[str, ...]:
        """What a composite score is made of, where that is known: ("exam", "transcript")."""
        return facts_in(self.note).parts if self.method == "composite" else ()

    @property
    def way_in(self) -> tuple[str, bool, tuple[str, ...]]:
        """A programme may have a cut-off for each of these in one year."""
        return self.method, self.grade12_only, self.parts

    def overlaps(self, other: "Cutoff") -> bool:
        """Whether two rows of one programme speak of the same cut-off."""
        if self.year != other.year or self.way_in != other.way_in:
            return False
        return not (
            self.combinations
            and other.combinations
            and set(self.combinations).isdisjoint(other.combinations)
        )

    @property
    def on_30(self) -> float:
        return (self.score or 0) * 30 / (self.scale or 30)


class Band(NamedTuple):
    """What one university gives for a language certificate with at least this score."""

    year: int
    university_code: str
    certificate: str
    minimum: float
    mark: float | None  # in place of the language paper
    bonus: float | None  # on 30 points
    source: str
    methods: tuple[str, ...] = ()  # the ways in that it counts for; the exam where none is stated
    mark_or_bonus: bool = False  # the source says that the two are not added up
    not_for: tuple[str, ...] = ()  # the starts of national codes that it does not hold for

    @property
    def table(self) -> tuple[int, str, str]:
        return self.year, self.university_code, self.certificate

    def holds_for(self, programme: "Programme", method: str) -> bool:
        code = programme.major or programme.group.code
        return method in (self.methods or ("exam",)) and not code.startswith(self.not_for)


class Fee(NamedTuple):
    """In million đồng a year. Always one that was announced, never a legal ceiling."""

    low: float
    high: float
    year: int | None  # in which the school year begins; None where the source gives none
    source: str
    own: bool  # the programme's own, rather than the range of its whole institution

    @property
    def school_year(self) -> str:
        return f"{self.year}–{(self.year + 1) % 100:02}" if self.year else ""

    def says_the_same_as(self, other: "Fee | None") -> bool:
        return other is not None and self._replace(source="") == other._replace(source="")


class Quota(NamedTuple):
    year: int
    places: int


@dataclass(frozen=True, slots=True)
class University:
    """Any institution, also a college."""

    code: str
    name: str
    province: str  # one of today's 34, or empty
    region: str  # Bắc, Trung or Nam
    city: str = ""  # its province before the mergers of 2025, which says more exactly where it is
    ownership: str = ""
    level: str = "university"
    aliases: tuple[str, ...] = ()  # such as HUST; two institutions may share one
    website: str = ""
    fee: Fee | None = None
    other_codes: tuple[str, ...] = ()
    # What the sources call it, as `spelling.university_key` gives it.
    spellings: tuple[str, ...] = ()

    @property
    def shown_code(self) -> str:
        """Nothing for a made-up code, nor for a college's, which is mostly a listing site's own."""
        is_unofficial = self.code.startswith(MADE_UP) or (
            self.level != "university" and len(self.code) > 3
        )
        return "" if is_unofficial else self.code

    @property
    def is_public(self) -> bool:
        return self.ownership in ("public", "military", "police")

    @property
    def place(self) -> str:
        """Such as "Hà Nội" or "Bình Dương, TP. Hồ Chí Minh"."""
        return (
            f"{self.city}, {self.province}"
            if self.city and self.province not in self.city
            else self.province
        )


class InstitutionCorrection(NamedTuple):
    """What a school says of an institution, or of one programme's fee.

    Whatever is empty stays as it was.
    """

    university_code: str
    university_name: str  # counts only for an institution that is not in the catalogue yet
    programme_key: str = ""
    province: str = ""
    ownership: str = ""
    level: str = ""
    website: str = ""
    fee: Fee | None = None


class Hidden(NamedTuple):
    """A row that a school deleted."""

    university_code: str
    fingerprint: str


class ProgrammeRecord(NamedTuple):
    """A programme with all that had to be inferred about it, before an exam year is chosen."""

    aliases: tuple[str, ...]  # every key under which it has been listed
    code: str
    name: str
    level: str
    major: str
    group: str  # the code of its group of majors, or of its field
    campus: str  # the former province of a campus away from the institution's own
    sex: str  # these two limit who may apply, as in `identity.ListedProgramme`
    area: str
    armed_forces: bool
    rows: tuple[Cutoff, ...]  # those in effect, oldest first
    fee: Fee | None = None
    quota: Quota | None = None
    # With the rows that lost, whose combinations may still be borrowed.
    overridden: tuple[Cutoff, ...] = ()

    @property
    def key(self) -> str:
        return self.aliases[0]


@dataclass(frozen=True, slots=True)
class Field:
    code: str  # three digits, or five for a group; empty when unknown
    name: str
    holland: str


class AcceptedCombination(NamedTuple):
    """One combination with which exam scores can enter a programme."""

    combination: str
    subjects: tuple[str, ...]  # a language is named: "english", not "foreign_language"
    weights: tuple[int, ...]  # total = scale / 10 * weighted mean of the papers
    cutoff: Cutoff  # the last one
    all_cutoffs: tuple[Cutoff, ...]  # of its programme
    borrowed_from: int | None

    @property
    def history(self) -> tuple[tuple[int, float], ...]:
        """(year, cut-off on 30 points), oldest first.

        A year that lacks this combination gives its middle cut-off.
        """
        earlier = [
            row for row in self.all_cutoffs if row.comparable and row.year < self.cutoff.year
        ]
        history = []
        for year in sorted({row.year for row in earlier}):
            rows = [row for row in earlier if row.year == year]
            own = [row for row in rows if self.combination in row.combinations]
            history.append((year, median(row.on_30 for row in own or rows)))
        return (*history, (self.cutoff.year, self.cutoff.on_30))

    @property
    def weights_assumed(self) -> bool:
        """A 40-point cut-off whose doubled subject is unknown: all three count alike."""
        return self.cutoff.scale == 40 and max(self.weights) == 1


@dataclass(frozen=True, slots=True, eq=False)
class Programme:
    key: str
    aliases: tuple[str, ...]  # every key under which it has been listed
    university: University
    code: str
    name: str
    level: str
    field: Field
    group: Field  # the narrower five-digit group, or the field again
    major: str  # the seven-digit national code, or empty
    conditions: tuple[Message, ...]  # who may apply
    armed_forces: bool
    cutoffs: tuple[Cutoff, ...]  # every method, oldest first
    options: tuple[AcceptedCombination, ...]
    no_chance: Message | None  # why there are no options
    maybe_closed: bool  # a later, full list of its university leaves it out
    fee: Fee | None = None  # its own, or else its institution's
    quota: Quota | None = None
    years: float | None = None  # the usual length of its major

    @property
    def search_text(self) -> str:
        return f" {spelled_out(self.name)} "

    @property
    def holland(self) -> str:
        return self.group.holland

    @property
    def teaching(self) -> bool:
        return self.group.code == "71402"

    @property
    def health(self) -> bool:
        return self.field.code == "772"

    @property
    def law(self) -> bool:
        return self.field.code == "738"

    @property
    def restricted(self) -> bool:
        return bool(self.conditions)

    def latest(self, method: str) -> tuple[Cutoff, ...]:
        """The cut-offs of the last year that has any for this method."""
        rows = [row for row in self.cutoffs if row.method == method and row.score is not None]
        return tuple(row for row in rows if row.year == rows[-1].year)
