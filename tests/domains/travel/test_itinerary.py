import csv
import io
import json
import random
from datetime import date, datetime, timedelta
from itertools import pairwise, permutations

import pytest
from icalendar import Calendar
from msgspec.structs import replace
from rich.console import Console

from assistant import UNITS, Settings, notation
from assistant.interfaces.chat.chat import Chat
from assistant.interfaces.cli.protocol import Server
from assistant.interfaces.terminal.screen import Screen
from assistant.settings import load_settings
from domains.travel import edits
from domains.travel.answers.getaways import getaways, listed
from domains.travel.edits import Position, Visit
from domains.travel.itinerary import Itinerary
from domains.travel.resolution.ordering import shortest_order
from domains.travel.resolution.stop_editing import edited
from domains.travel.trip import Trip
from kb.query.notation import read_notation
from kb.world.globe import km_between
from tests.domains.travel.trips import FRIDAY

NOW = datetime(2027, 3, 10, 10)
TOWNS = ("Paris", "Lyon", "Milan", "Vienna", "Prague", "Berlin", "Madrid", "Zurich", "Brussels")
TOUR = "fly from Boston to London on June 5 at 9pm, 3 nights there, then Paris for 2 nights, then home"


@pytest.fixture
def chat(assistant, tmp_path, monkeypatch):
    (folder := tmp_path / "out").mkdir()
    monkeypatch.chdir(folder)
    return Chat(assistant.conversation(), now=NOW)


def tour(go, returns):
    stops = [go[name] for name in TOWNS[:4]]
    first, *onward = (Trip(origin=a, destination=b, stay=(n, 0)) for n, (a, b) in enumerate(pairwise(stops), 1))
    plan = Itinerary(replace(first, onward=tuple(onward), depart_date=FRIDAY, passengers=3, round_trip=returns))
    plan.schedule()
    return plan.trip()


def stays(trip):
    plan = Itinerary(trip)
    return {stop.place: stop.stay for stop in plan.stops[1 : plan.end]}


@pytest.mark.parametrize("seed", range(20))
def test_an_edit_changes_only_what_it_names(go, seed):
    chance = random.Random(seed)
    trip = tour(go, returns=seed % 2 == 0)
    for _ in range(8):
        wanted = stays(trip)
        one, other = chance.sample(list(wanted), 2)
        new = chance.choice([go[name] for name in TOWNS[1:] if go[name] not in wanted] or [one])
        stay = (chance.randint(1, 5), 0)
        edit = chance.choice(
            [
                edits.Replace(Visit(one), Visit(other)),
                edits.Move(Visit(one), Position("after", Visit(other))),
                edits.Stay(Visit(one), stay),
                edits.Reorder(),
                edits.Drop(Visit(one)) if len(wanted) > 3 else edits.Add(Visit(new, stay=stay)),
            ]
        )
        match edit:
            case edits.Stay():
                wanted[one] = stay
            case edits.Drop():
                del wanted[one]
            case edits.Add():
                wanted[new] = stay
        [(trip, _)] = edited(trip, [edit], go.context)
        assert (stays(trip), trip.problem) == (wanted, None), edit
        assert (trip.origin, trip.depart_date, trip.passengers) == (go["Paris"], FRIDAY, 3)
        assert trip.returns == (seed % 2 == 0)
        for stop, following in pairwise(Itinerary(trip).stops[1:]):
            assert following.day == stop.day + timedelta(stop.stay[0]), edit
        assert read_notation(notation(trip), list(UNITS.values()), go.context.names.things) == trip


@pytest.mark.parametrize("keeps_end", [False, True])
def test_no_order_is_shorter_than_the_best(go, keeps_end):
    places = [go[name] for name in TOWNS[:8]]

    def km(order):
        return sum(km_between(places[a], places[b]) for a, b in pairwise(order))

    every = [(0, *rest) for rest in permutations(range(1, 8)) if not keeps_end or rest[-1] == 7]
    found = shortest_order(places, go.context, keeps_end=keeps_end, by_road=False)
    assert tuple(found) in every and km(found) == pytest.approx(min(map(km, every)))


def test_every_getaway_is_a_town_that_is_held(go):
    assert len(getaways(go.context)) == len(listed())


def test_the_calendar_has_each_ends_zone_and_invents_no_time(chat, tmp_path):
    chat.say(TOUR)
    assert chat.say("put it in my calendar").text.startswith("Wrote ")
    [path] = (tmp_path / "out").iterdir()
    calendar = Calendar.from_ical(path.read_bytes())
    flight, *later = calendar.events
    assert flight.start.isoformat() == "2027-06-05T21:00:00-04:00" and str(flight.end.tzinfo) == "Europe/London"
    assert "estimated" in flight["summary"] and not calendar.get_missing_tzids()
    assert [event.start for event in later] == [date(2027, 6, 8), date(2027, 6, 10)]


