from tests.grades.files import AN, marks, pupil
from tests.operations.invented_school import CURRENT
from tests.processes import wait_until

ANNOUNCE = """
from students.models import School
from students.signals import announce_change

announce_change(School.objects.get())
"""


def test_an_import_exits_with_0_for_held_rows_and_1_for_a_missing_file(school, tmp_path):
    path = tmp_path / "điểm.csv"
    path.write_bytes(marks([pupil(AN, 84)]).content)
    done = school.manage("import_sheets", "--school", "A", path)
    assert done.stdout == ""
    assert "held" in done.stderr

    failed = school.manage("import_sheets", "--school", "A", tmp_path / "absent.xlsx", check=False)
    assert failed.returncode == 1
    assert "absent.xlsx" in failed.stderr
    assert "Traceback" not in failed.stderr


def test_a_running_server_retrains_after_another_process_has_changed_marks(school):
    school.sql("DELETE FROM scores_forecast")
    school.serve()
    school.manage("shell", "--no-imports", "-c", ANNOUNCE)
    assert len(wait_until(school.forecasts)) == CURRENT
    assert school.retrainings() == [("done", 1)]
