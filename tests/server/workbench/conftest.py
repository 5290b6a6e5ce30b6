import shutil

import pytest

from tests.authoring.readers import EnglishReader
from tests.models.chat.scripted import server  # noqa: F401
from tests.server.hosting import hosted

QUIET = (
    "--disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"
)
TIMEOUT = 40_000  # milliseconds


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    playwright.expect.set_options(timeout=TIMEOUT)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=[*QUIET.split(), "--no-proxy-server"])


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    return expect


@pytest.fixture
def page(browser):
    """It fails the test if a script throws, or the page tries what its security policy forbids."""
    faults = []
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.set_default_timeout(TIMEOUT)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield page
    assert not faults


@pytest.fixture(scope="module", params=["drafts", "merged"])
def english(request):
    """A server whose reader compiles a little English, to each shape of policy in turn."""
    with hosted(EnglishReader(request.param == "drafts")) as client:
        yield client
