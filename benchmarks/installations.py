"""The installations that pages and commands are timed on: one for each size and catalogue."""

import argparse
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks import harness

SIZES = (500, 5000)
BUILT_IN, NATIONAL, INVENTED = "built-in", "national", "invented"
NATIONAL_TABLE = ("diemchuan.json", "dean_tuyensinh.json")


class Installation(NamedTuple):
    students: int
    catalogue: str
    seed: int
    home: Path  # of all the installations
    data: Path | None

    def __str__(self) -> str:
        return f"{self.students:,} students, {self.catalogue} catalogue"

    @property
    def national_table(self) -> list[Path]:
        return [self.data.resolve() / name for name in NATIONAL_TABLE] if self.data else []

    def folder(self) -> Path:
        """Built on first use. Work on a copy, so that a kept one stays as it was built."""
        folder = self.home / f"{self.students}-{self.catalogue}"
        if not folder.exists():
            print(f"Building {self}", flush=True)
            plain = self._replace(catalogue=BUILT_IN)
            if self == plain:
                unfinished = harness.scratch_folder()
            else:
                unfinished = harness.copy_of(plain.folder())
            harness.apart(_build, self, unfinished)
            shutil.move(unfinished, folder)
        return folder


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--data", type=Path, metavar="FOLDER", help=f"holds {' and '.join(NATIONAL_TABLE)}"
    )
    parser.add_argument(
        "--seed", type=int, help="of the invented school; by default a new one, or the kept one"
    )
    parser.add_argument(
        "--students", type=int, nargs="+", default=SIZES, metavar="N", help="in grade 12"
    )
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="build the schools here, or reuse those here"
    )
    return parser


def asked_for(options: argparse.Namespace) -> list[Installation]:
    home = (options.keep or harness.scratch_folder()).resolve()
    kept = sorted(home.glob("seed-*"))
    seed = options.seed
    if seed is None:
        seed = int(kept[0].name.removeprefix("seed-")) if kept else random.randrange(1, 10**6)
    home /= f"seed-{seed}"
    home.mkdir(parents=True, exist_ok=True)
    print(f"--seed {seed} repeats this run.")
    catalogues = (BUILT_IN, NATIONAL) if options.data else (BUILT_IN,)

    def build_size(students: int) -> list[Installation]:
        sites = [Installation(students, name, seed, home, options.data) for name in catalogues]
        for site in sites:
            site.folder()
        return sites

    built = []
    with ThreadPoolExecutor(2) as builders:  # nothing is being timed yet
        for sites in builders.map(build_size, sorted(set(options.students))):
            built += sites
    return built


def _build(installation: Installation, folder: Path) -> None:
    harness.start_django(folder)
    from benchmarks import lived_in
    from predictions.catalogue import store

    if installation.catalogue == BUILT_IN:
        lived_in.build(installation.students, installation.seed)
    elif installation.catalogue == NATIONAL:
        harness.manage("import_cutoffs", *installation.national_table)
    else:
        store.add(None, lived_in.invented_cutoffs(installation.seed))
    lived_in.finish_jobs()
