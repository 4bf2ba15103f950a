"""CSV files as spreadsheets save them."""

import unicodedata

import pytest

from assistant.interfaces.cli import main
from domains.database.source import Source
from kb.errors import KnowledgeBaseError

CLEAN = 'name,price,sold\nCafé,1234.5,2024-03-04\n"Tea, green",9,2024-11-20\nWater,,\n'
ROWS = [("Café", 1234.5, "2024-03-04"), ("Tea, green", 9, "2024-11-20"), ("Water", None, None)]
GERMAN = "name;price;sold\nCafé;1.234,50;2024-03-04\nTea, green;9,00;2024-11-20\nWater;-;\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, name="items.csv"):
        (tmp_path / "sheets").mkdir(exist_ok=True)
        (path := tmp_path / "sheets" / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16-le"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("Water,,", "Water"),
        CLEAN.replace("1234.5", '"1,234.50"'),
        CLEAN.replace("Water", "name,price,sold\nWater"),
        CLEAN.replace("name,price", " name , price").replace("Café", "Café "),
        f"Price list\n\n{CLEAN}",
        f"Price list,,\nAs of 4 March,,\n{CLEAN}",
        f"Price list, March\n{CLEAN}",
        CLEAN.replace("sold\n", "sold\n,EUR,-\n"),
        CLEAN.replace("sold\n", "sold\nTotal,1243.5,\n"),
        f"{CLEAN}Total,1243.5,\n",
        f'{CLEAN}Total sales,"$1,244",\n',
        f"{CLEAN},1243.5,\n",
        f"{CLEAN}Subtotal,1243.5,\nVAT,248.7,\nTotal,1492.2,\n",
        f"{CLEAN}Total,1243.5,\nAverage,621.75,\n\nPrices may change\n",
        f"{CLEAN}Source: our till\nAsk Ann\n",
        f"{CLEAN}\nPrices may change,,\n",
        f"{CLEAN}(3 rows)\n",
        f"{CLEAN}\x1a",
        f"```csv\n{CLEAN}```\n",
        f"{GERMAN}Summe;1.243,50;\n",
        GERMAN,
        f"sep=;\n{GERMAN}",
        f"Preise, netto\n{GERMAN}",
        GERMAN.replace(";", "\t").encode("utf-16"),
        GERMAN.replace(";", "|"),
    ],
)
def test_it_reads_like_a_clean_one(saved, opened, text):
    data = opened(saved(text))
    assert [column.title for column in data.schema.columns] == ["name", "price", "sold"]
    assert data.rows("show items.* order name") == ROWS
    assert data.cells("show sum(price) where sold = 2024") == [1243.5]


@pytest.mark.parametrize("cells", [["Ada", "Bo"], ["Ada", "a|b", "Bo"], ["Ada", "a; b", "Bo"]])
def test_one_column(saved, opened, cells):
    assert opened(saved("\n".join(["name", *cells]))).cells("show name") == cells


@pytest.mark.parametrize(("other", "total"), [("1,5", 3734), ("1.5", 3.734)])
def test_one_column_settles_the_decimal_mark_of_another(saved, opened, other, total):
    assert opened(saved(f"n;m\n1.234;{other}\n2.500;2\n")).cells("show sum(n)") == [total]


def test_a_title_is_mentioned_only_if_it_could_be_more(saved, opened):
    assert opened(saved(f"Price list\n{CLEAN}")).source.notes == []
    assert "before line 2" in opened(saved(f"Price list,March\n{CLEAN}")).source.notes[0]


def test_odd_headers(saved, opened):
    data = opened(saved(',name,Name,"unit\nprice",a"b,2024\n0,x,y,1,2,3\n', 'sqlite_my "list".csv'))
    assert [it.title for it in data.schema.columns] == ["column 1", "name", "Name 2", "unit price", 'a"b', "2024"]


def test_codes_and_money_are_kept_as_written(saved, opened):
    data = opened(saved('zip,fee\n02134,"$1,000.10"\n94107,$2.00\n'))
    assert data.rows("show zip, fee order fee") == [("94107", "$2.00"), ("02134", "$1,000.10")]


def test_totals_are_left_out_only_if_they_add_up(saved, opened):
    assert "items.csv ('Total') is left out" in opened(saved("firm,n\nBP,5\nEni,6\nTotal,11\n")).source.notes[0]
    assert opened(saved("firm,n\nBP,5\nEni,6\nTotal,7\n")).cells("show sum(n)") == [18]
    assert opened(saved("rank,firm,n\n1,BP,9\n2,Eni,8\n3,Total,7\n4,OMV,6\n")).cells("show sum(n)") == [30]
    assert opened(saved("cost,n\nRent,5\nTea,1\nTotal,6\nTax,2\nFees,9\n")).cells("show sum(n)") == [17]


