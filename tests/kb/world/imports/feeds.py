"""Writes small GTFS feeds."""

import zipfile

from kb.world.globe import Place

TABLES = {
    "agency": "agency_id,agency_name,agency_timezone\nR,Valley Rail,America/New_York",
    "stops": """stop_id,stop_name,stop_lat,stop_lon,stop_timezone,parent_station,location_type
A,Ashby,40.0,-75.0
B,Brill,40.5,-75.0
C,Corby,41.0,-75.0
D,Dent,41.5,-75.0
W,Westby,41.0,-88.0,America/Chicago""",
    "routes": "route_id,route_long_name,route_type\nrail,Main Line,2\nbus,Coach,3",
    "calendar": """service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date
daily,1,1,1,1,1,1,1,20270101,20271231
mondays,1,0,0,0,0,0,0,20270101,20271231""",
}


def write_feed(path, trips=("A 8:00 B 9:00",), folder="", **tables):
    """A trip is "[route=R] [service=S] [block=B] STOP TIME...".

    A time is H:MM or "-", then maybe "/" and pickup and drop-off.
    """
    trip_rows = ["route_id,service_id,trip_id,trip_short_name,block_id"]
    calls = ["trip_id,stop_sequence,stop_id,arrival_time,departure_time,pickup_type,drop_off_type"]
    for number, trip in enumerate(trips):
        options = dict(word.split("=") for word in trip.split() if "=" in word)
        trip_rows.append(f"{options.get('route', 'rail')},{options.get('service', 'daily')},t{number},{number}")
        trip_rows[-1] += f",{options.get('block', '')}"
        words = [word for word in trip.split() if "=" not in word]
        for order, (stop, word) in enumerate(zip(words[::2], words[1::2], strict=True)):
            time, _, rules = word.partition("/")
            time = "" if time == "-" else f"{time}:00"
            calls.append(f"t{number},{order},{stop},{time},{time},{','.join(rules or '00')}")
    contents = TABLES | {"trips": "\n".join(trip_rows), "stop_times": "\n".join(calls)} | tables
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for table, content in contents.items():
            if content is not None:
                archive.writestr(f"{folder}{table}.txt", content)
    return path


def town(name, lat, lon, fame=5.0):
    return Place(1, f"town:{name}", "city", name, None, fame, None, lat, lon)
