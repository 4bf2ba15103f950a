"""The tables of a knowledge base. docs/data.md describes what they hold."""

from sqlalchemy import Column, Float, Index, Integer, MetaData, Table, Text, func

from kb.query import name_tables

FORMAT_VERSION = 1  # PRAGMA user_version
APPLICATION_ID = 0x57574B42  # PRAGMA application_id, "WWKB": tells our files from any other SQLite file

metadata = MetaData()

meta = Table("meta", metadata, Column("key", Text, primary_key=True), Column("value", Text, nullable=False))

sources = Table(
    "sources",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("licence", Text, nullable=False),
    Column("as_of", Text, nullable=False),  # YYYY, YYYY-MM or YYYY-MM-DD
)

things = Table(
    "things",
    metadata,
    Column("id", Integer, primary_key=True),  # changes between builds; `key` does not
    Column("key", Text, nullable=False),  # geonames:4671654, iso:US, iso:US-TX, iata:PDX, river:nile
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),  # bare English name
    Column("region", Text),  # what tells it from namesakes, as in "Springfield, Illinois" or "Paris, France"
    Column("fame", Float, nullable=False),  # on the scale of log10(population) of an equally well-known town
    Column("source", Integer, nullable=False),
    Column("lat", Float),
    Column("lon", Float),
    Column("timezone", Text),  # IANA name; for a large place, that of its capital
    Column("state", Integer),  # the one state that it lies in, if any
    Column("country", Integer),  # the one country or territory that it lies in, if any
    Index("things_by_key", "key", unique=True),
    Index("things_by_kind", "kind"),
    Index("things_by_position", "kind", "lat", "lon"),
)
_at = things.c
Index("things_by_degree", func.round(_at.lat), func.round(_at.lon), _at.fame, _at.kind, _at.lat, _at.lon)

names, misspellings = name_tables.names, name_tables.misspellings

measures = Table(
    "measures",
    metadata,
    Column("measure", Text, primary_key=True),
    Column("thing", Integer, primary_key=True),
    Column("value", Float, nullable=False),
    Column("source", Integer, nullable=False),
    Index("measures_by_value", "measure", "value"),
    sqlite_with_rowid=False,
)

texts = Table(
    "texts",
    metadata,
    Column("attribute", Text, primary_key=True),
    Column("thing", Integer, primary_key=True),
    Column("value", Text, primary_key=True),
    Column("source", Integer, nullable=False),
    sqlite_with_rowid=False,
)

links = Table(
    "links",
    metadata,
    Column("relation", Text, primary_key=True),
    Column("subject", Integer, primary_key=True),
    Column("object", Integer, primary_key=True),
    Column("source", Integer, nullable=False),
    Index("links_by_object", "object", "relation", "subject"),  # with a number first, it is sorted in half the time
    sqlite_with_rowid=False,
)

tags = Table(
    "tags",
    metadata,
    Column("tag", Text, primary_key=True),
    Column("thing", Integer, primary_key=True),
    sqlite_with_rowid=False,
)

routes = Table(
    "routes",
    metadata,
    Column("origin", Integer, primary_key=True),  # airport
    Column("destination", Integer, primary_key=True),  # airport
    Column("airline", Integer, primary_key=True),
    Column("source", Integer, nullable=False),
    Index("routes_by_destination", "destination", "origin"),
    sqlite_with_rowid=False,
)

# One row for each kind, relation, measure, text and tag that this knowledge base holds at all.
coverage = Table(
    "coverage",
    metadata,
    Column("topic", Text, primary_key=True),  # kind:river, relation:borders, measure:area, text:code, tag:major
    Column("limits", Text),  # what is held, as in "well-known rivers"; NULL where the data is complete
)

TABLES = sorted([*metadata.tables.values(), names, misspellings], key=lambda table: table.name)
