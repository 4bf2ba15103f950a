"""Answers to questions, ignored questions and remembered choices. The readings are given."""

import sqlite3
from contextlib import closing

import pytest

from assistant import Assistant, Noted
from assistant.interfaces.chat.chat import Chat
from domains.database.domain import DatabaseDomain
from domains.database.notation import read_selection
from domains.database.reader.sense import makes_sense
from domains.database.reader.weights import NETWORK

COUNT = "show count(invoices)"
PARIS, BERLIN = (f'{COUNT} where city = "{city}"' for city in ("Paris", "Berlin"))
SPENDING = """Team expenses

Date,Paid On,Category,Amount,Is Bot,Duration_Min
3/2/2026,2026-03-02,Travel,10,1,5
2/3/2026,2026-02-03,travel,20,0,6
6/16/2026,2026-06-16,Meals,40,0,7
Total,,,70,1,18
"""


@pytest.fixture
def given(monkeypatch):
    """By message: selections, or a function from the last selection to them. Each may come with a score."""
    readings = {}

    def in_english(domain, tokens, context):
        some = readings.get(context.text, ())
        for each in some(context.previous.get("database")) if callable(some) else some:
            text, score = (each, 0.0) if isinstance(each, str) else each
            yield Noted(read_selection(text, domain.schema), ((NETWORK, score), ("in notation", 1.0)))

    monkeypatch.setattr(DatabaseDomain, "in_english", in_english)
    return readings


@pytest.fixture
def chat(given):
    with closing(Assistant(db="sample", learn=True, encoder=False)) as assistant:
        yield Chat(assistant.conversation())


@pytest.fixture
def expenses(given, tmp_path):
    (path := tmp_path / "expenses.csv").write_text(SPENDING, encoding="utf-8")
    with closing(Assistant(db=path, learn=True, encoder=False)) as assistant:
        yield Chat(assistant.conversation())


def test_words_that_fit_several_options_pick_none(chat, given):
    given["some"] = ["show count(customers)", "show count_distinct(city)", "show min(city)"]
    options = chat.say("some").question.options
    assert all("customers" in option for option in options)
    assert chat.say("customers").question.options == options
    assert chat.say("the number of customers").meaning == "show count(customers)"


def test_a_column_goes_while_it_is_asked_about(given, tmp_path):
    (path := tmp_path / "items.csv").write_text("name,price,cost\nTea,1,2\n")
    given["total"] = ["show sum(price)", "show sum(cost)"]
    with closing(Assistant(db=path, encoder=False)) as assistant:
        chat = Chat(assistant.conversation())
        assert chat.say("total").act == "clarify"
        path.write_text("name,cost\nTea,2\n")
        given["total"] = ["show sum(cost)"]
        assert "fault of mine" not in (text := chat.say("1").text) and "is 2" not in text


@pytest.fixture
def ignored(chat, given):
    given["in the capital"] = [PARIS, BERLIN]
    given["and the sum"] = lambda last: ['show sum(total) where city = "Paris"' if last else "show sum(total)"]
    given["how many products"] = lambda last: ["show count(products)", *[(PARIS, -1.0)] * bool(last)]
    assert chat.say("in the capital").act == "clarify"


def test_a_follow_up_to_an_ignored_question_is_asked_about_in_full(chat, ignored):
    reply = chat.say("and the sum")
    assert reply.question.options == ("The total of invoices where the city is “Paris”", "The total of invoices")
    assert chat.say("2").meaning == "show sum(invoices.total)"


def test_a_new_question_owes_nothing_to_an_ignored_one(chat, ignored):
    reply = chat.say("how many products")
    assert (reply.meaning, reply.act, "pending" in reply.fields) == ("show count(products)", "answer", False)


def test_a_follow_up_does_not_reach_past_a_declined_message_unasked(chat, ignored):
    chat.say("1")
    assert chat.say("heaviest cat").act == "decline"
    assert chat.say("and the sum").act == "clarify"
    chat.say("1")
    assert chat.say("and the sum").act == "answer"


def test_a_chosen_figure_is_brought_in_where_the_search_lacks_it(chat, given):
    given["total takings"] = ["show sum(quantity)", "show sum(unit_price * quantity)"]
    given["average takings by product"] = ["show products, avg(quantity)"]
    chat.say("total takings")
    chat.say("2")
    reply = chat.say("average takings by product")
    assert (reply.act, "avg(invoice_lines.unit_price * invoice_lines.quantity)" in reply.meaning) == ("answer", True)


def test_a_choice_that_cannot_be_followed_counts_against_nothing(chat, given):
    given["total takings"] = ["show sum(quantity)", "show sum(total)"]
    given["takings by product"] = ["show products, sum(quantity)"]
    chat.say("total takings")
    chat.say("2")
    assert chat.say("takings by product").act == "answer"
    assert "goes against" not in str(chat.conversation.state.taken.best.reading.notes)


