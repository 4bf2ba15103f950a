"""How a declared form is read and asked about, and mistakes in a declaration."""

import sqlite3
from contextlib import closing
from datetime import date, time

import pytest

from assistant import Assistant, Database, GrammarError, Slot, SlotForm, Source
from assistant.learning.review import exported

NOBU = "book a table at Nobu for 4 on friday at 7pm"


@pytest.mark.parametrize(
    ("messages", "slots"),
    [
        ("reserve us a table for two at The Blue Door tomorrow, indoors", "The Blue Door, 2, 2027-03-11, inside"),
        ("book a table for 2 tonight at 9 at joe's crab shack thanks", "joe's crab shack, 2, 2027-03-10, 21:00"),
        ("make a reservaton at TGI Friday's on the 20th at 6", "TGI Friday's, 2027-03-20, 18:00"),
        ("book a table at 8 at pizza express if possible", "pizza express, 20:00"),
        ("book a table at Nobu tomorrow evening at 8 for 3", "Nobu, 3, 2027-03-11, 20:00"),
        ("book a table / paris", "paris"),
        ("book a table / 7 Seas", "7 Seas"),
        ("book a table / it's called Osteria Francescana", "Osteria Francescana"),
        ("book a table / Nobu for 4 tomorrow / half past eight", "Nobu, 4, 2027-03-11, 20:30"),
        ("book a table at Nobu next friday / 2", "Nobu, 2027-03-19"),
        (f"{NOBU} / no, saturday", "Nobu, 4, 2027-03-13, 19:00"),
        (f"{NOBU} / make it Zuma / make it 6 people", "Zuma, 6, 2027-03-12, 19:00"),
        (f"{NOBU} outside / not outside, inside", "Nobu, 4, 2027-03-12, 19:00, inside"),
        (f"{NOBU} outside / no seating / change the time", "Nobu, 4, 2027-03-12"),
        ("book an outside table at Nobu for 2", "Nobu, 2, outside"),
        (f"{NOBU} / yes / reserve another table for 2", "2"),
        (f"{NOBU} / the outside one", "Nobu, 4, 2027-03-12, 19:00, outside"),
        (f"{NOBU} / not on friday", "Nobu, 4, 19:00"),
        (f"{NOBU} / not friday, saturday", "Nobu, 4, 2027-03-13, 19:00"),
        (f"{NOBU} / not on monday, and for 2", "Nobu, 2, 2027-03-12, 19:00"),
        (f"{NOBU} / make it cheaper / make it romantic / for 4", "Nobu, 4, 2027-03-12, 19:00"),
        ("book a table for 2 / hang on", "2"),
        (f"{NOBU} / for 2 people / undo", "Nobu, 4, 2027-03-12, 19:00"),
    ],
)
def test_slots(tables, talk, messages, slots):
    reply = talk(tables.assistant.conversation(), messages)
    assert reply.question.kind != "choose"
    assert ", ".join(map(str, reply.fields["form"]["slots"].values())) == slots


@pytest.mark.parametrize(
    ("message", "domain"),
    [("population of paris", "geography"), ("what is 6 plus 7", "arithmetic"), ("who painted the scream", None)],
)
def test_a_digression_is_not_taken_for_a_text(tables, talk, message, domain):
    reply = talk(tables.assistant.conversation(), f"book a table / {message}")
    assert (reply.domain, reply.fields["pending"]) == (domain, {"kind": "ask", "slot": "restaurant"})


@pytest.mark.parametrize(
    ("messages", "text"),
    [
        ("2.5", "I need a whole number. For how many?"),
        ("-3", "We seat 12. For how many?"),
        ("skip", "I can't go on without that. For how many?"),
        ("2 / next week", "I need one day. On what day?"),
        ("2 / feb 30", "February has no 30th. On what day?"),
        ("2 / friday / in the evening", "I need an exact time. At what time?"),
        ("2 / friday / 9am", "We open at 11. At what time?"),
        ("for 2 with a river view", "I left aside “river view”. For 2. On what day?"),
    ],
)
def test_what_cannot_be_taken_is_said(tables, talk, messages, text):
    assert talk(tables.assistant.conversation(), f"book a table at Nobu / {messages}").text.startswith(text)


def test_the_other_domains_keep_their_messages(tables, talk):
    assert talk(tables.assistant.conversation(), "book a flight to boston on friday").domain == "travel"
    assert talk(tables.assistant.conversation(), "book a hotel in paris").act == "decline"


@pytest.mark.parametrize("message", ["yes if it's under 100 dollars", "a week", "not on monday"])
def test_a_remark_on_a_form_opens_no_trip(tables, talk, message):
    reply = talk(conversation := tables.assistant.conversation(), f"{NOBU} / {message}")
    assert (reply.act, reply.fields["pending"]) == ("decline", {"kind": "confirm"})
    assert talk(conversation, "book a flight").domain == "travel"


