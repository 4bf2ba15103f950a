import csv
import io
import json

import pytest
from rich.cells import cell_len
from rich.console import Console

from assistant import Reply, Table
from assistant.interfaces.chat.saving import as_csv
from assistant.interfaces.terminal.completion import completions
from assistant.interfaces.terminal.maps import Mark, draw_map
from assistant.interfaces.terminal.screen import Screen


@pytest.fixture
def shown(chat):
    """What a screen of that width shows for each message or reply in turn."""

    def show(*said, width=80):
        console = Console(file=io.StringIO(), width=width, height=24)
        screen, pages = Screen(console), []
        for each in said:
            with console.capture() as capture:
                screen.show(chat.say(each) if isinstance(each, str) else each, chat.conversation.state)
            pages.append(capture.get())
        return pages

    return show


def test_why_shows_every_step(chat):
    chat.say("what is the population of springfield")
    asked = chat.say("/why").text
    assert "% the population of Springfield, Illinois" in asked and "has namesake" in asked and "SQL" not in asked
    chat.say("illinois")
    answered = chat.say("/why").text
    for part in ("Annotations", "= Springfield, Illinois", "value(population", "SELECT", "GeoNames"):
        assert part in answered
    chat.say("sing me a zorble")
    assert "out of scope" in (declined := chat.say("/why").text) and "GeoNames" not in declined


def test_why_never_passes_off_an_earlier_message_as_the_last(chat):
    def why(*lines):
        return [chat.say(line).text for line in (*lines, "/why")][-1]

    thanked = why("fly from boston to denver tomorrow", "capital of peru", "thanks")
    assert thanked.startswith("Message\n  thanks\n") and "The request before it\n  capital of peru\n" in thanked
    assert "peru" not in why("my last trip").lower()
    assert why("capital of chile", "a" * 3_000) == "The last message could not be read at all."
    assert why("capital of peru").startswith("Message\n  capital of peru\nAnnotations")


def test_an_answer_that_was_undone_is_not_exported(chat, tmp_path):
    for line in ("capital of peru", "capital of chile", "/undo", f"/export {tmp_path / 'a.csv'}", "/undo"):
        chat.say(line)
    assert "Lima" in (tmp_path / "a.csv").read_text("utf-8-sig")
    assert chat.say(f"/export {tmp_path / 'b.csv'}").text == "There is no result to export yet."


@pytest.mark.parametrize("line", ["/set units cubits", "/set colour red", "/set home", "/undo it", "/save", "/export"])
def test_a_wrong_command_changes_nothing(chat, line):
    before, reply = chat.conversation.state, chat.say(line)
    assert reply.act == "error" and "fault of mine" not in reply.text and chat.conversation.state is before


def test_export(chat, tmp_path):
    values = chat.say("which countries are in africa").values
    for name in ("a.csv", "a.json"):
        assert chat.say(f"/export {tmp_path / name}").act == "acknowledge"
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        assert [row["name"] for row in csv.DictReader(file)] == [value["name"] for value in values]
    assert json.loads((tmp_path / "a.json").read_bytes())["values"] == values


@pytest.mark.parametrize("name", ["mine.csv", "no/such/folder.csv", "a.xlsx"])
def test_export_loses_nothing(chat, tmp_path, name):
    (tmp_path / "mine.csv").write_text("mine")
    chat.say("what is the capital of peru")
    assert chat.say(f"/export {tmp_path / name}").act == "error"
    assert [file.read_text() for file in tmp_path.glob("*.*")] == ["mine"]


def test_formulas_stay_text():
    reply = Reply("answer", "", values=[{"name": "=1+1", "lat": -3.5}])
    assert as_csv(reply).splitlines()[1] == "'=1+1,-3.5"


def test_markup_and_escapes_stay_text(shown):
    hostile = "[/b] [red] \x1b[2J"
    table = Table((hostile, hostile), [(hostile, hostile)])
    [page] = shown(Reply("answer", hostile, headline=hostile, table=table, footnote=hostile))
    assert page.count("[/b] [red]") == 6 and "\x1b" not in page


def test_a_long_table_comes_in_pages(shown):
    names = [f"row{number:03}" for number in range(100)]
    pages = shown(
        Reply("answer", "All", headline="All:", table=Table(("",), [(name,) for name in names])), "/more", "/more"
    )
    assert "/more" in pages[0] and len(pages[0].splitlines()) < 24 and "no more" in pages[2]
    assert sorted(word for page in pages for word in page.split() if word.startswith("row")) == names


def test_rows_that_wrap_still_fit_the_screen(shown):
    table = Table(("name", "note"), [("a", "word " * 30)] * 20)
    [page] = shown(Reply("answer", "All", headline="All:", table=table))
    assert len(page.splitlines()) <= 21 and "/more" in page


def test_a_ranking_has_bars_to_scale(shown):
    table = Table(("", "size"), [("a", "30"), ("b", "10")], [30, 10])
    [page] = shown(Reply("answer", "Sizes", headline="Sizes:", table=table))
    assert [line.count("█") for line in page.splitlines()[-2:]] == [30, 10]


def test_the_reading_is_shown_unless_the_answer_says_it(shown):
    said, unsaid = shown("what is the capital of peru", "how many people live in peru")
    assert "Read as" not in said and "Read as: the population of Peru" in unsaid


@pytest.mark.parametrize("width", [24, 40, 80, 120])
def test_nothing_is_wider_than_the_screen(shown, width):
    pages = shown("where is lyon", "tell me about peru", "which countries are in africa", "/help", width=width)
    assert max(cell_len(line) for page in pages for line in page.splitlines()) <= width
    assert ("● Lyon" in pages[0]) == (width >= 40)


def test_a_route_across_the_pacific_goes_the_short_way():
    ends = [Mark("Tokyo", (35.7, 139.7)), Mark("Seattle", (47.6, -122.3))]
    lines = [line.plain for line in draw_map(ends, [[ends[0].point, (50, 179), ends[1].point]], 70, 14)]
    tokyo, seattle = (next(line.index(mark.label) for line in lines if mark.label in line) for mark in ends)
    assert tokyo < 20 and seattle > 50


@pytest.mark.parametrize("point", [(90, 0), (-90, 180), (-27, -109)])
def test_any_point_can_be_mapped(point):
    assert any("● Here" in line.plain for line in draw_map([Mark("Here", point)], [], 60, 10))


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("/wh", "/why"),
        ("/set units i", "/set units imperial"),
        ("fly to buenos ai", "fly to Buenos Aires"),
        ("where is reykj", "where is Reykjavík"),
        ("what is the popul", "what is the population"),
    ],
)
def test_completion(chat, typed, completed):
    first = next(completions(chat, typed))
    assert (typed[: len(typed) + first.start_position] + first.text).startswith(completed)


def test_why_shows_what_a_trip_was_worked_out_from(chat):
    assert "None stands" not in [chat.say(line).text for line in ("fly to denver", "/why")][-1]
    text = [chat.say(line).text for line in ("boston", "friday", "/why")][-1]
    assert "SQL\n  None stands for this meaning." in text and "SELECT" not in text
    assert ", estimated\n" in text and "air, United Airlines: Boston Logan International Airport (iata:BOS) to" in text


def test_a_long_list_is_not_kept_but_can_be_said_again(assistant):
    conversation = assistant.conversation()
    first = conversation.say("list the cities in texas")
    assert len(first.values) > 1_000 and len(conversation.state.reply.values) == 1
    assert conversation.say("say that again").values == first.values
