import re
import signal
import socket
import ssl
import sys

import pytest

from tests.accounts.helpers import PASSWORD
from tests.operations.real.conftest import posix_only
from tests.processes import Installation, free_port, is_listening, kill, program, wait_until
from tests.visitor import Visitor


def refusal(installation, *arguments):
    done = installation.manage(*arguments, check=False)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def test_a_second_server_on_one_folder_points_to_the_first_and_a_killed_one_leaves_no_lock(school):
    first = school.serve()
    said = refusal(school, "serve", "--port", "0", "--no-browser")
    assert "already running" in said
    assert school.address in said
    assert Visitor(school.address).get("/health/").status == 200
    kill(first)
    school.serve()
    wait_until(lambda: list(school.data.glob("backups/*daily*")))


def test_the_embedded_worker_makes_a_backup_that_the_page_asks_for(school):
    school.serve()
    download = school.visit("admin").back_up("ba cây chụm lại")
    assert "-manual-" in download.headers["Content-Disposition"]
    assert "Traceback" not in school.console()


def test_a_tunnel_that_adds_no_header_is_known_by_its_port(school):
    school.serve()
    tunnel = Visitor(f"http://127.0.0.1:{school.env['SITU_TUNNEL_PORT']}")
    assert tunnel.get("/login/").status == 503
    assert Visitor(school.address).get("/login/").status == 200


def test_with_the_tunnels_port_taken_the_computer_is_served_and_told(school):
    with socket.create_server(("127.0.0.1", int(school.env["SITU_TUNNEL_PORT"]))):
        school.serve()
    assert "could not open port" in school.visit("admin").get("/settings/phones/").text


def test_serving_a_network_without_https_is_refused_with_the_way_to_do_it(tmp_path):
    assert "SITU_PUBLIC_URL=https://" in refusal(
        Installation(tmp_path), "serve", "--host", "0.0.0.0", "--port", "0"
    )


def test_a_busy_or_impossible_port_gets_a_sentence(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for port in (taken.getsockname()[1], 70000):
            assert "Try another" in refusal(
                Installation(tmp_path), "serve", "--port", port, "--no-browser"
            )


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SITU_PUBLIC_URL", "http://situ.example"),
        ("SITU_IDLE_MINUTES", "soon"),
        ("SITU_TRUSTED_PROXIES", "the proxy"),
        ("SITU_SECOND_FACTOR_ROLES", "admins"),
        ("DATABASE_URL", "localhost"),
        ("SECRET_KEY", "changeme"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, name, value):
    assert name in refusal(Installation(tmp_path, **{name: value}), "migrate")


@posix_only
@pytest.mark.skipif(
    signal.getsignal(signal.SIGINT) == signal.SIG_IGN, reason="a background shell ignores Ctrl+C"
)
def test_ctrl_c_stops_the_server_and_its_worker_quietly(school):
    server = school.serve()
    school.wait_for_workers(1)
    server.send_signal(signal.SIGINT)
    assert server.wait(60) == 0
    assert "Traceback" not in school.console()


def test_a_restart_loads_neither_the_migrate_command_nor_the_numerical_libraries(school):
    school.env["PYTHONPROFILEIMPORTTIME"] = "1"
    school.serve()
    assert Visitor(school.address).get("/login/").status == 200
    loaded = set(re.findall(r"\| +([\w.]+)$", school.console(), re.MULTILINE))
    assert "waitress" in loaded
    assert not loaded & {
        "sklearn",
        "scipy",
        "pandas",
        "openpyxl",
        "reportlab",
        "django.db.migrations.autodetector",
    }


@pytest.mark.skipif(
    sys.platform != "linux", reason="elsewhere Caddy keeps its files outside the test's folder"
)
def test_one_setting_and_the_supplied_caddyfile_give_https(school):
    caddy, port, upstream = program("caddy"), free_port(), free_port()
    public, settings_file = f"https://127.0.0.1:{port}", school.data / "settings.env"
    settings_file.write_text(f"SITU_PUBLIC_URL={public}\r\n", encoding="utf-8")
    school.serve(port=upstream)
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(school.folder))
    school.env |= homes | {"SITU_PROXY_BIND": "127.0.0.1", "SITU_UPSTREAM": f"127.0.0.1:{upstream}"}
    school.spawn(caddy, "run", "--config", "deploy/Caddyfile", "--envfile", settings_file)
    wait_until(
        lambda: "certificate obtained successfully" in school.console() and is_listening(port)
    )
    tls = ssl.create_default_context(cafile=school.folder / "caddy/pki/authorities/local/root.crt")

    phone = Visitor(public, tls).sign_in("student", PASSWORD)
    page = phone.get(f"/students/{school.student}/")
    assert (page.status, page.path) == (200, f"/students/{school.student}/")
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    assert all(cookie.secure for cookie in phone.cookies)
    assert "__Host-sessionid" in {c.name for c in phone.cookies}
    assert (
        Visitor(public, tls).sign_in("admin", PASSWORD).get("/settings/").path
        == "/password/two-step/"
    )

    in_the_clear = Visitor(school.address, tls)
    # It was sent round to the public address.
    assert in_the_clear.get("/login/").headers["Server"] == "Caddy"
    assert in_the_clear.get("/health/").headers["Server"] != "Caddy"
