"""One student's forecasts and real results, and everything that adds up from them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

from predictions.scores.forest.combinations import Combination, open_to
from predictions.scores.forest.national import NORMAL, SHOCK_CORRELATION, National, built_in
from students import curriculum
from students.messages import gettext_noop

Z80 = NORMAL.inv_cdf(0.9)  # an 80% range reaches this many standard deviations each way
SCIENCES = frozenset(("math", *curriculum.blocks(curriculum.NEW_EXAM_YEAR)["natural"]))
HUMANITIES = frozenset(("literature", "history", "geography", "civics", "economics_law"))
FULL_SITTING = 4  # with this many real results, a student has sat the exam

# A stage is the latest term with marks.
STAGE_NAMES = (
    gettext_noop("term 1 of grade 10"),
    gettext_noop("the end of grade 10"),
    gettext_noop("term 1 of grade 11"),
    gettext_noop("the end of grade 11"),
    gettext_noop("term 1 of grade 12"),
    gettext_noop("the end of grade 12"),
)


class Estimate(NamedTuple):
    """A paper or a total, in points. A real result has no spread."""

    score: float
    low: float
    high: float
    percentile: float  # national, from 0 to 100
    own_sd: float = 0  # how the student may do against the rest of the country
    shock_sd: float = 0  # how easy the year's paper may be, which moves everyone and the cut-offs together
    real: bool = False
    top: float = 10

    @property
    def sd(self) -> float:
        return (self.own_sd**2 + self.shock_sd**2) ** 0.5

    def chance_of(self, target: float) -> float:
        """The chance of scoring at least this. It is 90% at `low`, 50% at `score` and 10% at `high`."""
        reach = self.high - self.score if target > self.score else self.score - self.low
        if not reach or not 0 < target <= self.top:
            return float(target <= self.score + 1e-9)
        return NORMAL.cdf((self.score - target) * Z80 / reach)


class Kinship(NamedTuple):
    """The correlation of a student's own errors in two papers."""

    related: float = 0.28
    unrelated: float = 0.17

    def between(self, first: str, second: str) -> float:
        return 1 if first == second else self.related if are_related(first, second) else self.unrelated


class Block(NamedTuple):
    code: str
    papers: tuple[str, ...]  # those of the block that the student studies
    estimate: Estimate


@dataclass(eq=False)
class Option:
    """A combination open to one student. Of dozens, a page shows few, so each total waits until it is asked for."""

    combination: Combination
    outlook: "Outlook" = field(repr=False)

    @cached_property
    def estimate(self) -> Estimate:
        return self.outlook.total(self.combination.papers)

    @property
    def needs(self) -> tuple[str, ...]:
        """The electives that the student has yet to choose for it."""
        outlook = self.outlook
        wanted = () if outlook.electives_known else self.combination.electives(outlook.exam_year)
        return tuple(paper for paper in wanted if paper not in outlook.electives)


