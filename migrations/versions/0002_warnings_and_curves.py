"""A run's warnings and curves."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("runs", sa.Column("warnings", sa.JSON, nullable=False, server_default="[]"))
    op.create_table(
        "curves",
        sa.Column("run_id", TEXT, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("counts", sa.JSON, nullable=False),
    )
