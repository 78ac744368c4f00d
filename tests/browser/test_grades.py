from functools import partial

from playwright.sync_api import expect

from tests.browser.conftest import PHONE, assert_usable
from tests.grades.files import AN, OTHERS, STRANGERS, classmates, load, marks, maths, pupil, table


def press_on(page, name, role="button"):
    assert_usable(page)
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def test_a_counselor_uploads_answers_saves_settles_and_undoes(
    transactional_db, world, live_server, open_page
):
    files = [
        marks([pupil(AN, 5), pupil(AN, 9), *classmates()], 11),
        (
            "bang.csv",
            table([pupil(AN, 9.1), pupil(AN, 5.1), pupil(OTHERS[0], 84), *classmates()[1:]]),
        ),
    ]
    page = open_page(live_server.url, world.counselor, PHONE)
    press = partial(press_on, page)
    page.goto("/files/")
    page.set_input_files(
        "input[type=file]", [{"name": n, "mimeType": "text/csv", "buffer": b} for n, b in files]
    )
    page.get_by_label("Năm thi").fill("2027")
    page.select_option("[name=answer1_grade]", "12")
    page.select_option("[name=answer1_period]", "term1")
    press("Cập nhật bản xem trước")
    expect(page.locator(".stat", has_text="Dòng cần xác minh")).to_contain_text("3")
    assert maths(world.school) == []

    press("Lưu dữ liệu")
    upload = page.url
    press("Xác minh các dòng còn lại", "link")
    press("Xem lần lượt từng dòng", "link")
    page.get_by_label("Học sinh 2").first.check()
    page.get_by_label("Học sinh 1").last.check()
    press("Lưu và tiếp tục")
    expect(page.get_by_label("Toán")).to_have_value("8,4")
    press("Lưu và tiếp tục")
    expect(page.get_by_text("Không còn dòng nào chờ xác minh")).to_be_visible()
    assert (maths(world.school), maths(world.school, OTHERS[0])) == (
        [[5, 5.1], [9, 9.1]],
        [[4, 8.4]],
    )

    page.goto(upload)
    press("Hoàn tác lần nhập này")
    expect(page.get_by_role("heading", name="Đã hoàn tác")).to_be_visible()
    assert not world.school.marks.exists()
    assert world.school.students.count() == 2


def test_a_counselor_corrects_a_file_renames_merges_and_takes_it_back(
    transactional_db, world, live_server, open_page
):
    load(
        world.school,
        marks([pupil("Nguyễn Văn Am", code="71", born="13/02/2009"), *classmates(room="12A1")]),
    )
    page = open_page(live_server.url, world.counselor, PHONE)
    press = partial(press_on, page)
    rows = [
        pupil(AN, code="71", born="13/02/2009"),
        *classmates(room="12A1"),
        pupil(STRANGERS[0], 84),
        pupil(STRANGERS[1]),
    ]
    rows[1] |= {"math": 9, "physics": None}
    page.goto("/files/")
    page.set_input_files(
        "input[type=file]",
        {"name": "sua.csv", "mimeType": "text/csv", "buffer": marks(rows).content},
    )
    expect(page.locator("#rows tr", has_text="Vật lí").first).to_contain_text(OTHERS[0])
    press("Lưu dữ liệu")

    press("Xác minh các dòng còn lại", "link")
    press(STRANGERS[0], "link")
    page.get_by_label("bỏ qua").check()
    press("Lưu và tiếp tục")
    page.get_by_label("Học sinh 1").check()
    page.get_by_label("Tệp ghi đúng").check()
    press("Lưu và tiếp tục")
    press("Dòng bỏ qua", "link")
    page.get_by_label(STRANGERS[0]).check()
    press("Lấy lại")
    expect(page.get_by_role("link", name=STRANGERS[0])).to_be_visible()

    renamed = world.school.students.get(full_name=AN)
    page.goto(f"/students/{renamed.pk}/marks/identity/{world.student.pk}/")
    page.get_by_label("Vẫn gộp").check()
    press("Gộp")
    press("Gộp hoặc tách hồ sơ", "link")
    press("Hoàn tác lần gộp")
    assert world.school.students.get(user=world.student_user).full_name == world.student.full_name
