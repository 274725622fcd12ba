import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.service import Service

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('pages') / 'gaintree.db'}"
    with Service(url, api_keys="write-key", read_keys="read-key") as service:
        yield service


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def errors():
    """What went wrong in the browser. A test that expects an error takes it out."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def open_page(browser, service, errors):
    """Opens a page as somebody who has answered the browser's prompt with a key."""
    contexts = []

    def open_page(path, key="write-key", width=1280):
        context = browser.new_context(
            base_url=service.url,
            http_credentials={"username": "", "password": key},
            viewport={"width": width, "height": 800},
        )
        contexts.append(context)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", errors.append)
        page.on("dialog", errors.append)
        page.on("request", lambda request: request.url.startswith(service.url) or errors.append(request.url))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
