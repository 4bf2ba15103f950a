"""Chooses among the bearers of a name: by fame, fit with the rest of the message, and the user's habit."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from assistant.parser.model import FAVOURED, MISFIT, NAMESAKE_GAP, OUTDONE, REMOTE, Model
from assistant.parser.reading import Reading
from assistant.parser.rules import Feature, summed
from kb.query.terms import substitute

MAX_NAMESAKES = 5
MAX_MISFIT = 0.5  # of that feature, for the bearers that fit best
MUCH_MORE_REMOTE = 0.5
AS_REMOTE = 0.3  # in powers of ten
AS_FAMOUS = 0.5


def variants(parse: Reading, model: Model, floor: float) -> Iterator[Reading]:
    """The parse, and the same with one name at a time taken for another of its bearers."""
    yield parse
    for run, named in parse.names().items():
        for rank, (thing, behind) in enumerate(zip(named.things[1:], named.behind[1:], strict=False)):
            is_favoured = model.weights.get(FAVOURED + thing.key, 0.0) > 0
            if is_favoured or rank < MAX_NAMESAKES:
                notes = ((NAMESAKE_GAP, behind * model.temperature),)  # calibration leaves these odds alone
                if (score := parse.score + model.score(notes)) >= floor or is_favoured:
                    meaning, namesakes = substitute(parse.meaning, named.best, thing), ((run, thing),)
                    yield replace(parse, meaning=meaning, score=score, notes=parse.notes + notes, namesakes=namesakes)


class _Standing(Struct):
    """What a variant is compared by."""

    reading: Reading
    countries: list[tuple[int, ...]]  # of its names' bearers
    gap: float
    remote: float
    misfit: float

    @classmethod
    def of(cls, reading: Reading) -> "_Standing":
        amounts = summed(reading.notes)
        countries = [thing.within[-1:] for thing in reading.bearers().values()]
        return cls(reading, countries, *(amounts.get(each, 0.0) for each in (NAMESAKE_GAP, REMOTE, MISFIT)))


def compared(readings: list[Reading], model: Model) -> list[Reading]:
    """The resolved variants of one parse, with the features that depend on how they stand to each other."""
    standings = list(map(_Standing.of, readings))
    # Where every bearer fits badly, that says nothing about which is meant, nor that a word should be left out.
    least = min([each.misfit for each in standings], default=0.0)
    for reading, own in zip(readings, standings, strict=True):
        notes: list[Feature] = [(MISFIT, MAX_MISFIT - least)] if least > MAX_MISFIT else []
        if outdone := max([_outdone_by(own, rival) for rival in standings]):
            notes.append((OUTDONE, outdone))
        habits = [name for thing in reading.bearers().values() if (name := FAVOURED + thing.key) in model.weights]
        if habits and not _context_says_otherwise(own, standings) and not reading.has("name: qualified"):
            notes += [(habit, model.temperature) for habit in habits]
        if notes:
            reading.notes += tuple(notes)
            reading.score += model.score(notes)
    return readings


def _outdone_by(own: _Standing, rival: _Standing) -> float:
    """Between bearers in different countries, people take the better known unless it is further, or the much nearer."""
    if own.countries == rival.countries or not rival.remote:
        return 0.0
    behind, further = own.gap - rival.gap, own.remote - rival.remote
    if behind < -2 * AS_FAMOUS or further < -AS_REMOTE:
        return 0.0
    return max(0.0, further - AS_REMOTE) + 0.5 * (behind > AS_FAMOUS)


def _context_says_otherwise(own: _Standing, rivals: list[_Standing]) -> bool:
    """Whether a bearer that is at least as well known suits the rest of the message much better."""
    return any(rival.gap <= own.gap and rival.remote < own.remote - MUCH_MORE_REMOTE for rival in rivals)
