"""How fast grade files are imported, and whether every mark reaches its own student.

python -m benchmarks.importing [speed] [growth] [identity] [--data FOLDER]

FOLDER holds one folder per school, each with workbooks and a `students.csv` that lists the same
marks.
"""

import argparse
import csv
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random
from typing import Any

from benchmarks import harness
from predictions.demo.invented import TERMS, Period, invent_cohort
from predictions.demo.workbooks import BORN, CLASS, CODE, NAME, grade_workbook

STUDENTS = 5000
YEAR = 2024
ONLY_READING = (
    "import sys, pandas\nfor f in sys.argv[1:]: pandas.read_excel(f, sheet_name=None, "
    "engine='openpyxl')"
)


def write_workbooks(size: int, columns: Sequence[str], by_class: bool = False) -> list[Path]:
    """Half on each core, since writing large workbooks is slow."""
    folder = harness.scratch_folder()
    with ProcessPoolExecutor(2) as pool:
        halves = [
            pool.submit(_write, folder, size, terms, columns, by_class)
            for terms in (TERMS[:3], TERMS[3:])
        ]
        for half in halves:
            half.result()
    return sorted(folder.iterdir())


def _write(
    folder: Path, size: int, terms: list[Period], columns: Sequence[str], by_class: bool
) -> None:
    pupils = invent_cohort(YEAR, size)
    for term in terms:
        (folder / _name(term)).write_bytes(grade_workbook(pupils, term, columns, by_class))


def _name(term: Period) -> str:
    return f"khoi {term[0]} HK{term[1][-1]}.xlsx"


def time_import(files: list[Path]) -> harness.ProcessRun:
    installation = harness.settings_for(harness.scratch_folder())
    harness.manage("migrate", **installation)
    return harness.manage("import_sheets", "--school", "Benchmark", *files, **installation)


def speed() -> None:
    print(
        f"{STUDENTS} invented students in six workbooks, median of 3 (target: a ratio of at most 1)"
    )
    for layout, columns, by_class in [
        ("a sheet per class, with codes", [CODE, NAME, BORN], True),
        ("one sheet, with codes", [CODE, NAME, BORN, CLASS], False),
        ("one sheet, names and classes only", [NAME, CLASS], False),
    ]:
        files = write_workbooks(STUDENTS, columns, by_class)
        pairs = [
            (time_import(files).seconds, harness.python("-c", ONLY_READING, *files).seconds)
            for _ in range(3)
        ]
        ours, theirs = map(statistics.median, zip(*pairs, strict=True))
        print(
            f"  {layout}: import_sheets {ours:.2f} s, pandas {theirs:.2f} s, "
            f"ratio {ours / theirs:.2f}"
        )


def growth() -> None:
    print("Ten times the students (target: at most ten times the time and the memory)")
    runs = {
        size: time_import(write_workbooks(size, [CODE, NAME, BORN, CLASS]))
        for size in (STUDENTS, 10 * STUDENTS)
    }
    for size, run in runs.items():
        print(f"  {size}: {run.seconds:.2f} s, {run.peak_mib:.0f} MiB")
    small, large = runs.values()
    print(
        f"  time x{large.seconds / small.seconds:.1f}, "
        f"memory x{large.peak_mib / small.peak_mib:.1f}"
    )


def identity() -> None:
    from students.models import School
    from students.tables.grids import File
    from students.uploads import flow

    print(
        "Ten invented cohorts of 500 with namesakes, transfers, "
        "renamed classes and typing slips (target: 0 mixed)"
    )
    for columns in [CODE, NAME], [NAME, BORN], [NAME, CLASS], [NAME]:
        totals = Counter[str]()
        for seed in range(10):
            school = School.objects.create(name=f"{columns}{seed}")
            files, owners = _untidy_cohort(seed, columns)
            for batch in [files] if seed % 2 else [[file] for file in files]:
                flow.import_now(
                    school, "marks", [File(*file) for file in batch], {"unattended": True}
                )
            totals += _judge(school, owners)
        print(
            f"  {' + '.join(columns)}: "
            + ", ".join(f"{totals[k]} {k}" for k in ("rows", "held", "mixed", "split"))
        )
    print("  mixed: students who hold another's marks; split: students stored as two")


