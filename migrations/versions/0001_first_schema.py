"""The first schema."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def required(name: str, kind: Any = TEXT, **options: Any) -> sa.Column:
    return sa.Column(name, kind, nullable=False, **options)


def optional(name: str, kind: Any = TEXT) -> sa.Column:
    return sa.Column(name, kind)


def part_of(table: str, name: str, nullable: bool = False, **options: Any) -> sa.Column:
    parent = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, TEXT, parent, nullable=nullable, **options)


def resource() -> list[sa.Column]:
    return [required("id", primary_key=True), required("created_at", sa.DateTime)]


def named() -> list[sa.Column]:
    return [*resource(), optional("name"), required("tags", sa.JSON)]


def index(table: str, *column_lists: str, unique: bool = False) -> None:
    for columns in map(str.split, column_lists):
        op.create_index(f"{table}_by_{'_'.join(columns)}", table, columns, unique=unique)


def upgrade() -> None:
    op.create_table(
        "datasets",
        *named(),
        required("fingerprint"),
        required("rows", sa.BigInteger),
        required("rows_erased", sa.Boolean),
        required("target"),
        required("classes", sa.JSON),
        required("columns", sa.JSON),
        required("reading", sa.JSON),
        required("warnings", sa.JSON),
    )
    index("datasets", "name id", "fingerprint id")

    op.create_table(
        "chunks",
        part_of("datasets", "dataset_id", primary_key=True),
        required("position", sa.BigInteger, primary_key=True),
        required("data", sa.LargeBinary),
    )

    op.create_table(
        "experiments",
        *named(),
        required("dataset_ids", sa.JSON),
        required("criteria", sa.JSON),
        required("options", sa.JSON),
        required("grid", sa.JSON),
        optional("validation", sa.JSON),
        required("cancelled", sa.Boolean),
    )
    index("experiments", "name id")

    op.create_table(
        "runs",
        *named(),
        part_of("datasets", "dataset_id"),
        part_of("datasets", "test_dataset_id", nullable=True),
        part_of("experiments", "experiment_id", nullable=True),
        required("criterion"),
        required("options", sa.JSON),
        optional("validation", sa.JSON),
        required("status"),
        required("progress", sa.Double),
        optional("worker_id"),
        required("crashes", sa.BigInteger),
        optional("started_at", sa.DateTime),
        optional("finished_at", sa.DateTime),
        optional("tree_id"),
        optional("error", sa.JSON),
        optional("timing", sa.JSON),
        optional("metrics", sa.JSON),
    )
    index("runs", "name id", "dataset_id id", "test_dataset_id id", "experiment_id id", "criterion id")
    index("runs", "status id", "experiment_id status id")

    op.create_table("reports", part_of("runs", "run_id", primary_key=True), required("metrics", sa.JSON))

    op.create_table(
        "scores",
        part_of("runs", "run_id", primary_key=True),
        required("metric", primary_key=True),
        required("value", sa.Double),
        required("dataset_id"),
        optional("experiment_id"),
        required("criterion"),
    )
    index("scores", *(f"{by} metric value run_id" for by in ["", "dataset_id", "experiment_id", "criterion"]))

    op.create_table(
        "trees",
        *resource(),
        part_of("runs", "run_id"),
        required("dataset_id"),
        optional("experiment_id"),
        required("criterion"),
        required("summary", sa.JSON),
        required("document", sa.LargeBinary),
    )
    index("trees", "run_id", unique=True)

    op.create_table(
        "aliases",
        required("name", primary_key=True),
        part_of("trees", "tree_id"),
        required("updated_at", sa.DateTime),
    )
    index("aliases", "tree_id", "updated_at")

    for owner in ["dataset", "experiment", "run"]:
        op.create_table(
            f"{owner}_tags",
            required("tag", primary_key=True),
            part_of(f"{owner}s", "owner_id", primary_key=True),
        )
        index(f"{owner}_tags", "owner_id")

    op.create_table(
        "idempotency_keys",
        required("key", primary_key=True),
        required("fingerprint"),
        required("resource_id"),
        required("created_at", sa.DateTime),
    )
    index("idempotency_keys", "created_at")

    op.create_table("workers", required("id", primary_key=True), required("seen_at", sa.Double))

    if op.get_bind().dialect.name == "postgresql":
        # PostgreSQL's own compression would take longer than building the tree.
        op.execute("ALTER TABLE chunks ALTER data SET STORAGE EXTERNAL")
        op.execute("ALTER TABLE trees ALTER document SET STORAGE EXTERNAL")