def test_the_date_of_a_period_is_remembered_unless_the_message_tells_another(chat, given):
    def either(period):
        return [f"{COUNT} where invoice_date = {period}", (f"{COUNT} where paid_date = {period}", -1.0)]

    given["invoices in 2024"], given["invoices in may 2024"] = either("2024"), either("2024-05")
    given["invoices paid in 2023"] = given["invoices settled in 2023"] = [f"{COUNT} where paid_date = 2023"]
    chat.say("invoices in 2024")
    chat.say("1")
    for message, column in [("in may 2024", "invoice_date"), ("paid in 2023", "paid"), ("settled in 2023", "paid")]:
        chat.say("start over")
        reply = chat.say(f"invoices {message}")
        assert (reply.act, column in reply.meaning) == ("answer", True)


def test_the_column_of_a_value_is_remembered_until_another_is_chosen(given, tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "trips.sqlite")) as connection:
        connection.executescript(
            "CREATE TABLE trips (origin TEXT, goal TEXT, km INT);"
            "INSERT INTO trips VALUES ('Hull', 'York', 1), ('Hull', 'Ely', 2), ('York', 'Hull', 4)"
        )
    given["hull trips"] = [f'show count(trips) where {column} = "Hull"' for column in ("origin", "goal")]
    given["hull km"] = ['show sum(km) where origin = "Hull"']
    with closing(Assistant(db=path, learn=True, encoder=False)) as assistant:
        chat = Chat(assistant.conversation())
        for message in ("hull trips", "goal", "start over"):
            chat.say(message)
        assert chat.say("hull km").fields["table"]["rows"] == [[4]]
        chat.say("that's wrong")
        assert chat.say("yes").fields["table"]["rows"] == [[3]]
        chat.say("start over")
        assert "origin" in chat.say("hull trips").meaning


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ("export that", "/export"),
        ("can you save this as a csv", "/export"),
        ("delete the Paris rows", "only read"),
        ("please update the price of Earl Grey to 5", "only read"),
        ("drop the customers table", "only read"),
    ],
)
def test_a_request_to_write_is_not_read_as_a_query(chat, given, message, text):
    given[message] = [COUNT]
    chat.say(PARIS)
    assert text in chat.say(message).text


@pytest.mark.parametrize(
    "message", ["drop the filter", "remove the price column", "delete that condition", "drop Paris"]
)
def test_taking_from_the_query_is_a_follow_up(chat, given, message):
    given[message] = [COUNT]
    chat.say(PARIS)
    assert chat.say(message).meaning == COUNT


@pytest.mark.parametrize(
    ("column", "setting", "day"),
    [("Date", "ask", "03-02"), ("Date", "dmy", None), ("Paid_On", "dmy", "02-03"), ("Paid_On", "ask", None)],
)
def test_a_date_in_figures_follows_its_column_or_else_the_setting(expenses, given, column, setting, day):
    given["on 3/2/2026"] = [f"show sum(Amount) where {column} = 2026-{each}" for each in ("02-03", "03-02")]
    assert expenses.say(f"/set date_order {setting}").act != "error"
    reply = expenses.say("on 3/2/2026")
    assert (reply.meaning[-5:] if reply.act == "answer" else None) == day


def test_the_same_tests_are_one_option(expenses, given):
    given["some"] = [
        'show sum(Amount) where Category = "travel" and Amount > 5',
        'show avg(Amount) where Amount > 5 and Category = "Travel"',
        'show sum(Amount) where Category = "Meals"',
    ]
    domain, context = expenses.conversation.parser.standalone, expenses.context()
    one, other, _ = (domain.facets(read_selection(each, domain.schema), context) for each in given["some"])
    assert one["filter"] == other["filter"]


@pytest.mark.parametrize("meaning", ["avg of show avg(total)", f'{COUNT} where city != "Paris" and city != "paris"'])
def test_what_nobody_means_is_no_rival(chat, meaning):
    domain = chat.conversation.parser.standalone
    assert not makes_sense(read_selection(meaning, domain.schema), domain.planner)


def test_awkward_names_read_well_and_a_note_is_said_once(expenses):
    first = expenses.say("show sum(Duration_Min) where Is_Bot = 1 and Paid_On = 2026")
    assert first.paraphrase == "the total duration min of expenses where “is bot” is 1 and “paid on” is in 2026"
    expenses.say("start over")
    assert "left out" in first.text and "left out" not in expenses.say("show sum(Amount)").text


def test_a_text_that_is_not_stored_is_told_with_the_nearest(chat):
    assert "No city is stored as “Pariss”. The nearest: “Paris”." in chat.say(f'{COUNT} where city = "Pariss"').text
    assert "stored" not in chat.say(f'{COUNT} where city = "paris"').text


def test_why_speaks_plainly(chat, given):
    given["some"] = [PARIS, (BERLIN, -4.0)]
    chat.say("some")
    assert "fits the wording less well" in chat.conversation.explain()
