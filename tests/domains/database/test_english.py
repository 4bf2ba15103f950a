"""Questions in English, read by the shipped network."""

import json
import sqlite3
from contextlib import ExitStack, closing
from datetime import datetime

import pytest

from assistant import Assistant
from domains.database.domain import MAX_WORDS
from domains.database.reader.linking import MAX_NODES
from domains.database.training.examples import examples_by_database, is_held_out
from tests.support.paths import ROOT

EXAMPLES = sorted((ROOT / "domains/examples/databases").glob("*.jsonl"))
NOW = datetime(2026, 3, 18, 10)


@pytest.fixture
def open_db(encoder):
    with ExitStack() as stack:
        yield lambda db="sample", **more: stack.enter_context(closing(Assistant(db=db, **{"encoder": encoder, **more})))


def made(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"PRAGMA synchronous = OFF; BEGIN; {script}; COMMIT")
    return path


def rows(reply):
    return {frozenset(map(str, row)) for row in reply.to_json().get("table", {}).get("rows", [["no table"]])}


@pytest.mark.parametrize(("with_encoder", "floor"), [(True, 0.7), (False, 0.55)])
def test_accuracy_on_databases_that_training_held_out(request, tmp_path, with_encoder, floor):
    encoder, marks = with_encoder and request.getfixturevalue("encoder"), []
    for name, (first, *examples) in examples_by_database(EXAMPLES).items():
        if is_held_out(name):
            with closing(Assistant(db=made(tmp_path / name, first["script"]), encoder=encoder)) as assistant:
                for turn in (example.get("turns", [example])[0] for example in examples[::3]):
                    if "meaning" in turn:
                        meant = assistant.domains[0].written(assistant.read_meaning(turn["meaning"], "database"))
                        said = (assistant.conversation(never_ask=True).say(it, NOW) for it in (turn["text"], meant))
                        marks.append(rows(next(said)) == rows(next(said)))
    assert len(marks) > 100
    assert sum(marks) / len(marks) > floor


def test_a_follow_up_keeps_what_it_does_not_change(open_db):
    talk = open_db().conversation(never_ask=True)
    talk.say("how many invoices were paid by card", NOW)
    talk.say("only customers in Germany", NOW)
    meaning = talk.say("and France?", NOW).meaning
    assert meaning.startswith("show count(invoices) where")
    assert ("France" in meaning, "Germany" in meaning, "payment_method" in meaning) == (True, False, True)


def test_a_misspelt_value_is_found(open_db):
    assert 'customers.country = "Germany"' in open_db().conversation(never_ask=True).say("customers in germnay").meaning


def test_a_value_that_is_not_stored_gives_no_other_ones_rows(open_db):
    reply = open_db().conversation().say("which customers are in Paraguay").to_json()
    assert "Paraguay" in reply["meaning"]
    assert not reply.get("table", {}).get("rows")


@pytest.mark.parametrize("text", ["what's the weather like", "how many penguins are there", "tell me a joke"])
def test_what_the_database_lacks_is_declined(open_db, text):
    assert open_db().conversation().say(text).act == "decline"


def test_the_suggested_questions_are_understood(open_db):
    assistant = open_db()
    for text in assistant.domains[0].overview.suggestions():
        assert assistant.conversation(never_ask=True).say(text).to_json()["table"]["rows"], text


def test_a_choice_is_remembered(open_db, tmp_path):
    script = """
    CREATE TABLE orders (id INTEGER PRIMARY KEY, billing_city TEXT, shipping_city TEXT, total REAL);
    INSERT INTO orders VALUES (1, 'Oslo', 'Rome', 5), (2, 'Oslo', 'Bern', 7), (3, 'Rome', 'Oslo', 9)
    """
    assistant = open_db(made(tmp_path / "orders.sqlite", script), learn=True)
    talk = assistant.conversation()
    options = talk.say("number of orders by city").to_json()["question"]["options"]
    chosen = talk.say(str(next(at for at, each in enumerate(options, 1) if at > 1 and " city" in each)))
    again = assistant.conversation().say("number of orders by city")
    assert (again.act, again.meaning) == ("answer", chosen.meaning)


def test_why_shows_the_words_that_each_part_came_from(open_db):
    explanation = open_db().conversation(never_ask=True).say("emails of customers in Spain").explain()
    assert "“emails” = customers.email" in explanation
    assert '“Spain” = "Spain"' in explanation


def test_a_schema_larger_than_the_network_is_shown(open_db, tmp_path):
    script = "".join(f"CREATE TABLE log{at} (id INTEGER PRIMARY KEY, level TEXT, size INT);" for at in range(MAX_NODES))
    script += "CREATE TABLE zebras (id INTEGER PRIMARY KEY, name TEXT, weight REAL);"
    script += "INSERT INTO zebras VALUES (1, 'Stripe', 310), (2, 'Dash', 280)"
    talk = open_db(made(tmp_path / "zoo.sqlite", script)).conversation(never_ask=True)
    assert talk.say("what is the average weight of the zebras").to_json()["table"]["rows"] == [[295]]


@pytest.mark.parametrize("text", ["?", "'; DROP TABLE customers; --", "日本の顧客", "top 1e99 products", "\x00 -5 % ("])
def test_odd_input_gets_a_reply(text):
    with closing(Assistant(db="sample", encoder=False)) as assistant:
        talk = assistant.conversation(never_ask=True)
        assert json.dumps(talk.say(text).to_json()["text"])
        assert talk.say("show count(customers)").to_json()["table"]["rows"] == [[20]]


def test_a_message_past_the_limit_is_refused():
    with closing(Assistant(db="sample", encoder=False)) as assistant:
        reply = assistant.conversation().say("customers " * (MAX_WORDS + 1))
    assert (reply.act, f"{MAX_WORDS} words" in reply.text) == ("decline", True)
