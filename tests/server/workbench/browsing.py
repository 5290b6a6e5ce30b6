"""What a reviewer does on the page."""

import re
from contextlib import contextmanager

MARKUP = "<img src=x onerror=alert(1)>"


def ask(page, case, answer, source=None):
    page.locator("body:not([inert])").wait_for()
    if source:
        page.get_by_label("Source", exact=True).fill(source)
    page.get_by_label("Case", exact=True).fill(case)
    page.get_by_label("Answer", exact=True).fill(answer)
    page.get_by_role("button", name="Check", exact=True).click()


def upload(page, files):
    sent = [{"name": name, "mimeType": "text/plain", "buffer": _bytes(text)} for name, text in files.items()]
    page.locator("body:not([inert]) #file").set_input_files(sent)


def saved(page, button):
    if button != "Save work":
        press(page, "Export")
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path()


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def beside(page, words):
    """The row of the Rules tab whose sentence has these words."""
    tab(page, "Rules")
    return page.locator(".statement").filter(has=page.locator(".words", has_text=words))


def except_new_starters(page):
    press(beside(page, "New starters"), "Is an exception to…")
    page.get_by_label("It applies when").fill("You are a new starter")
    press(page, "Make it an exception")


@contextmanager
def server_down(page):
    calls = re.compile("/(v1|workbench)/")
    page.route(calls, lambda route: route.abort())
    yield
    page.unroute(calls)


def _bytes(content):
    return content if isinstance(content, bytes) else content.encode()
