"""Spellings that a filter takes as one value are one group too."""

import pytest

from domains.database.notation import read_selection

SCRIPT = """
CREATE TABLE teams (code TEXT PRIMARY KEY, city TEXT);
CREATE TABLE costs (id INTEGER PRIMARY KEY, kind TEXT, vendor TEXT, amount INTEGER, team TEXT REFERENCES teams);
INSERT INTO teams VALUES ('a', 'Évry'), ('A', 'évry');
INSERT INTO costs VALUES (1, 'Travel', 'Rail', 1, 'a'), (2, 'travel', 'Air', 2, 'A'), (3, 'Travel', 'Air', 4, 'a'),
    (4, ' TRAVEL ', 'Bus', 8, 'a'), (5, 'Meals', 'Inn', 12, 'a'), (6, NULL, 'Inn', 3, 'A');
"""


def test_variants_are_one_value_under_the_usual_spelling(opened, new_database):
    db = opened(new_database(), SCRIPT)
    assert db.rows("show kind, sum(amount)") == [("Meals", 12), ("Travel", 15), (None, 3)]
    assert db.cells("show kind order sum(amount) desc limit best") == ["Travel"]
    assert db.cells("show distinct kind where amount < 12 and kind present order kind") == ["Travel"]
    assert db.cells("show count_distinct(kind)") == [2]
    assert db.rows("show city, sum(amount)") == [("Évry", 30)]
    assert db.cells("show sum(amount) where kind in (show kind order sum(amount) desc limit 1)") == [15]
    assert db.cells('show kind where vendor = "Rail" both vendor = "Bus"') == ["Travel"]
    assert db.cells("show kind where amount = 2") == ["travel"]


def test_keys_and_clean_columns_keep_their_plain_sql(opened, file):
    db = opened(file, SCRIPT)
    for text in ("show vendor, sum(amount)", "show team, sum(amount)", "show count_distinct(code)"):
        assert "CASE" not in db.runner().sql(read_selection(text, db.schema))
    assert db.cells("show count_distinct(team)") == [2]


@pytest.mark.usefixtures("as_if_large")
def test_variants_beyond_the_sample_and_too_many_to_list_are_one(opened, new_database, monkeypatch):
    monkeypatch.setattr("domains.database.variants.MAX_RESPELT", 0)
    db = opened(new_database(), f"{SCRIPT} INSERT INTO costs VALUES (7, NULL, 'inn', 5, 'a');")
    assert db.rows("show vendor, sum(amount)") == [("air", 6), ("bus", 8), ("inn", 20), ("rail", 1)]
