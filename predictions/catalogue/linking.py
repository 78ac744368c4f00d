"""Recognising one university's programmes from table to table.

The oldest table goes first, so that nothing looks ahead.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from rapidfuzz.distance import Prefix

from predictions.catalogue.identity import ListedProgramme, key_of, listing_of
from predictions.catalogue.study_fields import major_in
from predictions.catalogue.types import Cutoff, ProgrammeRecord

MOST_RIVALS = 40  # a name or code that more programmes share tells none of them apart

Table = dict[ListedProgramme, list[Cutoff]]
Likeness = tuple[float, ...]


@dataclass
class ListedYear:
    """What the tables of one year say of a programme."""

    codes: set[str] = field(default_factory=set)
    methods: set[str] = field(default_factory=set)
    scores: set[float | None] = field(default_factory=set)
    combinations: set[str] = field(default_factory=set)


@dataclass(eq=False)
class Lineage:
    """The listings found so far to be one programme."""

    built_in: ProgrammeRecord | None = None
    years: dict[int, ListedYear] = field(default_factory=dict)

    def add(self, listing: ListedProgramme, row: Cutoff) -> None:
        year = self.years.setdefault(row.year, ListedYear())
        if listing.code:
            year.codes.add(listing.code)
        year.methods.add(row.method)
        year.scores.add(row.score)
        year.combinations.update(row.combinations)


def link(
    rows: Sequence[Cutoff], built_in: Sequence[ProgrammeRecord] = (), exam_year: int = 0
) -> list[tuple[ProgrammeRecord | None, list[Cutoff]]]:
    """For each programme: its built-in record, if it has one, and its rows in the order given."""
    if not rows:
        return []
    linker = Linker()
    linker.start_from(built_in, rows, exam_year)
    tables: dict[tuple[int, str, str], Table] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        tables[row.year, row.method, row.source][listing_of(row)].append(row)

    def fullest_first(name: tuple[int, str, str]) -> tuple[int, bool, int]:
        year, method, _ = name
        return year, method != "exam", -len(tables[name])

    for name in sorted(tables, key=fullest_first):
        linker.take(tables[name])
    programmes = defaultdict(list)
    for row in rows:
        programmes[linker.lineages[listing_of(row)]].append(row)
    return [(lineage.built_in, own) for lineage, own in programmes.items()]


class Linker:
    def __init__(self) -> None:
        self.lineages: dict[ListedProgramme, Lineage] = {}
        self.by_name: dict[str, list[ListedProgramme]] = defaultdict(list)
        self.by_code: dict[str, list[ListedProgramme]] = defaultdict(list)

    def start_from(
        self, records: Sequence[ProgrammeRecord], rows: Sequence[Cutoff], exam_year: int
    ) -> None:
        """Begin with the built-in programmes, which are linked already.

        A row that has the key of one needs no guessing.
        """
        by_key = {}
        for record in records:
            lineage = Lineage(record)
            for key in record.aliases:
                # Without the university's code, which a file may spell otherwise.
                by_key[key.rpartition("-")[2]] = lineage
            for row in record.rows:
                if row.year < exam_year:
                    self.enter(listing_of(row), lineage)
                    lineage.add(listing_of(row), row)
        for row in rows if by_key else ():
            if known := by_key.get(key_of(row).rpartition("-")[2]):
                self.enter(listing_of(row), known)

    def enter(self, listing: ListedProgramme, lineage: Lineage) -> None:
        if listing in self.lineages:
            return
        self.lineages[listing] = lineage
        if listing.name:
            self.by_name[listing.name].append(listing)
        if listing.code:
            self.by_code[listing.code].append(listing)

    def take(self, table: Table) -> None:
        new = [listing for listing in table if listing not in self.lineages]
        # What one table lists apart stays apart.
        taken = {self.lineages[listing] for listing in table if listing in self.lineages}
        pairs = {}
        for listing in new:
            for lineage, likeness in self.candidates(listing, table[listing], taken):
                pairs[listing, lineage] = likeness
        matches = best_matches(pairs)
        for listing in new:
            self.enter(listing, matches.get(listing) or Lineage())
        for listing, rows in table.items():
            for row in rows:
                self.lineages[listing].add(listing, row)

    def candidates(
        self, new: ListedProgramme, rows: list[Cutoff], taken: set[Lineage]
    ) -> Iterable[tuple[Lineage, Likeness]]:
        best: dict[Lineage, Likeness] = {}
        year, method = rows[0].year, rows[0].method
        for old in self.rivals(new):
            lineage, strength = self.lineages[old], strength_of(new, old)
            if lineage in taken or not strength or not lineage.years:
                continue
            nearest = min(lineage.years, key=lambda other: abs(other - year))
            listed = lineage.years[nearest]
            same_score = nearest == year and any(row.score in listed.scores for row in rows)
            # Two codes for one year and method are two programmes, unless their cut-offs agree.
            has_other_code = new.code and listed.codes and new.code not in listed.codes
            if nearest == year and method in listed.methods and has_other_code and not same_score:
                continue
            likeness = (
                strength,
                same_score,
                -abs(nearest - year),
                *tie_breaks(new, old, rows, listed),
            )
            best[lineage] = max(likeness, best.get(lineage, likeness))
        return best.items()

    def rivals(self, new: ListedProgramme) -> Iterator[ListedProgramme]:
        for sharing in (self.by_name[new.name], self.by_code[new.code]):
            if len(sharing) <= MOST_RIVALS:
                yield from sharing


def best_matches(
    pairs: dict[tuple[ListedProgramme, Lineage], Likeness],
) -> dict[ListedProgramme, Lineage]:
    """Likeliest pairs first.

    A tie links nothing, since a wrong history is worse than a short one.
    """
    levels = defaultdict(list)
    for pair, likeness in pairs.items():
        levels[likeness].append(pair)
    matches: dict[ListedProgramme, Lineage] = {}
    settled: set[ListedProgramme | Lineage] = set()
    for likeness in sorted(levels, reverse=True):
        open_pairs = [pair for pair in levels[likeness] if settled.isdisjoint(pair)]
        claims: Counter[ListedProgramme | Lineage] = Counter()
        for pair in open_pairs:
            claims.update(pair)
        for new, old in open_pairs:
            if claims[new] == claims[old] == 1:
                matches[new] = old
        settled.update(claims)
    return matches


def strength_of(new: ListedProgramme, old: ListedProgramme) -> int:
    """How good the evidence is that these are one programme; 0 for not good enough."""
    same_variant = new.variant == old.variant
    if (
        new.code
        and new.code == old.code
        and new.name == old.name
        and code_outweighs_variant(new, old)
    ):
        return 4
    if new.name and new.name == old.name and same_variant:
        return 3
    # Universities hand their own codes to other programmes; a national code keeps its meaning.
    if (
        not new.code
        or new.code != old.code
        or overlap(new, old) < (0.5 if major_in(new.code) else 0.8)
    ):
        return 0
    if same_variant:
        return 2
    return 1 if code_outweighs_variant(new, old) else 0


def tie_breaks(
    new: ListedProgramme, old: ListedProgramme, rows: list[Cutoff], listed: ListedYear
) -> Likeness:
    """What decides among programmes of one name.

    First the closer name and code, then the ordinary track, then the same combinations.
    """
    bare_codes = [
        listing for listing in (new, old) if listing.code and listing.code == major_in(listing.code)
    ]
    shared = set()
    for row in rows:
        shared |= listed.combinations.intersection(row.combinations)
    return (
        overlap(new, old),
        Prefix.normalized_similarity(new.code, old.code),
        len(bare_codes),
        len(shared),
    )


def code_outweighs_variant(new: ListedProgramme, old: ListedProgramme) -> bool:
    """Notes come and go, while 7480201C names its variant by itself. A bare 7480201 does not."""
    major = major_in(new.code)
    if new.code == major or new.level != old.level:
        return False
    for ours, theirs in [(new.sex, old.sex), (new.area, old.area), (new.campus, old.campus)]:
        one_is_silent = major and not (ours and theirs)
        if ours != theirs and not one_is_silent:
            return False
    return True


def overlap(new: ListedProgramme, old: ListedProgramme) -> float:
    """The share of the shorter name's words that the other has too.

    A missing name contradicts none.
    """
    ours, theirs = set(new.name.split()), set(old.name.split())
    return len(ours & theirs) / min(len(ours), len(theirs)) if ours and theirs else 1
