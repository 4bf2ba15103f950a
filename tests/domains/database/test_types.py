"""Numbers and dates as people store them compare, sort and add up rightly, on both databases."""

import random
from datetime import date, datetime, timedelta

import pytest

from kb.errors import KnowledgeBaseError
from tests.kb.query.shop import fill

MOMENTS = [datetime(1999, 12, 31, 0, 5), datetime(2024, 3, 4, 9, 7), datetime(2024, 3, 4, 12, 30)]
MOMENTS += [datetime(2024, 3, 4, 21, 0), datetime(2024, 9, 22, 1, 1), datetime(2024, 11, 2, 23, 59)]


@pytest.fixture
def column(new_database, opened):
    def holding(cells, name="x", declared="TEXT"):
        script = f"CREATE TABLE t (n INTEGER PRIMARY KEY, {name} {declared})"
        return opened(new_database(), script, t=list(enumerate(cells)))

    return holding


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%-m/%-d/%Y",
        "%-m/%-d/%y",
        "%d.%m.%Y",
        "%Y/%m/%d",
        "%-d %b %Y",
        "%d-%^b-%Y",
        "%d-%^b-%y",
        "%B %-d, %Y",
        "%A, %-d %B %Y",
        "%Y-%m-%dT%H:%M:%SZ",
        "%Y-%m-%d %H:%M:%S UTC",
        "%d/%m/%Y %H:%M",
        "%-m/%-d/%Y %-I:%M:%S %p",
        " %b %-d %Y %-I:%M%P ",
    ],
)
def test_dates(column, spelling):
    cells = [moment.strftime(spelling) for moment in MOMENTS]
    data = column(random.Random(0).sample([*cells, "", "N/A", None], 9))
    assert data.cells("show t.x where t.x present order t.x") == cells
    assert data.cells("show t.x where t.x = 2024-03-04 order t.x") == cells[1:4]
    assert data.cells("show count(t) where t.x > 2024-03") == [2]
    assert data.cells("show month(t.x) where t.x = 1999") == ["1999-12"]
    assert (data["t.x"].contents.least, data["t.x"].contents.most) == (1999, 2024)
    if ":" in spelling:
        assert data.cells("show hour(t.x) where t.x present order t.x") == [moment.hour for moment in MOMENTS]


@pytest.mark.parametrize(
    "cells",
    [
        ["2023-12-31", "13/01/2024", "2nd Feb 2024", "March 1st, 2024", "04/03/2024 08:00", "2024-03-04T09:00:00"],
        ["2024-03-04T08:00:00", "2024-03-04 09:00:00", "2024-03-04T10:00:00"],
        ["Dec 2023", "February 2024", "Sept 2024"],
        ["2023-12", "2024-02"],
    ],
)
def test_spellings_may_be_mixed_and_days_left_out(column, cells):
    data = column(cells[::-1])
    assert data.cells("show t.x order t.x") == cells
    assert data.cells("show count(t) where t.x = 2024") == [sum("2024" in cell for cell in cells)]


def test_every_day_of_a_year_is_read_as_itself(column):
    days = [date(2024, 1, 1) + timedelta(n) for n in range(366)]
    for spelling in ("%-d/%-m/%Y", "%b %-d, %Y"):
        data = column([day.strftime(spelling) for day in days])
        assert data.cells("show date(t.x) order t.n") == list(map(str, days))


@pytest.mark.parametrize("cells", [[1709510400, 1735689600], [1709510400000, 1735689600000], [20240304, 20250101]])
def test_moments_stored_as_numbers(file, opened, cells):
    data = opened(file, "CREATE TABLE t (created_at INTEGER, views INTEGER)", t=[(cell, cell) for cell in cells])
    assert data.cells("show created_at where created_at = 2024-03-04") == cells[:1]
    assert data["t.views"].type == "number"


