"""Evaluations, each job's turn in the queue, and a run's versions and shared options."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("experiments", sa.Column("shared_values", sa.JSON))
    op.add_column("runs", sa.Column("shared_options", sa.JSON))
    op.add_column("runs", sa.Column("built_with", sa.JSON))
    op.add_column("runs", sa.Column("size", sa.BigInteger, nullable=False, server_default="1"))
    op.add_column("runs", sa.Column("turn", sa.BigInteger))
    op.execute(
        "UPDATE runs SET turn = 1 WHERE status = 'running' OR (status = 'queued' AND experiment_id IS NULL)"
    )
    op.create_index(
        "runs_by_status_turn_size_experiment_id", "runs", ["status", "turn", "size", "experiment_id"]
    )

    op.create_table(
        "evaluations",
        sa.Column("id", TEXT, primary_key=True),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("name", TEXT),
        sa.Column("tags", sa.JSON, nullable=False),
        sa.Column("dataset_id", TEXT, nullable=False),
        sa.Column("tree_ids", sa.JSON, nullable=False),
        sa.Column("labels", sa.JSON, nullable=False),
        sa.Column("metric", TEXT, nullable=False),
        sa.Column("rope", sa.Double),
        sa.Column("summary", TEXT),
        sa.Column("best", TEXT),
        sa.Column("status", TEXT, nullable=False),
        sa.Column("progress", sa.Double, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("turn", sa.BigInteger),
        sa.Column("worker_id", TEXT),
        sa.Column("crashes", sa.BigInteger, nullable=False),
        sa.Column("started_at", sa.DateTime),
        sa.Column("finished_at", sa.DateTime),
        sa.Column("error", sa.JSON),
        sa.Column("timing", sa.JSON),
        sa.Column("warnings", sa.JSON, nullable=False, server_default="[]"),
        sa.Column("pairs", sa.JSON),
        sa.Column("results", sa.JSON),
    )
    for columns in [["name", "id"], ["dataset_id", "id"], ["status", "id"], ["status", "turn", "size"]]:
        op.create_index(f"evaluations_by_{'_'.join(columns)}", "evaluations", columns)

    op.create_table(
        "evaluation_trees",
        sa.Column("tree_id", TEXT, primary_key=True),
        sa.Column(
            "evaluation_id", TEXT, sa.ForeignKey("evaluations.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("curves", sa.JSON),
    )
    op.create_index("evaluation_trees_by_evaluation_id", "evaluation_trees", ["evaluation_id"])

    op.create_table(
        "evaluation_tags",
        sa.Column("tag", TEXT, primary_key=True),
        sa.Column("owner_id", TEXT, sa.ForeignKey("evaluations.id", ondelete="CASCADE"), primary_key=True),
    )
    op.create_index("evaluation_tags_by_owner_id", "evaluation_tags", ["owner_id"])
