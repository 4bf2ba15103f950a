"""The limits of docs/limits.md: past one the refusal is clear, and below them all a message gets its reply."""

import re
import zipfile
from pkgutil import resolve_name

from assistant.conversation import MAX_CHARACTERS, MAX_UNDO
from assistant.english.questions.answers import MAX_LISTED
from assistant.interfaces.chat.transcript import MAX_BYTES
from assistant.interfaces.cli.protocol import MAX_LINE_BYTES, MAX_SESSIONS
from tests.conftest import WEDNESDAY
from tests.kb.world.imports.feeds import write_feed
from tests.support.capped import replies, whichway
from tests.support.paths import ROOT


def filled(piece, start="", end=""):
    return start + piece * ((MAX_CHARACTERS - len(start) - len(end)) // len(piece)) + end


LONG = {
    "one trip 35 times": "from boston to denver " * 35,
    "25 nested relations": "states bordering " * 25 + "texas",
    "70 namesakes": "springfield " * 70,
    "70 listed namesakes": "population of " + "springfield and " * 70 + "portland",
    "nested to the end": filled("states bordering ", end="texas"),
    "nested superlatives": filled("the largest state bordering ", end="texas"),
    "nested negations": filled("countries not bordering ", end="peru"),
    "nested quantifiers": filled("states bordering all ", end="states"),
    "dates": filled("friday march 5 at 5 ", "fly to denver "),
    "brackets": "(" * 999 + "1" + ")" * 999,
    "a long sum": filled("1+", end="1"),
    "a tower of powers": filled("9^", end="9"),
    "a factorial": "999999999 factorial",
    "digits": filled("9"),
    "one word": filled("a"),
    "misspelt names": " ".join(f"spr{a}ngf{b}eld" for a in "abcdefghijkl" for b in "abcdefghijkl"),
}


def test_long_and_deep_messages_get_a_reply_within_the_caps(kb_path):
    *got, last = replies(kb_path, [*LONG.values(), "capital of peru"], "--no-learn")
    got = dict(zip(LONG, got, strict=True))
    assert "Lima" in last["text"]
    assert {name: reply["text"] for name, reply in got.items() if "memory" in reply["text"]} == {}
    assert got["one trip 35 times"]["act"] != "error" != got["70 namesakes"]["act"]
    assert "Maine" in str(got["25 nested relations"]["values"])


PAST_A_LIMIT = {
    filled("states bordering ", end="texas"): "too involved",
    filled("states bordering all ", end="states"): "too much work",
    "the nearest airport to each city in france": "too much work",
    "10 to the power of 400": "300 digits",
    "a" * (MAX_CHARACTERS + 1): "The limit is",
    "a" * MAX_LINE_BYTES: "over the limit",
}


def test_past_a_limit_the_refusal_says_so_within_the_caps(kb_path):
    for reply, cause in zip(replies(kb_path, PAST_A_LIMIT, "--never-ask"), PAST_A_LIMIT.values(), strict=True):
        assert reply["act"] in ("decline", "error") and cause in reply["text"]


def test_a_definition_cannot_make_a_message_many_times_longer(kb_path):
    taught, once, often = replies(kb_path, [f'"qqqq" means "{"from boston to denver " * 10}"', "qqqq", filled("qqqq ")])
    assert (taught["act"], once["act"]) == ("acknowledge", "answer") and "too involved" in often["text"]


def test_a_transcript_over_the_limit_is_refused(tmp_path):
    (path := tmp_path / "long.txt").write_text("> hello\n".ljust(MAX_BYTES + 1))
    done = whichway("replay", path)
    assert done.returncode == 2 and f"{MAX_BYTES:,} bytes" in done.stderr


def test_a_message_over_the_limit_changes_nothing(assistant):
    conversation = assistant.conversation()
    conversation.say("capital of peru", WEDNESDAY)
    before, longest = conversation.state, "capital of chile".ljust(MAX_CHARACTERS)
    reply = conversation.say(f"{longest}?", WEDNESDAY)
    assert (reply.act, conversation.state) == ("error", before) and f"{MAX_CHARACTERS:,}" in reply.text
    assert "Santiago" in conversation.say(longest, WEDNESDAY).text


def test_a_list_over_the_limit_is_declined_but_can_be_counted(say):
    listed, counted = (say(text, never_ask=True) for text in ("list all cities", "how many cities are there"))
    assert listed.act == "decline" and f"{MAX_LISTED:,}" in listed.text
    assert counted.values[0]["number"] > MAX_LISTED


def test_a_question_that_runs_out_of_time_is_declined(say, monkeypatch):
    monkeypatch.setattr("kb.query.store.QUERY_SECONDS", 0)
    reply = say("the farthest city from london", never_ask=True)
    assert reply.act == "decline" and "too much work" in reply.text


def test_undo_goes_back_as_far_as_its_limit(assistant):
    conversation = assistant.conversation()
    for number in range(MAX_UNDO + 5):
        conversation.say(f"{number} + 1", WEDNESDAY)
    undone = [conversation.undo().text for _ in range(MAX_UNDO + 1)]
    assert undone == ["Undone."] * MAX_UNDO + ["There is nothing to undo."]


def test_twice_the_open_conversations_fit_in_memory(kb_path):
    got = replies(kb_path, ["population of springfield"] * (2 * MAX_SESSIONS), "--no-learn")
    assert [reply["act"] for reply in got] == ["clarify"] * (2 * MAX_SESSIONS)


def test_a_zip_that_unpacks_to_far_more_is_refused_unread(tmp_path):
    feed = write_feed(tmp_path / "feed.zip", stop_times=None)
    with zipfile.ZipFile(feed, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("stop_times.txt", b"\n" * 30_000_000)
    done = whichway("kb", "import", "gtfs", feed)
    assert done.returncode == 2 and "unpacks to more than the limit" in done.stderr


# The constant behind each row of the page. The row's first figure must be its value.
CONSTANTS = {
    "a message": "assistant.conversation.MAX_CHARACTERS",
    "loose wording": "assistant.parser.evidence.MAX_WORDS",
    "a learned form": "assistant.forms.tagger.MAX_WORDS",
    "another language": "assistant.parser.induced.search.MAX_WORDS",
    "the queries for one message": "kb.query.store.QUERY_SECONDS",
    "a list": "assistant.english.questions.answers.MAX_LISTED",
    'a question about "each"': "kb.query.evaluator.MAX_GROUPS",
    '"the farthest ... from each"': "domains.geography.nearness.MAX_CENTRES",
    "a number": "assistant.english.annotators.numbers.MAX_DIGITS",
    "the result of a sum": "domains.arithmetic.MAX_DIGITS",
    "brackets in a sum": "domains.arithmetic.phrases.MAX_DEPTH",
    "a trip": "domains.travel.itinerary.MAX_STOPS",
    "the best order of a trip": "domains.travel.resolution.ordering.MAX_ORDERED",
    "a taught phrase": "assistant.learning.induction.MAX_SAID",
    "its meaning": "assistant.learning.induction.MAX_MEANT",
    "undo": "assistant.conversation.MAX_UNDO",
    "`/save`": "assistant.interfaces.chat.state.MAX_HISTORY",
    "an example file": "assistant.learning.examples.MAX_BYTES",
    "a JSON request or piped line": "assistant.interfaces.cli.protocol.MAX_LINE_BYTES",
    "open JSON sessions": "assistant.interfaces.cli.protocol.MAX_SESSIONS",
    "a database": "domains.database.survey.MAX_TABLES",
    "a question": "domains.database.domain.MAX_WORDS",
    "an answer": "domains.database.running.ANSWER_SECONDS",
    "a reply": "domains.database.answers.MAX_ROWS",
    "the index of values": "domains.database.survey.MAX_VALUES",
    "a CSV file": "domains.database.sheets.layout.MAX_COLUMNS",
}


def test_the_page_gives_the_figures_of_the_code():
    rows = re.findall(r"^\| (.+?) \| ([\d,]+)", (ROOT / "docs/limits.md").read_text("utf-8"), re.MULTILINE)
    stated = {what: int(figure.replace(",", "")) for what, figure in rows}
    assert stated == {what: resolve_name(constant) for what, constant in CONSTANTS.items()}
