"""A selection as a sequence of actions, and the grammar that says which action may come next.

Every sequence that the grammar allows names only what the database holds, and builds a selection.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from domains.database import selection as s
from domains.database.schema import Column, Table


class Given(NamedTuple):
    """A value that the message gives."""

    value: s.Literal


Action: TypeAlias = str | Table | Column | Given
Goals: TypeAlias = tuple[str, ...]  # what is still to be built, the next first

TABLE, COLUMN, LITERAL, DECLINE = "a table", "a column", "a literal", "decline"
START: Goals = ("question",)

_OPERAND, _TWO = ("operand",), ("operand", "operand")
_EXPRESSION: dict[str, Goals] = {
    COLUMN: (),
    "rows of": ("table",),
    "through": ("foreign key", "referred"),
    **dict.fromkeys((*s.AGGREGATES, *s.CALENDAR, "percent"), _OPERAND),
    **dict.fromkeys(s.SIGNS, _TWO),
}
_SHOWN = {**_EXPRESSION, "all of": ("table",)}
_ENDS: dict[str, Goals] = {"order": ("sort key", "direction", "more order"), "limit": ("literal",), "end": ()}
_GROUPS: dict[str, Goals] = {"per": ("group", "more groups"), **_ENDS}
_TESTS: dict[str, Goals] = {**dict.fromkeys(s.JOINERS, ("subject", "more tests")), **_GROUPS}
_SHOW: dict[str, Goals] = dict.fromkeys(("show", "show distinct"), ("shown", "more shown"))
_SELECTION = {**_SHOW, **{f"overall {name}": ("rows",) for name in s.AGGREGATES[:5]}}

# For each goal: the actions that may begin it, each with the goals that then take its place.
GRAMMAR: dict[str, dict[str, Goals]] = {
    "question": {**_SELECTION, DECLINE: ()},
    "selection": _SELECTION,
    "rows": _SHOW,
    "shown": _SHOWN,
    "more shown": {
        **{action: (*goals, "more shown") for action, goals in _SHOWN.items()},
        **{action: goals for action, goals in _TESTS.items() if action != "or"},
    },
    "operand": {**_EXPRESSION, "number": ("literal",)},
    "subject": {**{action: (*goals, "operator") for action, goals in _EXPRESSION.items()}, "has": ("related",)},
    "operator": {
        **dict.fromkeys(s.COMPARISONS, ("value",)),
        **dict.fromkeys(s.PATTERNS, ("literal",)),
        **dict.fromkeys(("in", "not in"), ("selection",)),
        **dict.fromkeys(("missing", "present"), ()),
        "between": ("literal", "literal"),
    },
    "value": {LITERAL: (), "nested": ("selection",), COLUMN: ()},
    "more tests": _TESTS,
    "group": {**_EXPRESSION, TABLE: ()},
    "more groups": _GROUPS,
    "sort key": _EXPRESSION,
    "direction": {"ascending": (), "descending": ()},
    "more order": {**_ENDS, "best": ()},
    "related": {TABLE: (), COLUMN: ()},
    "table": {TABLE: ()},
    "foreign key": {COLUMN: ()},
    "referred": {COLUMN: ()},
    "literal": {LITERAL: ()},
}
GOALS = {goal: at for at, goal in enumerate(GRAMMAR)}
KEYWORDS = {name: at for at, name in enumerate(dict.fromkeys(name for some in GRAMMAR.values() for name in some))}


class Slot(NamedTuple):
    """Where a literal goes. A limit, or a number in a formula, has no subject."""

    subject: Any
    operator: str


def keyword_of(action: Action) -> str:
    if isinstance(action, str):
        return action
    return LITERAL if isinstance(action, Given) else TABLE if isinstance(action, Table) else COLUMN


def after(goals: Goals, action: Action) -> Goals:
    """Raises `KeyError` if the action cannot come next."""
    return GRAMMAR[goals[0]][keyword_of(action)] + goals[1:]


def slot_after(actions: Sequence[Action]) -> Slot:
    if actions[-1] in ("limit", "number"):
        return Slot(None, str(actions[-1]))
    opening = max(at for at, action in enumerate(actions) if action in s.JOINERS)
    rest = iter(actions[opening + 1 :])
    return Slot(_expression(next(rest), rest), str(next(rest)))


def actions_of(node: Any) -> list[Action]:
    """Of a selection or of any part of one. None stands for a question that is declined."""
    parts: Any
    match node:
        case None:
            return [DECLINE]
        case str() | Table() | Column() | Given():
            return [node]
        case float():
            return ["number", Given(node)]
        case s.Selection():
            parts = [f"overall {node.overall}"] if node.overall else []
            parts.append("show distinct" if node.distinct else "show")
            parts += [*node.columns, *node.tests, *(part for group in node.groups for part in ("per", group))]
            parts += [*node.order, *(["limit", Given(float(node.limit))] if node.limit else [])]
            parts += [] if node.limit else ["end" if node.limit is None else "best"]
        case s.Test(joiner, subject, "has"):
            parts = [joiner, "has", subject]
        case s.Test(joiner, subject, operator, values):
            parts = [joiner, subject, operator]
            for value in values:
                parts += ["nested"] * (isinstance(value, s.Selection) and operator in s.COMPARISONS)
                parts.append(value if isinstance(value, s.Selection | Column) else Given(value))
        case s.Sorted():
            parts = ["order", node.by, "descending" if node.descending else "ascending"]
        case s.Counted(table) | s.Everything(table):
            parts = ["rows of" if isinstance(node, s.Counted) else "all of", table]
        case s.Through() | s.Portion():
            parts = ["through" if isinstance(node, s.Through) else "percent", *node.arguments()]
        case _:
            parts = node.arguments()
    return [action for part in parts for action in actions_of(part)]


def selection_of(actions: Sequence[Action]) -> s.Selection | None:
    """The actions must be a whole sequence of the grammar."""
    return None if actions[0] == DECLINE else _selection(iter(actions))


def _selection(actions: Iterator[Any]) -> s.Selection:
    opening, overall, limit = next(actions), None, None
    if opening.startswith("overall"):
        overall, opening = opening.removeprefix("overall "), next(actions)
    columns, tests, groups, order = list[Any](), list[s.Test](), list[Any](), list[s.Sorted]()
    while (action := next(actions)) not in ("end", "best", "limit"):
        if action in s.JOINERS:
            tests.append(_test(action, actions))
        elif action == "per":
            groups.append(_expression(next(actions), actions))
        elif action == "order":
            order.append(s.Sorted(_expression(next(actions), actions), next(actions) == "descending"))
        else:
            columns.append(_expression(action, actions))
    if action != "end":
        limit = s.BEST if action == "best" else int(next(actions).value)
    shown, kept = tuple(dict.fromkeys(columns)), tuple(dict.fromkeys(tests))
    return s.Selection(shown, kept, tuple(groups), tuple(order), limit, opening != "show", overall)


def _test(joiner: str, actions: Iterator[Any]) -> s.Test:
    if (first := next(actions)) == "has":
        return s.Test(joiner, next(actions), "has")
    subject, operator, values = _expression(first, actions), next(actions), list[Any]()
    for goal in GRAMMAR["operator"][operator]:
        action = "nested" if goal == "selection" else next(actions)
        values.append(_selection(actions) if action == "nested" else _expression(action, actions))
    return s.Test(joiner, subject, operator, tuple(values))


def _expression(action: Any, actions: Iterator[Any]) -> Any:
    if not isinstance(action, str):
        return action.value if isinstance(action, Given) else action
    parts = [_expression(next(actions), actions) for _ in {**_SHOWN, **GRAMMAR["operand"]}[action]]
    if action in _BUILT:
        return _BUILT[action](*parts)
    build = s.Aggregated if action in s.AGGREGATES else s.Bucket if action in s.CALENDAR else s.Calculated
    return build(action, *parts)


_BUILT: dict[str, Any] = {
    "rows of": s.Counted,
    "all of": s.Everything,
    "through": s.Through,
    "percent": s.Portion,
    "number": float,
}
