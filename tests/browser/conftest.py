import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.site import Site

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="package")
def chromium():
    """A missing browser fails the test; it never skips it."""
    names = (os.environ.get("RECEX_TEST_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, "install Chromium, or point RECEX_TEST_CHROMIUM at it"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="package")
def starter_site(tmp_path_factory):
    """`recex serve` on its first run, with an admin."""
    with Site(tmp_path_factory.mktemp("site")) as site:
        site.serve()
        site.create_admin()
        yield site


@pytest.fixture
def page(chromium, starter_site):
    """A page on which any console error, a breach of the Content-Security-Policy included, fails the test."""
    errors = []
    with chromium.new_context(base_url=starter_site.url) as context:
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        yield page
    assert errors == []
