"""The slowest pages of every list with 100,000 stored runs, under every pair of filters, first and deep."""

import random
from collections.abc import Iterator
from contextlib import closing
from itertools import combinations, product
from typing import Any

import httpx
from sqlalchemy import insert, select

from gaintree.store.engine.database import Database
from gaintree.store.engine.maintenance import run_maintenance
from gaintree.store.models import (
    SCORES,
    Alias,
    Base,
    Dataset,
    Experiment,
    Run,
    RunTag,
    SortKey,
    StoredTree,
    new_id,
    now,
)
from tests.support.service import Service
from tests.support.tables import TENNIS

from ..harness import DATABASES, median_seconds, new_database, percentile, print_table

RUNS = 100_000
DATASETS = 200
EXPERIMENT_SIZES = [10_000] * 4 + [300] * 100
SHOWN = 5


def fill(database: Database) -> dict[str, list[str]]:
    """Copies the one real run. Gives a common and a rare value of each filter."""
    pick = random.Random(0)
    rows = {model: [] for model in (Dataset, Experiment, Run, StoredTree, SortKey, RunTag, Alias)}
    with database.reader.connect() as connection:
        real = {model: connection.execute(select(model.__table__)).first() for model in rows}

    def copy(model: type[Base], **changes: Any) -> dict[str, Any]:
        rows[model].append(row := {**real[model]._mapping, "id": new_id(), **changes})
        return row

    def skewed(values: list[str]) -> str:
        if pick.random() < 0.7:
            return values[0]
        return values[-1] if pick.random() < 0.003 else pick.choice(values[1:-1])

    datasets = [copy(Dataset)["id"] for _ in range(DATASETS)]
    experiments = [copy(Experiment)["id"] for _ in EXPERIMENT_SIZES]
    owners = [each for each, size in zip(experiments, EXPERIMENT_SIZES, strict=True) for _ in range(size)]
    values = {
        "dataset_id": datasets,
        "criterion": ["gain_ratio", "information_gain", "gini", "mdl"],
        "status": ["succeeded", "cancelled", "failed"],
        "name": ["nightly", "weekly", "once"],
        "tag": ["grid", "trial", "best"],
    }
    for experiment_id in [*owners, *[None] * (RUNS - len(owners))]:
        chosen = {name: skewed(choices) for name, choices in values.items()}
        tag, tree_id = chosen.pop("tag"), new_id()
        run = copy(Run, experiment_id=experiment_id, tags=[tag], tree_id=tree_id, **chosen)
        rows[RunTag].append({"tag": tag, "owner_id": run["id"]})
        if run["status"] == "succeeded":
            origin = {
                "run_id": run["id"],
                **{name: run[name] for name in ("dataset_id", "experiment_id", "criterion")},
            }
            copy(StoredTree, id=tree_id, **origin)
            rows[SortKey] += [{**origin, "metric": name, "value": round(pick.random(), 3)} for name in SCORES]
    for tree in rows[StoredTree][:1000]:
        rows[Alias].append({"name": f"alias-{tree['id']}", "tree_id": tree["id"], "updated_at": now()})
    for model, its_rows in rows.items():
        with database.writer.begin() as connection:
            connection.execute(insert(model.__table__), its_rows)
    return {
        name: [choices[0], choices[-1]] for name, choices in {**values, "experiment_id": experiments}.items()
    }


def queries(filters: dict[str, list[str]]) -> Iterator[tuple[str, dict[str, str]]]:
    yield from ((kind, {}) for kind in ("datasets", "experiments", "aliases"))
    for names in (names for count in range(3) for names in combinations(filters, count)):
        for chosen in product(*map(filters.get, names)):
            query = dict(zip(names, chosen, strict=True))
            yield from [("runs", query), ("runs", {**query, "sort": "-accuracy"}), ("trees", query)]


def time_pages(service: Service, kind: str, query: dict[str, str]) -> float:
    """The slowest of the first page and of pages up to 3,000 items in."""
    slowest, position = 0.0, {}
    for limit in (50, 1000, 1000, 1000):
        taken = median_seconds(lambda at=position: service.client.get(f"/v1/{kind}", params=query | at), 3)
        slowest = max(slowest, 1000 * taken)
        if not (following := service.get(f"/v1/{kind}", **query, **position, limit=limit)["next"]):
            break
        position = {"cursor": httpx.URL(following).params["cursor"]}
    return slowest


def measure(kind: str) -> Iterator[list[object]]:
    with new_database(kind) as url, Service(url) as service, closing(Database(url)) as database:
        service.submit("experiments", wait=60, dataset_ids=[service.upload(TENNIS)], criteria=["gini"])
        filters = fill(database)
        run_maintenance(database)
        if not database.is_sqlite:  # what autovacuum would have done while the runs came in
            with database.reader.connect() as connection:
                connection.exec_driver_sql("VACUUM ANALYZE")
        timed = [(time_pages(service, *each), *each) for each in queries(filters)]
    timed.sort(key=lambda each: -each[0])
    yield [kind, f"Median of {len(timed)} queries", percentile((each[0] for each in timed), 50)]
    for taken, listed, query in timed[:SHOWN]:
        how = {
            name: ["common", "rare"][filters[name].index(value)]
            for name, value in query.items()
            if name in filters
        }
        yield [
            kind,
            f"{listed} {' '.join(f'{name}={value}' for name, value in (query | how).items())}",
            taken,
        ]


def main() -> None:
    print_table(
        ["Database", "List", "Slowest page, ms"], (row for kind in DATABASES for row in measure(kind))
    )


if __name__ == "__main__":
    main()
