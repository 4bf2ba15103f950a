"""The built default knowledge base is consistent, and its facts are today's."""

import sqlite3
from contextlib import closing

import pytest

from kb.query.spelling import fragments, name_key

ASKS_WITHIN = 1.0  # of fame
LINKS = "links JOIN things s ON s.id = links.subject JOIN things o ON o.id = links.object"


@pytest.fixture(scope="module")
def column(kb_path):
    with closing(sqlite3.connect(f"{kb_path.as_uri()}?mode=ro", uri=True)) as connection:
        yield lambda sql, *values: [row[0] for row in connection.execute(sql, values)]


@pytest.fixture(scope="module")
def objects(column):
    """The names of the things of a kind that the best-known thing of a name is linked to."""

    def objects(name, relation, kind):
        subject = "(SELECT id FROM things JOIN names ON thing = id WHERE names.name = ? ORDER BY fame DESC)"
        sql = f"SELECT o.name FROM {LINKS} WHERE s.id = {subject} AND relation = ? AND o.kind = ?"
        return set(column(sql, name_key(name), relation, kind))

    return objects


@pytest.fixture(scope="module")
def meant_by(column):
    """The keys that a name may mean, best known first, as far as a question would offer them."""
    named = "things JOIN names ON thing = id WHERE names.name = ?1 AND style IN ('primary', 'alias')"
    sql = f"""SELECT kind || ' ' || things.name || coalesce(', ' || region, '') FROM {named}
              AND fame > (SELECT max(fame) FROM {named}) - {ASKS_WITHIN} ORDER BY fame DESC"""
    return lambda name: column(sql, name_key(name))


def test_every_reference_in_the_tables_resolves(column):
    assert column("SELECT value FROM meta WHERE key = 'unresolved'") == [""]


def test_borders_are_symmetric(column):
    borders = "SELECT {} FROM links WHERE relation = 'borders'"
    assert not column(f"{borders.format('subject, object')} EXCEPT {borders.format('object, subject')}")


def test_nothing_is_linked_to_itself(column):
    assert not column("SELECT relation FROM links WHERE subject = object")


def test_what_is_in_a_state_is_in_its_country(column):
    sql = f"""SELECT s.name FROM {LINKS} WHERE relation = 'in' AND o.kind = 'state' AND NOT EXISTS
              (SELECT 1 FROM links up WHERE up.relation = 'in' AND up.subject = s.id AND up.object = o.country)"""
    assert not column(sql)


@pytest.mark.parametrize("relation", ["capital", "currency", "language", "highest_point"])
def test_every_country_has_a(column, relation):
    linked = "SELECT object FROM links WHERE relation = ?"
    assert not column(f"SELECT name FROM things WHERE kind = 'country' AND id NOT IN ({linked})", relation)


def test_every_us_state_has_one_capital_and_its_extremes(column):
    for relation in ("capital", "highest_point", "lowest_point"):
        states = column(f"SELECT o.key FROM {LINKS} WHERE relation = ? AND o.key LIKE 'iso:US-%'", relation)
        assert len(states) == len(set(states)) == 51


def test_capitals_are_cities(column):
    assert column(f"SELECT DISTINCT s.kind FROM {LINKS} WHERE relation = 'capital'") == ["city"]


def test_every_town_airport_and_feature_on_land_is_on_a_continent(column):
    on_one = (
        f"SELECT s.id FROM {LINKS} WHERE relation = 'in' AND o.id IN (SELECT id FROM things WHERE kind = 'continent')"
    )
    kinds = "'city', 'airport', 'state', 'country', 'river', 'lake', 'mountain', 'landmark'"
    assert column(f"SELECT name FROM things WHERE kind IN ({kinds}) AND id NOT IN ({on_one})") == ["North Pole"]


def test_every_topic_has_its_coverage_and_partial_kinds_say_so(column):
    topics = set(column("SELECT topic FROM coverage"))
    assert set(column("SELECT DISTINCT 'kind:' || kind FROM things")) <= topics
    assert set(column("SELECT DISTINCT 'tag:' || tag FROM tags")) <= topics
    partial = set(column("SELECT topic FROM coverage WHERE limits IS NOT NULL"))
    assert {"kind:river", "kind:mountain", "kind:city", "relation:nonstop"} <= partial
    assert "kind:country" not in partial


@pytest.mark.parametrize("table", ["things", "measures", "texts", "links", "routes"])
def test_every_fact_has_a_source(column, table):
    assert set(column(f"SELECT DISTINCT source FROM {table}")) <= set(column("SELECT id FROM sources"))


def test_counts(column):
    count = "SELECT count(*) FROM things WHERE kind = ?"
    assert column(count, "continent") == [7]
    assert column(count, "country") == [197]
    assert column(f"{count} AND key LIKE 'iso:US-%'", "state") == [50]


