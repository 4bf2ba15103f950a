"""Opening a database, finding its values, and what may go wrong."""

import sqlite3
import traceback
from contextlib import closing

import pytest
import sqlalchemy as sa

from domains.database import survey
from domains.database.source import Source
from kb.errors import KnowledgeBaseError
from tests.kb.query.shop import fill

BANDS = "CREATE TABLE bands (id INTEGER PRIMARY KEY, name TEXT, country TEXT)"
ROWS = [(1, "The Paper Kites", "Norway"), (2, "Motörbike", "norway "), (3, "Paper Moon", "Peru"), (4, "Owl", "Peru")]
MORE = [*ROWS, *((n, f"Band {n}", "Peru") for n in range(5, 30)), (30, "Last Orders", "NORWAY")]


def test_values_are_found_fuzzily(new_database, opened):
    data = opened(new_database(), BANDS, bands=ROWS)
    assert data.found("paperkites") == [("The Paper Kites", "exact")]
    assert data.found("MOTORBIKE") == [("Motörbike", "exact")]
    assert data.found("owls") == [("Owl", "plural")]
    assert [(hit.value, hit.rivals) for hit in data.values.find("paper")] == [("Paper Moon", 2), ("The Paper Kites", 2)]
    assert (data.found("motrobike"), data.found("?")) == ([], [])
    assert data.found("motrobike", may_be_misspelt=True) == [("Motörbike", "misspelt")]
    assert data.cells('show count(bands) where country = "Norway"') == [2]


def test_what_was_found_is_kept_until_the_database_changes(file, opened, monkeypatch):
    first = opened(file, BANDS, bands=ROWS)
    with monkeypatch.context() as patched:
        patched.delattr(survey.Survey, "sample")
        again = opened(file)
    assert again.found("owl") == [("Owl", "exact")]
    assert [it.contents for it in again.schema.columns] == [it.contents for it in first.schema.columns]
    fill(file, "UPDATE bands SET name = 'Elk' WHERE id = 4")
    assert (opened(file).found("owl"), opened(file).found("elk")) == ([], [("Elk", "exact")])


def test_a_damaged_index_is_made_again(file, opened, home):
    opened(file, BANDS, bands=ROWS)
    kept = home / "source" / "findings"
    kept.write_bytes(kept.read_bytes().replace(b"Owl", b"Elk"))
    assert opened(file).found("owl") == [("Owl", "exact")]
    assert kept.parent.stat().st_mode & 0o077 == 0


def test_changes_are_followed_in_place(new_database, opened):
    data = opened(new_database(), f"{BANDS}; CREATE TABLE gone (n INTEGER)", bands=ROWS)
    name = data["bands.name"]
    assert not data.source.refresh()
    fill(data.where, "DROP TABLE gone; ALTER TABLE bands ADD fans INTEGER; INSERT INTO bands VALUES (5, 'Elk', '', 7)")
    assert data.source.refresh()
    assert (data["bands.name"], len(data.schema.tables), data.found("elk")) == (name, 1, [("Elk", "exact")])
    assert data.cells("show sum(fans)") == [7]


def test_a_change_of_rows_renews_only_its_own_table(file, opened):
    data = opened(file, f"{BANDS}; CREATE TABLE gigs (band_id INTEGER, town TEXT)", bands=ROWS, gigs=[(77, "Oslo")])
    findings, kinds = data.source.database.survey, [table.kind for table in data.schema.tables]
    untouched = findings["bands", "name"]
    assert not data.links
    fill(file, "UPDATE gigs SET band_id = 4, town = 'Lima'")
    assert data.source.refresh()
    assert (data.found("oslo"), data.found("lima"), data.links) == ([], [("Lima", "exact")], {"gigs.band_id>bands.id"})
    assert findings["bands", "name"] is untouched and [table.kind for table in data.schema.tables] == kinds


def test_a_file_that_is_replaced_or_removed(file, opened, tmp_path):
    data = opened(file, BANDS, bands=ROWS)
    fill(f"sqlite:///{tmp_path / 'new'}", BANDS, {"bands": ROWS[:1]})
    (tmp_path / "new").replace(tmp_path / "data.sqlite")
    assert data.cells("show count(bands)") == [1]
    (tmp_path / "data.sqlite").unlink()
    with pytest.raises(KnowledgeBaseError, match="cannot be read: No such file"):
        data.source.refresh()


def test_writes_that_are_still_in_the_log(file, opened, tmp_path):
    with closing(sqlite3.connect(tmp_path / "data.sqlite", isolation_level=None)) as writer:
        writer.executescript(f"PRAGMA journal_mode = WAL; {BANDS}")
        data = opened(file)
        writer.execute("INSERT INTO bands VALUES (1, 'Elk', NULL)")
        data.source.refresh()
        assert data.found("elk") == opened(file).found("elk") == [("Elk", "exact")]


@pytest.mark.usefixtures("as_if_large")
def test_values_beyond_the_index_are_looked_up(new_database, opened, monkeypatch):
    monkeypatch.setattr("domains.database.values.LOOK_UP_SECONDS", 60)
    data = opened(new_database(), BANDS, bands=MORE)
    assert data.found("last orders") == data.found("paper") == []
    data.values.look_up(["last", "last orders", "it's", "\0"])
    assert data.found("last orders") == [("Last Orders", "exact")]
    assert data.cells('show id where name = "LAST ORDERS"') == [30]
    assert data.cells('show count(bands) where country = "Norway"') == [3]
    fill(data.where, "INSERT INTO bands VALUES (31, 'Elk', ' norWay')")
    data.source.refresh()
    assert data.cells('show count(bands) where country = "Norway"') == [4]


