"""Small backups that every later release must open. Run this module to make those of the current schema."""

import gzip
import json
import os
import subprocess
import tempfile
from pathlib import Path

from .postgres import Postgres, find_programs
from .service import Service, Workers
from .tables import ROOT, TENNIS

STORED = ROOT / "tests/system/stored"

BACK_UP = {"sqlite": "sqlite3", "postgresql": "pg_dump"}
RESTORE = {"sqlite": "rm", "postgresql": "pg_restore"}

MIXED = "город,day,size,kind\n" + "".join(
    f"{['Омск', 'Paris', '?', 'Oslo'][row % 4]},2026-03-{row % 28 + 1:02},{row * 7 % 11 / 4},"
    f"{'a' if row % 4 == 0 else 'b' if row % 28 < 12 else 'c'}\n"
    for row in range(60)
)


def run_documented(program, url, folder):
    """Runs, in the folder, the command of the operations page that starts with this program."""
    page = (ROOT / "docs/operations.md").read_text().splitlines()
    [command] = [line[2:] for line in page if line.startswith(f"$ {program} ")]
    environment = {"GAINTREE_DATABASE_URL": url, "PATH": f"{find_programs()}:{os.environ['PATH']}"}
    subprocess.run(command, shell=True, check=True, cwd=folder, env=environment)


def ask(service, question):
    path, table = question
    answer = service.client.post(path, content=table) if table else service.client.get(path)
    return answer.raise_for_status().json()


def fill(service, url):
    """Stores one of everything, and gives the questions that read it back."""
    questions, dataset_ids = [], []
    with Workers(url):
        for name, table in [("tennis", TENNIS.decode()), ("mixed", MIXED)]:
            dataset_ids.append(dataset_id := service.upload(table, name=name, tags="kept"))
            run = service.build(dataset_id, name=name, tags=["kept"], validation={"folds": 2})
            service.client.put(f"/v1/aliases/{name}", json={"tree_id": run["tree_id"]}).raise_for_status()
            paths = [f"datasets/{dataset_id}", f"datasets/{dataset_id}/rows", f"runs/{run['id']}"]
            questions += [[f"/v1/{path}", None] for path in [*paths, f"trees/@{name}"]]
            questions.append([f"/v1/trees/{run['tree_id']}/predictions", table])
        request = {"dataset_ids": dataset_ids[1:], "validation": {"folds": 3}}
        path = (
            f"/v1/experiments/{service.ended(service.submit('experiments', **request), 'experiments')['id']}"
        )
        questions += fill_what_is_in_use(service, dataset_ids[1])
    service.submit(dataset_id=dataset_ids[1], name="unfinished")
    return [*questions, [path, None], ["/v1/runs?tag=kept&sort=-accuracy", None]]


def fill_what_is_in_use(service, dataset_id):
    """A version, a regression tree, an imported copy of it, an alias that has moved, and an evaluation."""
    post = service.client.post
    as_quantity = {"target": "size", "task": "regression"}
    version = post(f"/v1/datasets/{dataset_id}/versions", params=as_quantity).raise_for_status().json()["id"]
    run = service.build(version, criterion="auto", validation={"folds": 2})
    copy = (
        post("/v1/trees?name=copy", json=service.get(f"/v1/trees/{run['tree_id']}")).raise_for_status().json()
    )
    tree_ids = [run["tree_id"], copy["id"]]
    for tree_id in tree_ids:
        service.client.put("/v1/aliases/size", json={"tree_id": tree_id}).raise_for_status()
    evaluation = service.submit("evaluations", wait=60, tree_ids=tree_ids, dataset_id=version)
    paths = [f"datasets/{version}", f"runs/{run['id']}", f"evaluations/{evaluation['id']}"]
    questions = [[f"/v1/{path}", None] for path in [*paths, "trees/@size", "aliases/size/history"]]
    return [*questions, ["/v1/trees/@size/predictions", MIXED], ["/v1/trees/@size/drift", MIXED]]


def make_backup(kind, url, folder, target):
    with Service(url, workers=0) as service:
        answers = [[question, ask(service, question)] for question in fill(service, url)]
        run_documented(BACK_UP[kind], url, folder)
    target.mkdir(parents=True, exist_ok=True)
    (target / "backup.gz").write_bytes(gzip.compress((folder / "backup").read_bytes(), mtime=0))
    (target / "answers.json").write_text(json.dumps(answers, ensure_ascii=False) + "\n")


def main():
    revision = max(path.name[:4] for path in (ROOT / "migrations/versions").glob("[0-9]*.py"))
    with Postgres() as postgres:
        for kind in BACK_UP:
            with tempfile.TemporaryDirectory() as folder:
                url = f"sqlite:///{folder}/gaintree.db" if kind == "sqlite" else postgres.new_database()
                make_backup(kind, url, Path(folder), STORED / revision / kind)


if __name__ == "__main__":
    main()
