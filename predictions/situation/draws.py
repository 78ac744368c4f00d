"""Exams that might happen: a student's scores, drawn many times from fixed random numbers."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from predictions.scores.forest.estimates import Z80, Kinship
from predictions.scores.forest.national import SHOCK_CORRELATION
from predictions.scores.forest.outlook import Outlook
from students.curriculum import SUBJECT_NAMES

Array = NDArray[np.floating]
ROWS = {paper: row for row, paper in enumerate(SUBJECT_NAMES)}


def paper_draws(outlook: Outlook, papers: Sequence[str], count: int, shock: bool) -> Array:
    """A row for each paper. Without `shock` the year's difficulty is held at what is expected."""
    own, year = paper_normals(outlook.kinship, count)
    rows = [ROWS[paper] for paper in papers]
    estimates = [outlook.papers[paper] for paper in papers]
    figures = [(e.score, e.low, e.high, e.own_sd, e.shock_sd, e.sd or 1) for e in estimates]
    # Each is a column, with a value for each paper.
    score, low, high, own_sd, shock_sd, sd = np.array(figures).T.reshape(6, len(papers), 1)
    error = own_sd * own[rows]
    if shock:
        error += shock_sd * year[rows]
    deviations = error / sd
    # A range is lopsided near 0 and 10, so each side has its own width.
    width = np.where(deviations < 0, score - low, high - score)
    return (score + deviations * width / Z80).clip(0, 10)


@lru_cache(maxsize=8)
def normals(rows: int, count: int, seed: int) -> Array:
    """Each row has a mean of exactly 0, a variance of 1 and no correlation with another.

    That makes few draws enough.
    """
    random = np.random.default_rng(seed).standard_normal((count // 2, rows))
    half = np.linalg.qr(random)[0].T
    return np.hstack([half, -half]) * np.sqrt(count / 2)


@lru_cache(maxsize=64)
def paper_normals(kinship: Kinship, count: int) -> tuple[Array, Array]:
    """For every paper: the student's own luck, and how easy the year's paper is."""
    own_correlation = np.empty((len(ROWS), len(ROWS)))
    for paper, row in ROWS.items():
        own_correlation[row] = [kinship.between(paper, other) for other in ROWS]
    year_correlation = np.where(np.eye(len(ROWS)), 1, SHOCK_CORRELATION)
    own, year = np.split(normals(2 * len(ROWS), count, seed=0), 2)
    return matrix_root(own_correlation) @ own, matrix_root(year_correlation) @ year


def matrix_root(correlation: Array) -> Array:
    """Unlike Cholesky's, this root exists when measured correlations slightly disagree."""
    values, vectors = np.linalg.eigh(correlation)
    root = vectors * np.sqrt(np.maximum(values, 0)) @ vectors.T
    return root / np.linalg.norm(root, axis=1, keepdims=True)
