"""Tables for the tests of the pages, and what a user does in a browser."""

import csv
import random
from pathlib import Path

TENNIS = (Path(__file__).parents[2] / "examples/tennis.csv").read_text()
UNPRUNED = {"min_cases": 1, "pruning": "none", "threshold_penalty": False}
HTML = {"Accept": "text/html"}


def customers(seed, minutes_unit=1):
    """Those on the basic plan who call for over 60 minutes leave, and few others do."""
    rng, lines = random.Random(seed), ["plan,minutes,churn"]
    for _ in range(600):
        plan, minutes = rng.choice(["basic", "plus"]), rng.randrange(100)
        leaves = (plan == "basic" and minutes > 60) != (rng.random() < 0.03)
        lines.append(f"{plan},{minutes * minutes_unit},{'yes' if leaves else 'no'}")
    return "\n".join(lines) + "\n"


def houses(seed):
    rng, lines = random.Random(seed), ["district,area,price"]
    for _ in range(400):
        district, area = rng.choice(["north", "south"]), rng.randrange(40, 200)
        lines.append(
            f"{district},{area},{round(area * (3000 if district == 'north' else 2000) + rng.gauss(0, 9000))}"
        )
    return "\n".join(lines) + "\n"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_load_state()  # unlike a person, Playwright can type into a page that is not yet drawn


def paste(page, text):
    page.get_by_label("Paste a table").fill(text)
    press(page, "Read the table")


def drop(page, text, name="rows.csv"):
    files = page.evaluate_handle(
        "([text, name]) => { const d = new DataTransfer(); d.items.add(new File([text], name)); return d }",
        [text, name],
    )
    page.dispatch_event("main", "drop", {"dataTransfer": files})


def downloaded(page, action):
    with page.expect_download() as download:
        action()
    return download.value.path().read_bytes()


def spreadsheet_rows(content):
    assert content.startswith(b"\xef\xbb\xbf"), "Excel needs a byte-order mark"
    return list(csv.DictReader(content.decode("utf-8-sig").splitlines()))


def problem(page):
    return page.locator(".problem:not(:empty)")
