"""The programmes that can have a chance, as columns for filtering and ranking them all at once."""

from collections.abc import Callable, Collection, Hashable, Iterable
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from predictions.admissions import interests
from predictions.admissions.advice.preferences import Preferences
from predictions.admissions.advice.reasons import is_premium, major_code
from predictions.admissions.chances.offers import Offers
from predictions.catalogue.places import kilometres
from predictions.catalogue.types import Programme

HOLLAND_WEIGHTS = (1, 0.5, 0.25)  # of a group's first, second and third letter
UNKNOWN_DISTANCE = 9999

Value = TypeVar("Value", bound=Hashable)


class ProgrammeColumn(Generic[Value]):
    """One value per programme. Few of them differ, so a question is asked once of each."""

    def __init__(self, values: Iterable[Value]) -> None:
        seen: dict[Value, int] = {}
        self.numbers = np.array([seen.setdefault(value, len(seen)) for value in values], dtype=int)
        self.distinct = list(seen)

    def apply(self, function: Callable[[Value], object], dtype: type = bool) -> np.ndarray:
        return np.array([function(value) for value in self.distinct], dtype=dtype)[self.numbers]

    def among(self, wanted: Collection[Value]) -> np.ndarray:
        return self.apply(lambda value: value in wanted)

    def same_as(self, position: int) -> np.ndarray:
        return self.numbers == self.numbers[position]


class ProgrammeTable:
    """Every array is in the order of `offers.programmes`."""

    def __init__(self, offers: Offers) -> None:
        self.programmes = programmes = offers.programmes
        self.position = {programme: number for number, programme in enumerate(programmes)}
        self.campus = ProgrammeColumn(p.university for p in programmes)
        self.university = ProgrammeColumn(p.university.code for p in programmes)
        self.province = ProgrammeColumn(p.university.province for p in programmes)
        self.region = ProgrammeColumn(p.university.region for p in programmes)
        self.field = ProgrammeColumn(p.field.code for p in programmes)
        self.group = ProgrammeColumn(p.group.code for p in programmes)
        self.major = ProgrammeColumn(map(major_code, programmes))
        self.name = ProgrammeColumn(p.major or p.search_text for p in programmes)
        self.holland = ProgrammeColumn(p.holland for p in programmes)
        self.public = self.campus.apply(lambda campus: campus.is_public)
        self.private = self.campus.apply(lambda campus: bool(campus.ownership)) & ~self.public
        self.open = np.array([not p.maybe_closed for p in programmes], dtype=bool)
        self.unrestricted = np.array([not p.restricted for p in programmes], dtype=bool)
        self.premium = np.array([is_premium(p) for p in programmes], dtype=bool)
        self.fee = np.array([likely_fee(p) for p in programmes], dtype=float)
        self.teaching = offers.teaching[offers.starts]
        self.degree = offers.degree[offers.starts]
        self.cutoff = lowest_cutoffs(offers)
        self.year = offers.year[offers.starts]
        self._distances: dict[str, np.ndarray] = {}
        # Places in `major.distinct`, by each beginning of their codes: "7", "71", "714" and so on.
        self._majors_under: dict[str, list[int]] = {}
        for place, code in enumerate(self.major.distinct):
            for length in range(len(code) + 1):
                self._majors_under.setdefault(code[:length], []).append(place)

    def positions_of(self, programmes: Iterable[Programme]) -> np.ndarray:
        """Leaves out those that can have no chance."""
        return np.array([self.position[p] for p in programmes if p in self.position], dtype=int)

    def of_majors(self, codes: Iterable[str]) -> np.ndarray:
        """Of each programme, whether its major's code starts with one of these."""
        found = np.zeros(len(self.major.distinct), dtype=bool)
        for code in codes:
            found[self._majors_under.get(code, [])] = True
        return found[self.major.numbers]

    def in_home_region(self, preferences: Preferences) -> np.ndarray:
        """True everywhere while no home is known."""
        return self.region.apply(lambda region: preferences.region in ("", region))

    def kilometres_from(self, home: str) -> np.ndarray:
        if home not in self._distances:
            known = self.campus.apply(lambda campus: kilometres(home, campus), float)
            self._distances[home] = np.nan_to_num(known, nan=UNKNOWN_DISTANCE)
        return self._distances[home]

    def interest_fit(self, preferences: Preferences) -> np.ndarray:
        """Above zero where the group's Holland types are those that the student likes most."""
        leanings = interests.leanings(preferences.answers)
        usual = sum(leanings.values()) / len(leanings)

        def fit(letters: str) -> float:
            weighted = zip(letters, HOLLAND_WEIGHTS, strict=False)
            return sum(weight * (leanings[letter] - usual) for letter, weight in weighted)

        return self.holland.apply(fit, float)

    def allowed(self, preferences: Preferences) -> np.ndarray:
        allowed = self.open & (self.unrestricted | preferences.restricted)
        if preferences.fields:
            allowed &= self.of_majors(preferences.fields)
        if preferences.universities:
            return allowed & self.university.among(preferences.universities)
        if preferences.limits_distance or preferences.provinces:
            allowed &= self._within_distance(preferences) | self.province.among(
                preferences.provinces
            )
        if preferences.ownership:
            allowed &= self.public if preferences.ownership == "public" else self.private
        if preferences.budget:
            # Most fees are unknown. A standard public programme may well fit; any other rarely
            # does.
            may_fit = np.isnan(self.fee) & self.public & ~self.premium
            allowed &= (self.fee <= preferences.budget) | may_fit
        return allowed

    def _within_distance(self, preferences: Preferences) -> np.ndarray:
        if not preferences.limits_distance:
            return np.zeros(len(self.programmes), dtype=bool)
        if preferences.distance == "province":
            return self.province.among([preferences.home])
        if preferences.distance == "region":
            return self.in_home_region(preferences)
        return self.kilometres_from(preferences.home) <= int(preferences.distance)


_TABLES: WeakKeyDictionary[Offers, ProgrammeTable] = WeakKeyDictionary()


def table_of(offers: Offers) -> ProgrammeTable:
    """Kept for as long as the offers are."""
    if offers not in _TABLES:
        _TABLES[offers] = ProgrammeTable(offers)
    return _TABLES[offers]


def likely_fee(programme: Programme) -> float | None:
    """Of a range, the top for a premium programme and the bottom for any other."""
    if not programme.fee:
        return None
    return programme.fee.high if is_premium(programme) else programme.fee.low


def lowest_cutoffs(offers: Offers) -> np.ndarray:
    """Each programme's lowest cut-off by exam or transcript, out of 30.

    One that takes 17 by transcript is not sought-after, even if a few exam places went for 27.
    """
    by_transcript = np.array([row.cutoff.method == "transcript" for row in offers.rows], dtype=bool)
    cutoffs = np.where(by_transcript, offers.last, offers.level)
    return np.minimum.reduceat(cutoffs, offers.starts) if offers.rows else np.empty(0)
