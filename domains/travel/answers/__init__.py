"""Works out the ways to make a trip. See docs/travel.md."""

from msgspec.structs import replace

from assistant import Answer, Context, Table, counted, sentence
from domains.airways import airways_of
from domains.places import home_of
from domains.travel import saved
from domains.travel.answers import exports
from domains.travel.answers.air import former_airline_notes, offering_routes
from domains.travel.answers.one_end import answer_one_end
from domains.travel.answers.overview import overview
from domains.travel.answers.plan import MOST_VARIANTS, main_legs, plan
from domains.travel.answers.questions import answer_question
from domains.travel.answers.report import report
from domains.travel.edits import OUTINGS, Ask
from domains.travel.trip import EDIT, Trip
from domains.travel.wording import paraphrase, place_name, route, short_day


def answer_trip(trip: Trip, context: Context) -> Answer:
    ask = trip.question
    if ask and ask.about in ("list", "delete", "save", "unreadable"):
        return _about_saved_trips(trip, ask, context)
    if ask and ask.about == "home":
        return _about_home(context)
    if ask and ask.about in OUTINGS:
        from domains.travel.answers.suggestions import outings  # brings in the roads

        return outings(trip, ask, context)
    if trip.problem and trip.problem.slot == EDIT:
        return Answer(f"{trip.problem.message} The trip is as it was.", act="decline", fields={"restates": True})
    if vast := next((it for it in (trip.origin, trip.destination) if it and it.kind == "continent"), None):
        return Answer(
            f"Name a town or a country in {vast.name} and I will work out the way.", [], fields={"journeys": []}
        )
    opening = list(_notices(trip, context))
    planned, is_cut = plan(trip, context)
    opening += [f"I looked at only the first {MOST_VARIANTS} choices of places."] * is_cut
    if not (trip.origin and trip.destination and planned):
        return answer_one_end(trip, context, [sentence(paraphrase(trip, context.settings)), *opening])
    legs = main_legs(planned)
    if ask and ask.about != "open":
        notes = " ".join(filter(None, (trip.problem and trip.problem.message, trip.news)))
        answer = answer_question(trip, ask, planned, context).followed_by(notes)
    else:
        answer = (overview if len(legs) > 1 else report)(trip, planned, opening)
    kept = (f'Changes are saved to "{trip.title}".',) if trip.title and trip.news else ()
    files = exports.files(trip, legs)
    if answer.table and any(answer.table.columns):  # its airlines or departures are the table to export
        del files[".csv"]
    return offering_routes(replace(answer, exports=files, caveats=(*answer.caveats, *kept)), context)


def _notices(trip: Trip, context: Context) -> list[str]:
    said = [trip.problem.message] if trip.problem else []
    if trip.from_home and trip.origin and not trip.news:
        said.append(f"You named no start, so I took your home, {place_name(trip.origin)}.")
    for part in (trip, *trip.onward):
        if part.airlines or part.avoid_airlines:
            said += former_airline_notes(part, airways_of(context))
    return said


def _about_home(context: Context) -> Answer:
    home = home_of(context)
    held = f"I have {place_name(home)} as your home." if home else "I hold no home for you."
    return Answer(f'{held} To set another, say "I live in ...".', act="acknowledge", fields={"restates": True})


def _about_saved_trips(trip: Trip, ask: Ask, context: Context) -> Answer:
    if ask.about == "unreadable":
        return Answer(f'I can no longer read "{ask.name}". It is still in settings.json.', act="decline")
    if ask.about == "delete":
        return Answer(f'Deleted the saved trip "{ask.name}". "Undo" brings it back.', act="acknowledge")
    if ask.about == "save" and trip.problem:
        return Answer(trip.problem.message, act="decline", fields={"restates": True})
    if ask.about == "save":
        until = "" if context.keeps_settings else ", for this conversation only"
        return Answer(f'Saved as "{trip.title}"{until}. Say "open {trip.title}" to come back to it.', act="acknowledge")
    rows = [(name, _outline(saved.opened(name, context))) for name in saved.names(context.settings)]
    if not rows:
        return Answer('You have no saved trips. Plan one, and say "save this as" and a name.', act="acknowledge")
    headline = f"You have {counted(len(rows), 'saved trip')}:"
    text = f"{headline} {'; '.join(f'{name} ({outline})' for name, outline in rows)}."
    values = [{"name": name, "kind": "trip", "id": f"trip:{name}"} for name, _ in rows]
    return Answer(text, values, headline=headline, table=Table(("", ""), rows), fields={"restates": True})


def _outline(trip: Trip | None) -> str:
    if trip is None:
        return "no longer readable"
    day = trip.day
    return f"{route(trip)}, {short_day(day)} {day.year}" if day else route(trip)
