"""Fitting how cut-offs move, from a history of them.

Only the benchmarks run this; the product ships the result.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from predictions.admissions.chances.market import Market, traits_of
from predictions.admissions.chances.movement import (
    LEVELS,
    Conversion,
    Movement,
    Ties,
    Traits,
    centre_terms,
    spread_terms,
    unfitted,
)
from predictions.admissions.chances.offers import Offers, numbered, offers_in
from predictions.admissions.chances.ways import METHODS, Offer
from predictions.catalogue.snapshot import Catalogue
from predictions.scores.forest.national import NORMAL, National
from predictions.situation.draws import Array
from predictions.situation.rules import built_in_rules

OLDEST = 3  # years; the longest gap between two cut-offs that a fit learns from
AGEINGS = np.arange(0.2, 0.81, 0.05)  # never none, whatever a pair of odd years may suggest
LEAST_TIE = 0.05  # a few years cannot show how far a whole year may stray
OTHER_RISES = np.arange(0, 3.1, 0.25).tolist()
GUARDED = (LEVELS >= 0.87) & (LEVELS <= 0.97)  # the quantiles that safe picks rest on
ROUNDS = 40
FEWEST_PAIRS = 100  # of programmes with a cut-off by one method and one on exam scores


class Moves(NamedTuple):
    """Cut-offs on exam scores as they were known, and what they became."""

    traits: Traits
    real: Array
    offers: list[Offer]
    year: np.ndarray

    def only(self, wanted: np.ndarray) -> "Moves":
        traits = Traits(*(values[wanted] for values in self.traits))
        offers = [self.offers[row] for row in np.flatnonzero(wanted)]
        return Moves(traits, self.real[wanted], offers, self.year[wanted])


def moves_into(year: int, before: Catalogue, after: Catalogue, national: National) -> Moves:
    offers = offers_in(before, ())
    real = real_cutoffs(offers, after, year)
    moves = Moves(
        traits_of(offers, national, year, results_in=True),
        real,
        offers.rows,
        np.full(len(real), year),
    )
    return moves.only(offers.by_exam & ~np.isnan(real))


def real_cutoffs(offers: Offers, after: Catalogue, year: int) -> Array:
    """What each offer's cut-off became that year, by its method and one of its combinations.

    NaN if none is known.
    """
    later = offers_in(after, ())
    real = np.full(len(offers.rows), np.nan)
    for row in np.flatnonzero(~offers.certified):
        offer = offers.rows[row]
        programme = after.get(offer.programme.key)
        taken = {formula.combination for formula in offer.formulas}
        for later_row in later.rows_of.get(programme, ()) if programme else ():
            new = later.rows[later_row]
            is_same_way = (new.cutoff.year, new.cutoff.method) == (year, offer.cutoff.method)
            if is_same_way and any(formula.combination in taken for formula in new.formulas):
                real[row] = new.last
                break
    return real


def fit(catalogue_before: Callable[[int], Catalogue], years: range, national: National) -> Movement:
    """From cut-offs of these years only."""
    fresh_parts, older_parts = [], []
    for year in years:
        for age in range(1, OLDEST + 1):
            if year - age in years:
                moves = moves_into(
                    year, catalogue_before(year + 1 - age), catalogue_before(year + 1), national
                )
                if age == 1:
                    fresh_parts.append(moves.only(moves.traits.age == 1))
                else:
                    older_parts.append(moves)

    fresh = joined(fresh_parts)
    change = fresh.real - fresh.traits.last
    centre = quantile_fit(centre_terms(fresh.traits), change, 0.5, ridge=10)
    surprise, terms = change - centre_terms(fresh.traits) @ centre, spread_terms(fresh.traits)
    spread = [
        quantile_fit(terms, surprise, level, ridge=5 * min(level, 1 - level)) for level in LEVELS
    ]
    movement = replace(unfitted(), centre=centre, spread=np.stack(spread, axis=1))
    if older_parts:
        movement = aged(movement, joined(older_parts))
    conversions = conversions_in(offers_in(catalogue_before(years[-1] + 1), ()))
    movement = replace(movement, ties=ties_of(movement, fresh), conversions=conversions)
    last = years[-1]
    rise = other_rise(movement, catalogue_before(last), catalogue_before(last + 1), national)
    return replace(movement, other_rise=rise)


def other_rise(
    movement: Movement, before: Catalogue, after: Catalogue, national: National
) -> float:
    """The least that makes the upper quantiles hold for last year's cut-offs by test.

    Those by transcript are left out, as they make no safe picks until confirmed.
    """
    offers, rules = offers_in(before, ()), built_in_rules(before.exam_year)
    real = real_cutoffs(offers, after, before.exam_year)
    rows = offers.by_test & ~np.isnan(real)
    if rows.sum() < FEWEST_PAIRS:
        return 0
    for rise in OTHER_RISES:
        market = Market(
            offers, national, rules, replace(movement, other_rise=rise), results_in=True
        )
        held = (real[rows] <= market.quantiles[:, rows] + 0.002).mean(axis=1)
        if (held >= LEVELS)[GUARDED].all():
            break
    return rise


def quantile_fit(terms: Array, values: Array, level: float, ridge: float) -> Array:
    """Quantile regression by reweighted least squares."""
    weights = np.ones(len(values))
    for _ in range(ROUNDS):
        weighted = terms.T * weights
        coefficients = np.linalg.solve(
            weighted @ terms + ridge * np.eye(terms.shape[1]), weighted @ values
        )
        errors = values - terms @ coefficients
        weights = np.where(errors > 0, level, 1 - level) / np.maximum(np.abs(errors), 0.01)
    return coefficients


def conversions_in(offers: Offers) -> dict[str, Conversion]:
    """For each method, a straight line from exam cut-offs to that method's.

    It is fitted on the programmes that have both in the same year.
    """
    conversions = {}
    for number, method in enumerate(METHODS):
        rows = offers.paired & ~offers.certified & (offers.method == number)
        if rows.sum() >= FEWEST_PAIRS:
            slope, intercept = np.polyfit(offers.level[rows], offers.last[rows], 1)
            scatter = np.std(offers.last[rows] - intercept - slope * offers.level[rows])
            conversions[method] = Conversion(float(intercept), float(slope), float(scatter))
    return conversions


def joined(parts: list[Moves]) -> Moves:
    traits = Traits(*map(np.concatenate, zip(*(part.traits for part in parts), strict=True)))
    offers = []
    for part in parts:
        offers += part.offers
    real = np.concatenate([part.real for part in parts])
    year = np.concatenate([part.year for part in parts])
    return Moves(traits, real, offers, year)


def aged(movement: Movement, older: Moves) -> Movement:
    def loss(candidate: Movement) -> float:
        errors = older.real - candidate.quantiles(older.traits)
        return np.maximum(LEVELS[:, None] * errors, (LEVELS[:, None] - 1) * errors).mean()

    return min((replace(movement, ageing=float(ageing)) for ageing in AGEINGS), key=loss)


def ties_of(movement: Movement, moves: Moves) -> Ties:
    """Correlations of the surprises.

    One student's wishes are of like level, so each year is split by level.
    """
    surprises = []
    for real, quantiles in zip(moves.real, movement.quantiles(moves.traits).T, strict=True):
        rank = np.interp([real - 0.01, real + 0.01], quantiles, LEVELS).mean()
        surprises.append(NORMAL.inv_cdf(rank))
    scores = np.array(surprises)
    scores /= np.sqrt((scores**2).mean())

    def shared(labels: Sequence[Hashable]) -> float:
        group = numbered(list(zip(moves.year.tolist(), labels, strict=True)))
        size = np.bincount(group)
        total = np.bincount(group, scores)
        squares = np.bincount(group, scores**2)
        return float(((total**2 - squares) / np.maximum(size - 1, 1)).sum() / size[size > 1].sum())

    year = max(shared((moves.traits.last // 3).tolist()), LEAST_TIE)
    university = shared([offer.programme.university.code for offer in moves.offers])
    group = shared([offer.programme.group.code for offer in moves.offers])
    return Ties(year, max(university - year, 0), max(group - year, 0))
