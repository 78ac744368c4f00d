"""One candidate's chance at each offer: of meeting its cut-off, and the ministry's rules."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from predictions.admissions.chances import wording
from predictions.admissions.chances.candidate import ExamCandidate
from predictions.admissions.chances.floors import FLOOR_GROUPS, LAW, condition_of
from predictions.admissions.chances.market import Market, at_least
from predictions.admissions.chances.movement import MEDIAN
from predictions.admissions.chances.scoring import NO_CHOICE, Scoring
from predictions.situation.draws import Array, paper_draws
from predictions.situation.graduation_risk import failure
from students import curriculum
from students.core.messages import Message

PAPER_DRAWS = 1024  # a share of draws needs more of them than a mean does
SUREST = 0.995
SUREST_UNCONFIRMED = 0.85  # for a way in that may have closed, which is thus never a safe choice
SHOCK_OVERLAP = 0.8  # the correlation of the year's shock in a student's total and in a cut-off
CLOSED = -1.0  # in place of a chance, where the candidate has no way in
IN_DOUBT = 0.875  # a rule that is less sure than this keeps a choice from being safe, and is named


class Rating(NamedTuple):
    chance: float
    merit: float


class Odds:
    def __init__(self, candidate: ExamCandidate, market: Market) -> None:
        self.candidate = candidate
        self.market = market
        self.offers = market.offers
        self.rules = market.rules
        self.papers = candidate.outlook.sitting
        self.scores = np.array([candidate.outlook.papers[paper].score for paper in self.papers])
        self._rated: dict[int, Rating] = {}

    @cached_property
    def scoring(self) -> Scoring:
        return Scoring(self.candidate, self.market)

    def chances(self, rows: np.ndarray) -> Array:
        """For these offers.

        Every rule turns on the same marks as the cut-off, so the tightest one decides.
        """
        chances = np.full(len(rows), CLOSED)
        if not len(rows) or not self.scoring.usable.any():
            return chances
        choice = self.scoring.choice[self.offers.menu[rows]]
        opened = np.flatnonzero(choice != NO_CHOICE)
        rows, choice, totals = rows[opened], choice[opened], self.scoring.totals
        variance = totals.variance[choice] + self.shock_apart(rows, choice)
        meeting = self.market.chance_of_meeting(totals.mean[choice], variance, rows)
        surest = np.where(self.market.unconfirmed[rows], SUREST_UNCONFIRMED, SUREST)
        qualifying = np.minimum(self.chance_of_qualifying(rows, choice), self.pass_chance)
        chances[opened] = np.clip(np.minimum(meeting, qualifying), 1 - SUREST, surest)
        return chances

    def merits(self, rows: np.ndarray, chances: Array) -> Array:
        """Orders the ways into one programme.

        Chances tie when they are all but sure, all but hopeless, or held down by one rule. Then a
        confirmed way comes first, and after that the wider margin.
        """
        if not len(rows):
            return chances
        scores = self.scoring.scores[self.scoring.best[self.offers.menu[rows]]]
        margin = scores - self.market.quantiles[MEDIAN, rows]
        return chances - 1e-9 * self.market.unconfirmed[rows] + 1e-11 * margin

    def rated(self, rows: list[int]) -> dict[int, Rating]:
        """Remembered, since a page asks about the few offers that it shows again and again."""
        if new := [row for row in rows if row not in self._rated]:
            chances = self.chances(np.array(new))
            merits = self.merits(np.array(new), chances)
            for row, chance, merit in zip(new, chances.tolist(), merits.tolist(), strict=True):
                self._rated[row] = Rating(chance, merit)
        return {row: self._rated[row] for row in rows}

    def shock_apart(self, rows: np.ndarray, choice: np.ndarray) -> Array:
        """The variance that the year's difficulty adds to the gap between total and cut-off."""
        shock, swing = self.scoring.totals.shock[choice], self.market.swing[rows]
        return shock**2 + swing**2 - 2 * SHOCK_OVERLAP * shock * swing

    def chance_of_qualifying(self, rows: np.ndarray, choice: np.ndarray) -> Array:
        """For each offer, the chance of meeting the ministry's rules.

        Those are the minimum total, and a major's floor or level condition.
        """
        offers, totals = self.offers, self.scoring.totals
        chances = np.where(offers.degree[rows], self.minimum_chances[choice], 1)
        regulated = np.flatnonzero(offers.floor_group[rows])
        if not regulated.size:
            return chances
        rows, choice = rows[regulated], choice[regulated]
        group, uses_exam = offers.floor_group[rows], offers.uses_exam[rows]
        # A real total is over a floor or under it.
        variance = totals.floor_variance[choice] + self.shock_apart(rows, choice) * (
            totals.shock[choice] > 0
        )
        own = at_least(totals.floor_mean[choice], self.market.floor[rows], variance)
        if (group == LAW).any():
            own = np.where(group == LAW, np.minimum(own, self.law_paper_chance), own)
        if not uses_exam.all():
            own = np.where(uses_exam, own, self.condition_chances[group, choice])
        chances[regulated] = np.minimum(chances[regulated], own)
        return chances

    @cached_property
    def pass_chance(self) -> float:
        return 0.0 if failure(self.rules, self.candidate.outlook) else self.candidate.pass_chance

    @cached_property
    def minimum_chances(self) -> Array:
        """Per choice, of the exam total that every university asks for."""
        totals = self.scoring.totals
        return at_least(totals.exam_mean, self.rules.minimum_total or 0, totals.exam_variance)

    @property
    def minimum_chance(self) -> float:
        return float(self.minimum_chances.max()) if self.scoring.usable.any() else 1.0

    @cached_property
    def condition_chances(self) -> Array:
        """The chance of meeting the level condition, which ways in without the exam have.

        There is a row for each floor group and a column for each choice.
        """
        totals, marks = self.scoring.totals, self.candidate.marks
        score, sd = self.candidate.graduation
        chances = np.ones((len(FLOOR_GROUPS), len(totals.mean)))
        conditions = [condition_of(group, self.rules) for group in FLOOR_GROUPS]
        for condition in filter(None, set(conditions)):
            by_exam = at_least(totals.exam_mean, condition.exam_total, totals.exam_variance)
            by_graduation = at_least(
                np.array([score], float), condition.graduation_score, np.array([sd**2])
            )
            level = marks.chance_of_level(condition.level) if marks else 0
            groups = [own == condition for own in conditions]
            chances[groups] = np.minimum(np.maximum(by_exam, by_graduation), level)
        return chances

    @cached_property
    def law_papers(self) -> Array:
        return self.scores[[paper in curriculum.COMPULSORY_PAPERS for paper in self.papers]]

    @cached_property
    def law_paper_chance(self) -> float:
        """Of the least that law asks for in Toán or Văn."""
        papers = [paper for paper in curriculum.COMPULSORY_PAPERS if paper in self.papers]
        if not self.rules.law_paper_floor or not papers:
            return float(not self.rules.law_paper_floor)
        draws = paper_draws(self.candidate.outlook, papers, PAPER_DRAWS, shock=True)
        return float((draws.max(axis=0) >= self.rules.law_paper_floor).mean())

    def choice_of(self, row: int) -> int:
        return self.scoring.choice[self.offers.menu[row]]

    def obstacle(self, row: int, probability: float) -> Message | None:
        """The rule that holds this offer's chance down, whatever the cut-off."""
        offers, rules, choice = self.offers, self.rules, self.choice_of(row)
        minimum_chance = self.minimum_chances[choice] if offers.degree[row] else 1
        if minimum_chance < 0.5:
            return Message(wording.UNDER_MINIMUM, {"points": rules.minimum_total})
        if (
            problem := self.floor_problem(row)
            if offers.uses_exam[row]
            else self.condition_problem(row)
        ):
            return problem
        if self.pass_chance < IN_DOUBT and probability >= self.pass_chance - 1e-6:
            return Message(wording.GRADUATION_FIRST)
        if minimum_chance < IN_DOUBT and probability >= minimum_chance - 1e-6:
            return Message(wording.UNDER_MINIMUM, {"points": rules.minimum_total})
        return None

    def floor_problem(self, row: int) -> Message | None:
        totals = self.scoring.totals
        choice = self.choice_of(row)
        floor = float(self.market.floor[row])
        if totals.floor_mean[choice] < floor - 1e-6:
            best = self.scoring.best[self.offers.menu[row]]
            bonus_lifts_it = self.scoring.bonus[best] > 0 and totals.mean[choice] >= floor
            template = wording.UNDER_FLOOR_WITHOUT_BONUS if bonus_lifts_it else wording.UNDER_FLOOR
            return Message(template, {"points": floor})
        least = self.rules.law_paper_floor
        if least and self.offers.floor_group[row] == LAW:
            is_one_short = self.law_papers.min(initial=10) < least
            if is_one_short or self.law_paper_chance < IN_DOUBT:
                return Message(wording.LAW_PAPER, {"points": least})
        return None

    def condition_problem(self, row: int) -> Message | None:
        group = self.offers.floor_group[row]
        condition = condition_of(FLOOR_GROUPS[group], self.rules)
        if condition and self.condition_chances[group, self.choice_of(row)] < IN_DOUBT:
            level, total, score = condition
            return Message(wording.CONDITION, {"level": level, "total": total, "score": score})
        return None
