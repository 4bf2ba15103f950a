"""The conversation around a reading. The readings are given, so that these tests hold whatever the model reads."""

import sqlite3
from contextlib import closing

import pytest

from assistant import HABIT, Assistant, Noted
from assistant.dialog.message import MAX_RANKINGS_KEPT
from assistant.faults import InputError
from assistant.interfaces.chat.chat import Chat
from assistant.interfaces.terminal.completion import completions
from domains.database.domain import VERBATIM, DatabaseDomain
from domains.database.notation import read_selection
from domains.database.sample import sample_in

BY_TOTAL = "show customers, sum(total) order sum(total) desc limit 5"
BY_LINES = "show customers, sum(unit_price * quantity) order sum(unit_price * quantity) desc limit 5"
COUNT = "show count(invoices)"


class Readings(dict):
    """Equally likely selections, by the words of a message. `heard` is what was last put to the reader."""

    heard = previous = None


@pytest.fixture
def readings(monkeypatch):
    given = Readings()

    def in_english(domain, tokens, context):
        given.heard, given.previous = " ".join(token.word for token in tokens), context.previous.get("database")
        for each in given.get(given.heard, ()):
            selection = read_selection(each, domain.schema)
            yield Noted(selection, (VERBATIM, f"{HABIT}{tokens[-1].word} means {selection.columns[-1]}"))

    monkeypatch.setattr(DatabaseDomain, "in_english", in_english)
    return given


@pytest.fixture
def chat(readings):
    with closing(Assistant(db="sample", learn=True, encoder=False)) as assistant:
        yield Chat(assistant.conversation())


@pytest.mark.parametrize(
    ("message", "rivals", "question"),
    [
        (
            "top 5 customers by revenue",
            [BY_TOTAL, BY_LINES],
            "By revenue, do you mean  1 the total of invoices  2 the sum of unit price times quantity of invoice lines",
        ),
        (
            "invoices in 2024",
            [f"{COUNT} where invoice_date = 2024", f"{COUNT} where paid_date = 2024"],
            "By 2024, do you mean  1 the invoice date of invoices  2 the paid date of invoices",
        ),
        (
            "invoices of lena",
            [f'{COUNT} where city = "Berlin"', f'{COUNT} where city = "Paris"'],
            "Which city do you mean?  1 “Berlin”  2 “Paris”",
        ),
        (
            "open invoices in paris",
            [f'{COUNT} where city = "Paris" and paid_date missing', f'{COUNT} where city = "Paris"'],
            "Of those where the city is “Paris”, which do you mean?  1 where the paid date is missing  2 all of them",
        ),
        (
            "invoices by place",
            ["show city, count(invoices)", "show country, count(invoices)"],
            "How should it be broken down?  1 for each city  2 for each country",
        ),
        (
            "contact details",
            ["show email", "show customers, email"],
            "What should I show?  1 the email  2 the customer's name and email",
        ),
        (
            "extreme price",
            ["show products order price desc limit best", "show products order price limit best"],
            "Which of them, and in what order?  1 those with the highest price  2 those with the lowest price",
        ),
    ],
)
def test_a_question_is_about_the_part_in_which_rivals_differ(chat, readings, message, rivals, question):
    readings[message] = rivals
    assert chat.say(message).text == question
    domain = chat.conversation.parser.standalone
    assert chat.say("2").meaning == domain.written(read_selection(rivals[1], domain.schema))


def test_rivals_with_the_same_rows_are_not_asked_about(chat, readings):
    readings["dearest"] = ["show products order price desc limit 1", "show products where price > 60"]
    assert chat.say("dearest").act == "answer"


def test_a_selection_that_cannot_be_planned_is_no_reading(chat, readings):
    readings["sum"] = ["show sum(city)", "show sum(total)"]
    assert chat.say("sum").meaning == "show sum(invoices.total)"


def test_a_choice_is_remembered_for_other_messages_and_later_runs(chat, readings):
    readings["top 5 customers by revenue"] = [BY_TOTAL, BY_LINES]
    readings["revenue"] = ["show sum(total)", "show sum(unit_price * quantity)"]
    readings["postage"] = ["show sum(total)", "show sum(unit_price * quantity)"]
    chat.say("top 5 customers by revenue")
    chat.say("price times quantity")
    with closing(Assistant(db="sample", encoder=False)) as later:
        reply = later.conversation().say("revenue")
        assert (reply.act, "quantity" in reply.meaning) == ("answer", True)
        assert later.conversation().say("postage").act == "clarify"


def test_a_refused_answer_gives_way_to_its_rival(chat, readings):
    readings["top"] = [BY_TOTAL, BY_LINES]
    chat.say("top")
    chat.say("1")
    assert chat.say("that's wrong").paraphrase.startswith("the sum of unit price times quantity")


def test_an_answer_may_go_on_with_a_follow_up(chat, readings):
    readings["top"] = [BY_TOTAL, BY_LINES]
    readings["but only those that were in germany"] = ['show city where country = "Germany"']
    chat.say("top")
    reply = chat.say("2, but only those that were in germany")
    assert "quantity" in str(readings.previous)
    assert ["Berlin"] in reply.fields["table"]["rows"]


@pytest.mark.parametrize(
    "message",
    [
        "only germany",
        "no, by month",
        "I mean by month of the year",
        "sorry, I meant the top 3 customers",
        "just the top 3",
        "remove the filter",
        "cancel the filter",
        "and 2023?",
        "show more",
        "show all columns",
        "show me the data",
        "tell me about the products",
        "all of them",
        "the one with the most invoices",
        "how old is the manager",
        "what customers are in the database",
        "by country, which means customers",
        "tea in marc newyork sum mer",
    ],
)
def test_a_follow_up_reaches_the_reader_whole(chat, readings, message):
    chat.say(BY_TOTAL)
    chat.say(message)
    assert readings.heard == message.lower().replace(",", "").replace("?", "")
    assert readings.previous.limit == 5


