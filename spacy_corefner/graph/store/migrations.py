"""From an older format to today's.

A table or a column that is added to `schema.TABLES` needs nothing here: a writer adds it, empty,
and a reader gets an empty table in its place. `_STEPS` is for what must be filled or rewritten.
"""

from duckdb import DuckDBPyConnection as Connection

from .schema import TABLES, create_table, create_views

FORMAT_VERSION = 2

# By the format that they lead to. They run once the new tables and columns are there.
_STEPS = {
    # Format 1 told an id's kind by its form, and knew a file by its name alone.
    2: """
        UPDATE _origins SET given_id = doc, id_kind = CASE
            WHEN regexp_matches(doc, '^(pmid|wos|scopus|openalex|arxiv|dimensions|text):')
                THEN 'paper'
            WHEN regexp_matches(doc, '-[0-9a-f]{8}/[^/]+$') THEN 'file'
            ELSE 'own'
        END
    """,
}


def migrate(graph: Connection, version: int) -> None:
    """Bring a copy of a graph, which has that format, up to date."""
    for table, column in missing_columns(graph):
        create_table(graph, table)
        kind = TABLES[table][column]
        graph.execute(f'ALTER TABLE {table} ADD COLUMN IF NOT EXISTS "{column}" {kind}')
    create_views(graph)
    for target, sql in _STEPS.items():
        if version < target:
            graph.execute(sql)
    graph.execute("UPDATE meta SET value = ? WHERE key = 'format_version'", [str(FORMAT_VERSION)])


def stand_in(graph: Connection) -> None:
    """Let a reader query the tables that an older graph lacks. The file is not touched."""
    present = {table for table, _ in _columns(graph)}
    for table in TABLES.keys() - present:
        create_table(graph, table, temporary=True)
    create_views(graph, temporary=True)


def missing_columns(graph: Connection) -> list[tuple[str, str]]:
    present = _columns(graph)
    wanted = ((table, column) for table, columns in TABLES.items() for column in columns)
    return [pair for pair in wanted if pair not in present]


def _columns(graph: Connection) -> set[tuple[str, str]]:
    sql = """
        SELECT table_name, column_name FROM duckdb_columns()
        WHERE database_name = current_database() AND schema_name = 'main'
    """
    return set(graph.execute(sql).fetchall())


def lacks_terms(graph: Connection) -> bool:
    """Whether the graph is so old that a temporary table stands in for its terms."""
    sql = "FROM duckdb_tables() WHERE temporary AND table_name = 'terms'"
    return bool(graph.execute(sql).fetchall())
