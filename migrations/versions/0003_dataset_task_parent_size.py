"""A dataset's task, parent and stored size."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("datasets", sa.Column("task", TEXT, nullable=False, server_default="classification"))
    op.add_column("datasets", sa.Column("parent_id", TEXT))
    op.add_column("datasets", sa.Column("stored_bytes", sa.BigInteger, nullable=False, server_default="0"))
    op.execute(
        "UPDATE datasets SET stored_bytes ="
        " (SELECT coalesce(sum(length(data)), 0) FROM chunks WHERE dataset_id = datasets.id)"
    )
    op.create_index("datasets_by_task_id", "datasets", ["task", "id"])
    op.create_index("datasets_by_parent_id_id", "datasets", ["parent_id", "id"])
