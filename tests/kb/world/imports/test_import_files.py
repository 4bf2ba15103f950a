"""What becomes of an import's file when another import, a kill or a running chat meets it."""

from contextlib import closing
from pathlib import Path

import pytest

from kb.errors import KnowledgeBaseError
from kb.world.imports import store
from kb.world.imports.air_routes import ImportedRoutes, import_routes
from kb.world.imports.gtfs import import_gtfs
from kb.world.imports.store import list_imports, remove_import
from tests.kb.world.imports.feeds import write_feed

AIRPORTS = {"LHR", "JFK", "OSL", "FRA"}


def load(home, path, rows, **options):
    path.parent.mkdir(exist_ok=True)
    path.write_text(rows)
    return import_routes(home, path, "2026", AIRPORTS, **options)


def held(home):
    with closing(ImportedRoutes(home)) as routes:
        return sorted(" ".join(route[:3]) for route in routes.leaving(AIRPORTS))


@pytest.mark.parametrize("folder", ["a", "b"])
def test_unrelated_routes_of_the_same_file_name_erase_nothing_unless_told(home, tmp_path, folder):
    load(home, tmp_path / "a/routes.csv", "BA,LHR,JFK")
    with pytest.raises(KnowledgeBaseError, match="--name routes"):
        load(home, tmp_path / folder / "routes.csv", "SK,OSL,FRA")
    assert held(home) == ["LHR JFK BA"]
    assert load(home, tmp_path / folder / "routes.csv", "SK,OSL,FRA", name="routes").replaced


def test_a_later_copy_from_another_folder_replaces_its_earlier_self(home, tmp_path):
    load(home, tmp_path / "a/routes.csv", "BA,LHR,JFK")
    assert load(home, tmp_path / "b/routes.csv", "BA,LHR,JFK\nBA,LHR,OSL").replaced


def test_an_agencys_feed_for_another_district_does_not_replace_its_first(home, tmp_path):
    import_gtfs(home, write_feed(tmp_path / "gtfs.zip"))
    with pytest.raises(KnowledgeBaseError, match="--name"):
        import_gtfs(home, write_feed(tmp_path / "gtfs.zip", ["C 8:00 D 9:00"]))
    assert [path.name for path in (home / "imports").iterdir()] == ["gtfs.gtfs.sqlite"]


def test_icao_codes_are_read(home, tmp_path):
    load(home, tmp_path / "routes.dat", "BA,1,EGLL,2,KJFK,3,,0,744\nDLH,1,FRA,2,ENGM,3,,0,320")
    assert held(home) == ["FRA OSL LH", "LHR JFK BA"]


@pytest.mark.parametrize("name", ["con", "NUL", "com1"])
def test_the_name_of_a_windows_device_names_no_file(home, tmp_path, name):
    load(home, tmp_path / "routes.csv", "BA,LHR,JFK", name=name)
    [path] = (home / "imports").iterdir()
    assert path.name.partition(".")[0] != name.lower() == list_imports(home)[0].name
    remove_import(home, name)
    assert held(home) == []


def test_an_older_file_with_a_devices_name_is_replaced_not_doubled(home, tmp_path):
    load(home, tmp_path / "routes.csv", "BA,LHR,JFK", name="con")
    next((home / "imports").iterdir()).rename(home / "imports/con.routes.sqlite")
    load(home, tmp_path / "routes.csv", "BA,LHR,OSL", name="con")
    assert held(home) == ["LHR OSL BA"]


def test_a_reader_holds_no_file_between_questions(home, tmp_path):
    if not (descriptors := Path("/proc/self/fd")).is_dir():
        pytest.skip("needs a list of the open files")
    load(home, tmp_path / "routes.csv", "BA,LHR,JFK")
    with closing(ImportedRoutes(home)) as routes:
        assert routes.leaving(["LHR"]) and routes.arriving(["JFK"])
        assert not [it for it in descriptors.iterdir() if it.resolve().is_relative_to(home)]


def test_replacing_waits_for_a_reader_to_let_go(home, tmp_path, monkeypatch):
    refusals, replace = [PermissionError(), PermissionError()], Path.replace

    def as_on_windows(path, target):
        if refusals and target.suffix == ".sqlite":
            raise refusals.pop()
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr(store, "_PAUSES", (0, 0, 0))
    load(home, tmp_path / "routes.csv", "BA,LHR,JFK")
    assert held(home) == ["LHR JFK BA"] and not refusals
