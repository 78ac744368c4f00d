"""Telling which institution a code or a name stands for."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from predictions.catalogue.places import province_of
from predictions.catalogue.spelling import university_key, words
from predictions.catalogue.types import MADE_UP, Cutoff, University, digest
from students.core.messages import InputError, Message, gettext_noop

NO_UNIVERSITY = gettext_noop(
    "The university is not given. Add a column “Tên trường”, put it in the title, "
    "or state it when importing."
)
CODE_IS_TAKEN = gettext_noop(
    "The code %(code)s belongs to %(known)s. If %(name)s is another school, leave its code empty."
)
KINDS = {"dai", "hoc", "vien", "cao", "dang", "trung", "cap"}  # the words that tell no two apart
CODE = re.compile(r"[A-Z0-9_]{2,20}")


@dataclass
class Directory:
    """The known institutions, which complete a row that gives only a code or a name."""

    known: Mapping[str, University] = field(default_factory=dict)

    def identify(self, code: str, name: str, province: str) -> University:
        """The code, name and province that a row is stored with."""
        if (
            not code
            and CODE.fullmatch(name.upper())
            and (name.isupper() or name.upper() in self.known)
        ):
            code, name = name, ""
        if not CODE.fullmatch(code):
            code = "_".join(re.findall("[A-Z0-9]+", words(code).upper()))[:20]
        if not (code or university_key(name)):
            raise InputError(NO_UNIVERSITY)
        known = self.with_code(code, name) if code else self.named(name)
        if known is None:
            known = University(
                code or MADE_UP + digest(university_key(name))[:8].upper(), "", "", ""
            )
        province = (
            province_of(province) or known.province or province_of(name.rpartition(" tại ")[2])
        )
        return University(known.code, name or known.name, province, "")

    def with_code(self, code: str, name: str) -> University | None:
        """A short name may stand in for the code.

        VLU is both Văn Lang's short name and another university's code.
        """
        named = self.named(name)
        if named and code in named.aliases:
            return named
        if found := self.known.get(code) or self.by_other_code.get(code):
            return found
        return None if name else self.named(code)

    def clash(self, stated: University) -> Message | None:
        """Says so if a file gives a known code to what looks like another institution."""
        known = self.known.get(stated.code)
        if known is None or self.named(stated.name) is known:
            return None
        ours, theirs = (set(university_key(one.name).split()) - KINDS for one in (known, stated))
        if 2 * len(ours & theirs) >= min(len(ours), len(theirs)):
            return None
        return Message(
            CODE_IS_TAKEN, {"code": known.code, "known": known.name, "name": stated.name}
        )

    def named(self, name: str) -> University | None:
        return self.by_name.get(university_key(name))

    @cached_property
    def by_other_code(self) -> dict[str, University]:
        found: dict[str, University] = {}
        for university in self.known.values():
            found |= dict.fromkeys(university.other_codes, university)
        return found

    @cached_property
    def by_name(self) -> dict[str, University]:
        """Another name counts only if no second institution goes by it."""
        found: dict[str, University] = {}
        bearers: Counter[str] = Counter()
        for university in self.known.values():
            others = {*map(university_key, university.aliases), *university.spellings}
            found |= dict.fromkeys(others, university)
            bearers.update(others)
        found = {key: university for key, university in found.items() if bearers[key] == 1}
        return found | {
            university_key(university.name): university for university in self.known.values()
        }

    def codes_of(self, rows: Sequence[Cutoff]) -> dict[str, str]:
        """Each code in the rows -> its institution's code in the catalogue.

        Two codes are one institution if they go by one name in one province, and no source uses
        both.
        """
        first: dict[str, Cutoff] = {}
        sources = defaultdict(set)
        for row in rows:
            first.setdefault(row.university_code, row)
            sources[row.university_code].add(row.source)
        codes = {}
        bearers: dict[str, University] = {}
        for code in sorted(first, key=lambda code: code.startswith(MADE_UP)):
            name, province = first[code].university_name, first[code].province
            if known := self.with_code(code, name):
                codes[code] = known.code
                continue
            key = university_key(name) or code
            bearer = self.named(name) or bearers.setdefault(
                key, University(code, name, province, "")
            )
            same_place = len({province, bearer.province} - {""}) < 2
            listed_apart = not code.startswith(MADE_UP) and sources[code] & sources[bearer.code]
            codes[code] = bearer.code if same_place and not listed_apart else code
        return codes
