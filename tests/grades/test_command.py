from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from students.models import School
from students.signals import changed
from tests.grades.files import AN, OTHERS, held, marks, maths, pupil, table


@pytest.fixture
def run(db, tmp_path):
    def run(*files, options=()):
        for name, content in files:
            (tmp_path / name).write_bytes(content)
        paths, messages = [tmp_path / name for name, _ in files], StringIO()
        call_command("import_sheets", "--school", "THPT Mới", *options, *paths, stderr=messages)
        return messages.getvalue()

    return run


def test_it_creates_the_school_reports_what_it_held_and_announces_the_change(run):
    heard = []

    def listen(school, **_):
        heard.append(school)

    changed.connect(listen)
    messages = run(marks([pupil(AN), pupil(OTHERS[0], 84)]))
    school = School.objects.get(name="THPT Mới")
    assert (maths(school), held(school), heard) == ([[7]], ["DOUBTFUL_CELL"], [school])
    assert "B4" in messages
    assert "Rows in doubt: 1" in messages


def test_options_supply_only_what_a_file_does_not_say(run):
    options = ["--exam-year", "2027", "--grade", "10", "--period", "year"]
    run(marks([pupil(AN, 9)]), ("bang.csv", table([pupil(AN, 5)])), options=options)
    assert set(School.objects.get().marks.values_list("grade", "period")) == {
        (10, "year"),
        (12, "term1"),
    }


@pytest.mark.parametrize(
    ("file", "options", "message"),
    [
        (("broken.xlsx", b"PK\x03\x04 cut"), [], "broken.xlsx: The file is damaged"),
        (("names.csv", table([{"STT": 1, "name": AN}])), [], "names.csv: The file has no marks"),
        (("bang.csv", table([pupil(AN)])), ["--grade", "10"], "Give --period and --exam-year"),
        (("bang.csv", table([pupil(AN)])), ["--exam-year", "27"], "--exam-year must be from 2000"),
    ],
)
def test_one_bad_file_or_option_stops_them_all_and_leaves_no_school(run, file, options, message):
    with pytest.raises(CommandError, match=message):
        run(marks([pupil(AN)]), file, options=options)
    assert not School.objects.exists()
