"""Every page and download of a lived-in school, against a bare signed-in page.

python -m benchmarks.pages [--data FOLDER] [--only 'counseling:*' situation:why] [--keep FOLDER]
"""

import statistics
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

from benchmarks import harness, installations
from benchmarks.costs import ALL_CHANCES, PDF_REPORTS, Timings
from benchmarks.harness import Target
from benchmarks.installations import BUILT_IN, INVENTED, Installation

PAGE_LIMIT, PAGE_AIM = 10, 5
LIMITS_A_STUDENT = {PDF_REPORTS: 5, ALL_CHANCES: 1}
ABOUT_PROGRAMMES = (
    *("admissions:*", "counseling:student"),
    *(f"catalogue:{name}" for name in ("index", "programme", "data", "add", "edit")),
)


Results = dict[Installation, Timings]


def measure(sites: Sequence[Installation], only: Sequence[str] = ()) -> list[Target]:
    """Time the pages of each installation.

    Unless `only` names some views, those about programmes are also timed on 8,000 invented ones.
    """
    results = {site: _timed(site, only or ["*"]) for site in sites}
    if not only:
        invented = sites[0]._replace(catalogue=INVENTED)
        results[invented] = _timed(invented, ABOUT_PROGRAMMES)
    for title, grown in [
        (
            f"Pages that slow by half, to over {PAGE_AIM}x",
            _growing(results, "pages", "time_ratio", 1.5, PAGE_AIM),
        ),
        ("Downloads that make more queries", _growing(results, "files", "queries")),
    ]:
        print(f"\n{title}", *list(grown) or ["none"], sep="\n  ")
    return list(targets(results))


def _timed(site: Installation, only: Sequence[str]) -> Timings:
    timings = harness.apart(_time_views, harness.copy_of(site.folder()), only)
    if not (timings.pages or timings.files or timings.untimed):
        raise SystemExit(f"No view is called {' or '.join(only)}.")
    _print(site, timings)
    return timings


def _time_views(folder: Path, only: Sequence[str]) -> Timings:
    harness.start_django(folder)
    from benchmarks.timing import time_views

    return time_views(only)


def _print(site: Installation, timings: Timings) -> None:
    columns = f"{'ms':>8}{'x bare':>8}{'queries':>8}{'x bare':>7}{'KiB':>9}{'x bare':>8}"
    if ratios := [cost.time_ratio for cost in timings.pages.values()]:
        print(f"\n{site}\n{'page':28}{columns}  slowest address")
        for view, cost in sorted(timings.pages.items(), key=lambda pair: -pair[1].time_ratio):
            print(f"{view:28}{cost}  {cost.address[:70]}")
        print(
            f"{len(ratios)} pages at {timings.addresses} addresses: "
            f"median {statistics.median(ratios):.1f}x, "
            f"worst {max(ratios):.1f}x, {sum(ratio <= PAGE_AIM for ratio in ratios)} "
            f"within {PAGE_AIM}x"
        )
    if timings.files:
        print(f"\n{site}\n{'download or batch':28}{columns}{'items':>7}  x bare an item")
        for view, cost in timings.files.items():
            print(f"{view:28}{cost}{cost.items:7}{cost.time_ratio / cost.items:8.2f}", flush=True)


def targets(results: Results) -> Iterator[Target]:
    untimed: set[str] = set()
    worst: dict[str, float] = {}
    for timings in results.values():
        untimed.update(timings.untimed)
        for view, cost in timings.pages.items():
            worst[view] = max(worst.get(view, 0), cost.time_ratio)
    left_out = ", ".join(sorted(untimed)) or "none left out"
    yield Target("Every view that answers GET is timed", left_out, not untimed)
    if worst:
        yield _speed(worst)
        grown = list(_growing(results, "pages", "queries"))
        yield Target(
            "No page's queries grow with the data", "; ".join(grown) or "none does", not grown
        )
    for name, limit in LIMITS_A_STUDENT.items():
        if costs := [timings.files[name] for timings in results.values() if name in timings.files]:
            each = max(cost.time_ratio / cost.items for cost in costs)
            yield Target(
                f"Bare pages a student for {name.split(':')[1]}, at most {limit}",
                f"{each:.2f}",
                each <= limit,
            )


def _speed(worst: dict[str, float]) -> Target:
    ranked = sorted(worst, key=lambda view: -worst[view])
    over = [view for view in ranked if worst[view] > PAGE_LIMIT]
    named = ", ".join(f"{view} {worst[view]:.1f}x" for view in over or ranked[:1])
    within = (
        f"{sum(ratio <= PAGE_AIM for ratio in worst.values())} of {len(worst)} within {PAGE_AIM}x"
    )
    return Target(f"No page takes over {PAGE_LIMIT} bare pages", f"{named}; {within}", not over)


def _growing(
    results: Results, table: str, figure: str, factor: float = 1, above: float = 0
) -> Iterator[str]:
    """Compares the installations that differ only in size, or only in having a larger catalogue."""
    for small, large in combinations(results, 2):
        if small.catalogue == large.catalogue or (
            small.students == large.students and small.catalogue == BUILT_IN
        ):
            before, after = (getattr(results[site], table) for site in (small, large))
            for view in (view for view in after if view in before):
                old, new = getattr(before[view], figure), getattr(after[view], figure)
                if new > max(factor * old, above):
                    yield f"{view} {round(old, 1)} to {round(new, 1)} at {large}"


if __name__ == "__main__":
    parser = installations.parser_for(__doc__)
    parser.add_argument(
        "--only", nargs="+", default=(), metavar="VIEW", help="names of views; * matches anything"
    )
    options = parser.parse_args()
    harness.conclude(measure(installations.asked_for(options), options.only))