@pytest.mark.parametrize(
    ("message", "text"), [("undo", "Undone"), ("thanks", "Glad"), ("are you sure?", "I read that as")]
)
def test_plain_commands_still_work(chat, message, text):
    chat.say(BY_TOTAL)
    assert chat.say(message).text.startswith(text)


@pytest.mark.parametrize(
    "message",
    [
        "What's in here?",
        "what tables are there",
        "show tables",
        "what can I ask?",
        "describe the database",
        "what kind of data do you have",
        "give me an overview",
        "suggest some questions",
        "what is in this db",
        "schema",
    ],
)
def test_the_database_is_described(chat, readings, message):
    chat.say(BY_TOTAL)
    reply = chat.say(message)
    assert reply.act == "acknowledge" and ("invoices", "600") in [row[:2] for row in reply.table.rows]
    assert '"number of customers by country"' in reply.text
    chat.say("only germany")
    assert readings.previous.limit == 5


@pytest.mark.parametrize(
    "message",
    ["describe invoice lines", "what columns does invoice_lines have", "what's in the invoice lines table?"],
)
def test_a_table_is_described(chat, message):
    rows = dict(chat.say(message).table.rows)
    assert (rows["product id"], rows["quantity"]) == ("refers to products", "numbers, 1 to 4")


def test_a_table_of_tables_is_data(readings, tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "inn.sqlite")) as connection:
        connection.execute("CREATE TABLE tables (seats INT)")
    with closing(Assistant(db=path, encoder=False)) as assistant:
        assistant.conversation().say("how many tables are there")
    assert readings.heard == "how many tables are there"


def test_a_decline_says_what_is_missing_and_what_is_near(chat):
    text = chat.say("Weight of products sent to germny").text
    assert "“Weight”" in text and "“Germany”" in text and "name, category id, price, cost and stock" in text


def test_help_the_toolbar_and_completion_speak_of_the_database(chat):
    def completed(typed):
        return [each.text for each in completions(chat, typed)]

    assert "invoices" in chat.say("hello").text and "travel" not in chat.say("help").text
    chat.say(COUNT)
    assert chat.status() == "sample.sqlite: the number of invoices"
    assert completed("sales of earl gr") == ["Earl Grey"]
    assert {"invoices", "invoice date"} <= set(completed("top invo"))
    assert completed("show sum(invoices.t") == ["invoices.total"]


def test_a_term_is_spelt_out_redefined_and_forgotten(chat, readings):
    assert chat.say("big orders means invoices with a total over 100").text.startswith("Learned")
    chat.say("how many big orders in 2024")
    assert readings.heard == "how many invoices with a total over 100 in 2024"
    chat.say('"big orders" means invoices with a total over 250')
    chat.say("the last big order")
    assert readings.heard == "the last invoices with a total over 250"
    assert chat.say("/terms").table.rows == [("big orders", "invoices with a total over 250", "you")]
    assert chat.say("forget what big orders means").text.startswith("I have forgotten")
    chat.say("big orders")
    assert readings.heard == "big orders"


def test_a_term_leaves_longer_names_and_the_notation_alone(chat, readings):
    chat.say("sales means total of invoices")
    chat.say("sales of each sales agent")
    assert readings.heard == "total of invoices of each sales agent"
    assert "taught" not in chat.say('show count(employees) where job_title contains "sales"').text


def test_terms_are_shared_through_a_file_beside_the_database(readings, tmp_path):
    db, file = sample_in(tmp_path).rename(tmp_path / "shop.sqlite"), tmp_path / "shop.terms.txt"
    file.write_bytes("# Ours\r\n\r\nPostage = shipping\r\nrevenue means total\r\n".encode("utf-16"))
    with closing(Assistant(db=db, learn=True, encoder=False)) as assistant:
        chat = Chat(assistant.conversation())
        assert str(file) in chat.say("/terms forget postage").text
        chat.say("revenue means total minus postage")
        chat.say("define locals as customers in Berlin")
        assert chat.say("/terms save").act == "acknowledge"
    lines = [
        "# Ours",
        "",
        "Postage = shipping",
        "revenue means total minus shipping",
        "locals means customers in Berlin",
    ]
    assert file.read_text(encoding="utf-8").splitlines() == lines
    with closing(Assistant(home=tmp_path / "colleague", db=db, encoder=False)) as assistant:
        assistant.conversation().say("revenue from locals")
    assert readings.heard == "total minus shipping from customers in berlin"


def test_a_file_that_holds_no_terms_is_neither_read_nor_overwritten(chat, tmp_path):
    (file := tmp_path / "notes.txt").write_text("revenue means total\nbuy milk\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"notes\.txt:2"):
        Assistant(db="sample", terms=file, encoder=False)
    chat.say("postage means shipping")
    assert chat.say(f"/terms save {file}").act == "error"
    assert file.read_text(encoding="utf-8") == "revenue means total\nbuy milk\n"


@pytest.mark.parametrize("between", [0, MAX_RANKINGS_KEPT])
def test_an_option_stands_though_another_chat_has_since_chosen_its_rival(readings, between):
    readings[message := "top 5 customers by revenue"] = [BY_TOTAL, BY_LINES]
    with closing(Assistant(db="sample", learn=True, encoder=False)) as assistant:
        waiting, other = assistant.conversation(), assistant.conversation()
        waiting.say(message)
        for said in (message, "2", *[COUNT] * between):
            other.say(said)
        chosen = waiting.say("1")
        assert chosen.act == "answer" and "quantity" not in chosen.meaning
        assert assistant.conversation().say(message).meaning == chosen.meaning