@dataclass(frozen=True)
class Outlook:
    exam_year: int
    papers: Mapping[str, Estimate]  # in the order of `curriculum.papers`
    electives: tuple[str, ...] = ()  # as chosen, or as sat; empty while unknown
    language: str = "english"
    stage: int | None = None  # an index into STAGE_NAMES; None without a forecast
    history: int = 0  # how many of the school's past students the forecast learned from
    kinship: Kinship = field(default_factory=Kinship)
    national: National = field(default_factory=built_in, repr=False, compare=False)
    replaced: Mapping[str, Estimate] = field(default_factory=dict)  # the forecasts of papers that now have results
    mocks: int = 0  # how many mock exams sharpened the forecast

    @property
    def day_one(self) -> bool:
        """Whether the forecast rests on national figures alone."""
        return self.stage is not None and not self.history

    @cached_property
    def has_sat(self) -> bool:
        return sum(estimate.real for estimate in self.papers.values()) >= FULL_SITTING

    @cached_property
    def electives_known(self) -> bool:
        return self.has_sat or len(self.electives) >= (2 if self.exam_year >= curriculum.NEW_EXAM_YEAR else 1)

    @cached_property
    def sitting(self) -> tuple[str, ...]:
        """The papers that the student sat, will sit, or while electives are unknown may sit."""
        return tuple(paper for paper in self.papers if self._may_sit(paper))

    def with_results(self, results: Mapping[str, float]) -> "Outlook":
        """Real results replace forecasts paper by paper, and show which electives were taken."""
        if not results:
            return self
        year, technology = self.exam_year, technology_papers([*self.electives, *results])[0]
        results = {technology if paper == "technology" else paper: score for paper, score in results.items()}
        real = {
            paper: Estimate(score, score, score, self.national.known(paper, year).percentile(score), real=True)
            for paper, score in results.items()
        }
        superseded = curriculum.TECHNOLOGY_PAPERS if real.keys() & curriculum.TECHNOLOGY_PAPERS else ()
        merged = {paper: e for paper, e in self.papers.items() if e.real or paper not in superseded} | real
        sat = [paper for paper in curriculum.elective_papers(year) if paper in real]
        chosen = [*sat, *(paper for paper in self.electives if paper not in sat)]
        return replace(
            self,
            papers={paper: merged[paper] for paper in curriculum.papers(year) if paper in merged},
            replaced={**{p: e for p, e in self.papers.items() if p in real and not e.real}, **self.replaced},
            electives=tuple(chosen if not sat or curriculum.can_sit_together(chosen, year) else sat),
        )

    def with_score(self, paper: str, score: float) -> "Outlook":
        """With one forecast moved to a counselor's own judgement. A real result stays."""
        old = self.papers.get(paper)
        if old is None or old.real:
            return self
        low, high = max(old.low + score - old.score, 0), min(old.high + score - old.score, old.top)
        percentile = self.national.expected(paper, self.exam_year).percentile(score)
        moved = old._replace(score=score, low=low, high=high, percentile=percentile)
        return replace(self, papers={**self.papers, paper: moved})

    def total(self, papers: Iterable[str] | Mapping[str, float]) -> Estimate:
        """A sum of papers, or with a mapping a weighted sum. The percentile is that of the plain sum."""
        weights = papers if isinstance(papers, Mapping) else dict.fromkeys(papers, 1.0)
        uncertain = {paper: weight for paper, weight in weights.items() if self.papers[paper].sd}
        below, above, own_sd, shock_sd = self._covariances.spread_of_sum(uncertain)
        score = round(sum(weight * self.papers[paper].score for paper, weight in weights.items()), 9)
        real = all(self.papers[paper].real for paper in weights)
        scale = (self.national.known if real else self.national.expected)(weights, self.exam_year)
        percentile = scale.percentile(sum(self.papers[paper].score for paper in weights))
        top = round(10 * sum(weights.values()), 9)
        return Estimate(score, max(score - below, 0), min(score + above, top), percentile, own_sd, shock_sd, real, top)

    def blocks(self) -> list[Block]:
        """Each block's mean over the subjects studied, or once the exam is over those sat."""
        counted = self.sitting if self.has_sat else self.papers
        studied = {
            code: [p for p in block if p in counted] for code, block in curriculum.blocks(self.exam_year).items()
        }
        return [Block(code, tuple(papers), self._mean(papers)) for code, papers in studied.items() if papers]

    def combinations(self) -> list[Option]:
        """Every combination that the student can sit, the highest total first."""
        found = open_to(self.sitting, self.exam_year, self.language, self.electives)
        ranked = sorted(found, key=lambda each: -round(sum(self.papers[paper].score for paper in each.papers), 9))
        return [Option(combination, self) for combination in ranked]

    @cached_property
    def _covariances(self) -> "Covariances":
        return Covariances(self.papers, self.kinship)

    def _mean(self, papers: list[str]) -> Estimate:
        mean = self.total(dict.fromkeys(papers, 1 / len(papers)))
        official = curriculum.round_half_up(mean.score, 2)
        return mean._replace(score=official, low=official, high=official) if mean.real else mean

    def _may_sit(self, paper: str) -> bool:
        if self.papers[paper].real or paper not in curriculum.elective_papers(self.exam_year):
            return True
        return paper in self.electives or curriculum.can_sit_together((*self.electives, paper), self.exam_year)


def technology_papers(electives: Collection[str]) -> tuple[str, ...]:
    """What a mark in Công nghệ counts for: the paper that the student chose, and the industrial one until then."""
    return tuple(p for p in curriculum.TECHNOLOGY_PAPERS if p in electives) or curriculum.TECHNOLOGY_PAPERS[:1]


def are_related(first: str, second: str) -> bool:
    return (first in SCIENCES and second in SCIENCES) or (first in HUMANITIES and second in HUMANITIES)


class Covariances(dict[tuple[str, str], tuple[Any, ...]]):
    """By pair of papers, worked out when first needed, since dozens of combinations share each pair.

    Arithmetic only, so the estimates may hold arrays of a whole cohort.
    """

    def __init__(self, papers: Mapping[str, Estimate], kinship: Kinship) -> None:
        self.papers, self.kinship = papers, kinship

    def __missing__(self, pair: tuple[str, str]) -> tuple[Any, ...]:
        """Of the reach below and above, each apart since ranges lean away from 0 and 10; of own errors; of shocks."""
        a, b = (self.papers[paper] for paper in pair)
        own = self.kinship.between(*pair) * a.own_sd * b.own_sd
        shock = (1 if pair[0] == pair[1] else SHOCK_CORRELATION) * a.shock_sd * b.shock_sd
        linked = (own + shock) / (a.sd * b.sd)
        below, above = (a.score - a.low) * (b.score - b.low), (a.high - a.score) * (b.high - b.score)
        return self.setdefault(pair, (linked * below, linked * above, own, shock))

    def spread_of_sum(self, weights: Mapping[str, float]) -> list[Any]:
        """How far a sum's range reaches below and above, and its own and shock deviations."""
        below = above = own = shock = 0.0
        for first, second in combinations_with_replacement(weights, 2):
            weight, parts = weights[first] * weights[second] * (1 if first == second else 2), self[first, second]
            below, above = below + weight * parts[0], above + weight * parts[1]
            own, shock = own + weight * parts[2], shock + weight * parts[3]
        return [variance**0.5 for variance in (below, above, own, shock)]
