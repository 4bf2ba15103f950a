"""A database that is made, opened and asked in notation."""

from contextlib import closing
from decimal import Decimal

import sqlalchemy as sa

from domains.database.notation import read_selection
from domains.database.planner import Planner
from domains.database.running import Runner
from domains.database.source import Source


class Opened:
    def __init__(self, where, home):
        self.where, self.source = where, Source(where, home)
        self.schema, self.values = self.source.schema, self.source.values
        self.data = self.source.database.open(home)

    def close(self):
        self.data.close()
        self.source.close()

    def __getitem__(self, name):
        return next(column for column in self.schema.columns if column.name == name)

    def runner(self):
        return Runner(Planner(self.schema, self.values), self.data)

    def rows(self, text):
        """Checks that the statement which is shown gives the same, with no help from us."""
        runner, selection = self.runner(), read_selection(text, self.schema)
        found = runner.result(selection)
        rows = [tuple(row[: found.asked]) for row in found.rows]
        if "://" in str(self.where):
            with closing(sa.create_engine(self.where, poolclass=sa.NullPool).raw_connection()) as connection:
                (cursor := connection.cursor()).execute(runner.sql(selection))
                assert [tuple(row) for row in cursor.fetchall()] == rows
        return [tuple(float(cell) if isinstance(cell, Decimal) else cell for cell in row) for row in rows]

    def cells(self, text):
        return [cell for (cell,) in self.rows(text)]

    @property
    def links(self):
        pairs = ([(link.column, link.referred), *link.also] for link in self.schema.links)
        return {" ".join(sorted(f"{one}>{other}" for one, other in some)) for some in pairs}

    def found(self, phrase, **options):
        return [(hit.value, hit.how) for hit in self.values.find(phrase, **options)]
