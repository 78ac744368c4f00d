"""The whole catalogue as it stood before one exam year."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from predictions.catalogue.directory import Directory
from predictions.catalogue.places import kilometres, regions
from predictions.catalogue.programmes import stand_in
from predictions.catalogue.search import Match, SearchIndex
from predictions.catalogue.spelling import words
from predictions.catalogue.types import Band, Field, Programme, ProgrammeRecord, University

FAR_AWAY = 10_000  # kilometres, for an institution whose place is unknown


class Coverage(NamedTuple):
    """How old and how complete the data is.

    All but `programmes` count only what exam scores have a chance at.
    """

    universities: int
    programmes: int
    with_chance: int
    # Programmes by the year of their last cut-off, newest first.
    by_year: tuple[tuple[int, int], ...]
    by_region: tuple[tuple[str, int], ...]  # universities


class UniversityEntry(NamedTuple):
    """An institution in the list of them all."""

    university: University
    programmes: int  # that are still offered
    provinces: set[str]  # of its campuses


@dataclass(frozen=True, eq=False)
class Catalogue:
    exam_year: int
    universities: Mapping[str, University]  # by code, also those with no known programme
    # The same tuple as in `base`, unless the code is in `changed`.
    by_university: Mapping[str, tuple[Programme, ...]]
    # The built-in programmes, with their rows of every year.
    records: Mapping[str, tuple[ProgrammeRecord, ...]]
    bands: tuple[Band, ...] = ()
    newest_year: int = 0  # of all the rows given, also those too new to be used
    base: "Catalogue | None" = None  # what this one is laid over
    changed: frozenset[str] = frozenset()
    # A key that lost its rows, and the key that took over; oldest first.
    moves: tuple[tuple[str, str], ...] = ()

    @cached_property
    def programmes(self) -> tuple[Programme, ...]:
        """By institution, then name."""
        return tuple(chain.from_iterable(self.by_university.values()))

    def get(self, key: str) -> Programme | None:
        return self.listed_under(key) or self.moved.get(key)

    def listed_under(self, key: str) -> Programme | None:
        """As `get`, but without following a programme to its successor."""
        if key in self.own_keys or self.base is None:
            return self.own_keys.get(key)
        inherited = self.base.get(key)
        return inherited if inherited and inherited.university.code not in self.changed else None

    def recall(self, key: str, name: str, university_code: str, university_name: str) -> Programme:
        """As `get`, but a programme that has left comes back as a stand-in with no chance."""
        if found := self.get(key):
            return found
        university = self.universities.get(university_code) or University(
            university_code, university_name, "", ""
        )
        return stand_in(key, name, university)

    def search(
        self,
        text: str = "",
        field: str = "",
        province: str = "",
        university: str = "",
        level: str = "",
    ) -> list[Programme]:
        """The closest first, and last of all those that may have closed."""
        if words(text):
            found: Sequence[Programme] = self.index.search(text).programmes
        else:
            listed = self.by_university.get(university, ()) if university else self.programmes
            found = sorted(listed, key=lambda programme: programme.maybe_closed)
        return [
            programme
            for programme in found
            if (not field or field in (programme.field.code, programme.group.code))
            and (not province or programme.university.province == province)
            and (not university or programme.university.code == university)
            and (not level or programme.level == level)
        ]

    def match(self, text: str) -> Match:
        """The programmes that a loose text such as "CNTT bách khoa HN" may mean."""
        return self.index.match(text)

    def find_universities(self, text: str) -> list[University]:
        return self.index.universities(text)

    def colleges(self, province: str = "") -> list[University]:
        """Colleges and vocational schools, the nearest first.

        At the same distance, those whose trades are known come first.
        """

        def order(college: University) -> tuple[int, bool]:
            distance = kilometres(province, college) if province else 0
            return FAR_AWAY if distance is None else distance, not self.by_university[college.code]

        return sorted(
            (one for one in self.universities.values() if one.level != "university"), key=order
        )

    def conversion(self, university_code: str, certificate: str, score: float) -> Band | None:
        """The band that this score reaches in the university's latest table."""
        reached = None
        for band in self.table_of(university_code):
            if band.certificate == certificate and band.minimum <= score:
                reached = band
        return reached

    def table_of(self, university_code: str) -> Sequence[Band]:
        """Its latest bands for each certificate, lowest first."""
        return self.tables.get(university_code, ())

    @cached_property
    def provinces(self) -> list[str]:
        named = {university.province for university in self.universities.values()}
        named |= {programme.university.province for programme in self.programmes}
        return sorted(named - {""}, key=words)

    @cached_property
    def fields(self) -> list[Field]:
        by_code = {programme.field.code: programme.field for programme in self.programmes}
        by_code.pop("", None)
        return sorted(by_code.values(), key=lambda field: words(field.name))

    @cached_property
    def directory(self) -> list[UniversityEntry]:
        entries = []
        for code, university in self.universities.items():
            programmes = self.by_university[code]
            offered = sum(not programme.maybe_closed for programme in programmes)
            provinces = {
                university.province,
                *(programme.university.province for programme in programmes),
            }
            entries.append(UniversityEntry(university, offered, provinces))
        return entries

    @cached_property
    def coverage(self) -> Coverage:
        offered = [programme for programme in self.programmes if not programme.maybe_closed]
        with_chance = [programme for programme in offered if programme.options]
        years = Counter(programme.options[0].cutoff.year for programme in with_chance)
        codes = {programme.university.code for programme in with_chance}
        in_region = Counter(self.universities[code].region for code in codes)
        return Coverage(
            universities=len(codes),
            programmes=len(offered),
            with_chance=len(with_chance),
            by_year=tuple(sorted(years.items(), reverse=True)),
            by_region=tuple(
                (region, in_region[region]) for region in dict.fromkeys(regions().values())
            ),
        )

    @cached_property
    def names(self) -> Directory:
        return Directory(self.universities)

    @cached_property
    def own_keys(self) -> dict[str, Programme]:
        by_key = {}
        for code in self.changed if self.base else self.by_university:
            for programme in self.by_university[code]:
                for key in programme.aliases:
                    by_key[key] = programme
        return by_key

    @cached_property
    def moved(self) -> dict[str, Programme]:
        heirs: dict[str, Programme] = {}
        for old, new in reversed(self.moves):
            if heir := self.listed_under(new) or heirs.get(new):
                heirs.setdefault(old, heir)
        return heirs

    @cached_property
    def index(self) -> SearchIndex:
        return SearchIndex(self.universities, self.by_university)

    @cached_property
    def tables(self) -> dict[str, list[Band]]:
        latest: dict[tuple[str, str], dict[float, Band]] = defaultdict(dict)
        years: dict[tuple[str, str], int] = {}
        for band in sorted(self.bands, key=lambda band: -band.year):
            kind = (band.university_code, band.certificate)
            if years.setdefault(kind, band.year) == band.year:
                latest[kind][band.minimum] = band
        tables: dict[str, list[Band]] = defaultdict(list)
        for (code, _), bands in sorted(latest.items()):
            tables[code] += [bands[minimum] for minimum in sorted(bands)]
        return dict(tables)
