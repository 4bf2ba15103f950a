"""The phrases of a travel request. Each fills some slots; the bag picks those that go together.

A place, day or time may also stand bare in any role. The model then judges by the words around it.
"""

from assistant import Annotator
from domains.travel.phrases import pasted
from domains.travel.phrases.airlines import AIRLINES, afterthoughts
from domains.travel.phrases.amendments import AMENDMENTS, amendments
from domains.travel.phrases.described import described_places
from domains.travel.phrases.durations import DURATIONS
from domains.travel.phrases.editing import EDITING
from domains.travel.phrases.known_stops import known_stops
from domains.travel.phrases.outings import IDEAS
from domains.travel.phrases.party import PARTY
from domains.travel.phrases.people import PEOPLE, people
from domains.travel.phrases.places import PLACES, user_places
from domains.travel.phrases.pointing import POINTING, pointed_at, ways_pointed_at
from domains.travel.phrases.prices import PRICES, sums_worked_out
from domains.travel.phrases.questions import ASKING
from domains.travel.phrases.refusals import REFUSALS, objections
from domains.travel.phrases.reshaping import RESHAPING
from domains.travel.phrases.saving import SAVING, trip_names
from domains.travel.phrases.second_thoughts import SECOND_THOUGHTS
from domains.travel.phrases.shifts import SHIFTS, odd_lengths
from domains.travel.phrases.stations import STATIONS
from domains.travel.phrases.stays import STAYS
from domains.travel.phrases.stops import STOPS, pauses
from domains.travel.phrases.times import TIMES
from domains.travel.phrases.ways import WAYS

RULES = [
    *(*PLACES, *TIMES, *WAYS, *AIRLINES, *PARTY, *PEOPLE, *REFUSALS, *SECOND_THOUGHTS, *STOPS, *EDITING, *ASKING),
    *(*DURATIONS, *IDEAS, *SAVING, *AMENDMENTS, *SHIFTS, *STAYS, *POINTING, *RESHAPING, *PRICES, *pasted.PASTED),
]

ANNOTATORS = [
    Annotator(("OwnPlace", "Label"), user_places),
    Annotator(("Objection", "Complaint"), objections),
    Annotator(("SavedTrip", "TripName"), trip_names),
    Annotator(("KnownStop", "Suggested"), known_stops),
    Annotator(("Comma", "NoPause", "InATrip"), pauses),
    Annotator(("Described", "Two"), described_places),
    Annotator(("ThatPlace", "Described"), pointed_at),
    Annotator(("ThatSum",), sums_worked_out),
    Annotator(("ThatWay",), ways_pointed_at),
    Annotator(("OrElse",), afterthoughts),
    Annotator(("People", "Hosts", "Heads", "Tally", "Doubling", "In", "Out"), people),
    Annotator(("Amendment",), amendments),
    Annotator(("OddLength",), odd_lengths),
    STATIONS,
    *pasted.ANNOTATORS,
]
