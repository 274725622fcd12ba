"""The script of docs/retraining.md, on both databases."""

import os
import subprocess
import sys

import pytest

from gaintree_client import Client
from tests.support.service import Service
from tests.support.tables import ROOT

pytestmark = pytest.mark.slow


def test_the_script_promotes_stops_declines_and_rolls_back(database_url):
    with Service(database_url) as service, Client(service.url) as client:
        command = [sys.executable, ROOT / "examples/retraining.py"]
        output = subprocess.check_output(command, env=os.environ | {"GAINTREE_URL": service.url}, text=True)

        _, better, drifted, worse, ended = output.splitlines()
        assert better.endswith(": promoted the challenger (better)"), output
        assert "stopped. 'minutes' has drifted." in drifted
        assert worse.endswith(": declined the challenger (worse)"), output
        assert ": rolled back" in ended, output

        back, promoted, first = client.history("weekly-churn")
        assert back["rollback"]
        assert client.alias("weekly-churn").tree_id == first["tree_id"] != promoted["tree_id"]
        assert len(list(client.datasets(name="weekly-churn"))) == 7
        # An evaluation warns if any of its trees was trained on its rows.
        assert [evaluation.warnings for evaluation in client.evaluations()] == [[]] * 5
