"""A small made-up shop in ordinary tables, and random well-typed questions about any such data."""

import random
from datetime import date

import sqlalchemy as sa

from kb.query import algebra as a
from kb.query.catalog import Relation
from kb.query.database import Database
from kb.query.evaluator import Evaluator
from kb.query.reports import combined, during, formula, report, type_of
from kb.query.store import Source
from tests.kb.query.naive import FOLDS, MATCHES, PARTS, SIGNS, Naive

SOURCE = Source("Made up", "CC0", "2027")
TEXTS = ["Ada", "ada", "Émile", "o'er 100%", "a_b", "a\\b!", ":p0 %s", ""]
DAYS = [date(2023, 12, 31), date(2024, 1, 1), date(2024, 2, 29), date(2024, 3, 1), date(2024, 10, 6)]
TABLES = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, born DATE, vip BOOLEAN, boss INTEGER REFERENCES customers);
CREATE TABLE products (code TEXT PRIMARY KEY, serial INTEGER UNIQUE, "unit price %" NUMERIC(8, 2), "Name" TEXT);
CREATE TABLE "order" (id INTEGER PRIMARY KEY, customer INTEGER REFERENCES customers (id), placed TIMESTAMP, due DATE);
CREATE TABLE part1 ("order" INTEGER REFERENCES "order", serial INTEGER REFERENCES products (serial), amount SMALLINT)
"""


def fill(url, script, rows=None):
    engine = sa.create_engine(url, poolclass=sa.NullPool)
    with engine.begin() as connection:
        for statement in script.split(";"):
            connection.execute(sa.text(statement))
        for name, some in (rows or {}).items():
            for row in some:
                holes = ", ".join(["?" if engine.name == "sqlite" else "%s"] * len(row))
                connection.exec_driver_sql(f'INSERT INTO "{name}" VALUES ({holes})', row)


class Shop(Naive):
    """It has empty cells, ties, ids that two tables share, odd names, and a table with no key and with twin rows."""

    def __init__(self, url, home):
        choice = random.Random(0).choice

        def pick(options):
            return choice([None, *options, *options])

        days = list(map(str, DAYS))
        moments = [f"{day} {hour}:00:00" for day in days for hour in ("00", "18")]
        rows = {
            "customers": [(n, pick(TEXTS), pick(days), pick([True, False]), pick(range(1, n))) for n in range(1, 10)],
            "products": [(str(n), 20 - n, pick([0, 1, 2.5, 4]), pick(TEXTS)) for n in range(1, 6)],
            "order": [(n, pick(range(1, 8)), pick(moments), pick(days)) for n in range(1, 15)],
            "part1": [(pick(range(1, 12)), pick(range(16, 20)), pick([0, 1, 2, 4])) for _ in range(24)],
        }
        rows["part1"] += rows["part1"][:3]
        fill(url, TABLES, rows)
        self.url, self.database = url, Database("shop", url, SOURCE)
        self.reflection = found = self.database.reflect({"customers": "name", "products": "Name"})
        self.evaluator = Evaluator(self.database.open(home))

        self.things = [thing for table in list(rows)[:3] for thing in self.evaluator.things(found.kinds[table])]
        ids = {(thing.kind, thing.row_id): thing.id for thing in self.things}
        held = {table: {ids.get((table, row[0]), -at): row for at, row in enumerate(rows[table], 1)} for table in rows}
        self.kinds = [found.kinds[table] for table in rows]
        self._kinds = {found.kinds[table]: set(some) for table, some in held.items()}
        self.measures, self._figures = {kind: [] for kind in self.kinds}, {}
        for (table, column), measure in found.measures.items():
            at = self.database.catalog.tables[table].columns.index(column)
            self._figures[measure] = {id: row[at] for id, row in held[table].items()}
            self.measures[found.kinds[table]].append(measure)
        pairs, self.relations = {}, []
        for (table, column, parent), relation in sorted(found.relations.items()):
            own = self._figures[found.measures[table, column]]
            theirs = self._figures[found.measures[parent, "serial" if parent == "products" else "id"]]
            pairs[relation] = {(one, other) for one in own for other in theirs if own[one] == theirs[other]}
            self.relations.append((found.kinds[table], relation, found.kinds[parent]))
        _, placed_by, within, of = (relation for _, relation, _ in self.relations)
        customer, product, _, line = self.kinds
        for start, chain, end in (
            (line, [within, placed_by], customer),
            (product, [of.inverse, within, placed_by], customer),
            (line, [of, of.inverse, within, within.inverse], line),
        ):
            hops = [hop for link in chain for hop in link.hops]
            relation = Relation(f"chain{len(chain)}", hops, [([start.name], [end.name])])
            reached = {(it, it) for it in self._kinds[start]}
            for link in chain:
                steps = pairs.get(link) or {pair[::-1] for pair in pairs[link.inverse]}
                reached = {(one, far) for one, middle in reached for near, far in steps if near == middle}
            pairs[relation] = reached
            self.relations.append((start, relation, end))
        super().__init__([id for some in held.values() for id in some], pairs)


class Analyses:
    """Draws from the whole algebra but distances, keeping to the types."""

    def __init__(self, data, seed):
        self._data, self._pick = data, random.Random(seed).choice

    def question(self, depth):
        pick, kind = self._pick, self._pick(self._data.kinds)
        return self._first_of(
            lambda: self.members(kind, depth),
            lambda: a.Value(self.key(kind, depth, "number"), self.members(kind, depth - 1)),
            lambda: self.scalar(depth + 1),
            lambda: pick([a.Share, a.Whether])(self.members(kind, depth - 1), self.test(kind, depth)),
            *[lambda: self.report(kind, depth, [None] * pick([1, 2, 3]))] * 4,
            lambda: self.table(depth, [pick(["number", "text"])] * pick([1, 2])),
        )

    def members(self, kind, depth):
        return kind if depth <= 0 else a.And(frozenset((kind, self.test(kind, depth))))

    def test(self, kind, depth):
        pick, sign = self._pick, self._pick(list(SIGNS))
        own = [thing for thing in self._data.things if thing.kind == kind.name]
        if depth <= 0:
            return pick([kind, a.Not(pick(self._data.things)), pick(own or [a.ANYTHING])])
        relation, other = self._relation(kind)
        number, text, day = (self.key(kind, depth - 1, type) for type in ("number", "text", "date"))
        return self._first_of(
            lambda: a.Join(relation, self.members(other, depth - 1)),
            lambda: a.Join(relation, pick([it for it in self._data.things if it.kind == other.name] or [other])),
            lambda: a.Every(relation, self.members(other, depth - 1)),
            lambda: pick([a.And, a.Or])(frozenset((self.test(kind, depth - 1), self.test(kind, depth)))),
            lambda: a.Or(frozenset((self.test(kind, depth), pick(self._data.things), pick(self._data.things)))),
            *[lambda: a.Not(self.test(kind, depth))] * 3,
            lambda: a.Compare(number, sign, pick([0, 1, 2.5, 4])),
            lambda: a.Compare(number, sign, pick([self.key(kind, 0, "number"), self.scalar(depth)])),
            lambda: a.Compare(number, sign, a.Value(self.key(other, 0, "number"), self.members(other, depth - 1))),
            lambda: text and a.Compare(text, sign, pick(TEXTS)),
            *[lambda: text and a.Matches(text, pick(list(MATCHES)), pick(["A", "é", "%", "_", "!", "\\", "ADA"]))] * 2,
            lambda: day and a.Compare(day, sign, pick(DAYS)),
            lambda: day and during(day, *sorted((pick(DAYS), pick(DAYS)))),
            lambda: a.Missing(self.key(kind, depth, None) or number),
            lambda: a.Among(number, self.table(depth - 1, ["number"])),
            lambda: a.Best(
                self.members(kind, depth - 1), number, pick([True, False]), pick([1, 1, 2]), pick([1, 1, 3])
            ),
        )

    def key(self, kind, depth, type):
        """None where the kind has no figure of that type."""
        pick, type = self._pick, type or self._pick(["number", "text", "date"])
        own = [measure for measure in self._data.measures[kind] if type_of(measure) == type]
        if depth <= 0 or not own:
            return pick(own) if own else None
        relation, other = self._relation(kind)
        far, day = self.key(other, depth - 1, type), self.key(kind, depth - 1, "date")
        options = [
            lambda: pick(own),
            lambda: far and a.Via(relation, far),
            lambda: far and a.Across(self._aggregate(type), far, relation, self.members(other, depth - 1)),
            lambda: day and type_of(part := a.DatePart(pick(list(PARTS)), day)) == type and part,
        ]
        if type == "number":
            options += [
                lambda: a.Tally(relation, self.members(other, depth - 1)),
                lambda: formula(pick("+-*"), self.key(kind, depth - 1, type), pick([2, 0.5, pick(own)])),
                lambda: formula("/", self.key(kind, depth - 1, type), pick([0, 4, pick(own)])),
                lambda: day and formula("days", day, self.key(kind, 0, "date")),
            ]
        return self._first_of(*options)

    def scalar(self, depth):
        pick, kind = self._pick, self._pick(self._data.kinds)
        return self._first_of(
            lambda: a.Count(self.members(kind, depth - 1)),
            lambda: a.Summary(pick(list(FOLDS)), self.key(kind, depth - 1, "number"), self.members(kind, depth - 1)),
            lambda: a.Overall(pick([*FOLDS, "count"]), self.table(depth - 1, ["number"])),
        )

    def table(self, depth, types):
        types = [type if any(self.key(kind, 0, type) for kind in self._data.kinds) else "number" for type in types]

        def one():
            return self.report(self._pick(self._data.kinds), depth, types)

        operator = self._pick(["union", "intersect", "except"])
        return self._first_of(one, lambda: combined(operator, self._first_of(one), self._first_of(one)))

    def report(self, kind, depth, types):
        pick, grouped = self._pick, self._pick([True, False])

        def column(type):
            if not (key := self.key(kind, depth, type)) or not grouped or pick([True, False]):
                return key
            if type_of(key) != "number":
                return a.Fold(pick(["max", "min"]), key)
            among, distinct = pick([a.ANYTHING, a.ANYTHING, self.test(kind, min(depth, 1))]), pick([True, False])
            fold = pick([a.Fold("count", among=among), a.Fold(pick([*FOLDS, "count"]), key, among, distinct)])
            return pick([fold, fold, formula("/", fold, a.Count(kind))])

        columns = list(map(column, types))
        if None in columns:
            return None
        tested = pick([a.Fold("count"), a.Fold("max", self.key(kind, 0, "number"))])
        having = pick([a.ANYTHING, a.Compare(tested, pick(list(SIGNS)), 2)]) if grouped else a.ANYTHING
        groups = [self.key(kind, depth, "number")] if grouped and (having != a.ANYTHING or pick([0, 1])) else []
        ranked = [pick([*columns, tested if groups else columns[0]]) for _ in range(pick([0, 1, 1, 2]))]
        return report(
            self.members(kind, depth - pick([0, 1])),
            columns,
            groups=groups,
            having=having,
            distinct=pick([False, False, True]),
            order=[a.Ordering(key, pick([True, False])) for key in ranked],
            limit=pick([None, None, 1, 3]),
            ties=pick([True, False]),
        )

    def _aggregate(self, type):
        return self._pick(list(FOLDS) if type == "number" else ["max", "min"])

    def _relation(self, kind):
        ways = [(relation, end) for start, relation, end in self._data.relations if start is kind]
        return self._pick(ways + [(it.inverse, start) for start, it, end in self._data.relations if end is kind])

    def _first_of(self, *options):
        while not (drawn := self._pick(options)()):
            pass
        return drawn