def test_an_edit_that_comes_too_late_is_not_asked_about(tables, talk):
    assert "and I did" in talk(tables.assistant.conversation(), f"{NOBU} / yes / next friday").text


def test_words_that_could_be_taken_for_something_else(talk):
    slots = [Slot("hour", time, said="at {}"), Slot("size", ["small", "large"]), Slot("days", int), Slot("cold", float)]
    with closing(Assistant(domains=[SlotForm("vans", "hire a van", slots)])) as assistant:

        def last(messages):
            return talk(assistant.conversation(), f"hire a van at {messages}")

        assert last("9 / small").fields["form"]["slots"] == {"size": "small"}  # and not the smaller of the two hours
        assert last("9am / large / 2 weeks").question.kind == "confirm"
        assert last("9am / large / 2 days").question.slot == "cold"
        assert [last(f"9am / large / 2 / {it}").fields["form"]["slots"]["cold"] for it in ("-5", "minus 5")] == [-5, -5]


def test_why_shows_the_slots(tables, talk):
    explanation = talk(tables.assistant.conversation(), NOBU).explain()
    assert all(part in explanation for part in ("request “book a table”", "restaurant", "“Nobu”", "Readings"))


def test_it_learns_wording_and_exports_its_own_label(tables, talk):
    with closing(Assistant(domains=[tables.form], learn=True)) as assistant:
        talk(assistant.conversation(), '"grab grub" means book a table')
        assert talk(assistant.conversation(), "grab grub for 2").fields["form"]["slots"] == {"people": 2}
        talk(assistant.conversation(), "book a table at Nobu / 4")
        labels = [
            (line["text"], line["form"], line["slots"]) for line in exported(assistant.memory.log) if "form" in line
        ]
        assert labels == [("book a table at Nobu", "tables", {"restaurant": "Nobu"})]


def test_the_other_types(tmp_path, talk):
    with closing(sqlite3.connect(path := tmp_path / "staff.sqlite")) as connection:
        connection.executescript("""CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT, team TEXT);
            INSERT INTO staff VALUES (1, 'Ada Quillon', 'Sales'), (2, 'Ada Quillon', 'Legal');""")
    data, given = Database("staff", path, Source("Staff", "CC0", "2027")), []
    slots = [
        Slot("payee", data.kind("employee", "staff", name="name", region="team"), said="to {}"),
        Slot("amount", float, said="of {}"),
        Slot("is_urgent", bool, "Is it urgent?", said="a rush"),
        Slot("day", date, needed=False),
        Slot("hour", time, said="at {}"),
    ]
    form = SlotForm("pay", "quote a refund", slots, answer=lambda **slots: str(given.append(slots)), database=data)
    with closing(Assistant(domains=[form])) as assistant:
        conversation = assistant.conversation()
        choice = talk(conversation, "quote a refund of 12.5 to ada quillon").question
        question = talk(conversation, str(1 + ["Legal" in each for each in choice.options].index(True))).question
        assert question.to_json() == {"kind": "confirm", "slot": "is_urgent"}
        assert talk(conversation, "no / at 7").question.options == ("07:00", "19:00")
        assert talk(conversation, "2").act == "answer"
        assert "with a rush" in talk(conversation, "with a rush").paraphrase
    assert given[0].pop("payee").region == "Legal"
    assert given[0] == {"amount": 12.5, "is_urgent": False, "day": None, "hour": time(19)}


async def later():
    pass


@pytest.mark.parametrize(
    ("declare", "complaint"),
    [
        (lambda: Slot("size", dict), "the slot size needs a type"),
        (lambda: Slot("size", int, said="for"), "needs one {} for the value"),
        (lambda: SlotForm("f", "do it", [Slot("a"), Slot("a")]), "each with a name of its own"),
        (lambda: SlotForm("f", "do it", [Slot("a")], action=lambda b: ""), "calls its `action` with a: missing"),
        (lambda: Slot("size", int, said=["for {}"]), "in one text"),
        (lambda: Slot("size", ["small|medium", "medium"]), "“medium” in two of its choices"),
        (lambda: SlotForm("f", ["do it"], []), "in one text"),
        (lambda: SlotForm("f", "do it", [], action=later), "not an async one"),
        (lambda: SlotForm("f", "do it", [], undo=str), "an `undo` but no `action`"),
        (lambda: Assistant(domains=[SlotForm("f", "do (it", [])]), "brackets"),
        (lambda: Assistant(domains=[SlotForm("f", "do it", [Slot("a", said="[at {}")])]), "brackets"),
    ],
)
def test_a_mistake_is_one_line_with_its_place(declare, complaint):
    with pytest.raises(GrammarError, match=rf"^[^\n]*test_slots.py:\d+: [^\n]*{complaint}[^\n]*$"):
        declare()