def test_the_most_populous(column):
    ranked = """SELECT name FROM things JOIN measures ON thing = id AND measure = 'population'
                WHERE kind = ? AND {} ORDER BY value DESC LIMIT 3"""
    assert column(ranked.format("1"), "country") == ["India", "China", "United States"]
    in_the_us = "country = (SELECT id FROM things WHERE key = 'iso:US')"
    assert column(ranked.format(in_the_us), "city") == ["New York City", "Los Angeles", "Chicago"]


@pytest.mark.parametrize(
    ("name", "relation", "kind", "expected"),
    [
        ("USA", "borders", "country", {"Canada", "Mexico"}),
        ("Sri Lanka", "borders", "country", set()),
        ("Delaware", "borders", "state", {"Maryland", "New Jersey", "Pennsylvania"}),
        ("Texas", "borders", "country", {"Mexico"}),
        ("Astana", "capital", "country", {"Kazakhstan"}),
        ("Brooklyn", "in", "city", {"New York City"}),
        ("Russia", "in", "continent", {"Europe", "Asia"}),
        ("Vladivostok", "in", "continent", {"Asia"}),
        ("Volga", "in", "continent", {"Europe"}),
        ("Everest", "in", "country", {"China", "Nepal"}),
        ("Aruba", "in", "country", set()),
        ("Aruba", "dependency", "country", {"Netherlands"}),
        ("Denali", "highest_point", "country", {"United States"}),
        ("Logan Airport", "in", "city", {"Boston"}),
        ("CVG", "in", "state", {"Kentucky"}),
        ("Teterboro Airport", "serves", "city", set()),
        ("Nile River", "flows_into", "sea", {"Mediterranean Sea"}),
        ("yen", "currency", "country", {"Japan"}),
    ],
)
def test_links(objects, name, relation, kind, expected):
    assert objects(name, relation, kind) == expected


def test_a_city_is_served_by_the_airports_around_it(objects):
    assert "New York City" in objects("EWR", "serves", "city")
    assert "San Francisco" in objects("Oakland Airport", "serves", "city")


def test_routes_name_the_brand_and_the_usual_airport_code(column):
    airlines = """SELECT a.key FROM routes JOIN things a ON a.id = airline JOIN things o ON o.id = origin
                  JOIN things d ON d.id = destination WHERE o.key = ? AND d.key = ?"""
    assert "airline:UA" in column(airlines, "iata:BOS", "iata:DEN")
    assert "airline:DL" in column(airlines, "iata:PBI", "iata:ATL")
    assert not column("SELECT 1 FROM routes JOIN things ON id = airline WHERE key = 'airline:MQ'")


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("Paris", "city Paris, France"),
        ("London", "city London, United Kingdom"),
        ("Boston", "city Boston, Massachusetts"),
        ("Sydney", "city Sydney, New South Wales"),
        ("Vancouver", "city Vancouver, British Columbia"),
        ("Athens", "city Athens, Greece"),
        ("Cologne", "city Cologne, Germany"),
        ("Sao Paulo", "city São Paulo, Brazil"),
        ("Madrid", "city Madrid, Spain"),
        ("Mexico", "country Mexico"),
        ("Singapore", "country Singapore"),
        ("Bali", "island Bali, Indonesia"),
        ("Tuscany", "state Tuscany, Italy"),
        ("Grand Canyon", "landmark Grand Canyon, Arizona"),
    ],
)
def test_a_famous_place_owns_its_name(meant_by, name, meant):
    assert meant_by(name) == [meant]


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("Springfield", [f"city Springfield, {state}" for state in ("Missouri", "Massachusetts", "Illinois")]),
        ("Portland", ["city Portland, Oregon", "city Portland, Maine"]),
        ("Kansas City", ["city Kansas City, Missouri", "city Kansas City, Kansas"]),
        ("Georgia", ["country Georgia", "state Georgia"]),
        ("New York", ["city New York City, New York", "state New York"]),
    ],
)
def test_namesakes_of_like_fame_are_all_offered(meant_by, name, first):
    assert meant_by(name)[: len(first)] == first


def test_no_town_is_found_by_an_airport_code_or_a_generic_word(column):
    sql = (
        "SELECT key FROM names JOIN things ON id = thing WHERE kind = 'city' AND style != 'primary' AND names.name = ?"
    )
    assert not [key for word in ("the", "and", "usa", "lake", "city") for key in column(sql, word)]


def test_a_misspelt_name_shares_a_fragment_with_the_right_one(column):
    sql = "SELECT name FROM misspellings WHERE fragment = ?"
    assert "minnesota" in {name for fragment in fragments("minnisota") for name in column(sql, fragment)}
