"""Kills parts of a working service at random, then checks that no accepted run came to harm."""

import os
import random
import secrets
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import cycle, islice, product

import httpx
from sqlalchemy import select

from gaintree.store.database import Database
from gaintree.store.models import Run, StoredTree

from .service import Service, eventually
from .tables import noisy_csv

VARIANTS = [
    {"criterion": criterion, "options": {"min_cases": min_cases}}
    for criterion, min_cases in product(["gain_ratio", "information_gain", "gini"], [2, 5])
]


def survive_faults(url, postgres, runs, faults, seed=0, **settings):
    """Gives the number of faults of each kind, and of the runs that had to be started again."""
    chance, tally = random.Random(seed), Counter()
    kinds = [kill_service, kill_worker, *([kill_database] if postgres else [])]
    strikes = chance.sample(list(islice(cycle(kinds), faults)), faults)
    with Service(url, workers=2, **settings) as service, ThreadPoolExecutor(4) as clients:
        dataset_id = service.upload(noisy_csv(4_000))
        expected = [outcome(service, service.build(dataset_id, **variant)) for variant in VARIANTS]

        answers = []
        for done, strike in enumerate(strikes, 1):
            # The fault comes in the first half of its batch of runs, so the workers are busy.
            moment = len(VARIANTS) + len(answers) + chance.randint(1, max(runs // faults // 2, 1))
            while len(answers) < runs * done // faults:
                request = {"dataset_id": dataset_id, **VARIANTS[len(answers) % len(VARIANTS)]}
                answers.append(clients.submit(post_until_accepted, service, request))
            eventually(lambda moment=moment: len(starts_by_run(service)) >= moment, seconds=300)
            strike(service, postgres, chance)
            tally[strike.__name__] += 1

        accepted = [answer.result() for answer in answers]
        for run, wanted in zip(accepted, cycle(expected)):
            assert outcome(service, service.ended(run)) == wanted
        tally["interrupted"] = sum(starts > 1 for starts in starts_by_run(service).values())

    with closing(Database(url)) as database, database.read() as session:
        stored = session.scalars(select(Run.id).order_by(Run.id)).all()
        assert session.scalars(select(StoredTree.run_id).order_by(StoredTree.run_id)).all() == stored
    assert len(stored) == len({run["id"] for run in accepted}) + len(VARIANTS) == runs + len(VARIANTS)
    return tally


def starts_by_run(service):
    return Counter(entry["run_id"] for entry in service.logged("Run started", ever=True))


def outcome(service, run):
    assert run["status"] == "succeeded", run
    return service.get(f"/v1/trees/{run['tree_id']}")["nodes"], run["metrics"]["accuracy"]


def post_until_accepted(service, request):
    headers = {"Idempotency-Key": secrets.token_hex(8)}

    def post():
        with suppress(httpx.TransportError):
            answer = service.client.post("/v1/runs", json=request, headers=headers)
            assert answer.status_code in (201, 202, 503), answer.text
            return answer.is_success and answer.json()

    return eventually(post, seconds=300)


def kill_worker(service, _postgres, chance):
    victim = chance.choice(eventually(service.worker_pids))
    os.kill(victim, signal.SIGKILL)
    eventually(lambda: victim not in service.worker_pids())


def kill_service(service, _postgres, _chance):
    service.kill()
    service.start()


def kill_database(_service, postgres, chance):
    postgres.crash()
    time.sleep(chance.uniform(0, 1))
    postgres.start()
