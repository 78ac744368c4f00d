"""The shipped tables, in the form that `built_in` reads."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from predictions.catalogue.built_in import LIST_SIGN
from predictions.catalogue.compiler.sources import Row
from predictions.catalogue.types import Band, Cutoff, Fee, ProgrammeRecord, University, digest

Line = dict[str, object]


class Writer:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.cited: dict[str, str] = {}
        folder.mkdir(exist_ok=True)

    def institutions(self, universities: Iterable[University]) -> None:
        lines = []
        for university in universities:
            line: Line = {
                "code": university.code,
                "name": university.name,
                "level": university.level,
                "ownership": university.ownership,
                "province": university.province,
                "city": university.city,
                "website": university.website,
                **self.fee(university.fee),
                "aliases": LIST_SIGN.join(university.aliases),
                "other_codes": " ".join(university.other_codes),
                "spellings": LIST_SIGN.join(university.spellings),
            }
            lines.append(line)
        self.write("institutions.csv", lines)

    def programmes(self, records: Mapping[str, Sequence[ProgrammeRecord]]) -> None:
        programmes, cutoffs = [], []
        for code, own in records.items():
            for record in own:
                programmes.append(self.programme(code, record))
                cutoffs += [self.cutoff(record, row) for row in record.rows]
        self.write("programmes.csv", programmes)
        self.write("cutoffs.csv", cutoffs)

    def programme(self, university_code: str, record: ProgrammeRecord) -> Line:
        return {
            "key": record.key,
            "university": university_code,
            "code": record.code,
            "name": record.name,
            "level": record.level,
            "major": record.major,
            "group": record.group,
            "campus": record.campus,
            "sex": record.sex,
            "area": record.area,
            "armed_forces": "yes" if record.armed_forces else "",
            **self.fee(record.fee),
            "quota": record.quota and record.quota.places,
            "quota_year": record.quota and record.quota.year,
            "other_keys": " ".join(record.aliases[1:]),
        }

    def cutoff(self, record: ProgrammeRecord, row: Cutoff) -> Line:
        return {
            "programme": record.key,
            "year": row.year,
            "method": row.method,
            "combinations": " ".join(row.combinations),
            "score": row.score,
            "scale": row.scale,
            "doubled": " ".join(row.doubled),
            "note": row.note,
            "source": self.cite(row.source),
            "code": "" if row.programme_code == record.code else row.programme_code or "-",
            "name": "" if row.programme_name == record.name else row.programme_name,
        }

    def bands(self, bands: Iterable[Band]) -> None:
        lines = []
        for band in bands:
            line: Line = {
                "university": band.university_code,
                "year": band.year,
                "certificate": band.certificate,
                "minimum": band.minimum,
                "mark": band.mark,
                "bonus": band.bonus,
                "methods": " ".join(band.methods),
                "mark_or_bonus": "yes" if band.mark_or_bonus else "",
                "not_for": " ".join(band.not_for),
                "source": self.cite(band.source),
            }
            lines.append(line)
        self.write("certificates.csv", lines)

    def majors(self, majors: Iterable[Row]) -> None:
        degrees = sorted(
            (row for row in majors if row["level"] == "university"), key=lambda row: row["code"]
        )
        self.write(
            "majors.csv",
            [{"code": row["code"], "name": row["name"], "years": row["years"]} for row in degrees],
        )

    def sources(self) -> None:
        """Last, once everything has been cited."""
        self.write(
            "sources.csv",
            [{"id": short, "source": source} for short, source in sorted(self.cited.items())],
        )

    def fee(self, fee: Fee | None) -> Line:
        return {
            "fee_low": fee and fee.low,
            "fee_high": fee and fee.high,
            "fee_year": fee and fee.year,
            "fee_source": fee and self.cite(fee.source),
        }

    def cite(self, source: str) -> str:
        """An id made from the source itself, so that adding one changes no other line."""
        short = digest(source)[:5]
        if self.cited.setdefault(short, source) != source:
            raise ValueError(f"Two sources have the id {short}.")
        return short

    def write(self, name: str, lines: Sequence[Line]) -> None:
        with (self.folder / name).open("w", encoding="utf-8", newline="") as stream:
            writer = csv.writer(stream, lineterminator="\n")
            writer.writerow(lines[0])
            for line in lines:
                writer.writerow(
                    f"{cell:g}" if isinstance(cell, float) else cell for cell in line.values()
                )
