"""The two JSON files of the national table of 2025, as one table."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from predictions.catalogue.reader.title_words import admission_year
from students.core.messages import InputError, gettext_noop
from students.tables import limits
from students.tables.grids import Cell, Grid

SOURCE = "tuyensinh247.com, via github.com/dthang09/huongnghiep"

_HEADERS = ("Mã ngành", "Tên ngành", "Tổ hợp môn", "Điểm chuẩn", "Ghi chú")
_OTHER_JSON = gettext_noop(
    "This JSON file is not the national table. Use an .xlsx, .xls, .ods or .csv file."
)
_TITLE_DRESSING = re.compile(r"^(?:\w+ - )?(?:ĐIỂM CHUẨN )?| 20\d\d.*")


def is_json(content: bytes) -> bool:
    return re.match(rb"(?:\xef\xbb\xbf)?\s*(?:\{\s*[\"}]|\[\s*[{\]])", content) is not None


def national_grids(files: Mapping[str, bytes]) -> dict[str, Grid]:
    """The file of cut-offs as a table. The file of universities adds names and provinces."""
    schools: dict[str, Any] = {}
    grids = {}
    try:
        parsed = {name: _parsed(content) for name, content in files.items()}
        for data in parsed.values():
            if isinstance(data, list):
                schools |= {entry["code"]: entry for entry in data}
        for name, data in parsed.items():
            if isinstance(data, dict):
                grids[name] = _grid(data, schools)
    except (ValueError, KeyError, TypeError, AttributeError, IndexError, RecursionError) as error:
        raise InputError(_OTHER_JSON) from error
    if files and not grids:
        raise InputError(
            gettext_noop(
                "This file only lists universities. Add diemchuan.json, which has the cut-offs."
            )
        )
    return grids


def _parsed(content: bytes) -> Any:
    limits.check_file_size(len(content))
    return json.loads(content)


def _grid(tables: dict[str, Any], schools: dict[str, Any]) -> Grid:
    years = Counter(admission_year(table["title"]) for table in tables.values())
    usual_year, _ = years.most_common()[0]
    rows: list[list[Cell]] = [
        ["year", "university_code", "university_name", "province", "source", *_HEADERS]
    ]
    for code, table in tables.items():
        school = schools.get(code, {})
        name = school.get("name") or _TITLE_DRESSING.sub("", table["title"]).title()
        address = school.get("details", "").partition("Địa chỉ:")[2].partition("|")[0]
        shared = [admission_year(table["title"]) or usual_year or "", code, name, address, SOURCE]
        for row in table["scores"]:
            own = [row[header] for header in _HEADERS]
            rows.append([str(cell) for cell in (*shared, *own)])
    limits.check_counts(rows=len(rows))
    return Grid("", rows)
