"""The tables of an import's file. A user cannot always import again, so every later version must read this one."""

from array import array
from collections.abc import Sequence

from sqlalchemy import Boolean, Column, Float, Index, Integer, LargeBinary, MetaData, Table, Text, text

from kb.world.arrays import little_endian

FORMAT_VERSION = 2  # PRAGMA user_version. Version 1 has the same tables, without NEW_TRIP and some of `about`
APPLICATION_ID = 0x5757494D  # PRAGMA application_id, "WWIM"
FORMAT = text("SELECT * FROM pragma_application_id, pragma_user_version")

about = Table("about", MetaData(), Column("json", Text, nullable=False))  # one row: kb.world.imports.store.Import

air = MetaData()

air_routes = Table(
    "air_routes",
    air,
    Column("origin", Text, primary_key=True),
    Column("destination", Text, primary_key=True),
    Column("airline", Text, primary_key=True),
    Column("codeshare", Boolean, nullable=False),
    Index("air_routes_by_destination", "destination"),
    sqlite_with_rowid=False,
)

timetable = MetaData()
DAY = 86_400  # seconds
LATEST_HOUR = 24 * 14  # of a service day; the longest railway journeys take eight days

# What a traveller calls one place: a parent station, or stops of one name that stand together.
stations = Table(
    "stations",
    timetable,
    Column("id", Integer, primary_key=True),
    Column("code", Text, nullable=False),  # the feed's stop_id
    Column("name", Text, nullable=False),
    Column("key", Text, nullable=False),  # kb.query.spelling.name_key
    Column("lat", Float, nullable=False),
    Column("lon", Float, nullable=False),
    Column("timezone", Text, nullable=False),
    Column("modes", Text, nullable=False),  # separated by spaces
    Column("stops", LargeBinary, nullable=False),
    Index("stations_by_code", "code"),
    Index("stations_by_position", "lat", "lon"),
)

station_names = Table(
    "station_names",
    timetable,
    Column("key", Text, primary_key=True),
    Column("station", Integer, primary_key=True),
    sqlite_with_rowid=False,
)

stops = Table(
    "stops",
    timetable,
    Column("id", Integer, primary_key=True),
    Column("station", Integer, nullable=False),
    Column("calls", LargeBinary, nullable=False),  # pairs: line, position in it
    Column("changes_to", LargeBinary, nullable=False),  # pairs: stop (this one too), seconds needed
    Column("changes_from", LargeBinary, nullable=False),
)

# Trips of one route that make the same calls and never overtake each other, in order of departure.
lines = Table(
    "lines",
    timetable,
    Column("id", Integer, primary_key=True),
    Column("mode", Text, nullable=False),
    Column("carrier", Text, nullable=False),
    Column("route", Text, nullable=False),
    Column("stops", LargeBinary, nullable=False),
    Column("rules", LargeBinary, nullable=False),  # by position: the bits below
    Column("metres", LargeBinary, nullable=False),  # by position: from the first stop, in straight lines
    Column("quickest", LargeBinary, nullable=False),  # by position: seconds that no trip betters between any two
    Column("services", LargeBinary, nullable=False),  # by trip
    Column("arrivals", LargeBinary, nullable=False),  # by position, then trip: seconds into the service day
    Column("departures", LargeBinary, nullable=False),
    # On a line known only by its headways, a "trip" is a period: its first vehicle, and for how long more follow.
    Column("headways", LargeBinary, nullable=False),
    Column("spans", LargeBinary, nullable=False),
    Column("labels", Text, nullable=False),  # by trip, one a line: number, tab, headsign
)
NO_PICKUP, NO_DROP_OFF, PICKUP_ON_REQUEST, DROP_OFF_ON_REQUEST, UNTIMED = 1, 2, 4, 8, 16
NEW_TRIP = 32  # the vehicle starts another trip here, and its passengers stay aboard
BETWEEN_TRIPS = "\t"  # in the `route` of such a line, which names that of each trip

calendars = Table(
    "calendars",
    timetable,
    Column("service", Integer, nullable=False),
    Column("weekdays", Integer, nullable=False),  # bit 0 is Monday
    Column("first_day", Integer, nullable=False),  # date.toordinal
    Column("last_day", Integer, nullable=False),
)

exceptions = Table(
    "exceptions",
    timetable,
    Column("day", Integer, nullable=False),
    Column("service", Integer, nullable=False),
    Column("runs", Boolean, nullable=False),
    Index("exceptions_by_day", "day"),
)

clock = Table("clock", timetable, Column("timezone", Text, nullable=False))  # one row: the zone of all stop times


def pack(numbers: Sequence[int]) -> bytes:
    """Every binary column is a list of little-endian 32-bit integers."""
    return little_endian(array("i", numbers)).tobytes()


def unpack(packed: bytes) -> "array[int]":
    return little_endian(array("i", packed))
