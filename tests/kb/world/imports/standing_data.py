"""Writes small snapshots of the standing data."""

import zipfile

AIRLINES = """Code,Name,ICAO,IATA,PositioningFlightPattern,CharterFlightPattern
BAW,British Airways,BAW,BA,,
DLH,Lufthansa,DLH,LH,,
TAP,TAP,TAP,TP,,
EZY,easyJet,EZY,U2,,
EJU,easyJet Europe,EJU,EC,,
UAL,United,UAL,UA,,
FDX,FedEx,FDX,FX,,
NEW,Newcomer Air,NEW,LH,,
BOX,Boxes Cargo,BOX,B0,,
HOL,Holiday Wings,HOL,H0,,.*
AZA,Alitalia,AZA,AZ,,"""
AIRPORTS = {"EGLL": "LHR", "KORD": "ORD", "KBOS": "BOS", "EDDF": "FRA", "LPPT": "LIS", "LFLL": "LYS", "YSSY": "SYD"}


def both_ways(operator, one, other):
    return [f"{operator}{one}{other} {one}-{other}", f"{operator}{other}{one} {other}-{one}"]


OLD = [*both_ways("BAW", "EGLL", "LFLL"), "BAW1 EGLL-KBOS", "BAW2 KORD-EGLL"]
NEW = [
    *both_ways("BAW", "EGLL", "LFLL"),  # unchanged
    "BAW1 EGLL-KORD",
    "BAW2 KORD-EGLL",
    "BAW3 EGLL-EDDF",  # one way
    "DLH1 EDDF-KBOS-EDDF",
    *both_ways("EJU", "LPPT", "LFLL"),
    *both_ways("TAP", "LPPT", "KBOS"),
    *both_ways("NEW", "LPPT", "EDDF"),
    *both_ways("UAL", "KBOS", "KORD"),
    *both_ways("BAW", "EGLL", "YSSY"),
    *both_ways("BAW", "EGLL", "ZZZZ"),
    *(flight for operator in ("FDX", "BOX", "HOL", "AZA") for flight in both_ways(operator, "EGLL", "LPPT")),
]


def write_snapshots(folder, names=("old.zip", "main.zip")):
    folder.mkdir(exist_ok=True)
    for name, flights, year in zip(names, (OLD, NEW), (2022, 2026), strict=True):
        routes = (f"{callsign},{callsign[:3]},{airports}" for callsign, airports in map(str.split, flights))
        tables = {
            "routes": "\n".join(["\ufeffCallsign,AirlineCode,AirportCodes", *routes]),
            "airlines": AIRLINES,
            "airports": "\n".join(["Code,IATA", *map(",".join, AIRPORTS.items())]),
        }
        with zipfile.ZipFile(folder / name, "w") as archive:
            for subject, content in tables.items():
                archive.writestr(zipfile.ZipInfo(f"data/{subject}/schema-01/all.csv", (year, 8, 1, 0, 0, 0)), content)
    return folder
