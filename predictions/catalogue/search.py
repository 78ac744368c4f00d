"""Finding programmes by the words that people type.

A text is tried as a programme, as an institution, and cut in two at every gap: "cntt | bách khoa
hn". Each part gets a distance from what it is held against, and the lowest sum comes first.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from sys import intern
from typing import NamedTuple

from predictions.catalogue.search_words import everyday_names, search_form, without_chatter
from predictions.catalogue.spelling import plain_name
from predictions.catalogue.types import Programme, University

LONGEST_TEXT = 200
MOST_WORDS = 24
MOST_CANDIDATES = 10
MOST_REMEMBERED = 32  # searches

# Distances, closest first.
EXACT = 0  # its name, its code, or an institution's initials
OTHER_NAME = 1  # "bác sĩ" for Y khoa, "Ngoại thương" for Trường Đại học Ngoại thương
BEGINS = 2
PHRASE = 3  # the words stand together somewhere in it
WORDS = 6  # it has every word
SCATTERED = 13  # the programme and its institution have every word between them
WORSE_AT_MOST = 4  # than the best, for a result to be listed at all

KIND_OF_SCHOOL = re.compile(r"^(?:dai hoc|hoc vien|cao dang) ")


class Match(NamedTuple):
    candidates: list[Programme]  # best first
    certain: bool  # whether the first may be taken without asking


class SearchResult(NamedTuple):
    programmes: tuple[Programme, ...]  # the closest first
    # Those that the text names, as "luật" names Luật kinh tế but not Kế toán & Luật.
    named: frozenset[Programme]


class Hit(NamedTuple):
    programme: Programme
    by_programme: int
    by_university: int | None  # None where the text names no institution

    @property
    def distance(self) -> int:
        return self.by_programme + (self.by_university or 0)


class Searchable(NamedTuple):
    """The texts of one programme, each with a space before and after."""

    programme: Programme
    name: str
    plain: str  # without "hệ đại trà" and the like
    code: str
    other_names: tuple[str, ...]
    text: str

    def distance(self, part: str) -> int | None:
        if not part:
            return EXACT
        phrase = f" {part} "
        if phrase not in self.text and not has_words(self.text, part.split()):
            return None
        if phrase in (self.name, self.code) or f" {plain_name_of(part)} " == self.plain != "  ":
            return EXACT
        if phrase in (self.code + self.name[1:], self.name + self.code[1:]):
            return EXACT
        if phrase in self.other_names:
            return OTHER_NAME
        if self.name.startswith(phrase):
            return BEGINS
        return PHRASE if phrase in self.text else WORDS


class InstitutionIndex:
    """One institution and its programmes."""

    def __init__(self, university: University, programmes: tuple[Programme, ...]) -> None:
        self.university = university
        name, aliases = search_form(university.name), list(map(search_form, university.aliases))
        initials = [search_form(alias) for alias in university.aliases if " " not in alias]
        self.exact_names = {name, search_form(university.shown_code), *initials}
        self.other_names = {KIND_OF_SCHOOL.sub("", name), *aliases}
        places = map(search_form, (university.city, university.province))
        self.text = joined([name, *aliases, search_form(university.shown_code), *places, "dai hoc"])
        self.entries = [searchable(programme, university) for programme in programmes]
        every_text = " ".join([self.text, *(entry.text for entry in self.entries)])
        self.words = frozenset(map(intern, set(every_text.split())))

    def distance(self, part: str) -> int | None:
        if not part or part in self.exact_names:
            return EXACT
        bare = KIND_OF_SCHOOL.sub("", part)
        if part in self.other_names or (part.startswith("dai hoc") and bare in self.other_names):
            return OTHER_NAME
        if f" {part} " in self.text:
            return PHRASE
        return WORDS if has_words(self.text, part.split()) else None

    def hits(self, words: list[str]) -> Iterator[Hit]:
        if not self.words.issuperset(words):
            return
        readings = []
        for programme_part, university_part in cuts_of(tuple(words)):
            if (distance := self.distance(university_part)) is not None:
                readings.append((programme_part, distance if university_part else None))
        wanted = [word for word in words if f" {word} " not in self.text]
        for entry in self.entries:
            if not has_words(entry.text, wanted):
                continue
            best = Hit(entry.programme, SCATTERED, None)
            for part, by_university in readings:
                distance = entry.distance(part)
                if distance is not None and distance + (by_university or 0) < best.distance:
                    best = Hit(entry.programme, distance if part else OTHER_NAME, by_university)
            yield best


# An institution that no school has changed is indexed once for them all.
section_of = lru_cache(maxsize=1024)(InstitutionIndex)


class SearchIndex:
    def __init__(
        self,
        universities: Mapping[str, University],
        programmes: Mapping[str, tuple[Programme, ...]],
    ) -> None:
        self.sections = [
            section_of(university, programmes[code]) for code, university in universities.items()
        ]
        # Turning the page, or a class that types the same word, need not search again.
        self.recent: dict[str, SearchResult] = {}

    def search(self, text: str) -> SearchResult:
        """Every word must be found. An unknown one may be the start of a word, or have a slip."""
        words = words_in(text)
        found = self.recent.get(" ".join(words))
        if found is None:
            hits = self.hits(words) or self.hits([self.mended(word) or word for word in words])
            if len(self.recent) >= MOST_REMEMBERED:
                self.recent.clear()
            limit = max(min((hit.distance for hit in hits), default=0), BEGINS)
            named = frozenset(hit.programme for hit in hits if hit.distance <= limit)
            found = SearchResult(tuple(hit.programme for hit in hits), named)
            self.recent[" ".join(words)] = found
        return found

    def match(self, text: str) -> Match:
        """For a text that means one programme.

        Unknown words are passed over, but leave the answer in doubt.
        """
        words = words_in(text)
        if hits := self.hits(words):
            return Match([hit.programme for hit in hits[:MOST_CANDIDATES]], is_beyond_doubt(hits))
        words = list(filter(None, map(self.mended, without_chatter(words))))
        hits = self.hits(words)
        if not hits:
            for skipped in range(len(words)):
                hits += self.hits(words[:skipped] + words[skipped + 1 :])
        programmes = dict.fromkeys(hit.programme for hit in sorted(hits, key=closest_first))
        return Match(list(programmes)[:MOST_CANDIDATES], certain=False)

    def universities(self, text: str) -> list[University]:
        words = words_in(text)
        # Two words apart, such as "giáo ... viện", are too often chance.
        limit = WORDS if len(words) > 2 else PHRASE
        found = []
        for section in self.sections if words else ():
            distance = section.distance(" ".join(words))
            if distance is not None and distance <= limit:
                found.append((distance, section.university))
        found.sort(key=lambda pair: pair[0])
        return [
            university for distance, university in found if distance <= found[0][0] + WORSE_AT_MOST
        ]

    def hits(self, words: list[str]) -> list[Hit]:
        if not words:
            return []
        found: list[Hit] = []
        for section in self.sections:
            found += section.hits(words)
        limit = min((hit.distance for hit in found), default=0) + WORSE_AT_MOST
        return sorted((hit for hit in found if hit.distance <= limit), key=closest_first)

    def mended(self, word: str) -> str:
        """The known word that was probably meant, or "".

        That is the word itself, or else the commonest that begins with it or is one slip away.
        """
        from rapidfuzz.distance import OSA  # slow to import, and seldom needed

        if word in self.vocabulary:
            return word
        for known in self.vocabulary:
            if known.startswith(word):
                return known
        if len(word) >= 4 and word.isalpha():
            for known in self.vocabulary:
                if OSA.distance(word, known, score_cutoff=1) <= 1:
                    return known
        return ""

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        """Every word, the commonest first."""
        counts: Counter[str] = Counter()
        for section in self.sections:
            counts.update(section.words)
        return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))


def closest_first(hit: Hit) -> tuple[bool, int]:
    return hit.programme.maybe_closed, hit.distance


def is_beyond_doubt(hits: list[Hit]) -> bool:
    """The best names its programme, and no other campus or namesake fits as well."""
    best, *others = hits
    rivals = [hit for hit in others if not hit.programme.maybe_closed]
    if (
        best.programme.maybe_closed
        or best.by_programme > PHRASE
        or (best.by_university or 0) > PHRASE
    ):
        return False
    if best.by_university is None:
        return best.by_programme == EXACT and not rivals
    for rival in rivals:
        if rival.programme.university.code == best.programme.university.code:
            if best.by_programme > OTHER_NAME or rival.by_programme <= best.by_programme:
                return False
        elif best.by_university != EXACT or rival.by_university in (EXACT, None):
            return False
    return True


def searchable(programme: Programme, university: University) -> Searchable:
    name, code = search_form(programme.name), search_form(programme.code)
    others = (*everyday_names(programme), programme.major)
    campus = programme.university if programme.university.city != university.city else None
    places = [search_form(campus.city), search_form(campus.province)] if campus else []
    text = joined([name, code, *others, *places])
    return Searchable(
        programme, padded(name), padded(plain_name_of(name)), padded(code), all_padded(others), text
    )


def padded(phrase: str) -> str:
    return intern(f" {phrase} ")  # most names and codes recur at many universities


@lru_cache(maxsize=2048)
def all_padded(phrases: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(padded(phrase) for phrase in phrases if phrase)


def joined(phrases: Iterable[str]) -> str:
    """With a mark between them, so that no phrase is found across two."""
    return padded(" | ".join(filter(None, phrases)))


def words_in(text: str) -> list[str]:
    return search_form(text[:LONGEST_TEXT]).split()[:MOST_WORDS]


def has_words(text: str, words: list[str]) -> bool:
    for word in words:  # noqa: SIM110 - this runs for every programme, and `all` is slower
        if f" {word} " not in text:
            return False
    return True


@lru_cache(maxsize=64)
def cuts_of(words: tuple[str, ...]) -> list[tuple[str, str]]:
    """Every way to read the words as (programme, institution), in either order."""
    cuts = []
    for gap in range(len(words) + 1):
        left, right = " ".join(words[:gap]), " ".join(words[gap:])
        cuts += [(right, left), (left, right)]
    return list(dict.fromkeys(cuts))


plain_name_of = lru_cache(maxsize=8192)(plain_name)
