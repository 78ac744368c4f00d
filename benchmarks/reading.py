"""Reading grade files: speed, memory, how soon bad files are refused, and real files read rightly.

python -m benchmarks.reading [--data FOLDER]

FOLDER holds one folder per school, each with workbooks and a students.csv of the same marks, in
columns such as math_10_term1 and math_exam.
"""

import argparse
import csv
import random
import resource
import subprocess
import sys
import time
import zipfile
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import chain, islice, repeat
from pathlib import Path

from benchmarks import harness
from students.grades.sheets.files import read_file
from students.tables import limits
from students.tables.writing import excel_bytes

HEADERS = "STT|Mã học sinh|Họ và tên|Ngày sinh|Lớp|Toán|Văn|Lí|Hóa|Sinh|Sử|Địa|Ng.ngữ|GDCD".split(
    "|"
)
READ = (
    "import sys; from students.grades.sheets.files import read_file; read_file(open(sys.argv[1], "
    "'rb').read(), 'a')"
)
PANDAS = "import sys, pandas; pandas.read_excel(sys.argv[1], sheet_name=None, engine='openpyxl')"
STRAY_CELL = "cell at XFD1048576"
REFUSAL_SECONDS, MEMORY_CAP = 5, 3 * 2**30


def workbook(path: Path, rows: Iterable[str]) -> Path:
    """Written as XML, since openpyxl would take minutes for the largest."""
    blank = zipfile.ZipFile(BytesIO(excel_bytes({"HK1": ([], [])})))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in set(blank.namelist()) - {"xl/worksheets/sheet1.xml"}:
            archive.writestr(name, blank.read(name))
        with archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
            sheet.write(
                b"<worksheet "
                b'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'
            )
            for row in rows:
                sheet.write(row.encode())
            sheet.write(b"</sheetData></worksheet>")
    return path


def xml_row(number: int, cells: Iterable[object], first_column: int = 0) -> str:
    def xml(index: int, cell: object) -> str:
        value = (
            f' t="inlineStr"><is><t>{cell}</t></is>' if isinstance(cell, str) else f"><v>{cell}</v>"
        )
        return f'<c r="{limits.column_letters(index)}{number}"{value}</c>'

    return (
        f'<row r="{number}">{"".join(xml(*item) for item in enumerate(cells, first_column))}</row>'
    )


def students(count: int) -> Iterator[str]:
    rng = random.Random(0)
    parts = [
        "Nguyễn Trần Lê Phạm Vũ Đỗ".split(),
        *["An Bình Chi Dũng Hà Khuê Lan Minh Nga Sơn Thu".split()] * 3,
    ]
    yield xml_row(1, HEADERS)
    for n in range(1, count + 1):
        name, born = " ".join(map(rng.choice, parts)), f"{n % 28 + 1:02}/{n % 12 + 1:02}/2008"
        yield xml_row(
            n + 1,
            [
                n,
                f"{n:010}",
                name,
                born,
                f"12A{n % 40}",
                *(rng.randint(30, 100) / 10 for _ in range(9)),
            ],
        )


def scale(folder: Path) -> None:
    small, large = (
        workbook(folder / f"{count}.xlsx", students(count)) for count in (10_000, 100_000)
    )
    ours, pandas, province = (
        harness.python("-c", *job) for job in ((READ, small), (PANDAS, small), (READ, large))
    )
    print(
        f"10,000 rows: {ours.seconds:.2f} s, {ours.peak_mib:.0f} MiB (pandas.read_excel: "
        f"{pandas.seconds:.2f} s)"
    )
    growth = (
        f"{province.seconds / ours.seconds:.1f} times the time, "
        f"{province.peak_mib / ours.peak_mib:.1f} the memory"
    )
    print(
        f"100,000 rows: {province.seconds:.2f} s, {province.peak_mib:.0f} MiB; {growth} (target: "
        "about 10 at most)"
    )


def bad_files(folder: Path) -> Iterator[Path]:
    def written(name: str, data: bytes) -> Path:
        (folder / name).write_bytes(data)
        return folder / name

    good = list(students(3))
    yield written("empty.xlsx", b"")
    yield written("cut off.xlsx", workbook(folder / "good.xlsx", good).read_bytes()[:-200])
    yield written("not a spreadsheet.xlsx", random.Random(0).randbytes(limits.MAX_FILE_BYTES))
    yield written("too large.csv", b"a,b\n" * (limits.MAX_FILE_BYTES // 4 + 1))
    yield written("too many rows.csv", b"a,b\n" * (limits.MAX_FILE_BYTES // 4))
    yield workbook(folder / f"{STRAY_CELL}.xlsx", [*good, xml_row(1048576, [1], 16383)])
    yield workbook(
        folder / "cells at XFD5 and A3000.xlsx", [*good, xml_row(5, [1], 16383), xml_row(3000, [1])]
    )
    yield workbook(folder / "unpacks too large.xlsx", chain(good, repeat(" " * limits.MIB, 513)))
    for name, width, height in (
        ("rows", 14, limits.MAX_ROWS + 1),
        ("cells", 100, limits.MAX_CELLS // 100 + 1),
    ):
        row = xml_row(0, [7.5] * width)
        yield workbook(
            folder / f"too many {name}.xlsx",
            (row.replace('0"', f'{n + 1}"') for n in range(height)),
        )


def refusals(folder: Path) -> None:
    for path in bad_files(folder):
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "manage.py", "read_sheet", path],
            cwd=harness.ROOT,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
        )
        seconds = time.perf_counter() - start
        outcome = (
            "refused"
            if done.returncode == 1 and "Traceback" not in done.stderr
            else "NOT CLEANLY REFUSED"
        )
        if done.returncode == 0 and path.stem == STRAY_CELL:
            outcome = f"read around it ({len(done.stdout.splitlines()) - 1} marks)"
        print(
            f"{path.name}: {outcome} in {seconds:.1f} s under 3 GiB (target: {REFUSAL_SECONDS} s)"
        )


def marks_read(school: Path) -> set[tuple[str, str, float]]:
    """Each as a student's code, the name of its column in students.csv, and the mark."""
    rows = []
    for path in school.glob("*.xlsx"):
        for sheet in read_file(path.read_bytes(), path.name).sheets:
            rows += sheet.rows
    found = set()
    for row in rows:
        for marks in row.marks:
            when = "exam" if marks.period == "exam" else f"{marks.grade}_{marks.period}"
            for subject, score in marks.scores.items():
                found.add((row.school_code, f"{subject}_{when}", score))
    return found


def agreement(table: Path) -> None:
    listed = set()
    with table.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            for column, cell in islice(row.items(), 2, None):
                if cell and column != "exam_year":
                    listed.add((row["student_code"], column, float(cell)))
    read = marks_read(table.parent)
    missing = [score for *_, score in listed - read]
    print(
        f"{table.parent.name}: {len(read & listed):,} of {len(listed):,} marks read; "
        f"{missing.count(0)} zeros read as "
        f"not sat; {sum(map(bool, missing))} others missed and {len(read - listed)} misread "
        "(target: 0 and 0)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    data = parser.parse_args().data
    for table in sorted(data.glob("*/students.csv")) if data else []:
        agreement(table)
    scale(harness.scratch_folder())
    refusals(harness.scratch_folder())


if __name__ == "__main__":
    main()
