import secrets

import numpy as np
import pandas as pd
import pytest

from gaintree_client import Client
from tests.support.relay import Relay
from tests.support.service import Service


@pytest.fixture(scope="session")
def keys():
    return {"api_keys": secrets.token_hex(16), "predict_keys": secrets.token_hex(16)}


@pytest.fixture(scope="session")
def service(tmp_path_factory, keys):
    with Service(f"sqlite:///{tmp_path_factory.mktemp('client')}/gaintree.db", **keys) as running:
        yield running


@pytest.fixture(scope="session")
def client(service, keys):
    with Client(service.url, keys["api_keys"]) as client:
        yield client


@pytest.fixture
def relay(service):
    with Relay(service) as relay:
        yield relay


@pytest.fixture
def relayed(relay, keys):
    """A client whose requests pass through the relay."""
    with Client(relay.url, keys["api_keys"]) as client:
        yield client


@pytest.fixture
def name():
    """One that no other test has used."""
    return f"name-{secrets.token_hex(4)}"


@pytest.fixture(scope="session")
def customers():
    """Makes customers, who leave if they call often, or talk long on the basic plan."""

    def make(rows=600, seed=0):
        random = np.random.default_rng(seed)
        frame = pd.DataFrame(
            {
                "plan": random.choice(["basic", "plus"], rows),
                "calls": random.integers(8, size=rows),
                "minutes": random.normal(200, 50, rows).round(1),
            }
        )
        leaves = (frame["calls"] > 5) | ((frame["plan"] == "basic") & (frame["minutes"] > 200))
        return frame.assign(churn=np.where(leaves, "yes", "no"))

    return make