def test_no_file_is_replaced(chat, tmp_path):
    chat.say(TOUR)
    (tmp_path / "out" / "trip.ics").write_text("mine")
    assert chat.say("/export trip.ics").act == "error" and (tmp_path / "out" / "trip.ics").read_text() == "mine"
    chat.say("put it in my calendar"), chat.say("put it in my calendar")
    assert len(list((tmp_path / "out").iterdir())) == 3


def test_text_and_csv_have_a_link_for_every_leg(chat, tmp_path):
    chat.say(TOUR), chat.say("how long is the second leg"), chat.say("/export t.csv"), chat.say("/export t.txt")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "out" / "t.csv").read_text("utf-8-sig"))))
    assert [row["date"] for row in rows] == ["2027-06-05", "2027-06-08", "2027-06-10"]
    assert [bool(row["depart"]) for row in rows] == [True, False, False]
    assert all(row["link"] in (tmp_path / "out" / "t.txt").read_text("utf-8") for row in rows)


def test_replays_and_programs_write_nothing(assistant, chat, tmp_path):
    replay, server = Chat(assistant.conversation(), now=NOW, is_live=False), Server(assistant.conversation, NOW)
    for text in (TOUR, "put it in my calendar"):
        replies = replay.say(text), server.reply_to(json.dumps({"text": text}).encode())
    assert all("BEGIN:VEVENT" in reply.fields["export"]["content"] for reply in replies)
    assert not list((tmp_path / "out").iterdir())


def test_a_named_trip_opens_in_a_later_run_with_its_edits(assistant):
    first = Chat(assistant.conversation(), now=NOW, keeps_settings=True)
    first.say(TOUR), first.say("save this as our holiday")
    trip = first.say("make it 4 nights in London").fields["trip"]
    later = assistant.conversation(load_settings(assistant.home, Settings()))
    assert later.say("open our holiday", NOW).fields["trip"] == trip
    assert later.say("go a day later", NOW).fields["trip"]["return_date"] == "2027-06-12"


def test_a_session_sees_only_its_own_saved_trips(assistant):
    server = Server(assistant.conversation, NOW)
    said = (("a", TOUR), ("a", "save this as ours"), ("b", "list my trips"), ("a", "list my trips"))
    replies = [server.reply_to(json.dumps({"session": name, "text": text}).encode()) for name, text in said]
    assert "no saved trips" in replies[2].text and "London" in replies[3].text


def test_two_legs_fit_in_ten_lines_and_their_map_is_drawn_once(chat):
    screen = Screen(console := Console(file=io.StringIO(), width=80, height=50))

    def shown(text):
        start = console.file.tell()
        screen.show(chat.say(text), chat.conversation.state)
        lines = console.file.getvalue()[start:].splitlines()
        words = [line for line in lines if not any("\u2800" <= mark <= "\u28ff" for mark in line)]
        return sum(-(-len(line) // 80) for line in words), len(lines) > len(words)

    lines, has_map = shown("fly from Boston to Denver on Friday, back Sunday")
    assert lines <= 10 and has_map
    assert (shown("back on Monday instead")[1], shown("show me the map")[1]) == (False, True)


def test_a_yes_or_no_choice_is_shown_as_a_question(chat):
    reply = chat.say("do we have a 745 flight from Reno to Boise")
    assert chat.conversation.state.doubt.is_yes_or_no
    Screen(console := Console(file=io.StringIO(), width=80)).show(reply, chat.conversation.state)
    assert console.file.getvalue().startswith("Do you mean")


@pytest.mark.parametrize("is_kept", [True, False])
def test_a_saved_trip_says_whether_it_lasts(assistant, is_kept):
    conversation = assistant.conversation()
    conversation.keeps_settings = is_kept
    conversation.say(TOUR, NOW)
    assert ("for this conversation only" in conversation.say("save this as ours", NOW).text) is not is_kept


@pytest.mark.parametrize("rounds", [3, 9])
def test_a_list_far_past_the_limit_is_refused_for_its_length(say, rounds):
    towns = ", ".join(["Lyon, Paris, Brussels, Hamburg, Berlin, Prague, Vienna, Zagreb"] * rounds)
    assert say(f"drive from Lisbon to Lisbon via {towns}").text.startswith("A trip has at most 20 stops.")
