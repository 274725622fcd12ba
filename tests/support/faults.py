"""Disturbs a working service at random, then checks that no accepted job came to harm."""

import os
import random
import secrets
import signal
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import cycle, islice, product

import httpx
from sqlalchemy import make_url, select

from gaintree.store.engine.database import Database
from gaintree.store.models import Run, StoredTree

from .disk import SmallDisk
from .service import Command, Service, eventually
from .tables import noisy_csv

VARIANTS = [
    {"criterion": criterion, "options": {"min_cases": min_cases}}
    for criterion, min_cases in product(["gain_ratio", "information_gain", "gini"], [2, 5])
]

FULL_DISK_TRIGGERS = [
    "CREATE TABLE disk_is_full ()",
    "CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
    " IF EXISTS (SELECT FROM disk_is_full) THEN RAISE disk_full; END IF; RETURN NULL; END $$",
    *(
        f"CREATE TRIGGER full_disk BEFORE INSERT OR UPDATE ON {table} EXECUTE FUNCTION full_disk()"
        for table in ("runs", "evaluations", "trees", "workers", "dbos.workflow_status")
    ),
]


def survive_on_sqlite(folder, runs, strikes, seed=0, **settings):
    with SmallDisk(folder, megabytes=100 + runs // 4) as disk:
        tally = survive_faults(SqliteFaults(disk, seed), runs, strikes, **settings)
    check_stored(disk.url, runs, tally["cancelled"])
    return tally


def survive_on_postgres(postgres, runs, strikes, seed=0, **settings):
    faults = PostgresFaults(postgres, seed)
    tally = survive_faults(faults, runs, strikes, **settings)
    check_stored(faults.url, runs, tally["cancelled"])
    return tally


def survive_faults(faults, runs, strikes, **settings):
    """Gives the number of faults of each kind, and of the runs that were started again or cancelled.

    `faults` is a `SqliteFaults` or a `PostgresFaults`. One evaluation is posted for each strike.
    """
    chance, tally = faults.chance, Counter()
    kinds = chance.sample(list(islice(cycle(faults.KINDS), strikes)), strikes)
    with (
        faults.attach(Service(faults.url, workers=2, **settings)) as service,
        ThreadPoolExecutor(4) as clients,
    ):
        dataset_id = service.upload(noisy_csv(4_000))
        undisturbed = [service.build(dataset_id, **variant) for variant in VARIANTS]
        requests = [{"dataset_id": dataset_id, **variant} for variant in islice(cycle(VARIANTS), runs)]
        evaluate = {"dataset_id": dataset_id, "tree_ids": [run["tree_id"] for run in undisturbed[:2]]}

        answers, evaluations = [], []
        for done, kind in enumerate(kinds, 1):
            # The fault comes in the first half of its batch of runs, so the workers are busy.
            moment = len(VARIANTS) + len(answers) + chance.randint(1, max(runs // strikes // 2, 1))
            for request in requests[len(answers) : runs * done // strikes]:
                answers.append(clients.submit(post_until_accepted, service, "runs", request))
            evaluations.append(clients.submit(post_until_accepted, service, "evaluations", evaluate))
            eventually(
                lambda at=moment: len(starts_by_run(service).keys() | faults.cancelled) >= at, seconds=300
            )
            getattr(faults, kind)()
            tally[kind] += 1

        expected = cycle([outcome(service, run) for run in undisturbed])
        for answer, request, wanted in zip(answers, requests, expected, strict=False):
            run = service.ended(answer.result())
            if run["id"] in faults.cancelled:
                assert run["status"] == "cancelled", run
                run = service.ended(post_until_accepted(service, "runs", request))
            assert outcome(service, run) == wanted
        pairs = service.ended(service.submit("evaluations", **evaluate), "evaluations")["pairs"]
        assert pairs
        for answer in evaluations:
            assert service.ended(answer.result(), "evaluations")["pairs"] == pairs
        tally["interrupted"] = sum(starts > 1 for starts in starts_by_run(service).values())
        tally["cancelled"] = len(faults.cancelled)
    return tally


def check_stored(url, runs, cancelled):
    """No run was stored twice, and each has one tree unless it was cancelled."""
    with closing(Database(url)) as database, database.read() as session:
        statuses = dict(session.execute(select(Run.id, Run.status)).all())
        with_trees = session.scalars(select(StoredTree.run_id)).all()
    assert Counter(statuses.values()) == Counter(succeeded=runs + len(VARIANTS), cancelled=cancelled)
    assert sorted(with_trees) == sorted(run_id for run_id in statuses if statuses[run_id] == "succeeded")


def starts_by_run(service):
    return Counter(entry["run_id"] for entry in service.logged("Run started", ever=True))


def outcome(service, run):
    assert run["status"] == "succeeded", run
    return service.get(f"/v1/trees/{run['tree_id']}")["nodes"], run["metrics"]["accuracy"]


def post_until_accepted(service, path, request=None):
    headers = {"Idempotency-Key": secrets.token_hex(8)}

    def post():
        with suppress(httpx.TransportError):
            answer = service.client.post(f"/v1/{path}", json=request, headers=headers)
            assert answer.status_code in (200, 201, 202, 503), answer.text
            return answer.is_success and answer.json()

    return eventually(post, seconds=300)


class Faults:
    """Each of the `KINDS` is a method, which returns when its fault is over."""

    KINDS = ("kill_worker", "kill_service", "read_only", "full_disk", "cancel")

    def __init__(self, url, seed):
        self.url = url
        self.chance = random.Random(seed)
        self.cancelled = set()

    def attach(self, service):
        self.service = service
        return service

    def spell_seconds(self):
        return self.chance.uniform(1.2, 2.5)

    def kill_worker(self):
        victim = self.chance.choice(eventually(self.service.worker_pids))
        os.kill(victim, signal.SIGKILL)
        eventually(lambda: victim not in self.service.worker_pids())

    def kill_service(self):
        self.service.kill()
        self.service.start()

    def cancel(self):
        """A running run and a queued one. Either may end first, and then stays as it is."""
        for status in ("running", "queued"):
            for run in self.service.get("/v1/runs", status=status, limit=1)["items"]:
                if post_until_accepted(self.service, f"runs/{run['id']}/cancel")["status"] == "cancelled":
                    self.cancelled.add(run["id"])


class SqliteFaults(Faults):
    def __init__(self, disk, seed):
        super().__init__(disk.url, seed)
        self.disk = disk

    def attach(self, service):
        return super().attach(self.disk.attach(service))

    def read_only(self):
        """A disk with open files cannot be made read-only, so another program holds the write lock."""
        script = (
            "import sqlite3, sys, time; database = sqlite3.connect(sys.argv[1], 60);"
            "database.execute('BEGIN IMMEDIATE'); time.sleep(float(sys.argv[2]))"
        )
        holder = Command(
            [sys.executable, "-c", script, make_url(self.url).database, self.spell_seconds()], {}
        )
        with holder.folder:
            subprocess.run(self.disk.attach(holder).arguments, check=True)

    def full_disk(self):
        end = time.monotonic() + self.spell_seconds()
        while time.monotonic() < end:  # also takes the room that the service frees
            self.disk.fill()
            time.sleep(0.02)
        self.disk.free()


class PostgresFaults(Faults):
    KINDS = (*Faults.KINDS, "kill_database")

    def __init__(self, postgres, seed):
        super().__init__(postgres.new_database(), seed)
        self.postgres = postgres
        self.has_triggers = False

    def read_only(self):
        with self.postgres.read_only():
            time.sleep(self.spell_seconds())

    def full_disk(self):
        """Triggers raise the error of a full data disk. A full log stops the server: `kill_database`."""
        if not self.has_triggers:
            self.execute(*FULL_DISK_TRIGGERS)
            self.has_triggers = True
        self.execute("INSERT INTO disk_is_full DEFAULT VALUES")
        time.sleep(self.spell_seconds())
        self.execute("DELETE FROM disk_is_full")

    def kill_database(self):
        self.postgres.crash()
        time.sleep(self.chance.uniform(0, 1))
        self.postgres.start()

    def execute(self, *statements):
        self.postgres.execute(*statements, database=make_url(self.url).database)
