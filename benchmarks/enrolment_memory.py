"""Memory taken by the largest admitted lists: `python -m benchmarks.enrolment_memory`.

The lists are invented. One process takes them through the pages, as a server would, and another
through `forecast_enrolment`. Memory is the peak of the resident set, so this needs Linux.
"""

import argparse
import resource
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import harness
from students.tables.limits import MAX_ROWS
from students.tables.writing import excel_bytes

LIMIT_MIB = 1024
PAST_ROWS = MAX_ROWS - 1  # the header is a row too
NEW_ROWS = 50_000
COLUMNS = 49
WORDS = ("Có", "Ít", "Vừa", "Khá", "Cao", "Xa", "A1", "B2", "C3", "D4", "E5", "F6")


def invent_list(size: int, years: list[int]) -> pd.DataFrame:
    """Beside the usual columns, two in three hold numbers and the rest words."""
    rng = np.random.default_rng(years)
    score = rng.uniform(15, 30, size).round(2)
    programme = rng.integers(100, size=size)
    log_odds = 0.3 * (22.5 - score) + (programme - 50) / 50
    columns = {
        "name": [f"Lê {years[0]} {number}" for number in range(size)],
        "year": np.sort(rng.choice(years, size)),
        "programme": [f"N{number}" for number in programme],
        "score": score,
    }
    for number in range(len(columns), COLUMNS - 1):
        if number % 3:
            columns[f"fact {number}"] = rng.uniform(0, 30, size).round(2)
        else:
            columns[f"fact {number}"] = rng.choice(WORDS, size)
    columns["enrolled"] = (rng.logistic(size=size) < log_odds).astype(int)
    return pd.DataFrame(columns)


def write_lists(folder: Path, share: float, extension: str) -> list[Path]:
    past = invent_list(round(share * PAST_ROWS), [2023, 2024, 2025])
    new = invent_list(round(share * NEW_ROWS), [2026]).drop(columns="enrolled")
    paths = [folder / f"past.{extension}", folder / f"new.{extension}"]
    for path, table in zip(paths, (past, new), strict=True):
        if extension == "csv":
            table.to_csv(path, index=False)
        else:
            rows = table.itertuples(index=False)
            path.write_bytes(excel_bytes({"list": (list(table.columns), rows)}))
    return paths


def own_peak_mib() -> float:
    return harness.peak_kib(Path("/proc/self/status").read_text()) / 1024


def peak_mib() -> float:
    """Of this process, or of the one that parses a workbook for it, whichever took more."""
    return max(own_peak_mib(), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)


def through_the_pages(paths: list[Path]) -> float:
    harness.start_django()
    from django.urls import reverse

    from predictions.enrolment import storage
    from predictions.enrolment.models import Forecast
    from students.core.jobs import runner
    from students.models import Role, School, User
    from students.uploads import flow

    school = School.objects.create(name="Invented")
    user = User.objects.create(username="office", school=school, role=Role.ADMISSIONS)
    client = harness.client_for(user)

    def upload() -> None:
        with paths[0].open("rb") as past, paths[1].open("rb") as new:
            client.post(reverse("uploads:start", args=[storage.UPLOAD]), {"files": [past, new]})
        runner.run_all()

    def commit() -> None:
        draft = school.uploads.get()
        flow.commit(draft, user, draft.digest)
        runner.run(school.uploads.values_list("job", flat=True).get())

    def export() -> None:
        client.get(reverse("enrolment:download"))
        runner.run_all()

    steps: dict[str, Callable[[], None]] = {
        "Upload and preview": upload,
        "Commit": commit,
        "Forecast": runner.run_all,
        "Export": export,
        "Preview the same lists again": upload,
    }
    for name, step in steps.items():
        start = time.process_time()
        step()
        seconds = time.process_time() - start
        peaks = f"{own_peak_mib():.0f} MiB, or {peak_mib():.0f} counting the parser's process"
        print(f"{name}: {seconds:.0f} s of CPU, peak so far {peaks}", flush=True)
    if school.jobs.exclude(state="done").exists():
        raise SystemExit("A job failed.")
    summary = Forecast.objects.get().summary
    print(f"{summary['expected']:.0f} of {summary['admitted']} expected, by {summary['method']}")
    return peak_mib()


def through_the_command(paths: list[Path]) -> float:
    options = ("--outcome", "enrolled", "--year", "year", "--by", "programme", "--candidates")
    run = harness.manage("forecast_enrolment", *paths, *options, SITU_DATA_DIR=str(paths[0].parent))
    print(f"forecast_enrolment: {run.seconds:.0f} s, peak {run.peak_mib:.0f} MiB")
    return run.peak_mib


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1, help="of the full size, such as 0.1")
    parser.add_argument("--format", choices=["csv", "xlsx"], default="csv")
    parser.add_argument("--only", choices=["pages", "command"])
    options = parser.parse_args()
    paths = harness.apart(write_lists, harness.scratch_folder(), options.share, options.format)
    peaks = {}
    if options.only != "command":
        peaks["The pages"] = harness.apart(through_the_pages, paths)
    if options.only != "pages":
        peaks["The command"] = through_the_command(paths)
    harness.conclude(
        harness.Target(f"{name} within {LIMIT_MIB} MiB", f"{peak:.0f} MiB", peak <= LIMIT_MIB)
        for name, peak in peaks.items()
    )


if __name__ == "__main__":
    main()
