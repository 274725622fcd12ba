"""One service serves all the tests of the pages. Any console error fails a test."""

import shutil
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.service import Service
from tests.web.support import TENNIS, customers, houses

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('pages') / 'gaintree.db'}"
    with Service(url, api_keys="write-key", read_keys="read-key") as service:
        yield service


# Playwright runs an event loop while it is open, which the tests of other folders must not meet.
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
    """Opens a page on a small laptop, as somebody who has given the browser a key."""
    contexts = []

    def note(message):
        is_refusal = "status of 4" in message.text  # a page shows these
        if message.type == "error" and not is_refusal:
            errors.append(message.text)

    def open_page(path, key="write-key", width=1366, is_tour=False, **options):
        # Playwright turns the cache off to answer a prompt, so a tour of many pages sends the key unasked.
        login = {"http_credentials": {"username": "", "password": key}}
        if is_tour:
            login = {"extra_http_headers": {"Authorization": f"Bearer {key}"}}
        context = browser.new_context(
            base_url=service.url,
            **login,
            viewport={"width": width, "height": 625},
            **options,
        )
        contexts.append(context)
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", errors.append)
        page.on("dialog", errors.append)
        page.on("request", lambda request: request.url.startswith(service.url) or errors.append(request.url))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture(scope="session")
def tennis(service):
    return service.build(service.upload(TENNIS, name="tennis"))


def _two_trees(service, name, table, criterion):
    """A dataset with a good tree and a stump, later rows, and an evaluation of both on those."""
    dataset, later = (service.upload(table(seed), name=f"{name} {seed}") for seed in (1, 2))
    good = service.build(dataset, criterion="auto", name=f"Good {name}")
    stump = service.build(dataset, criterion=criterion, name=f"Stump {name}", options={"max_depth": 1})
    evaluation = service.submit(
        "evaluations", 60, tree_ids=[good["tree_id"], stump["tree_id"]], dataset_id=later
    )
    return SimpleNamespace(
        dataset=dataset,
        later=later,
        run=good,
        good=good["tree_id"],
        stump=stump["tree_id"],
        evaluation=evaluation["id"],
    )


@pytest.fixture(scope="session")
def churn(service):
    return _two_trees(service, "churn", customers, "gain_ratio")


@pytest.fixture(scope="session")
def prices(service):
    return _two_trees(service, "prices", houses, "variance")
