"""One student's forecasts and real results, and everything that adds up from them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from predictions.scores.forest.combinations import Combination, open_to
from predictions.scores.forest.estimates import Covariances, Estimate, Kinship
from predictions.scores.forest.national import National, built_in
from students import curriculum
from students.core.messages import gettext_noop

FULL_SITTING = 4  # papers
LANGUAGE = "foreign_language"

# A stage is the latest term with marks.
STAGE_NAMES = (
    gettext_noop("term 1 of grade 10"),
    gettext_noop("the end of grade 10"),
    gettext_noop("term 1 of grade 11"),
    gettext_noop("the end of grade 11"),
    gettext_noop("term 1 of grade 12"),
    gettext_noop("the end of grade 12"),
)
BASIS_NAMES = {
    "result": gettext_noop("Real result"),
    "adjusted": gettext_noop("Adjusted by a counselor"),
    "forecast": gettext_noop("Forecast"),
    "absent": gettext_noop("Absent"),
    "exempt": gettext_noop("Exempt"),
    "unforecast": gettext_noop("No marks to forecast from"),
}


class Paper(NamedTuple):
    code: str
    basis: str  # a key of BASIS_NAMES
    estimate: Estimate | None


class Block(NamedTuple):
    code: str
    papers: tuple[str, ...]  # those of the block that the student studies
    estimate: Estimate


@dataclass(eq=False)
class Option:
    """A combination open to one student.

    Of dozens, a page shows few, so each total waits until it is asked for.
    """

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
    # The forecasts of papers that now have results.
    replaced: Mapping[str, Estimate] = field(default_factory=dict)
    mocks: int = 0  # how many mock exams sharpened the forecast
    exempt: bool = False  # from the language paper, by a certificate
    absent: tuple[str, ...] = ()

    @property
    def day_one(self) -> bool:
        """Whether the forecast rests on national figures alone."""
        return self.stage is not None and not self.history

    @cached_property
    def has_sat(self) -> bool:
        """Whether every paper of this student has a result, an absence or an exemption."""
        to_come = {paper for paper, estimate in self.papers.items() if not estimate.real}
        if not to_come.isdisjoint(set(curriculum.COMPULSORY_PAPERS) - set(self.absent)):
            return False
        return (
            len(self.papers) - len(to_come) + len(self.absent) + self.exemption_counts
            >= FULL_SITTING
        )

    @cached_property
    def has_begun(self) -> bool:
        """Whether the exam has been held, though some results may not be in yet."""
        return bool(self.absent) or any(estimate.real for estimate in self.papers.values())

    @property
    def exemption_counts(self) -> bool:
        """Since 2025 an exemption replaces one elective, unless the student chose two others."""
        others = set(self.electives) - {LANGUAGE}
        return self.exempt and (self.exam_year < curriculum.NEW_EXAM_YEAR or len(others) < 2)

    @cached_property
    def electives_known(self) -> bool:
        needed = 2 if self.exam_year >= curriculum.NEW_EXAM_YEAR else 1
        return self.has_sat or len(self.electives) >= needed

    @cached_property
    def sitting(self) -> tuple[str, ...]:
        """The papers that the student sat, will sit, or while electives are unknown may sit."""
        return tuple(
            paper
            for paper, estimate in self.papers.items()
            if estimate.real or self._may_sit(paper)
        )

    @property
    def unsat(self) -> tuple[str, ...]:
        """The papers that will have no score, because of an absence or the exemption."""
        return (*self.absent, LANGUAGE) if self.exempt else self.absent

    @cached_property
    def unforecast(self) -> tuple[str, ...]:
        """The papers still to be sat in which the student has no marks, and so no forecast."""
        if self.has_sat or self.stage is None:
            return ()
        required = (*curriculum.fixed_papers(self.exam_year), *self.electives)
        return tuple(
            paper for paper in required if paper not in self.papers and paper not in self.unsat
        )

    @property
    def adjusted(self) -> tuple[str, ...]:
        return tuple(paper for paper, estimate in self.papers.items() if estimate.adjusted)

    def listed_papers(self) -> list[Paper]:
        """Every paper that there is something to say about, in the exam's order."""
        listed = []
        for code in curriculum.papers(self.exam_year):
            if code in self.papers:
                listed.append(Paper(code, self.papers[code].basis, self.papers[code]))
            elif code in self.unsat:
                listed.append(Paper(code, "absent" if code in self.absent else "exempt", None))
            elif code in self.unforecast:
                listed.append(Paper(code, "unforecast", None))
        return listed

    def rounded(self) -> "Outlook":
        """Forecasts to one decimal, so that every total is the sum of the figures shown."""
        return replace(
            self, papers={paper: estimate.rounded() for paper, estimate in self.papers.items()}
        )

    def with_results(
        self, results: Mapping[str, float], absences: Collection[str] = ()
    ) -> "Outlook":
        """Real results replace forecasts paper by paper.

        No forecast is kept for a paper that will not be sat.
        """
        if not (results or absences or self.exempt):
            return self
        outlook = self._with_real_scores(results)
        if absences:
            absent = []
            for paper in curriculum.papers(self.exam_year):
                if paper in absences and paper not in results and outlook._was_due(paper):
                    absent.append(paper)
            electives = outlook._electives_given([*results, *absent])
            outlook = replace(outlook, absent=tuple(absent), electives=electives)
        kept = {}
        for paper, estimate in outlook.papers.items():
            if estimate.real or not (outlook.has_sat or paper in outlook.unsat):
                kept[paper] = estimate
        return replace(outlook, papers=kept)

    def with_score(self, paper: str, score: float) -> "Outlook":
        """With one forecast moved to another score, and its range with it. A real result stays."""
        old = self.papers.get(paper)
        if old is None or old.real:
            return self
        low, high = max(old.low + score - old.score, 0), min(old.high + score - old.score, old.top)
        percentile = self.national.expected(paper, self.exam_year).percentile(score)
        moved = old._replace(score=score, low=low, high=high, percentile=percentile, adjusted=True)
        return replace(self, papers={**self.papers, paper: moved})

    def total(self, papers: Iterable[str] | Mapping[str, float]) -> Estimate:
        """A sum of papers, or with a mapping a weighted sum.

        The percentile is that of the plain sum.
        """
        weights = papers if isinstance(papers, Mapping) else dict.fromkeys(papers, 1.0)
        uncertain = {paper: weight for paper, weight in weights.items() if self.papers[paper].sd}
        below, above, own_sd, shock_sd = self._covariances.spread_of_sum(uncertain)
        score = round(
            sum(weight * self.papers[paper].score for paper, weight in weights.items()), 9
        )
        real = all(self.papers[paper].real for paper in weights)
        scale = (self.national.known if real else self.national.expected)(weights, self.exam_year)
        percentile = scale.percentile(sum(self.papers[paper].score for paper in weights))
        top = round(10 * sum(weights.values()), 9)
        low, high = max(score - below, 0), min(score + above, top)
        adjusted = any(self.papers[paper].adjusted for paper in weights)
        return Estimate(score, low, high, percentile, own_sd, shock_sd, real, top, adjusted)

    def blocks(self) -> list[Block]:
        """Each block's mean over the subjects studied, or once the exam is over those sat."""
        blocks = []
        for code, block in curriculum.blocks(self.exam_year).items():
            studied = [paper for paper in block if paper in self.papers]
            if studied:
                blocks.append(Block(code, tuple(studied), self._mean(studied)))
        return blocks

    def combinations(self) -> list[Option]:
        """Every combination that the student can sit, the highest total first."""
        found = open_to(self.sitting, self.exam_year, self.language, self.electives)
        ranked = sorted(
            found,
            key=lambda each: -round(sum(self.papers[paper].score for paper in each.papers), 9),
        )
        return [Option(combination, self) for combination in ranked]

    @cached_property
    def _covariances(self) -> "Covariances":
        return Covariances(self.papers, self.kinship)

    def _mean(self, papers: list[str]) -> Estimate:
        mean = self.total(dict.fromkeys(papers, 1 / len(papers)))
        official = curriculum.round_half_up(mean.score, 2)
        if mean.real:
            return mean._replace(score=official, low=official, high=official)
        return mean.rounded()

    def _with_real_scores(self, results: Mapping[str, float]) -> "Outlook":
        year = self.exam_year
        real = {}
        for paper, score in results.items():
            if paper == "technology":  # the file does not say which of the two papers
                paper = technology_papers([*self.electives, *results])[0]
            percentile = self.national.known(paper, year).percentile(score)
            real[paper] = Estimate(score, score, score, percentile, real=True)
        # A result in either technology paper ends the forecast of the other.
        sat_technology = not real.keys().isdisjoint(curriculum.TECHNOLOGY_PAPERS)
        merged, replaced = {}, {}
        for paper, estimate in self.papers.items():
            if estimate.real or not (sat_technology and paper in curriculum.TECHNOLOGY_PAPERS):
                merged[paper] = estimate
            if paper in real and not estimate.real:
                replaced[paper] = estimate
        merged |= real
        return replace(
            self,
            papers={paper: merged[paper] for paper in curriculum.papers(year) if paper in merged},
            replaced={**replaced, **self.replaced},
            electives=self._electives_given(real),
            # Whoever sits the paper anyway has it counted.
            exempt=self.exempt and LANGUAGE not in real,
        )

    def _electives_given(self, entered: Collection[str]) -> tuple[str, ...]:
        """The papers that a candidate was entered for overrule the electives on record."""
        taken = [paper for paper in curriculum.elective_papers(self.exam_year) if paper in entered]
        together = [*taken, *(paper for paper in self.electives if paper not in taken)]
        if taken and not curriculum.can_sit_together(together, self.exam_year):
            return tuple(taken)
        return tuple(together)

    def _was_due(self, paper: str) -> bool:
        """Some files say "vắng" under every paper that was not chosen, which is no absence."""
        is_optional = (
            self.exam_year >= curriculum.NEW_EXAM_YEAR and paper not in curriculum.COMPULSORY_PAPERS
        )
        return self._may_sit(paper) and not (is_optional and self.has_sat)

    def _may_sit(self, paper: str) -> bool:
        if paper in self.unsat:
            return False
        if paper in self.electives or paper not in curriculum.elective_papers(self.exam_year):
            return True
        return curriculum.can_sit_together((*self.electives, paper), self.exam_year)


def technology_papers(electives: Collection[str]) -> tuple[str, ...]:
    """The paper that a mark in Công nghệ counts for.

    It is the one that the student chose, and the industrial one until then.
    """
    chosen = tuple(paper for paper in curriculum.TECHNOLOGY_PAPERS if paper in electives)
    return chosen or curriculum.TECHNOLOGY_PAPERS[:1]
