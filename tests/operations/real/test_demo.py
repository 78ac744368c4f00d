import re

from tests.processes import Installation
from tests.visitor import Visitor

BANNER = re.compile(r'class="banner[^>]*>[^<]*giả lập')


def test_the_demo_is_ready_for_every_role_and_keeps_out_of_the_real_folder(tmp_path):
    with Installation(tmp_path) as installation:
        installation.serve("demo")
        logins = re.findall(r"^  (\w+) +(\w{4}-\w{4}-\w{4}) ", installation.console(), re.MULTILINE)
        assert len(logins) == 5
        for username, password in logins:
            visitor = Visitor(installation.address)
            form = visitor.get("/")
            assert BANNER.search(form.text)
            home = visitor.post(form.path, username=username, password=password)
            assert home.status == 200
            assert home.path != form.path
            assert BANNER.search(home.text)
        assert [path.name for path in installation.data.iterdir()] == ["demo"]
        sample = installation.data / "demo/samples/1_khoi_12_hoc_ky_2.xlsx"
        marks = installation.manage("read_sheet", sample).stdout
        assert marks.count(",2026-2027,12,term2,math,") == 400
