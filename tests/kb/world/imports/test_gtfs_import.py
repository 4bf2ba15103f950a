import random
import sqlite3
import zipfile
from contextlib import closing

import pytest

from kb.errors import KnowledgeBaseError
from kb.world.imports.gtfs import archive, import_gtfs
from kb.world.imports.store import list_imports, remove_import
from tests.kb.world.imports.feeds import TABLES, write_feed

CALLS = "trip_id,stop_sequence,stop_id,arrival_time,departure_time\nt0,1,A,8:00:00,8:00:00\n"


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home #1?"


def test_an_import_is_described_listed_replaced_and_removed(home, tmp_path):
    steps = []
    path = write_feed(tmp_path / "Valley Rail.zip", folder="feed/")
    first = import_gtfs(home, path, progress=lambda _, done: steps.append(done))
    assert (first.name, first.first_day, first.last_day) == ("valley-rail", "2027-01-01", "2027-12-31")
    assert dict(first.counts) == {"stations": 2, "trips": 1}
    assert steps == sorted(steps) and steps[-1] == 1
    assert import_gtfs(home, write_feed(path, ["A 8:00 B 9:00 C 10:00"])).replaced
    assert [dict(listed.counts)["stations"] for listed in list_imports(home)] == [3]
    assert remove_import(home, "Valley Rail.zip").name == "valley-rail"
    with pytest.raises(KnowledgeBaseError, match="no import named"):
        remove_import(home, "valley-rail")


def test_another_agencys_feed_of_the_same_file_name_does_not_replace_the_first(home, tmp_path):
    import_gtfs(home, write_feed(tmp_path / "gtfs.zip"))
    other = write_feed(tmp_path / "gtfs.zip", agency=TABLES["agency"].replace("Valley", "Coast"))
    with pytest.raises(KnowledgeBaseError, match=r"Valley Rail.*--name"):
        import_gtfs(home, other)
    assert import_gtfs(home, other, name="../Coast").name == "coast"


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"stop_times": CALLS + "t0,2,B,9.00,9.00"}, "stop_times.txt, line 3: arrival_time '9.00' is not a time"),
        ({"stop_times": CALLS + "\nt0,2,Z,9:00:00,"}, "stop_times.txt, line 4: stop_id 'Z' is not in stops.txt"),
        ({"stop_times": CALLS + "t0,1,B,9:00:00,"}, "line 3: the trip has stop_sequence 1 twice"),
        ({"stop_times": CALLS}, "no trip that ever runs"),
        ({"stop_times": ""}, "stop_times.txt, line 1: the file is empty"),
        ({"stops": "stop_id;stop_name"}, "stops.txt, line 1: .* no column stop_id"),
        ({"stops": TABLES["stops"].replace("40.5", "nan")}, "stops.txt, line 3: stop_lat"),
        ({"stops": TABLES["stops"] + "\nA,Again,1,1"}, "stops.txt, line 7: stop_id 'A' is used twice"),
        ({"stops": TABLES["stops"] + '\nX,"Open,1,1\nY,Next,1,1'}, "stops.txt, line 7: a quotation mark"),
        ({"stops": TABLES["stops"].encode() + b"\nX,\xd8ya,1,1"}, "stops.txt, line 7: this is not UTF-8.*--encoding"),
        ({"stops": TABLES["stops"] + "\n" + "x" * 200_000}, "line 7: the line is longer than the limit"),
        ({"agency": "agency_name,agency_timezone\nRail,../Mars"}, "agency.txt, line 2: agency_timezone"),
        ({"calendar": TABLES["calendar"].replace("1231", "1331")}, "calendar.txt, line 2: end_date"),
        ({"calendar": None, "routes": None}, "has no routes.txt, calendar.txt or calendar_dates.txt"),
        ({"frequencies": "trip_id,start_time,end_time,headway_secs\nt0,6:00:00,7:00:00,0"}, "line 2: headway_secs"),
        ({"transfers": "from_stop_id;to_stop_id;transfer_type\nA;A;3"}, "transfers.txt, line 1: .* commas"),
        ({"feed_info": "Our feed\nfeed_end_date\n20270601"}, "feed_info.txt, line 1: .* header first"),
        ({"calendar_dates": "service_id,date,exception_type\n,20270101,2"}, "line 2: service_id is empty"),
        ({"transfers": "\n" * 20_000_000}, "200 times its size"),
    ],
)
def test_a_bad_feed_is_refused_by_file_and_line_and_loses_nothing(home, tmp_path, tables, message):
    import_gtfs(home, write_feed(tmp_path / "feed.zip"))
    before = {path: path.read_bytes() for path in (home / "imports").iterdir()}
    with pytest.raises(KnowledgeBaseError, match=message):
        import_gtfs(home, write_feed(tmp_path / "feed.zip", **tables))
    assert {path: path.read_bytes() for path in (home / "imports").iterdir()} == before


