"""Messages in notation, from the text to the reply."""

import csv
import io
import json
import sqlite3
from contextlib import closing
from datetime import datetime
from decimal import Decimal

import pytest
from rich.console import Console

from assistant import Assistant
from assistant.interfaces.chat.chat import Chat
from assistant.interfaces.terminal.screen import Screen
from domains.database import answers, cells, running
from domains.database.sample import sample_in

TOP = "show customers where invoice_date = 2024 order sum(total) desc limit 3"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with closing(Assistant(home=tmp_path_factory.mktemp("home"), db="sample")) as assistant:
        yield assistant


@pytest.fixture
def ask(shop):
    return lambda text: shop.conversation().say(text)


def outcome(shop, text):
    [domain] = shop.domains
    domain.runner.forget_rows()
    return domain.outcome(shop.read_meaning(text, "database"), shop.context(datetime.now()))


@pytest.mark.parametrize(
    "text",
    [
        TOP,
        'show customers.* where customers.name = "Café Morgenrot"',
        "show month(invoice_date), sum(unit_price * quantity) where invoice_date = 2024-Q1",
        "avg of show sum(quantity) per invoices",
        'show customers.name where email contains "\'%" or email missing',
        "show distinct country order count(invoices) desc limit best",
    ],
)
def test_the_sql_gives_the_table_and_the_meaning_reads_back(shop, ask, text):
    reply = ask(text).to_json()
    with closing(sqlite3.connect(sample_in(shop.home))) as connection:
        assert list(map(list, connection.execute(reply["sql"]))) == reply["table"]["rows"] != []
    assert shop.read_meaning(reply["meaning"], "database") == shop.read_meaning(text, "database")


def test_the_ranking_figure_is_shown_but_is_not_in_the_table(ask):
    reply = ask(TOP)
    assert reply.table.columns == ("customer", "overall total")
    assert reply.table.rows[0] == ("Mats Richter", "1,615.06")
    assert reply.to_json()["table"] == {
        "columns": ["name"],
        "rows": [["Mats Richter"], ["Sanne de Wit"], ["Sam Whitlock"]],
    }
    assert "values" not in reply.to_json()


def test_one_figure_is_a_sentence(ask):
    reply = ask("show max(price)")
    assert (reply.text, reply.values, reply.table) == (
        "The maximum price of products is 68.50.",
        [{"number": 68.5}],
        None,
    )


def test_a_wide_table_keeps_a_line_for_each_row_and_its_figures_whole(shop):
    conversation, console = shop.conversation(), Console(width=70, file=io.StringIO())
    reply = conversation.say('show salary, customers.* where country = "Portugal" or city = "Cologne"')
    Screen(console).show(reply, conversation.state)
    _, _, first, second, hidden, *_ = console.file.getvalue().splitlines()
    assert "48,500" in first + second and "36,200" in first + second and "more column" in hidden


def test_an_empty_result_says_so(ask):
    reply = ask('show sum(total) where country = "Peru"')
    assert (reply.act, reply.values) == ("answer", [])
    assert reply.text.startswith("Nothing was found")


def test_dates_are_named(ask):
    assert ask("show weekday(invoice_date), count(invoices)").table.rows[0][0] == "Monday"
    assert ask("show month(invoice_date), count(invoices)").table.rows[0][0] == "January 2023"
    assert ask("show quarter(invoice_date), count(invoices)").table.rows[0][:2] == ("2023", "Q1")


def test_faulty_notation_is_declined_with_the_cause(ask):
    assert "names no column" in ask("show sum(customers.height)").text
    assert (reply := ask("show sum(customers.name)")).act == "decline"
    assert "types do not fit" in reply.text


def test_rivals_are_told_apart_by_their_rows(shop):
    def key(text):
        return outcome(shop, text).key

    assert key("show country, city") == key("show distinct city, country")
    assert key("show country, city") != key("show country, city order city")
    assert key("show products order price desc limit 1") == key("show products where price > 60")
    assert key("show sum(total)") != key("show sum(unit_price * quantity)")
    assert outcome(shop, 'show city where country = "Peru"').features == (running.EMPTY,)
    assert outcome(shop, "show email where email missing").features == (running.NULLS,)


