"""Time and memory of rough sets on invented tables of up to 200,000 rows.

python -m benchmarks.rough_sets
"""

import sys
import time

import numpy as np

from benchmarks import harness
from predictions.mining.roughsets import ALL_REDUCTS_UP_TO, DecisionTable

SIZES = (50_000, 100_000, 200_000)
MAX_MIB = 1024
MAX_GROWTH = 8  # for four times the rows: 4 is linear, and 16 would be pairs of rows
# (columns, values in each). Few values give large contradictory classes; many give many reducts.
SHAPES = ((15, 2), (15, 5), (15, 20), (ALL_REDUCTS_UP_TO, 5), (ALL_REDUCTS_UP_TO, 100))


def analyse(rows: int, columns: int, values: int) -> None:
    rng = np.random.default_rng(0)
    table = rng.integers(0, values, (rows, columns))
    is_high = table[:, :3].sum(axis=1) > 1.5 * (values - 1)
    is_flipped = rng.random(rows) < 0.05
    decision = (is_high ^ is_flipped).astype(np.intp)
    start = time.process_time()
    rough = DecisionTable(table, decision)
    reducts = rough.reducts()
    rough.approximate(1)
    rough.dependency()
    rough.rules(reducts[0])
    core = rough.core
    print(time.process_time() - start, len(reducts), len(core))


def main() -> None:
    met = []
    for columns, values in SHAPES:
        runs = [
            harness.python("-m", "benchmarks.rough_sets", rows, columns, values) for rows in SIZES
        ]
        seconds = [float(run.output.split()[0]) for run in runs]
        growth, peak = seconds[-1] / seconds[0], runs[-1].peak_mib
        print(
            f"{columns} columns of {values} values, {runs[-1].output.split()[1]} reducts: "
            f"{', '.join(f'{s:.2f}' for s in seconds)} s of CPU for {SIZES} rows; "
            f"growth {growth:.1f} (linear 4, limit {MAX_GROWTH}); {peak:.0f} MiB (limit {MAX_MIB})"
        )
        met.append(growth < MAX_GROWTH and peak < MAX_MIB)
    raise SystemExit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    if sys.argv[1:]:  # `main` runs each table in a process of its own, to see its memory
        analyse(*map(int, sys.argv[1:]))
    else:
        main()