def _untidy_cohort(
    seed: int, columns: Sequence[str]
) -> tuple[list[tuple[str, bytes]], dict[Any, str]]:
    rng, pupils, files, owners = Random(seed), invent_cohort(YEAR, 500, seed), [], {}
    for pupil in rng.sample(pupils, 15):
        pupil.full_name = rng.choice(pupils).full_name
    names, rooms = [pupil.full_name for pupil in pupils], sorted({pupil.room for pupil in pupils})
    for term in TERMS:
        renamed = dict(
            zip(rooms, rng.sample(rooms, len(rooms)) if term[1] == "term1" else rooms, strict=True)
        )
        for pupil, name in zip(pupils, names, strict=True):
            slip = rng.randrange(len(name))
            pupil.room = rng.choice(rooms) if rng.random() < 0.02 else renamed[pupil.room]
            pupil.full_name = name[:slip] + name[slip + 1 :] if rng.random() < 0.003 else name
            owners[term, frozenset(pupil.marks.get(term, {}).items())] = pupil.code
        shuffled = rng.sample(pupils, len(pupils))
        files.append((_name(term), grade_workbook(shuffled, term, columns, by_class=False)))
    return rng.sample(files, len(files)), owners


def _judge(school: Any, owners: dict[Any, str]) -> Counter[str]:
    pairs, rows = set(), list(school.marks.all())
    for marks in rows:
        owner = owners[(marks.grade, marks.period, 0), frozenset(marks.scores.items())]
        pairs.add((marks.student_id, owner))
    owners_in_a_record = Counter(record for record, _ in pairs)
    records_of_an_owner = Counter(owner for _, owner in pairs)
    mixed = sum(count > 1 for count in owners_in_a_record.values())
    split = sum(count > 1 for count in records_of_an_owner.values())
    held = school.held_rows.count()
    return Counter(rows=len(rows) + held, held=held, mixed=mixed, split=split)


def real_marks(data: Path) -> None:
    from students.models import School

    print(
        "Stored marks against students.csv (target: none extra, "
        "and none missing but blocks of zeros)"
    )
    for folder in sorted(path.parent for path in data.glob("*/students.csv")):
        files, expected = sorted(folder.glob("*.xlsx")), set(_listed_marks(folder / "students.csv"))
        harness.manage("import_sheets", "--school", f"{folder.name} by command", *files)
        by_pages = School.objects.create(name=f"{folder.name} by pages")
        _through_the_pages(by_pages.users.create(username=folder.name, role="admin"), files)
        for school in School.objects.filter(name__startswith=f"{folder.name} by"):
            stored = set(_stored_marks(school))
            missing, extra = expected - stored, stored - expected
            zeros = sum(mark == 0 for *_, mark in missing)
            print(
                f"  {school}: {len(stored)} marks, {len(extra)} extra, {len(missing)} missing, "
                f"{zeros} of them zeros"
            )


def _listed_marks(path: Path) -> Iterator[tuple[Any, ...]]:
    for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines()):
        who = row.pop("student_code"), row.pop("full_name"), int(row.pop("exam_year"))
        yield from ((*who, column, float(mark)) for column, mark in row.items() if mark)


def _stored_marks(school: Any) -> Iterator[tuple[Any, ...]]:
    for marks in school.marks.select_related("student"):
        who = marks.student.code, marks.student.full_name, marks.student.exam_year
        when = "exam" if marks.period == "exam" else f"{marks.grade}_{marks.period}"
        yield from ((*who, f"{subject}_{when}", mark) for subject, mark in marks.scores.items())


def _through_the_pages(user: Any, paths: list[Path]) -> None:
    from django.core.files.uploadedfile import SimpleUploadedFile

    from students.core.jobs import runner

    client, uploads = harness.client_for(user), user.school.uploads
    client.post(
        "/uploads/new/marks/",
        {"files": [SimpleUploadedFile(p.name, p.read_bytes()) for p in paths]},
    )
    runner.run(uploads.latest("pk").job_id)
    upload = uploads.latest("pk")
    client.post(f"/uploads/{upload.pk}/commit/", {"digest": upload.digest})
    runner.run(uploads.latest("pk").job_id)


def main() -> None:
    parts = {part.__name__: part for part in (speed, growth, identity)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help="all, unless some are named or --data is given")
    parser.add_argument("--data", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    harness.start_django()
    for name in arguments.parts or ([] if arguments.data else parts):
        parts[name]()
    if arguments.data:
        real_marks(arguments.data.resolve())


if __name__ == "__main__":
    main()