@pytest.mark.usefixtures("as_if_large")
def test_words_that_only_put_a_question_are_not_looked_up(file, opened, monkeypatch):
    monkeypatch.setattr("domains.database.values.LOOK_UP_SECONDS", 60)
    data = opened(file, BANDS, bands=[*MORE, (31, "The Who", "Peru"), (32, "Bands", "Peru")])
    data.values.look_up(["the who", "bands"])
    assert data.found("the who") == data.found("bands") == []
    data.values.look_up(["The Who"])
    assert data.found("the who") == [("The Who", "exact")]


def test_the_index_takes_the_smaller_columns_first(file, opened, monkeypatch):
    monkeypatch.setattr(survey, "MAX_VALUES", 10)
    data = opened(file, BANDS, bands=MORE)
    assert (data.found("owl"), data.found("peru")) == ([], [("Peru", "exact")])
    assert data.cells('show id where name = "motörbike"') == [2]


def test_text_that_is_not_utf8(file, opened, tmp_path):
    fill(file, f"{BANDS}; INSERT INTO bands VALUES (1, CAST(x'4a6f73e9' AS TEXT), 'Peru'), (2, 'Owl', 'Peru')")
    data = opened(tmp_path / "data.sqlite")
    assert data.cells("show name") == ["Jos\ufffd", "Owl"]
    assert data.cells('show id where name = "owl"') == [2]
    for test in ('= "José"', 'contains "é"'):
        with pytest.raises(KnowledgeBaseError, match="not UTF-8"):
            data.rows(f"show id where name {test}")


def test_what_cannot_be_read_is_left_out(file, opened, monkeypatch):
    monkeypatch.setattr(survey, "SAMPLE_SECONDS", 0.03)
    data = opened(
        file,
        f"""{BANDS}; CREATE VIEW broken AS SELECT * FROM nowhere; CREATE VIRTUAL TABLE lyrics USING fts5(line);
        CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n""",
    )
    assert [table.title for table in data.schema.tables] == ["bands", "lyrics"]
    assert data.source.notes == ["endless is left out: it takes too long to read."]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "no tables to ask about"), (b"not SQLite" * 50, "not a database"), (None, "no database at")],
)
def test_a_file_that_is_no_database(tmp_path, data, cause):
    if data is not None:
        (tmp_path / "x.db").write_bytes(data)
    with pytest.raises(KnowledgeBaseError, match=cause):
        Source(tmp_path / "x.db")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [data] * (data is not None)


@pytest.mark.parametrize("limit", ["MAX_TABLES", "MAX_COLUMNS"])
def test_too_large_a_schema_is_refused_before_any_row_is_read(file, opened, monkeypatch, limit):
    monkeypatch.setattr(survey, limit, 1)
    monkeypatch.delattr(survey.Survey, "_first_sample")
    with pytest.raises(KnowledgeBaseError, match="has 2 tables and views with 6 columns"):
        opened(file, f"{BANDS}; CREATE VIEW more AS SELECT * FROM bands")


def test_ctrl_c_is_not_taken_for_the_time_limit(file, opened):
    store = opened(file, BANDS).data.store

    def pressed():
        raise KeyboardInterrupt

    store.connection.set_progress_handler(pressed, 1)
    with pytest.raises(KeyboardInterrupt):
        store.run("SELECT count(*) FROM bands", {})


def test_a_locked_file(file, opened, tmp_path):
    data = opened(file, BANDS, bands=ROWS)
    data.source.database.survey.store.connection.execute("PRAGMA busy_timeout = 0")
    with closing(sqlite3.connect(tmp_path / "data.sqlite")) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        with pytest.raises(KnowledgeBaseError, match="database is locked"):
            data.source.refresh()
    assert data.cells("show count(bands)") == [4]


def test_a_server_that_goes_away_and_comes_back(server, opened):
    data, name = opened(url := server(), BANDS, bands=ROWS), sa.make_url(url).database
    fill(other := server(), f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    fill(other, f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'")
    with pytest.raises(KnowledgeBaseError, match=r"^The database .* cannot be read: [^\n]*$"):
        data.source.refresh()
    fill(other, f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert data.cells("show count(bands)") == [4]


def test_a_view_that_writes_is_left_out(server, opened):
    data = opened(server(), f"{BANDS}; CREATE SEQUENCE tickets; CREATE VIEW next AS SELECT nextval('tickets') AS n")
    assert data.source.notes == ["next is left out: cannot execute nextval() in a read-only transaction."]


def test_a_table_with_no_columns_is_passed_over(server, opened):
    assert [table.title for table in opened(server(), f"{BANDS}; CREATE TABLE bare ()").schema.tables] == ["bands"]


def test_no_password_is_kept(server, opened, home):
    url = sa.make_url(server()).set(password="hunter2").update_query_dict({"sslpassword": "hunter2"})
    data = opened(url.render_as_string(hide_password=False), BANDS, bands=ROWS)
    assert "hunter2" not in f"{data.source.title} {list(home.rglob('*'))}"
    assert not any(b"hunter2" in path.read_bytes() for path in home.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    "where",
    [
        "postgresql://me:hunter2@/shop?host={}",
        "postgresql://me@/shop?host={}&password=hunter2",
        "postgresql://me:x@hunter2@/shop?host={}",
        "postgresql://me:hunter2@/shop?host={}&nonsense=1",
        "postgresql://me:hunter2@/shop?host={}&port=x",
        "postgresql://me:hunter2/shop?host={}",
        "postgresql:/me:hunter2@/shop",
        "dbname=shop password=hunter2",
    ],
)
def test_nor_shown(where, tmp_path):
    pytest.importorskip("psycopg")
    with pytest.raises(KnowledgeBaseError) as raised:
        Source(where.format(tmp_path))
    assert "hunter2" not in "".join(traceback.format_exception(raised.value))
