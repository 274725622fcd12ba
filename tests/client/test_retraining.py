"""The script of docs/retraining.md, on both databases."""

import os
import runpy
import subprocess
import sys

import pytest

from gaintree_client import Client
from tests.support.service import Service
from tests.support.tables import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::gaintree_client.GaintreeWarning")]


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
        assert len(list(client.datasets(name="weekly-churn-test"))) == 5

        # Neither an earlier champion that is gone nor a drift that is expected stops the job.
        script = runpy.run_path(ROOT / "examples/retraining.py")
        client.set_alias("weekly-churn", promoted["tree_id"])
        client.tree(first["tree_id"]).run.delete(cascade=True)
        week = script["invent_week"](6, rows=500).eval("minutes = minutes * 60")
        assert "the challenger" in script["retrain"](client, week, expected=["minutes"])
