"""A draft as the rows of `kb.world.schema`, with what is derived from it: densities, misspellings and coverage."""

from collections.abc import Iterable, Iterator, Mapping

from sqlalchemy import Table

from kb.files import Row
from kb.query.name_tables import misspelling_rows
from kb.world import schema
from kb.world.build.draft import Draft


def rows_by_table(draft: Draft, meta: Mapping[str, str]) -> dict[Table, Iterable[Row]]:
    _add_densities(draft)
    return {
        schema.meta: meta.items(),
        schema.sources: ((number, *source) for source, number in draft.sources.items()),
        schema.things: _things(draft),
        schema.names: ((name, thing, style) for (name, thing), style in draft.names.items()),
        schema.misspellings: _misspellings(draft),
        schema.measures: (
            (measure, entry.id, value, source)
            for measure, values in draft.measures.items()
            for entry, (value, source) in values.items()
        ),
        schema.texts: ((*text, source) for text, source in draft.texts.items()),
        schema.links: (
            (relation, subject.id, target.id, source)
            for relation, subjects in sorted(draft.links.items())
            for subject, targets in subjects.items()
            for target, source in targets.items()
        ),
        schema.tags: sorted((tag, entry.id) for tag, entries in draft.tags.items() for entry in entries),
        schema.routes: ((*route, source) for route, source in draft.routes.items()),
        schema.coverage: ((topic, draft.limits.get(topic)) for topic in sorted(_topics(draft))),
    }


def _things(draft: Draft) -> Iterator[Row]:
    for it in draft.entries.values():
        position = (it.lat, it.lon, it.timezone, it.state and it.state.id, it.country and it.country.id)
        yield (it.id, it.key, it.kind, it.name, it.region, round(it.fame, 3), it.source, *position)


def _misspellings(draft: Draft) -> Iterator[Row]:
    entries = list(draft.entries.values())
    fame: dict[str, float] = {}
    for (name, thing), style in draft.names.items():
        if style in ("primary", "alias"):
            fame[name] = max(fame.get(name, 0.0), entries[thing - 1].fame)
    yield from misspelling_rows(fame)


def _add_densities(draft: Draft) -> None:
    for entry, (area, _) in draft.measures["area"].items():
        if area and entry in draft.measures["population"]:
            population, source = draft.measures["population"][entry]
            draft.measure(entry, "density", population / area, source)


def _topics(draft: Draft) -> set[str]:
    return (
        {f"kind:{kind}" for kind in {entry.kind for entry in draft.entries.values()}}
        | {f"relation:{relation}" for relation, subjects in draft.links.items() if any(subjects.values())}
        | {f"measure:{measure}" for measure, values in draft.measures.items() if values}
        | {f"text:{attribute}" for attribute, _, _ in draft.texts}
        | {f"tag:{tag}" for tag, entries in draft.tags.items() if entries}
    )