def test_the_encoding_is_for_the_files_that_need_it(home, tmp_path):
    path = write_feed(
        tmp_path / "feed.zip",
        agency="\ufeff" + TABLES["agency"].replace("Valley", "Sør\x1b[31m"),
        stops=TABLES["stops"].replace("Ashby", "Åsby").encode("latin-1"),
    )
    assert import_gtfs(home, path, encoding="latin-1").agencies == ("Sør [31m Rail",)
    with pytest.raises(KnowledgeBaseError, match="not a text encoding"):
        import_gtfs(home, path, encoding="rot13")


def test_whole_numbers_may_end_in_point_zero(home, tmp_path):
    path = write_feed(
        tmp_path / "feed.zip",
        stops=TABLES["stops"] + "\nDoor,,,,,A,3.0",
        routes="route_id,route_type\nrail,2.0",
        calendar=TABLES["calendar"].replace(",1,", ",1.0,").replace("20271231", "20271130.0"),
        stop_times=CALLS.replace("time\n", "time,pickup_type\n") + "t0,2.0,B,9:00:00,9:00:00,1.0",
        feed_info="feed_publisher_name\nValley Rail",
    )
    imported = import_gtfs(home, path)
    assert (dict(imported.counts)["trips"], imported.last_day) == (1, "2027-11-30")


def test_unusable_trips_are_counted(home, tmp_path):
    trips = ["A 8:00 B 9:00", "A 23:50 B 0:10", "service=never A 8:00 B 9:00", "A 8:00", "A 8:00 B -"]
    imported = import_gtfs(home, write_feed(tmp_path / "feed.zip", trips))
    assert dict(imported.counts)["trips"] == 1
    assert [count for _, count in imported.skipped] == [1, 1, 1, 1]


def test_the_limit_on_rows(home, tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MOST_ROWS", 4)
    with pytest.raises(KnowledgeBaseError, match=r"stops.txt, line 6: .* limit of 4"):
        import_gtfs(home, write_feed(tmp_path / "feed.zip"))


def test_a_missing_cut_or_damaged_zip_is_refused(home, tmp_path):
    path = tmp_path / "feed.zip"
    with pytest.raises(KnowledgeBaseError, match="No such file"):
        import_gtfs(home, path)
    whole, chance = write_feed(path).read_bytes(), random.Random(0)
    with zipfile.ZipFile(path) as intact:
        data = intact.getinfo("stop_times.txt").header_offset + 30 + len("stop_times.txt")
    flipped = whole[: data + 20] + bytes([whole[data + 20] ^ 1]) + whole[data + 21 :]
    for content in (b"", flipped, *(whole[: chance.randrange(len(whole))] for _ in range(10))):
        path.write_bytes(content)
        with pytest.raises(KnowledgeBaseError, match=r"feed\.zip"):
            import_gtfs(home, path)
    assert list_imports(home) == []


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_method_of_packing_that_can_exhaust_memory_is_refused(home, tmp_path, method):
    with zipfile.ZipFile(path := write_feed(tmp_path / "feed.zip"), "a", method) as feed:
        feed.writestr("transfers.txt", "")
    with pytest.raises(KnowledgeBaseError, match="Deflate"):
        import_gtfs(home, path)


def test_an_interrupted_import_leaves_nothing_and_a_killed_one_is_swept_up(home, tmp_path):
    def interrupt(step, _):
        if step == "stop_times.txt":
            raise KeyboardInterrupt

    killed = home / "imports" / "old.partial"
    killed.parent.mkdir(parents=True)
    killed.touch()
    with pytest.raises(KeyboardInterrupt):
        import_gtfs(home, write_feed(tmp_path / "feed.zip"), progress=interrupt)
    assert list(killed.parent.iterdir()) == []


def test_a_home_that_cannot_be_written(home, tmp_path):
    home.touch()
    with pytest.raises(KnowledgeBaseError, match="Cannot write"):
        import_gtfs(home, write_feed(tmp_path / "feed.zip"))


@pytest.mark.parametrize(
    ("pragma", "problem"), [("user_version = 99", "newer"), ("application_id = 1", "not a Whichway")]
)
def test_a_newer_or_foreign_file_is_listed_with_its_problem_and_can_be_removed(home, tmp_path, pragma, problem):
    import_gtfs(home, write_feed(tmp_path / "feed.zip"))
    with closing(sqlite3.connect(home / "imports" / "feed.gtfs.sqlite")) as connection:
        connection.execute(f"PRAGMA {pragma}")
    assert problem in list_imports(home)[0].problem
    remove_import(home, "feed")
    assert list_imports(home) == []


def test_a_file_with_a_damaged_schema_is_listed_with_its_problem(home, tmp_path):
    import_gtfs(home, write_feed(tmp_path / "feed.zip"))
    path = home / "imports" / "feed.gtfs.sqlite"
    path.write_bytes(path.read_bytes().replace(b"CREATE TABLE", b"CREATE\xa0TABLE"))
    assert "damaged" in list_imports(home)[0].problem
