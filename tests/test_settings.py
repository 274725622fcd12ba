import re
from dataclasses import fields

import pytest

from gaintree import quota, threads
from gaintree.errors import Refusal
from gaintree.settings import Settings
from gaintree.table import footprint
from gaintree.usecases.backend import Backend
from tests.support.memory import as_request
from tests.support.tables import ROOT


def test_the_docs_list_exactly_the_settings():
    documented = re.findall(r"^\| `GAINTREE_(\w+)`", (ROOT / "docs/settings.md").read_text(), re.MULTILINE)
    assert sorted(documented) == sorted(setting.name.upper() for setting in fields(Settings))


def test_variables_are_read_by_type_and_empty_ones_are_unset():
    given = {"GAINTREE_API_KEYS": " a, b,", "GAINTREE_RUN_SECONDS": "1.5", "GAINTREE_THREADS": ""}
    assert Settings.from_environment(given) == Settings(api_keys=("a", "b"), run_seconds=1.5)


@pytest.mark.parametrize("text", ["many", "0", "-1", "2.5"])
def test_a_bad_number_names_its_variable(text):
    with pytest.raises(Refusal, match="GAINTREE_THREADS must be a whole number"):
        Settings.from_environment({"GAINTREE_THREADS": text})


def test_the_default_bounds_fit_the_machine_and_take_ten_million_rows_on_24_gb(monkeypatch):
    defaults, machine = Settings(), quota.memory_bytes()
    assert defaults.web_memory_bytes + defaults.run_memory_bytes < machine
    monkeypatch.setattr(threads, "CORES", 64)
    settings = Settings(web_processes=4, web_memory_bytes=defaults.web_memory_bytes * 24 * 10**9 // machine)
    with as_request(Backend(settings).budget) as account:
        footprint.charge_cells(10_000_000, 21, footprint.NUMBER_BYTES)
        assert account.total > 5 * 10**9


def test_printed_settings_hold_no_secret():
    settings = Settings(database_url="postgresql://u:secret@h/d", api_keys=("secret",), read_keys=("secret",))
    assert "secret" not in repr(settings)
