"""Chromium on pytest-django's live server, or on a real `serve` process from tests/processes.py."""

import os

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.staticfiles.handlers import StaticFilesHandler
from playwright.sync_api import sync_playwright

from tests.conftest import signed_in
from tests.processes import program

PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 860}

# Chromium heeds only the last --disable-features, so Playwright's own list is repeated here.
OFF_FOR_PLAYWRIGHT = """
    AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
    DestroyProfileOnBrowserClose HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay
    MediaRouter NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch
    SuppressFullscreenFromUnfocusedView TcpPortRandomizationWin ThirdPartyStoragePartitioning
""".split()
# Work for pages that no test opens, such as the address bar's two in every profile.
OFF_FOR_SPEED = """
    RenderDocument SpareRendererForSitePerProcess WebUIOmniboxAimPopup WebUIOmniboxPopup
""".split()
SWITCHES = [
    f"--disable-features={','.join(OFF_FOR_PLAYWRIGHT + OFF_FOR_SPEED)}",
    "--disable-gpu",
    "--js-flags=--max-opt=1",  # no page lives long enough to repay an optimising compiler
]
AXE_OPTIONS = {
    "reporter": "no-passes",
    "rules": {"region": {"enabled": False}},  # slow, and its findings are never serious
}


@pytest.fixture(scope="package")
def chromium():
    path = program("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
    # Playwright keeps an event loop in this thread, which Django would mistake for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=SWITCHES)
    del os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"]


@pytest.fixture(autouse=True)
def _static_files_as_in_production(monkeypatch):
    """The live server's own handler sets no max-age, so each page would ask for them all again."""
    monkeypatch.setattr(StaticFilesHandler, "_should_handle", lambda self, path: False)


@pytest.fixture
def open_page(chromium):
    """Opens pages, each in a browser profile of its own. Any console error fails the test."""
    contexts, errors = [], []

    def open_page(address, user=None, viewport=DESKTOP):
        context = chromium.new_context(base_url=address, viewport=viewport)
        contexts.append(context)
        if user:
            session = signed_in(user).cookies["sessionid"].value
            context.add_cookies([{"name": "sessionid", "value": session, "url": address}])
        page = context.new_page()
        page.set_default_timeout(90_000)
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("dialog", lambda dialog: dialog.accept())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


def assert_usable(page):
    """No serious axe-core finding, and no sideways scrolling."""
    findings = Axe().run(page, options=AXE_OPTIONS).response["violations"]
    serious = [
        (f["id"], f["nodes"][0]["html"]) for f in findings if f["impact"] in ("serious", "critical")
    ]
    assert serious == [], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