def test_long_rivals_that_begin_alike_still_differ(shop, monkeypatch):
    monkeypatch.setattr(running, "ROWS_COMPARED", 5)
    assert outcome(shop, "show invoices.total").key != outcome(shop, "show total where invoices.invoice_id < 99").key


def test_a_rival_that_runs_out_of_time_is_still_answered(shop, ask, monkeypatch):
    monkeypatch.setattr(running, "RIVAL_MILLISECONDS", -1)
    assert outcome(shop, "show count(invoices)").features == (running.SLOW,)
    assert ask("show count(invoices)").values == [{"number": 600}]
    monkeypatch.setattr(running, "ANSWER_SECONDS", -1)
    assert ask("show count(invoices)").act == "decline"


def test_answers_are_current(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "pets.sqlite", isolation_level=None)) as writer:
        writer.executescript("CREATE TABLE pets (name TEXT); INSERT INTO pets VALUES ('Rex');")
        with closing(Assistant(db=path)) as assistant:
            assert assistant.conversation().say("show count(pets)").values == [{"number": 1}]
            writer.execute("INSERT INTO pets VALUES ('Tom')")
            assert assistant.conversation().say("show count(pets)").values == [{"number": 2}]


def test_rivals_are_compared_again_once_the_data_has_changed(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "pets.sqlite", isolation_level=None)) as writer:
        writer.executescript("CREATE TABLE pets (age INT); INSERT INTO pets VALUES (3);")
        with closing(Assistant(db=path)) as assistant:
            conversation = assistant.conversation()

            def key():
                conversation.say("show max(age)")
                return conversation.state.read.best.reading.outcome.key

            first = key()
            assert key() is first
            writer.execute("INSERT INTO pets VALUES (9)")
            assert key() != first


def test_money_from_a_sheet_keeps_its_cents_and_its_sign(tmp_path):
    (path := tmp_path / "sales.csv").write_text('item,paid\nMug,"$1,200.50"\nPot,$9.50\n', encoding="utf-8")
    with closing(Assistant(db=path)) as assistant:
        assert assistant.conversation().say("show sum(paid)").text == "The total paid of sales is $1,210.00."


def test_why_shows_the_sql_of_a_long_answer(shop):
    chat = Chat(shop.conversation())
    statement = chat.say("show invoices.*").fields["sql"]
    assert statement.splitlines()[0] in chat.say("/why").text


def test_an_export_has_all_the_rows(shop, tmp_path, monkeypatch):
    monkeypatch.setattr(answers, "MAX_ROWS", 10)
    monkeypatch.setattr("kb.query.store.LOT", 250)
    chat = Chat(shop.conversation())
    reply = chat.say("show invoices.invoice_id, sum(unit_price * quantity)")
    assert (len(reply.fields["table"]["rows"]), reply.fields["table"]["cut_from"]) == (10, 600)
    chat.say(f"/export {tmp_path / 'all.csv'}")
    chat.say(f"/export {tmp_path / 'all.json'}")
    _, *rows = csv.reader(io.StringIO((tmp_path / "all.csv").read_text(encoding="utf-8-sig")))
    assert len(rows) == len(json.loads((tmp_path / "all.json").read_bytes())["table"]["rows"]) == 600
    assert max(len(figure.partition(".")[2]) for _, figure in rows) == 2


def test_odd_cells_are_safe_in_json_and_in_a_spreadsheet(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "odd.sqlite")) as writer:
        writer.executescript("CREATE TABLE t (a TEXT, b BLOB, c REAL); INSERT INTO t VALUES ('=1+1', x'00ff', 9e999);")
    with closing(Assistant(db=path)) as assistant:
        reply = assistant.conversation().say("show t.*")
        assert json.loads(json.dumps(reply.to_json(), allow_nan=False))["table"]["rows"] == [["=1+1", "00ff", "inf"]]
        assert "'=1+1" in reply.exports[".csv"]()


def test_a_decimal_keeps_its_cents():
    assert [cells.for_json(Decimal(each)) for each in ("12.30", "7", "123456789012345678.91")] == [
        12.3,
        7,
        "123456789012345678.91",
    ]
