"""Plans queries over the knowledge base, whose few long tables tell SQLite too little for it to choose well.

A conjunction is driven by its smallest part, and the other parts test each row.
"""

import json
from collections.abc import Sequence
from functools import partial

from kb.query import algebra as a
from kb.query.catalog import Catalog, Kind, Measure, Relation
from kb.query.plan import COUNT, TRUE, Cell, Compound, Expr, Op, Select, all_of, op
from kb.query.things import Thing
from kb.query.translator import LAST_PLACE, Subject, Translator
from kb.world.numbered import MEMBER, Numbered
from kb.world.planner import FARTHEST_KM, FEW_RIVALS, LARGE, Planner, is_simple, last_place

KM_PER_DEGREE = 111.0  # of latitude, rounded down so that a band is never too narrow
MANY_VALUES = 50  # from here up they are bound as one, since the time to bind each grows with their number


class WorldTranslator(Translator):
    def __init__(self, catalog: Catalog, planner: Planner) -> None:
        super().__init__(catalog, "sqlite")
        self._planner = planner

    # What the planner asks

    def size(self, members: a.Set) -> Select:
        first = self.listed(members).scope.select(TRUE, limit=self.slot(LARGE))
        return self.read("first", lambda: first)[0].select(COUNT)

    def leaders(self, best: a.Best, rows: int) -> Select:
        """How many members, up to the last place wanted, are among so many first rows of the measure's index."""
        assert isinstance(best.key, Measure)
        thing, value = self.scan(best.key.rows, index := self.scope())
        order = (op("descending", value) if best.highest else value,)
        head, [cell] = self.read("head", lambda: index.select(thing, order=order, limit=self.slot(rows)))
        head.where.append(self.holds(best.members, Subject(cell, None, head)))
        return self.read("first", lambda: head.select(cell, limit=self.slot(last_place(best))))[0].select(COUNT)

    # Listing a set

    def cells(self, members: a.Set, columns: Sequence[str]) -> Select:
        """Some columns of each member's row, which are far quicker to fetch than whole things."""
        subject, home = self.once(members, None), self.catalog.homes[None].rows
        cell = subject.id
        if tuple(columns) == home.columns:
            return subject.scope.select(cell)
        if not self.at_hand(home, cell):
            [cell] = self.scan(home, subject.scope, cell, outer=True)
        return subject.scope.select(*(Cell(cell.alias, column) for column in columns))

    def figure_at(self, best: a.Best) -> Select:
        """That of the member in its `rank`-th place, where those that tie take a place each."""
        subject = self.once(best.members, None)
        subject.scope.where.append(op("present", figure := self.figure(best.key, subject)))
        order, skipped = op("descending", figure) if best.highest else figure, min(best.rank - 1, LAST_PLACE)
        return subject.scope.select(figure, order=(order,), limit=self.slot(1), offset=self.slot(skipped))

    def listed(self, members: a.Set, kind: str | None = None) -> Subject:
        match members:
            case Numbered():
                [cell] = self.scan(members.rows, scope := self.scope())
                scope.where.append(op("in json", cell, self.slot(json.dumps(members.ids()))))
            case Kind(_, rows):
                cell = self.scan(rows, scope := self.scope())[0]
                scope.repeats = not self.catalog.is_unique(rows, 0)
            case a.Join(relation, objects):
                cell, end = self.follow(relation.hops, scope := self.scope())
                scope.where.append(self.reached(relation, objects, Subject(end, None, scope)))
                scope.repeats = not isinstance(objects, Thing) or self.catalog.may_repeat(relation.hops)
            case a.Every(relation, objects):
                some, [any_one] = self.read((objects, "ids"), partial(self._ids, objects))
                start, end = self.follow(relation.hops, pairs := self.scope())
                pairs.where.append(op("in", end, some.select(any_one, limit=self.slot(1))))
                scope, [cell] = self.read(start, lambda: pairs.select(start, distinct=True))
                scope.where.append(self.holds(members, Subject(cell, None, scope)))
            case a.And(parts):
                driver, *tests = self.in_order(parts)
                cell, _, scope = subject = self.listed(driver)
                scope.where += [self.holds(test, subject) for test in tests]
            case a.Or(parts) if others := [part for part in parts if not isinstance(part, Thing)]:
                things = [a.either(*named)] if (named := parts.difference(others)) else []
                scope, [cell] = self.read(members, lambda: Compound("all", tuple(map(self._ids, things + others))))
                scope.repeats = True
            case a.Compare(Measure(rows=rows)) if not isinstance(members.bound, a.Key):
                cell, value = self.scan(rows, scope := self.scope())
                scope.where.append(self.compared(value, members, Subject(cell, None, scope)))
                scope.repeats = not self.catalog.is_unique(rows, 0)
            case a.Compare(a.Distance() as key, "<" | "<=" as sign, int() | float() as km):
                return self._near(key, sign, km, opposite=False)
            case a.Compare(a.Distance(_, Thing()) as key, ">" | ">=", int() | float() as km):
                # What is far from a point is near its antipode.
                cell, _, scope = subject = self._near(key, "<=", FARTHEST_KM + 1 - km, opposite=True)
                scope.where.append(self.holds(members, subject))
            case a.Best():
                return self._best(members)
            case a.Each(inner):
                return self.listed(inner)
            case _:
                return super().listed(members, None)
        return Subject(cell, None, scope)

    def in_order(self, parts: frozenset[a.Set]) -> list[a.Set]:
        return self._planner.in_order(parts)

    def _ids(self, members: a.Set) -> Select:
        subject = self.listed(members)
        return subject.scope.select(subject.id)

    def _best(self, best: a.Best) -> Subject:
        if isinstance(key := best.key, Measure) and self._planner.walks_an_index(best):
            # From the index's best end, the answer is found in a few rows.
            def members() -> tuple[Subject, Cell]:
                thing, value = self.scan(key.rows, scope := self.scope())
                scope.where.append(self.holds(best.members, subject := Subject(thing, None, scope)))
                return subject, value

            (winner, value), (rival, rivals_value) = members(), members()
            winner.scope.where.append(op("in", value, self.leading_figures(best, rivals_value, rival.scope)))
            return winner
        rivals = best.members
        if isinstance(key, a.Across):  # only what is related has a figure
            related = a.Join(key.relation, key.objects)
            if self._planner.size(rivals) > max(LARGE, self._planner.size(related)):
                rivals = a.And(a.conjuncts(rivals) | {related})

        def figures() -> Select:
            subject = self.once(rivals, None)
            return subject.scope.select(subject.id, self.figure(best.key, subject))

        if self._planner.size(rivals) > FEW_RIVALS:  # reading them twice is quicker than putting them all in order
            read = partial(self.read, (rivals, key), figures, stored=True)
            (scope, (cell, figure)), (others, (_, rivals_figure)) = read(), read()
            scope.where.append(op("in", figure, self.leading_figures(best, rivals_figure, others)))
            return Subject(cell, None, scope)

        def places() -> Select:
            # Unless it is stored, SQLite works each figure out twice.
            scope, (thing, figure) = self.read((rivals, key), figures, stored=not isinstance(key, Measure))
            scope.where.append(op("present", figure))
            order = op("descending", figure) if best.highest else figure
            return scope.select(thing, op("dense rank" if best.rank > 1 else "rank", order))

        scope, (cell, place) = self.read((rivals, key, best.highest, best.rank > 1), places)
        first, last = self.slot(min(best.rank, LAST_PLACE)), self.slot(last_place(best))
        scope.where += [op(">=", place, first), op("<=", place, last)]
        return Subject(cell, None, scope)

    # Testing one thing

    def one_of(self, cell: Expr, values: Sequence[object]) -> Expr:
        if len(values) < MANY_VALUES:
            return super().one_of(cell, values)
        return op("in json", cell, self.slot(json.dumps(values)))

    def holds(self, members: a.Set, subject: Subject) -> Expr:
        if not isinstance(members, Numbered):
            return super().holds(members, subject)
        return op("marked", self.slot(members.marks), subject.id, self.slot(MEMBER))

    def is_best(self, best: a.Best, subject: Subject) -> Expr:
        return self.among(subject.id, self._inner_ids(best))

    def starts_from(self, objects: a.Set, relation: Relation) -> bool:
        return not isinstance(objects, Thing) and self._is_crowded(objects, relation)

    def tested(self, objects: a.Set, end: Subject) -> Expr:
        return self.holds(objects, end) if is_simple(objects) else self.among(end.id, self._inner_ids(objects))

    def reached(self, relation: Relation, objects: a.Set, end: Subject) -> Expr:
        """Starts from the objects or from the pairs, whichever there are fewer of."""
        if isinstance(objects, Thing | a.Anything) or self._planner.size(objects) <= self._planner.pairs(relation):
            return self._looked_up(objects, end)
        return self.tested(objects, end)

    def among(self, cell: Cell, ids: Select) -> Expr:
        """The row has been found some other way, so SQLite must not search for it from these."""
        return op("in", op("unindexed", cell), ids)

    def _looked_up(self, members: a.Set, subject: Subject) -> Expr:
        if isinstance(members, Thing | a.Anything):
            return self.holds(members, subject)
        return op("in", subject.id, self._inner_ids(members))

    def _inner_ids(self, members: a.Set) -> Select:
        return self.inner((members, "ids"), partial(self._ids, members))

    def _is_crowded(self, objects: a.Set, relation: Relation) -> bool:
        """Whether to go from a few objects to all their subjects, because one subject may have thousands of objects."""
        return relation.inverse.crowded and self._planner.size(objects) < LARGE

    # Figures

    def folded(self, aggregate: str, key: a.Key | None, relation: Relation, objects: a.Set, subject: Subject) -> Expr:
        fold = super().folded if self._is_crowded(objects, relation) else self.correlated
        return fold(aggregate, key, relation, objects, subject)

    def worked_out(self, key: a.Operand, subject: Subject) -> Expr:
        if not isinstance(key, a.Distance):
            return super().worked_out(key, subject)
        rows = key.position.rows
        if self.at_hand(rows, subject.id) and not rows.where:
            here = [Cell(subject.id.alias, column) for column in rows.columns[1:]]
            return op("if", all_of(*map(self.present, here)), self._km_from(here, key))
        # Not a join, for which SQLite 3.40 reads the whole table into a Bloom filter.
        _, *here = self.scan(rows, own := self.scope(), subject.id)
        return own.select(self._km_from(here, key))

    def _km_from(self, here: Sequence[Cell], key: a.Distance) -> Expr:
        centres, centre = self.read(key, partial(self._centres, key), stored=True)
        return centres.select(op("min", op("great_circle_km", *here, *centre)))

    def _centres(self, key: a.Distance) -> Select:
        thing, *position = self.scan(key.position.rows, scope := self.scope())
        scope.where.append(self._looked_up(key.objects, Subject(thing, None, scope)))
        return scope.select(*position)

    def _near(self, key: a.Distance, sign: str, km: float, *, opposite: bool) -> Subject:
        """Cheap tests of latitude and longitude spare most rows the trigonometry."""
        radius, reach, half_turn = self.number(km), self.number(km / KM_PER_DEGREE), self.slot(180)

        def circles() -> Select:
            scope, cells = self.read(key, partial(self._centres, key), stored=True)
            lat, lon = (op("negative", cells[0]), op("antipodal_longitude", cells[1])) if opposite else cells
            return scope.select(lat, lon, op("longitude_spread", lat, radius))

        scope, (lat, lon, spread) = self.read((key, km, opposite), circles, stored=True)
        thing, *here = self.scan(key.position.rows, scope)
        east = op("-", half_turn, op("abs", op("-", half_turn, op("abs", op("-", here[1], lon)))))
        scope.where += [op(">=", here[0], op("-", lat, reach)), op("<=", here[0], op("+", lat, reach))]
        scope.where.append(op("<=", east, spread))
        scope.where.append(op(sign, Op("great_circle_km", (*here, lat, lon)), radius))
        scope.repeats = not isinstance(key.objects, Thing)
        return Subject(thing, None, scope)
