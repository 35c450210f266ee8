"""Makes the database itself refuse to alter or delete a table's rows."""

from django.db import connections, models

_MESSAGE = "history cannot be changed"


def protect(model: type[models.Model], using: str) -> None:
    """Run after every migration, since SQLite drops a table's triggers when a migration rebuilds it."""
    connection, table = connections[using], model._meta.db_table
    if table not in connection.introspection.table_names():
        return
    if connection.vendor == "postgresql":
        statements = [
            "CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS "
            f"$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{_MESSAGE}'; END $$",
            f"CREATE OR REPLACE TRIGGER {table}_append_only BEFORE UPDATE OR DELETE ON {table} "
            "FOR EACH ROW EXECUTE FUNCTION refuse_change()",
        ]
    else:
        statements = [
            f"CREATE TRIGGER IF NOT EXISTS {table}_no_{change} BEFORE {change} ON {table} "
            f"BEGIN SELECT RAISE(ABORT, '{_MESSAGE}'); END"
            for change in ("update", "delete")
        ]
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
