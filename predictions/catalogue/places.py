"""Provinces as sources spell them, old or new, mapped to today's 34."""

import math
import re
from functools import cache, lru_cache

from predictions.catalogue.spelling import words
from predictions.catalogue.types import University
from predictions.facts import read_facts

KILOMETRES_IN_A_DEGREE = 111

_OTHER_NAMES = {
    "hcm": "ho chi minh",
    "tphcm": "ho chi minh",
    "sai gon": "ho chi minh",
    "hn": "ha noi",
    "hue": "thua thien hue",
    "vung tau": "ba ria vung tau",
    "da lat": "lam dong",
    "bao loc": "lam dong",
    "nha trang": "khanh hoa",
    "buon ma thuot": "dak lak",
    "daklak": "dak lak",
    "dac lac": "dak lak",
    "quy nhon": "binh dinh",
}


@cache
def regions() -> dict[str, str]:
    return {row["new_name"]: row["region"] for row in read_facts("provinces.csv")}


def place_in(folded: str) -> str:
    """The first place that these words name, as it was called before the mergers of 2025."""
    found = re.search(place_pattern(), folded)
    return _OTHER_NAMES.get(found[0], found[0]) if found else ""


@lru_cache(maxsize=1024)
def province_of(text: str) -> str:
    return _provinces().get(place_in(words(text)), "")


def city_of(place: str) -> str:
    """The former province's name for what `place_in` found: "Nam Định" for "nam dinh"."""
    return (
        next((name for name in chief_towns() if words(name).removeprefix("tp ") == place), "")
        if place
        else ""
    )


def kilometres(province: str, university: University) -> int | None:
    """The straight distance from the province's nearest chief town.

    It is 0 within the province, and None if unknown.
    """
    if not (province in regions() and university.province):
        return None
    return kilometres_between(province, university.province, university.city)


@lru_cache(maxsize=4096)
def kilometres_between(home: str, province: str, city: str) -> int:
    if home == province:
        return 0
    destinations = [chief_towns()[city]] if city else towns_of(province)
    distances = []
    for north, east in towns_of(home):
        for other_north, other_east in destinations:
            distances.append(
                math.hypot(north - other_north, (east - other_east) * math.cos(math.radians(north)))
            )
    return round(KILOMETRES_IN_A_DEGREE * min(distances))


@cache
def towns_of(province: str) -> list[tuple[float, float]]:
    return [
        chief_towns()[row["old_name"]]
        for row in read_facts("provinces.csv")
        if row["new_name"] == province
    ]


@cache
def chief_towns() -> dict[str, tuple[float, float]]:
    """The latitude and longitude of each former province's chief town."""
    return {
        row["old_name"]: (float(row["latitude"]), float(row["longitude"]))
        for row in read_facts("chief_towns.csv")
    }


@cache
def place_pattern() -> str:
    return rf"\b(?:{'|'.join([*_provinces(), *_OTHER_NAMES])})\b"


@cache
def _provinces() -> dict[str, str]:
    return {
        words(row["old_name"]).removeprefix("tp "): row["new_name"]
        for row in read_facts("provinces.csv")
    }
