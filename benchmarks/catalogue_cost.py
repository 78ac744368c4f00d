"""What the national catalogue reaches, and what it costs a server in time and memory.

python -m benchmarks.catalogue_cost [--students N] [--keep FOLDER]
"""

import csv
import gc
import statistics
from pathlib import Path
from random import Random
from typing import Any, NamedTuple
from unittest.mock import patch

from benchmarks import harness, installations
from benchmarks.commands import BARE, SCORES
from benchmarks.harness import Target
from benchmarks.installations import Installation

INSTITUTIONS, DJANGO_STARTS, MEBIBYTES = 240, 2, 100
ROUNDS = 5
EDITS, OTHER_SCHOOLS = 30, 40


class Round(NamedTuple):
    """In seconds."""

    django: float
    first_page: float
    after_an_edit: float


class WarmProcess:
    """A process that has served a page, but not yet one that needs the catalogue."""

    def __init__(self, folder: Path) -> None:
        harness.start_django(folder)
        from django.urls import reverse

        from predictions.catalogue import built_in
        from students.models import User

        user = User.objects.get(username="keen")
        self.school, self.editor = user.school, User.objects.filter(role="counselor").earliest("pk")
        self.client = harness.client_for(user)
        self.majors = reverse("admissions:suggestions", args=[user.student_id])
        self.search = reverse("admissions:search", args=[user.student_id])
        self.random = Random(0)
        self.get("/bare/")
        if built_in.records.cache_info().currsize:
            raise SystemExit("The catalogue was loaded before the first Majors page.")

    def get(self, address: str) -> None:
        if (status := self.client.get(address).status_code) != 200:
            raise SystemExit(f"{address} answered {status}.")

    def open_majors(self) -> None:
        self.get(self.majors)

    def edit_a_cutoff(self, school: Any) -> None:
        from predictions.catalogue import services, store

        programmes = store.whole_catalogue(school.pk).programmes
        programme = self.random.choice([one for one in programmes if one.options])
        old = programme.options[0].cutoff
        new = old._replace(score=(old.score or 0) - 0.25)
        services.change_by_hand(school, self.editor, programme, old, new)


def measure(site: Installation) -> list[Target]:
    rounds = [harness.apart(time_a_round, harness.copy_of(site.folder())) for _ in range(ROUNDS)]
    django, first_page, after_an_edit = map(statistics.median, zip(*rounds, strict=True))
    reached = harness.apart(institutions_reached)
    at_first, at_most = harness.apart(memory_added, harness.copy_of(site.folder()))
    targets = [
        Target(
            f"`chances` reaches {INSTITUTIONS} institutions", str(reached), reached >= INSTITUTIONS
        ),
        Target(
            f"The catalogue adds at most {MEBIBYTES} MiB",
            (
                f"{at_first:.0f} MiB, and {at_most:.0f} after {EDITS} edits and "
                f"{OTHER_SCHOOLS} schools"
            ),
            at_most <= MEBIBYTES,
        ),
    ]
    for when, taken in [("a start", first_page), ("an edit", after_an_edit)]:
        wanted = f"The first Majors page after {when} takes at most {DJANGO_STARTS} Django starts"
        found = f"{taken:.2f} s against {django:.2f} s, {taken / django:.1f}x"
        targets.append(Target(wanted, found, taken <= DJANGO_STARTS * django))
    return targets


def time_a_round(folder: Path) -> Round:
    server = WarmProcess(folder)
    django = harness.python("-c", BARE).seconds
    first_page = harness.seconds(server.open_majors)
    server.edit_a_cutoff(server.school)
    return Round(django, first_page, harness.seconds(server.open_majors))


def institutions_reached() -> int:
    """By one student's four papers, on a new installation."""
    harness.start_django()
    output = harness.manage("chances", "--exam-year", 2027, "--scores", SCORES).output
    return len({row["university_code"] for row in csv.DictReader(output.splitlines())})


def memory_added(folder: Path) -> tuple[float, float]:
    """In MiB: after the first Majors page, and at the most. The page's imports are counted too."""
    server = WarmProcess(folder)
    from predictions.admissions import applicants
    from predictions.catalogue.store import catalogue_for
    from students.models import School

    gc.collect()
    before = resident_mib("VmRSS")
    server.open_majors()
    at_first = resident_mib("VmRSS") - before
    for _ in range(EDITS):
        server.edit_a_cutoff(server.school)
        server.open_majors()
    for number in range(OTHER_SCHOOLS):
        school = School.objects.create(name=f"Invented {number}")
        server.edit_a_cutoff(school)
        # These schools have no students, so the same student's page is drawn with their catalogue.
        with patch.object(applicants, "catalogue_for", return_value=catalogue_for(school.pk, 2027)):
            server.open_majors()
            server.get(f"{server.search}?q=giao+vien")
    return at_first, resident_mib("VmHWM") - before


def resident_mib(name: str) -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.rpartition(f"{name}:")[2].split()[0]) / 1024


if __name__ == "__main__":
    options = installations.parser_for(__doc__).parse_args()
    options.students, options.data = options.students[:1], None
    harness.conclude(measure(installations.asked_for(options)[0]))
