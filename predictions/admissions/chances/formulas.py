"""How a score is added up, for every way in: a weighted sum of *parts*, each a mark out of 10."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from statistics import pvariance
from typing import NamedTuple

from predictions.admissions.credentials import comparable, language_of
from predictions.catalogue.methods import TEST_SCALES
from predictions.catalogue.types import AcceptedCombination, Band
from predictions.situation.university_rules import Weighting
from students import curriculum

LANGUAGE = "foreign_language"
BY_SUBJECT = ("exam", "transcript", "grade12")
EXAM_ALONE, TRANSCRIPT_ALONE = (("exam", 100.0),), (("transcript", 100.0),)
EVEN = (1, 1, 1)


class Part(NamedTuple):
    """One of the figures that a formula adds up.

    Examples are the exam's Toán, the transcript's Toán, the V-ACT score, and what one university
    gives for IELTS.
    """

    source: str  # a key of SOURCE_NAMES or TEST_SCALES; for a certificate "mark" or "bonus"
    subject: str = ""
    table: tuple[Band, ...] = ()


# Thousands of programmes share each formula. So the functions below cache formulas, and two are
# equal only if they are one object.
@dataclass(frozen=True, eq=False)
class Formula:
    combination: str  # empty for a test
    terms: tuple[tuple[Part, float], ...]  # the weights make a total on 30 points
    # The combination in the exam, unweighted, which is what the ministry's rules count.
    three: tuple[Part, ...] = ()
    language: str | None = None  # that the student must be studying
    bonus: Part | None = None  # from a certificate
    unless: Part | None = None  # closed to a student who has this
    # With weights in an unknown order, the total's variance per unit of variance among `three`.
    unevenness: float = 0

    @cached_property
    def papers(self) -> tuple[str, ...]:
        """The exam papers that count."""
        return tuple(sorted(part.subject for part, _ in self.terms if part.source == "exam"))

    @cached_property
    def certificate(self) -> Part | None:
        return self.bonus or next((part for part, _ in self.terms if part.source == "mark"), None)


def converted(part: Part, scores: Mapping[str, float]) -> tuple[float, str]:
    """The best mark or bonus that the part's table gives, and the certificate that earns it."""
    best = (0.0, "")
    for band in part.table:
        kind = band.certificate
        if kind in scores and comparable(kind, scores[kind]) >= comparable(kind, band.minimum):
            points = band.mark if part.source == "mark" else band.bonus
            best = max(best, (points or 0.0, kind))
    return best


def formula_of(option: AcceptedCombination) -> Formula:
    """On exam scores, as the cut-off itself states it."""
    return blend(option.combination, option.subjects, option.weights, EXAM_ALONE)


@lru_cache(maxsize=8)
def test_formula(test: str) -> Formula:
    return Formula("", ((Part(test), 3),))


@lru_cache(maxsize=4096)
def blend(
    combination: str,
    subjects: tuple[str, ...],
    weights: tuple[float, ...],
    shares: tuple[tuple[str, float], ...],
) -> Formula:
    language = next((subject for subject in subjects if subject in curriculum.LANGUAGE_NAMES), None)
    papers = [LANGUAGE if subject == language else subject for subject in subjects]
    terms = []
    for source, percent in shares:
        points = 3 * percent / 100
        if source not in BY_SUBJECT:
            terms.append((Part(source), points))
            continue
        for paper, weight in zip(papers, weights, strict=True):
            subject = paper if source == "exam" else curriculum.subject_of(paper)
            terms.append((Part(source, subject), points * weight / sum(weights)))
    return Formula(
        combination, tuple(terms), tuple(Part("exam", paper) for paper in papers), language
    )


@lru_cache(maxsize=4096)
def weighed(
    combination: str, subjects: tuple[str, ...], stated: tuple[float, ...], weighting: Weighting
) -> Formula:
    """By a university's own rule.

    The weights `stated` with a cut-off count where the rule names none.
    """
    weights = tuple(weight_of(subject, weighting) for subject in subjects)
    if weights == EVEN:
        weights = stated
    formula = blend(combination, subjects, weights, weighting.shares)
    if weighting.unnamed_weights and weights == EVEN:
        points = 3 * dict(weighting.shares).get("exam", 0) / 100
        unnamed = [
            points * weight / sum(weighting.unnamed_weights) for weight in weighting.unnamed_weights
        ]
        # The variance of a weighted sum of three marks, over every order of the weights.
        formula = replace(formula, unevenness=4.5 * pvariance(unnamed))
    if weighting.without_test in TEST_SCALES:
        formula = replace(formula, unless=Part(weighting.without_test))
    return formula


def weight_of(subject: str, weighting: Weighting) -> float:
    if subject in curriculum.LANGUAGE_NAMES:
        return weighting.language
    return {"math": weighting.math, "literature": weighting.literature}.get(
        subject, weighting.other
    )


@lru_cache(maxsize=4096)
def with_certificate(formula: Formula, table: tuple[Band, ...]) -> tuple[Formula, ...]:
    """The variants of a formula that use a language certificate.

    A certificate gives a mark in place of the language or a bonus, never both, so each is a formula
    of its own.
    """
    formulas = []
    if any(band.bonus for band in table):
        formulas.append(replace(formula, bonus=Part("bonus", table=table)))
    bands = tuple(
        band for band in table if band.mark and language_of(band.certificate) == formula.language
    )
    languages = [part for part, _ in formula.terms if part.subject == LANGUAGE]
    if bands and languages:
        # In a blend the mark stands in for the exam's paper, and the transcript keeps its own.
        replaced, mark = languages[0], Part("mark", LANGUAGE, bands)
        terms = tuple(
            (mark if part == replaced else part, weight) for part, weight in formula.terms
        )
        three = tuple(mark if part == replaced else part for part in formula.three)
        language = formula.language if len(languages) > 1 else None
        formulas.append(replace(formula, terms=terms, three=three, language=language))
    return tuple(formulas)
