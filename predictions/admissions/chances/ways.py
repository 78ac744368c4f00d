"""The ways into each programme.

An *offer* is one cut-off, with every formula that can be held against it.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from predictions.admissions.chances.formulas import (
    EVEN,
    TRANSCRIPT_ALONE,
    Formula,
    blend,
    formula_of,
    test_formula,
    weighed,
    with_certificate,
)
from predictions.catalogue.methods import EXAM_SCALES, TEST_SCALES
from predictions.catalogue.types import Band, Cutoff, Programme
from predictions.scores.forest.combinations import all_combinations
from predictions.situation.rules import FULL_SCALE
from predictions.situation.university_rules import UniversityRule, Weighting
from students import curriculum
from students.core.messages import Message, gettext_noop

METHODS = ("exam", "composite", "transcript", *TEST_SCALES)
COMPOSITE_SCALE = 100

CONVERTED = Message(
    gettext_noop(
        "This cut-off is on a converted scale, so your own score cannot be held against it."
    )
)
UNKNOWN_FORMULA = Message(gettext_noop("It is not known how the university adds up this score."))
UNKNOWN_COMBINATIONS = Message(gettext_noop("Its combinations are not known."))
NO_TRANSCRIPTS = Message(gettext_noop("The university does not admit by transcript this year."))
REPLACED = Message(gettext_noop("The university has since moved to one composite score."))


class Offer(NamedTuple):
    programme: Programme
    cutoff: Cutoff
    formulas: tuple[Formula, ...]
    offset: float = 0  # what these combinations needed above the published figure
    # The year that lent the combinations, when the cut-off names none.
    borrowed_from: int | None = None

    @property
    def last(self) -> float:
        """On 30 points."""
        return self.cutoff.on_30 + self.offset * FULL_SCALE / (self.cutoff.scale or FULL_SCALE)

    @property
    def certified(self) -> bool:
        """Whether it is the same cut-off again, for those with a language certificate."""
        return self.formulas[0].certificate is not None


@lru_cache(maxsize=1024)
def university_offers(
    programmes: tuple[Programme, ...], rule: UniversityRule, table: tuple[Band, ...], new_exam: bool
) -> list[list[Offer]]:
    """For each programme.

    Cached, so that an edit works out one university again and schools share the rest.
    """
    return [offers_of(programme, rule, table, new_exam) for programme in programmes]


def offers_of(
    programme: Programme, rule: UniversityRule, table: tuple[Band, ...], new_exam: bool
) -> list[Offer]:
    """Those on exam scores come first."""
    offers = exam_offers(programme, rule)
    for cutoff in other_cutoffs(programme):
        if not why_unusable(programme, cutoff, rule):
            offers += other_offers(programme, cutoff, rule, new_exam)
    return offers + list(certified_offers(offers, table)) if table else offers


def exam_offers(programme: Programme, rule: UniversityRule) -> list[Offer]:
    """Combinations with the same figure make one offer, since the best of them counts."""
    offsets = offsets_for(programme, rule)
    weightings = weightings_for(programme, rule, int(FULL_SCALE))
    by_figure = defaultdict(list)
    for option in programme.options:
        by_figure[
            option.cutoff.score, option.cutoff.scale, offsets.get(option.combination, 0)
        ].append(option)
    offers = []
    for (_, _, offset), options in by_figure.items():
        formulas = []
        for option in options:
            own = for_combination(weightings, option.combination) if weightings else ()
            formulas += [
                weighed(option.combination, option.subjects, option.weights, each) for each in own
            ]
            if not own:
                formulas.append(formula_of(option))
        offers.append(
            Offer(programme, options[0].cutoff, tuple(formulas), offset, options[0].borrowed_from)
        )
    return offers


def offsets_for(programme: Programme, rule: UniversityRule) -> dict[str, float]:
    """None where the source has already given the combinations figures of their own."""
    if not rule.offsets or len({option.cutoff.score for option in programme.options}) != 1:
        return {}
    tables = [table for table in rule.offsets if table.year == programme.options[0].cutoff.year]
    if len(tables) > 1:
        offered = {option.combination for option in programme.options}
        tables = [table for table in tables if table.base in offered]
    return dict(tables[0].points) if tables else {}


def other_cutoffs(programme: Programme) -> list[Cutoff]:
    """The latest by each method but the exam, whether or not a chance can be given."""
    by_method: dict[str, list[Cutoff]] = {}
    for cutoff in programme.cutoffs:
        if cutoff.score is not None and cutoff.method in METHODS:
            rows = by_method.get(cutoff.method, [])
            by_method[cutoff.method] = (
                [*rows, cutoff] if rows and rows[0].year == cutoff.year else [cutoff]
            )
    exam, composite = by_method.pop("exam", None), by_method.get("composite")
    if exam and composite and composite[0].year < exam[0].year:
        del by_method["composite"]
    cutoffs: list[Cutoff] = []
    for method in METHODS:
        cutoffs += by_method.get(method, ())
    return cutoffs


def why_unusable(programme: Programme, cutoff: Cutoff, rule: UniversityRule) -> Message | None:
    """Why nobody gets a chance by this cut-off, which is not one on exam scores."""
    if cutoff.method == "composite":
        if not composite_weightings(programme, cutoff, rule):
            return UNKNOWN_FORMULA
    elif not programme.options and any(
        row.year > cutoff.year for row in programme.latest("composite")
    ):
        return REPLACED
    elif cutoff.converted:
        return CONVERTED
    elif cutoff.method in TEST_SCALES:
        return None if cutoff.scale == TEST_SCALES[cutoff.method] else CONVERTED
    elif rule.takes_transcripts is False:
        return NO_TRANSCRIPTS
    elif cutoff.scale not in EXAM_SCALES:
        return UNKNOWN_FORMULA
    return None if combinations_of(programme, cutoff)[0] else UNKNOWN_COMBINATIONS


def other_offers(
    programme: Programme, cutoff: Cutoff, rule: UniversityRule, new_exam: bool
) -> list[Offer]:
    if cutoff.method in TEST_SCALES:
        return [Offer(programme, cutoff, (test_formula(cutoff.method),))]
    codes, lender = combinations_of(programme, cutoff)
    if cutoff.method == "transcript":
        formulas = transcript_formulas(codes, cutoff.doubled, new_exam)
    else:
        formulas = composite_formulas(
            codes, composite_weightings(programme, cutoff, rule), new_exam
        )
    return [Offer(programme, cutoff, formulas, borrowed_from=lender)] if formulas else []


@lru_cache(maxsize=4096)
def transcript_formulas(
    codes: tuple[str, ...], doubled: tuple[str, ...], new_exam: bool
) -> tuple[Formula, ...]:
    formulas = []
    for code in codes:
        if subjects := subjects_by_code(new_exam).get(code):
            kinds = [
                "language" if subject in curriculum.LANGUAGE_NAMES else subject
                for subject in subjects
            ]
            weights = tuple(2 if kind in doubled else 1 for kind in kinds)
            formulas.append(blend(code, subjects, weights, TRANSCRIPT_ALONE))
    return tuple(formulas)


def composite_formulas(
    codes: tuple[str, ...], weightings: list[Weighting], new_exam: bool
) -> tuple[Formula, ...]:
    formulas = []
    for code in codes:
        if subjects := subjects_by_code(new_exam).get(code):
            formulas += [
                weighed(code, subjects, EVEN, each) for each in for_combination(weightings, code)
            ]
    return tuple(formulas)


def certified_offers(offers: list[Offer], table: tuple[Band, ...]) -> Iterator[Offer]:
    for offer in offers:
        bands = tuple(
            band for band in table if band.holds_for(offer.programme, offer.cutoff.method)
        )
        formulas: list[Formula] = []
        for formula in offer.formulas if bands else ():
            formulas += with_certificate(formula, bands)
        if formulas:
            yield offer._replace(formulas=tuple(formulas))


def combinations_of(programme: Programme, cutoff: Cutoff) -> tuple[tuple[str, ...], int | None]:
    """The cut-off's combinations, and the year that they were borrowed from, if they were.

    One that names none takes the latest that its programme named for the exam.
    """
    if cutoff.combinations:
        return cutoff.combinations, None
    lenders = [
        row for row in programme.cutoffs if row.combinations and row.method in ("exam", "composite")
    ]
    codes: list[str] = []
    for row in lenders:
        if row.year == lenders[-1].year:
            codes += row.combinations
    return tuple(dict.fromkeys(codes)), lenders[-1].year if lenders else None


def weightings_for(
    programme: Programme, rule: UniversityRule, scale: int | None
) -> list[Weighting]:
    major = programme.major or programme.group.code
    return [
        weighting
        for weighting in rule.weightings
        if weighting.scale == scale and weighting.holds_for(major)
    ]


def composite_weightings(
    programme: Programme, cutoff: Cutoff, rule: UniversityRule
) -> list[Weighting]:
    """The university's formulas that fit a composite cut-off.

    Where it publishes a cut-off for each blend, only a formula of the same parts fits.
    """
    fitting = []
    for weighting in weightings_for(programme, rule, cutoff.scale):
        sources = set(dict(weighting.shares))
        is_composite = weighting.scale == COMPOSITE_SCALE or sources != {"exam"}
        if is_composite and (not cutoff.parts or sources == set(cutoff.parts)):
            fitting.append(weighting)
    return fitting


def for_combination(weightings: list[Weighting], code: str) -> list[Weighting]:
    named = [weighting for weighting in weightings if code in weighting.combinations]
    return named or [weighting for weighting in weightings if not weighting.combinations]


@cache
def subjects_by_code(new_exam: bool) -> dict[str, tuple[str, ...]]:
    """Since 2025, codes that still name Civics are filled with its successor, Economics and law."""
    successors = {"civics": "economics_law"} if new_exam else {}
    subjects = {}
    for code, combination in all_combinations().items():
        subjects[code] = tuple(successors.get(subject, subject) for subject in combination.subjects)
    return subjects
