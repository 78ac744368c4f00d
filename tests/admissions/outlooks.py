"""Invented forecasts and results."""

from predictions.scores.forest.estimates import Z80, Estimate
from predictions.scores.forest.national import built_in
from predictions.scores.forest.outlook import Outlook


def estimate(score, own_sd=0.8, shock_sd=0.5, percentile=50):
    reach = Z80 * (own_sd**2 + shock_sd**2) ** 0.5
    return Estimate(
        score, max(score - reach, 0), min(score + reach, 10), percentile, own_sd, shock_sd
    )


def forecast(electives=(), year=2027, own_sd=0.8, **scores):
    papers = {
        paper: estimate(
            score, own_sd, percentile=built_in().expected(paper, year).percentile(score)
        )
        for paper, score in scores.items()
    }
    return Outlook(year, papers, tuple(electives), stage=4).with_results({})


def results(year=2026, language="english", **scores):
    return Outlook(year, {}, language=language).with_results(scores)


def sciences(score, year=2027, real=False):
    """Toán, Văn, Lý and Hóa, all at one score."""
    scores = dict.fromkeys(["math", "literature", "physics", "chemistry"], score)
    return results(year, **scores) if real else forecast(("physics", "chemistry"), year, **scores)
