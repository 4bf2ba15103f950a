"""Times imports and journey searches: python tests/benchmarks/timetables.py [--stop-times N] [FEED.zip ...]

With no feed given, it makes up a city: a grid of stops crossed by bus routes, each running 100 times a day each way.
"""

import argparse
import gc
import random
import tempfile
import time
import zipfile
from contextlib import closing
from datetime import date, timedelta
from datetime import time as clock
from pathlib import Path

from kb.world.imports import schema
from kb.world.imports.folder import import_files
from kb.world.imports.gtfs import import_gtfs
from kb.world.imports.store import ImportFile
from kb.world.timetables import Query, Timetables, Window
from tests.benchmarks.measuring import peak_mb, reference_loop_ms, report, spread, timed

STOPS_PER_ROUTE, TRIPS_PER_ROUTE = 25, 200
SEARCHES = 200
WINDOWS = {"morning": (clock(5), clock(12)), "whole day": (clock(0), clock(23, 59))}


def write_city(path, stop_times):
    chance = random.Random(0)
    routes = stop_times // STOPS_PER_ROUTE // TRIPS_PER_ROUTE
    side = int((routes * STOPS_PER_ROUTE / 2) ** 0.5) + STOPS_PER_ROUTE // 2
    trips = [(route, trip) for route in range(routes) for trip in range(TRIPS_PER_ROUTE)]

    def calls():
        for route in range(routes):
            x, y, north = chance.randrange(side), chance.randrange(side), chance.choice((1, -1))
            stops = []
            for _ in range(STOPS_PER_ROUTE):
                stops.append(f"{x % side}_{y % side}")
                x, y = (x + 1, y) if chance.random() < 0.5 else (x, y + north)
            for trip in range(TRIPS_PER_ROUTE):
                minute = 300 + trip // 2 * 11 + route % 11
                for order, stop in enumerate(stops[:: 1 if trip % 2 else -1]):
                    minute += 1 + (chance.random() < 0.2)
                    at = f"{minute // 60:02}:{minute % 60:02}:00"
                    yield f"{route}_{trip},{at},{at},{stop},{order}"

    tables = {
        "agency": ("agency_name,agency_timezone", ["City Buses,Europe/Oslo"]),
        "calendar_dates": ("service_id,date,exception_type", (f"all,202706{day:02},1" for day in range(1, 31))),
        "routes": ("route_id,route_short_name,route_type", (f"{route},{route},3" for route in range(routes))),
        "stops": (
            "stop_id,stop_name,stop_lat,stop_lon",
            (f"{x}_{y},Stop {x} {y},{60 + y / 200},{10 + x / 100}" for x in range(side) for y in range(side)),
        ),
        "trips": ("route_id,service_id,trip_id", (f"{route},all,{route}_{trip}" for route, trip in trips)),
        "stop_times": ("trip_id,arrival_time,departure_time,stop_id,stop_sequence", calls()),
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for table, (header, rows) in tables.items():
            with archive.open(f"{table}.txt", "w") as file:
                file.write(f"{header}\n".encode())
                file.writelines(f"{row}\n".encode() for row in rows)
    return path


def measure(path, home):
    start = time.process_time()
    imported = import_gtfs(home, path, encoding="latin-1")
    print(f"{path.name}: imported in {time.process_time() - start:.1f} s, peak {peak_mb():.0f} MB, {imported.counts}")
    with closing(ImportFile(import_files(home)[0])) as file:
        keys = [f"station:{imported.name}:{row.code}" for row in file.rows(schema.stations.select())]
    first_day, last_day = map(date.fromisoformat, imported.main_days)
    middle = first_day + (last_day - first_day) // 2
    monday = middle - timedelta(middle.weekday())
    gc.freeze()  # as the command does once it has started
    for name, window in WINDOWS.items():
        chance, times, answered, complete = random.Random(0), [], 0, 0
        with closing(Timetables(home)) as timetables:
            for number in range(SEARCHES):
                ends = [timetables.station(key) for key in chance.sample(keys, 2)]
                query = Query(*ends, **{"depart" if number % 4 else "arrive": Window.on(monday, *window)})
                found, ms = timed(timetables.journeys, query)
                times.append(ms)
                answered += bool(found.journeys)
                complete += all(feed.complete for feed in found.feeds)
        counts = f"of {SEARCHES}, {answered} answered, {complete} complete"
        report(f"  {name}", f"{spread(times)}; {counts}; peak {peak_mb():.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("feeds", nargs="*", type=Path)
    parser.add_argument("--stop-times", type=int, default=1_000_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for index, feed in enumerate(arguments.feeds or [write_city(Path(scratch, "city.zip"), arguments.stop_times)]):
            measure(feed, Path(scratch, str(index)))
    report("reference loop", f"{reference_loop_ms():.2f} ms")
