"""A draft as the rows of `kb.world.schema`, with what is derived from it: densities, misspellings and coverage."""

from collections.abc import Iterable, Iterator, Mapping
from operator import attrgetter

from sqlalchemy import Table

from kb.files import Row
from kb.query.name_tables import misspelling_rows
from kb.world import schema
from kb.world.build.draft import Draft


def rows_by_table(draft: Draft, meta: Mapping[str, str]) -> dict[Table, Iterable[Row]]:
    """For all but the links. Those of the large tables are in the order of their keys, which loads fastest."""
    _add_densities(draft)
    return {
        schema.meta: meta.items(),
        schema.sources: ((number, *source) for source, number in draft.sources.items()),
        schema.things: _things(draft),
        schema.names: _names(draft),
        schema.misspellings: _misspellings(draft),
        schema.measures: (
            (measure, entry.id, *values[entry])
            for measure, values in sorted(draft.measures.items())
            for entry in sorted(values, key=attrgetter("id"))
        ),
        schema.texts: ((*text, source) for text, source in draft.texts.items()),
        schema.tags: sorted((tag, entry.id) for tag, entries in draft.tags.items() for entry in entries),
        schema.routes: ((*route, source) for route, source in draft.routes.items()),
        schema.coverage: ((topic, draft.limits.get(topic)) for topic in sorted(_topics(draft))),
    }


def _things(draft: Draft) -> Iterator[Row]:
    for it in draft.entries.values():
        fame = round(it.fame * 1000) / 1000  # several times as fast as rounding to three places
        state, country = it.state and it.state.id, it.country and it.country.id
        yield it.id, it.key, it.kind, it.name, it.region, fame, it.source, it.lat, it.lon, it.timezone, state, country


def _names(draft: Draft) -> Iterator[Row]:
    for entry in sorted(draft.entries.values(), key=attrgetter("spelling")):
        if entry.spelling:
            yield entry.spelling, entry.id, "primary"
    yield from sorted((key, it.id, style) for it, styles in draft.other_names.items() for key, style in styles.items())


def _misspellings(draft: Draft) -> Iterator[Row]:
    famous_first = sorted(draft.entries.values(), key=attrgetter("fame"), reverse=True)
    yield from misspelling_rows(name for entry in famous_first for name in draft.names(entry, "alias"))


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
