from contextlib import closing

import pytest

from assistant import Assistant
from kb.errors import KnowledgeBaseError
from kb.world import schema
from kb.world.imports.geobase import import_geobase
from tests.support.paths import SHARED
from tests.support.sql import query

REAL_FACTS = SHARED / "data" / "geobase.pl"
FACTS = """\
/* An invented country,
   in Geobase's format. */
city('north','no','alpha',200000).
state('north','no','alpha',1.0e+6,1000,1,'alpha','b','c','d').
state('south', 'so','omega',5000,10,0,'omega','b','c','d').  % its capital has no city fact
city('south','so','alpha',150000).
border('north','no',['south']).
highlow('north','no','mount mcfly',900,'gulf of sand',0).
highlow('south','so','low hill',90,'gulf of sand',-3).
mountain('north','no','mcfly',900).
river('long',751,['north','south','south']).
lake('deep',5000,['north']).
road('7',['north']).
road('7',['south']).
country('usa',2000000,4000).
"""


def linked(path, relation):
    sql = "SELECT s.key, o.key FROM links JOIN things s ON s.id = subject JOIN things o ON o.id = object"
    return set(query(path, f"{sql} WHERE relation = ?", relation))


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "facts.pl"
    path.write_text(FACTS)
    return path


@pytest.fixture
def imported(source, tmp_path):
    target = tmp_path / "odd #name?" / "geo.sqlite"
    import_geobase(source, target)
    return target


def test_the_file_is_marked_as_ours_and_nothing_else_is_left(imported):
    assert query(imported, "PRAGMA application_id") == [(schema.APPLICATION_ID,)]
    assert query(imported, "PRAGMA user_version") == [(schema.FORMAT_VERSION,)]
    assert list(imported.parent.iterdir()) == [imported]


def test_state_areas_become_km2_and_give_a_density(imported):
    sql = "SELECT measure, value FROM measures JOIN things ON id = thing WHERE key = 'iso:US-NO'"
    expected = {"area": 2589.988, "density": 386.102, "population": 1e6, "statehood": 1}
    assert dict(query(imported, sql)) == pytest.approx(expected, rel=1e-5)


def test_a_capital_without_a_city_fact_is_a_town(imported):
    assert linked(imported, "capital") == {("city:alpha:north", "iso:US-NO"), ("town:omega:south", "iso:US-SO")}


def test_borders_hold_both_ways(imported):
    assert linked(imported, "borders") == {("iso:US-NO", "iso:US-SO"), ("iso:US-SO", "iso:US-NO")}


def test_each_state_has_its_own_points_and_the_country_takes_the_extremes(imported):
    assert linked(imported, "lowest_point") == {
        ("point:gulf-of-sand:north", "iso:US-NO"),
        ("point:gulf-of-sand:south", "iso:US-SO"),
        ("point:gulf-of-sand:south", "iso:US"),
    }
    assert ("point:mt-mcfly:north", "iso:US") in linked(imported, "highest_point")
    names = {name for (name,) in query(imported, "SELECT name FROM things WHERE kind = 'point'")}
    assert names == {"Mount McFly", "Low Hill", "Gulf of Sand"}


def test_major_means_over_the_threshold(imported):
    major = query(imported, "SELECT key FROM tags JOIN things ON id = thing WHERE tag = 'major'")
    assert set(major) == {("city:alpha:north",), ("river:long",)}


def test_the_stretches_of_a_road_are_one_road(imported):
    assert {place for road, place in linked(imported, "in") if road == "road:7"} == {"iso:US", "iso:US-NO", "iso:US-SO"}


def test_a_bare_lake_name_is_a_short_form(imported):
    names = query(imported, "SELECT names.name, style FROM names JOIN things ON id = thing WHERE kind = 'lake'")
    assert dict(names) == {"lake deep": "primary", "deep lake": "alias", "deep": "short"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hello", "expected one fact"),
        ("planet('mars').", "unknown fact 'planet'"),
        ("city(north,no,beta,1).", "quoted names"),
        ("city('north','no','beta').", r"expected city\(name, name, name, number\)"),
        ("city('north','no','beta',1e999).", "expected city"),
        ("river('short',1,['east']).", "no state fact for 'east'"),
        ("lake('deep',1,['north']).", "given twice"),
        (r"road('7\ud800',['north']).", "expected road"),
        (r"road('7\x1b[2J',['north']).", "expected road"),
        pytest.param("x" * 1000 + "(1).", "unknown fact 'x{40}';", id="long fact"),
        pytest.param("/* " * 100_000, "expected one fact", id="open comments"),
    ],
)
def test_a_bad_line_is_named_and_the_old_knowledge_base_stays(source, imported, line, cause):
    before = imported.read_bytes()
    source.write_text(FACTS + line)
    with pytest.raises(KnowledgeBaseError, match=f"facts.pl, line 16: .*{cause}"):
        import_geobase(source, imported)
    assert imported.read_bytes() == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "Cannot read"),
        (b"\xff\xfe", "UTF-8"),
        (b"", "not Geobase"),
        pytest.param(b" " * 2_000_001, "limit", id="large"),
    ],
)
def test_an_unusable_file_is_refused(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "facts.pl").write_bytes(content)
    with pytest.raises(KnowledgeBaseError, match=cause):
        import_geobase(tmp_path / "facts.pl", tmp_path / "geo.sqlite")
    assert not (tmp_path / "geo.sqlite").exists()


def test_only_a_knowledge_base_is_overwritten(source, imported):
    import_geobase(source, imported)
    with pytest.raises(KnowledgeBaseError, match="not a Whichway knowledge base"):
        import_geobase(source, source)
    assert source.read_text() == FACTS


def test_an_unwritable_target_is_explained(source):
    with pytest.raises(KnowledgeBaseError, match="Cannot write"):
        import_geobase(source, source / "geo.sqlite")


@pytest.mark.skipif(not REAL_FACTS.exists(), reason="Geobase is not distributed with the project")
def test_the_real_geobase_imports_whole(tmp_path):
    import_geobase(REAL_FACTS, tmp_path / "geo.sqlite")
    counts = dict(query(tmp_path / "geo.sqlite", "SELECT kind, count(*) FROM things GROUP BY kind"))
    assert {"state": 51, "city": 386, "river": 46, "lake": 22, "mountain": 50, "point": 102}.items() <= counts.items()


def test_a_state_is_among_those_that_do_not_border_it_as_in_geo880(imported, home):
    with closing(Assistant(home=home, kb=imported)) as assistant:
        reply = assistant.conversation().say("which states do not border the largest state")
    assert [value["name"] for value in reply.values] == ["North"]