@pytest.mark.parametrize(
    ("cells", "total", "unit"),
    [
        (["($20.25)", "-$3", "$9.00", "$1,234.50"], 1220.25, "$"),
        (["\u22122,5 €", "9 €", "1.234,50 €"], 1241, "€"),
        (["2.5%", "10%", "100 %"], 112.5, "%"),
        (["-1", ".5", "9", " 10 ", "1,000", "1.5e+3"], 2518.5, ""),
        (["9", "1\u00a0000,25"], 1009.25, ""),
        (["9 kg", "12 kg"], 21, "kg"),
    ],
)
def test_numbers(column, cells, total, unit):
    data = column([*cells[::-1], "-", "\\N", "NULL", "n/a", " ", None])
    assert data.cells("show t.x where t.x present order t.x") == cells
    assert data.rows("show sum(t.x), avg(t.x)") == [(total, pytest.approx(total / len(cells)))]
    assert data.cells("show count(t) where t.x missing") == [6]
    assert data.cells("show t.x where t.x > 9 order t.x desc limit 1") == cells[-1:]
    assert data["t.x"].contents.unit == unit


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["03/04/2024", "05/06/2024"], "whether the day or the month comes first in '03/04/2024'"),
        (["13/04/2024", "04/13/2024"], "two ways, as in '13/04/2024' and '04/13/2024'"),
        (["24/03/15", "24/03/16", "24/04/02"], "whether the day or the year comes first"),
        (["$5", "€5"], "mixes units"),
        (["1.234 €", "900 €"], "whether '1.234 €' has decimals or thousands"),
        (["5%", "0.5"], "mixes units"),
        (["1.5", "2,5"], "both decimal points and decimal commas"),
        (["$1.2M", "$900"], "holds '\\$1.2M', which is no plain number"),
        ([*map(str, range(20)), "free"], "holds 'free'"),
        ([*(f"2024-02-{day}" for day in range(10, 31))], "holds '2024-02-30', which is no date"),
    ],
)
def test_what_is_in_doubt_is_shown_but_not_compared(column, cells, cause):
    data = column(cells)
    assert data.cells("show t.x order t.n") == cells
    with pytest.raises(KnowledgeBaseError, match=cause):
        data.rows("show t.n order t.x")


@pytest.mark.parametrize(
    "cells",
    [["02134", "94107"], ["555 123 456"], ["1" * 16], ["2005-06", "2006-07"], ["1.2.3"], ["NA", "DE"], ["1", "a", "b"]],
)
def test_codes_stay_text(column, cells):
    assert column(cells).cells(f'show t.x where t.x = "{cells[0]}"') == cells[:1]


@pytest.mark.parametrize("question", ["show t.n order t.x", "show max(t.x)", 'show t.n where t.x > "9"'])
def test_figures_among_many_strays_are_matched_but_not_sorted_as_text(column, question):
    data = column(["9", "10", "200", "free"])
    assert data.cells('show t.n where t.x = "free"') == [3]
    with pytest.raises(KnowledgeBaseError, match="holds 'free' among its figures"):
        data.rows(question)


def test_blanks_among_texts_and_flags(column):
    data = column(["Yes", "no", "yes ", "N/A", "\\N", "", None])
    assert data.cells("show count(t) where t.x missing") == [4]
    assert data.cells(f'show count(t) where t.x = "{data["t.x"].contents.yes}"') == [2]
    assert column([True, False], declared="BOOLEAN").cells("show t.n where t.x = 1") == [0]


def test_numbers_and_texts_in_one_column_of_sqlite(file, opened):
    data = opened(file, "CREATE TABLE t (x REAL)", t=[(5.5,), ("1,000.25",), ("",), (70,)])
    assert data.rows("show sum(t.x), min(t.x)") == [(1075.75, 5.5)]