@pytest.mark.parametrize(
    "text",
    [
        "firm,n\nShell,100\nBP,200\nTotal Energies,300\n",
        "firm,country,n\nShell,UK,100\nBP,UK,200\nTotal,France,300\n",
        "firm,n\nShell,125\nTotal,125\nBP,250\n",
        "paste,n\nCrest,5\nColgate Total,5\nAim,2\n",
        "rank,firm,n\n1,BP,9\n2,Eni,8\n3,Total,7\n",
        "firm,n\nShell,110\nBP,225\nTotal sales,300\n",
    ],
)
def test_a_total_that_is_in_doubt_is_kept_and_named(saved, opened, text):
    data = opened(saved(text))
    assert data.cells("show count(items)") == [3]
    assert "Total" in data.source.notes[0]
    assert "is kept, though it may be a total" in data.source.notes[0]


@pytest.mark.parametrize(
    ("rows", "total"),
    [
        ("A,33.3 B,33.3 C,33.3 Total,100.0", 99.9),
        ("A,110 B,225 All_firms,335", 335),
        ("A,10 B,20 C,30 D,40 Total_costs,100", 100),
        ("A,10 B,20 Total_rent,30 C,30 D,40 Total_food,70", 100),
        ("A,1 B,2 AB_Total,3 C,4 C_Total,4 East_Total,7 D,5 E,6 DE_Total,11 F,9 F_Total,9 West_Total,20", 27),
    ],
)
def test_totals_that_are_rounded_worded_or_nested(saved, opened, rows, total):
    data = opened(saved("\n".join(["firm,n", *rows.split()]).replace("_", " ")))
    assert data.cells("show sum(n)") == [pytest.approx(total)]


def test_a_subtotal_that_stays_among_those_left_out_is_named(saved, opened):
    data = opened(saved("firm,n\nA,1\nB,2\nEast Total,3\nC,4\nD,5\nMid Total,9\nE,6\nWest Total,8\nF,1\n"))
    assert "('West Total') is kept" in data.source.notes[0]


def test_subtotals_are_left_out_together_or_not_at_all(saved, opened):
    text = "region,n\nEast,1\nEast,2\n{0}Total,3\nWest,10\nWest,20\n{1}Total,{2}\nGrand Total,33\n"
    data = opened(saved(text.format("East ", "West ", 30)))
    assert data.cells("show sum(n)") == [33]
    assert data.source.notes == [
        "Line 4 of items.csv ('East Total'), like 2 more, is left out, as a total of other rows."
    ]
    data = opened(saved(text.format("", "", 35)))
    assert data.cells("show count(items)") == [6]
    assert "Line 4 of items.csv ('Total'), like 1 more, is kept, though it may be a total" in data.source.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "film,year\nGhost,1990\nTotal Recall,1991\nHeat,1995\n",
        "name,share\nAda,0.2\nBo,0.1\n,0.6\n",
        "measure,n\nCount,3\nTax,4\nMean,5\n",
        "name,town\nAda,\nBo,Rome\nCy Young,\n",
        "name,fee\nAda,free\nBo,2\nCy,3\n",
        "name,fee\r\r\nAda King,1\r\r\nBo Ray,5\r\r\nCy Young,\r\r\n",
        "order,fee\n#1001,1\n#1002,5\n#1003,\n",
    ],
)
def test_rows_that_only_look_like_asides_stay(saved, opened, text):
    data = opened(saved(text))
    assert (data.cells("show count(items)"), data.source.notes) == ([3], [])


def test_a_note_under_numbered_orders(saved, opened):
    assert opened(saved("order,fee\n#1001,1\n#1002,5\n* provisional\n")).cells("show count(items)") == [2]


def test_a_stray_among_few_figures_is_named(saved, opened):
    with pytest.raises(KnowledgeBaseError, match="holds 'about 3' among its figures"):
        opened(saved("name,n\nAda,about 3\nBo,10\nCy,9\n")).rows("show name order n")


