"""Imported trees, a tree's task and versions, and the history of aliases."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "alias_moves",
        sa.Column("name", TEXT, primary_key=True),
        sa.Column("moved_at", sa.DateTime, primary_key=True),
        sa.Column("tree_id", TEXT, nullable=False),
        sa.Column("is_rollback", sa.Boolean, nullable=False),
        sa.Column("previous_at", sa.DateTime),
    )
    op.execute("INSERT INTO alias_moves SELECT name, updated_at, tree_id, FALSE, NULL FROM aliases")

    # SQLite makes the table anew, which deletes the aliases. So they are put back from their history.
    op.execute("DELETE FROM aliases")
    document_last = [("summary", "task", "built_with", "document")]
    with op.batch_alter_table("trees", partial_reordering=document_last) as trees:
        trees.alter_column("run_id", nullable=True)
        trees.alter_column("dataset_id", nullable=True)
        trees.add_column(sa.Column("task", TEXT, nullable=False, server_default="classification"))
        trees.add_column(sa.Column("built_with", sa.JSON))
    op.execute(
        "INSERT INTO aliases (name, tree_id, updated_at) SELECT name, tree_id, moved_at FROM alias_moves"
    )

    op.create_table(
        "imports",
        sa.Column("id", TEXT, sa.ForeignKey("trees.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("name", TEXT),
        sa.Column("tags", sa.JSON, nullable=False),
        sa.Column("criterion", TEXT, nullable=False),
    )
    op.create_index("imports_by_name_id", "imports", ["name", "id"])
    op.create_index("imports_by_criterion_id", "imports", ["criterion", "id"])
    op.create_table(
        "import_tags",
        sa.Column("tag", TEXT, primary_key=True),
        sa.Column("owner_id", TEXT, sa.ForeignKey("imports.id", ondelete="CASCADE"), primary_key=True),
    )
    op.create_index("import_tags_by_owner_id", "import_tags", ["owner_id"])