@pytest.mark.usefixtures("as_if_large")
class TestBeyondTheSample:
    def test_a_spelling(self, column):
        assert column([*"1234567", "$1,000.50", "N/A"]).cells("show sum(t.x)") == [1028.5]

    def test_the_order_of_dates(self, column):
        data = column([*(f"0{day}/04/2024" for day in range(1, 8)), "13/04/2024"])
        assert data.cells("show count(t) where t.x = 2024-04") == [8]

    @pytest.mark.parametrize("last", ["4 May 2024", "2024-05-04 10:00:00"])
    def test_another_date(self, column, last):
        data = column(["", *(f"2024-04-0{day}" for day in range(1, 8)), last])
        assert data.cells("show t.x where t.x = 2024-05-04") == [last]

    def test_a_date_that_needs_converting_among_some_that_do_not(self, file, opened):
        data = opened(file, "CREATE TABLE t (x DATE)", t=[*[("2024-04-01",)] * 7, ("2024/04/02",), ("2024-05-01",)])
        with pytest.raises(KnowledgeBaseError, match="ask once more"):
            data.rows("show t.x where t.x = 2024-04-02")
        assert data.cells("show t.x where t.x = 2024-04-02") == ["2024/04/02"]

    def test_a_text_among_numbers(self, file, opened):
        data = opened(file, "CREATE TABLE t (x INTEGER)", t=[*((n,) for n in range(9)), ("lots",), ("",)])
        with pytest.raises(KnowledgeBaseError, match="holds 'lots'"):
            data.rows("show sum(t.x)")

    def test_a_fraction_that_a_decimal_comma_would_spoil(self, file, opened):
        data = opened(file, "CREATE TABLE t (x NUMERIC)", t=[*((n,) for n in range(9)), (2.5,), ("1.000,5",)])
        with pytest.raises(KnowledgeBaseError, match="both decimal points and decimal commas"):
            data.rows("show sum(t.x)")

    def test_a_day_that_does_not_exist(self, file, opened):
        days = [*(f"01-{day}" for day in range(10, 25)), "02-30", "05-01"]
        data = opened(file, "CREATE TABLE t (x DATETIME)", t=[(f"2024-{day}T08:00:00Z",) for day in days])
        with pytest.raises(KnowledgeBaseError, match="which is no date"):
            data.rows("show max(t.x)")

    def test_another_type(self, column):
        data = column([*"123456", *"abcdef"])
        with pytest.raises(KnowledgeBaseError, match="ask once more"):
            data.rows("show t.n where t.x > 3")
        assert data.source.refresh()
        assert data.cells('show t.n where t.x = "a"') == [6]

    def test_the_first_value(self, column):
        data = column([*[None] * 7, "9", "10"])
        with pytest.raises(KnowledgeBaseError, match="ask once more"):
            data.rows("show t.x order t.x")
        assert data.cells("show t.x where t.x present order t.x") == ["9", "10"]


@pytest.mark.parametrize("is_refreshed", [True, False])
def test_a_spelling_that_is_written_meanwhile(column, is_refreshed):
    data = column(["1", "2"])
    assert data.cells("show sum(t.x)") == [3]
    fill(data.where, "INSERT INTO t VALUES (9, '1,000')")
    assert not is_refreshed or data.source.refresh()
    assert data.cells("show sum(t.x)") == [1003]


@pytest.mark.usefixtures("as_if_large")
def test_a_long_sum_keeps_its_cents(file, opened, monkeypatch):
    monkeypatch.setattr("domains.database.watch.LARGE", 8)
    rows = [(1e13 + 0.5, 1), *[(0.01, 2)] * 1000, (0.125, 3), (None, 3)]
    data = opened(file, "CREATE TABLE t (x REAL, n INTEGER)", t=rows)
    assert data.cells("show sum(t.x) where t.n < 3") == [1e13 + 10.5]
    assert data.cells("show sum(t.x * t.n) where t.n > 1") == [pytest.approx(20.375)]
    assert data.cells("show percent(sum(t.x)) where t.n > 1 part t.n = 3") == [pytest.approx(12.5 / 10.125)]


def test_the_servers_own_types(server, opened, recwarn):
    data = opened(
        server(),
        """CREATE TYPE mood AS ENUM ('glad', 'sad'); CREATE DOMAIN cents AS NUMERIC(8, 2);
        CREATE TABLE t (id UUID PRIMARY KEY, mood mood, fee MONEY, tip cents, tags JSON, spot POINT, seen TIMESTAMPTZ,
          "a%b" CHAR(5), photo BYTEA, sizes INTEGER[], rate FLOAT);
        INSERT INTO t VALUES (gen_random_uuid(), 'glad', 0.10, 0.10, '[1]', '(1,2)', '2024-03-04', 'x', 'a', '{1}', 1),
          (gen_random_uuid(), 'sad', 0.20, 0.20, '{}', NULL, 'infinity', 'X', NULL, NULL, 'NaN')""",
    )
    assert data.rows("show sum(fee), sum(tip)") == [(0.3, 0.3)]
    assert data.rows('show distinct tags, spot where mood = "GLAD" and seen = 2024') == [("[1]", "(1,2)")]
    assert data.cells('show count(t) where t.a_b = "x"') == [2]
    assert not recwarn