@pytest.mark.parametrize(
    "cells", ["9:30;10:15", "9:30 AM;1:15 PM", "1 234;17", "1.5k;20k", "Jan-24;Feb-24", "5-Jan;7-Feb", "5. März 2024"]
)
def test_figures_that_are_not_read_are_not_put_in_alphabetical_order(saved, opened, cells):
    data = opened(saved("\n".join(["n", *cells.split(";")])))
    assert data.cells("show n") == cells.split(";")
    with pytest.raises(KnowledgeBaseError, match="which is no plain number or date, so it cannot be put in order"):
        data.rows("show max(n)")


def test_padded_times_and_an_accountants_dash(saved, opened):
    data = opened(saved("at;fee\n09:30;€ 12,50\n10:15;€ -\n"))
    assert data.rows("show max(at), sum(fee)") == [("10:15", 12.5)]


def test_day_numbers_in_a_column_named_as_a_date(saved, opened):
    data = opened(saved("Order Date,days,date code\n45355,45355,45355\n45616.75,45616,7\n,,1\n"))
    assert data.rows("show items.*")[:2] == [("2024-03-04", 45355, 45355), ("2024-11-20 18:00:00", 45616, 7)]
    assert "The column Order Date of items.csv is read as dates" in data.source.notes[0]


def test_an_amount_to_date_is_no_date(saved, opened):
    data = opened(saved("sales_to_date,to_date\n40000,45355\n"))
    assert data.rows("show items.*") == [(40000, "2024-03-04")]


@pytest.mark.parametrize(("name", "encoding"), [("Café", "cp1252"), ("Чай", "cp1251"), ("Чай", "utf-8-sig")])
def test_an_encoding_that_is_named(saved, capsys, name, encoding):
    path = saved(f"name,n\n{name},1\n".encode(encoding))
    named = encoding.replace("utf-8-sig", "cp1252")  # a byte-order mark overrules it
    assert main(["ask", "--db", str(path), "--encoding", named, "show items.name"]) == 0
    assert name in capsys.readouterr().out


def test_a_folder_is_joined_and_followed(saved, opened):
    saved("id,name\n1,Ada\n2,Bo\n", "customers.csv")
    saved("", "empty.csv")
    data = opened(saved("customer_id,total\n2,5\n2,6\n", "orders.csv").parent)
    assert data.rows("show name, sum(total)") == [("Bo", 11)]
    assert data.source.notes == ["empty.csv is left out: it is empty."]
    saved("customer_id,total,note\n1,70,x\n1,1,y\n", "orders.csv")
    assert data.source.refresh()
    assert data.rows("show name, sum(total), count(note)") == [("Ada", 71, 2)]


def test_notes_that_are_too_many_for_an_answer_are_counted(saved, capsys):
    for name in ("ants", "bees", "cats", "dogs", "eels"):
        folder = saved("firm,n\nBP,5\nEni,6\nTotal,12\n", f"{name}.csv").parent
    assert main(["ask", "--db", str(folder), "show sum(eels.n)"]) == 0
    assert "for 2 more such notes" in capsys.readouterr().out
    assert main(["ask", "--db", str(folder), "what's in here?"]) == 0
    assert "Line 4 of eels.csv" in capsys.readouterr().out


def test_with_no_home(saved):
    source = Source([saved(CLEAN), saved(GERMAN, "items.tsv")])
    assert [table.title for table in source.schema.tables] == ["items", "items 2"]
    source.close()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,n\nAda,1\nBo, Jr,2\nCy,3\n", "line 3: there are more cells than the 2 that line 1 names"),
        ("name,n\nAda,1,5\nBo,2,5\nCy,3,5\n", "line 2: there are more cells"),
        ('name,n\n"Ada,1\nBo,2\nCy,3\n', "line 2: a quotation mark is not closed"),
        ("Ada,2024-03-04,1.5\nBo,2024-03-05,2\n", "line 1: this looks like data"),
        ("Ada,1990\nBo,1985\n", "line 1: this looks like data"),
        ("price\n1,5\n2,5\n3,5\n", "line 2: "),
        ("name;n\nAda;1.234\nBo;2.500\n", "does not show whether '1.234' has decimals or thousands"),
        ("", "no tables to ask about. items.csv is left out: it is empty"),
        (b"PK\x03\x04\x00\x00", "line 1: it holds a NUL character"),
        (CLEAN.encode("cp1252"), "line 2: this is not UTF-8 text. Save it as CSV UTF-8, or name its encoding"),
    ],
)
def test_faults_are_named(saved, text, cause):
    with pytest.raises(KnowledgeBaseError, match=cause):
        Source(saved(text))
