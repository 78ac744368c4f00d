"""Someone who uses a real server over HTTP, as a browser without scripts would."""

import re
from html import unescape
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPCookieProcessor, HTTPSHandler, ProxyHandler, Request, build_opener

from django.core.files.base import ContentFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.processes import wait_until


class Page(NamedTuple):
    status: int
    path: str  # after redirects
    headers: object
    content: bytes
    redirects: int

    @property
    def text(self):
        return self.content.decode()

    @property
    def fields(self):
        return {
            name: unescape(value)
            for name, value in re.findall('name="([^"]*)" value="([^"]*)"', self.text)
        }


class Visitor:
    def __init__(self, address, tls=None):
        self.address, jar = address, HTTPCookieProcessor()
        self.cookies, self._opener = (
            jar.cookiejar,
            build_opener(ProxyHandler({}), HTTPSHandler(context=tls), jar),
        )

    def get(self, path):
        return self._open(Request(self.address + path))

    def post(self, path, **data):
        token = next(cookie.value for cookie in self.cookies if cookie.name.endswith("csrftoken"))
        headers = {"Content-Type": MULTIPART_CONTENT, "X-CSRFToken": token, "Origin": self.address}
        return self._open(Request(self.address + path, encode_multipart(BOUNDARY, data), headers))

    def submit(self, page, **changes):
        return self.post(page.path, **page.fields | changes)

    def sign_in(self, username, password):
        self.get("/login/")
        self.post("/language/", language="en", next="/health/")
        assert (
            self.post("/login/", username=username, password=password, next="/password/").path
            != "/login/"
        )
        return self

    def upload(self, files):
        """The preview of these grade files."""
        return self._settled(
            self.post("/uploads/new/marks/", files=[ContentFile(f.content, f.name) for f in files])
        )

    def commit(self, preview):
        return self._settled(self.post(f"{preview.path}commit/", digest=preview.fields["digest"]))

    def back_up(self, passphrase):
        """A new backup, downloaded."""
        self.post("/settings/backups/")
        listing = self._settled(self.get("/settings/backups/"))
        newest = re.search(r'href="([^"]+/download/)"', listing.text)[1]
        return self.post(newest, passphrase=passphrase, passphrase_again=passphrase)

    def restore(self, question, password):
        """Answers the page that asks, and gives the outcome."""
        return self._settled(self.submit(question, current=password))

    def _settled(self, page):
        def finished():
            nonlocal page
            page = self.get(page.path) if "<progress" in page.text else page
            return "<progress" not in page.text

        wait_until(finished, seconds=600)
        return page

    def _open(self, request):
        try:
            response = self._opener.open(request, timeout=300)
        except HTTPError as error:
            response = error
        # urllib tallies the addresses that it was sent on to.
        redirects = sum(getattr(request, "redirect_dict", {}).values())
        with response:
            path = urlsplit(response.url).path
            return Page(response.status, path, response.headers, response.read(), redirects)
