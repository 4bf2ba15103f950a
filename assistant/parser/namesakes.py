"""Chooses among the bearers of a name: by fame, fit with the rest of the message, and the user's habit."""

from collections.abc import Iterator

from msgspec.structs import replace

from assistant.parser.model import FAVOURED, MISFIT, NAMESAKE_GAP, OUTDONE, REMOTE, Model
from assistant.parser.reading import Reading
from assistant.parser.rules import Feature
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


def compared(readings: list[Reading], model: Model) -> list[Reading]:
    """The resolved variants of one parse, with the features that depend on how they stand to each other."""
    # Where every bearer fits badly, that says nothing about which is meant, nor that a word should be left out.
    least = min((_amount(reading, MISFIT) for reading in readings), default=0.0)
    for reading in readings:
        notes: list[Feature] = [(MISFIT, MAX_MISFIT - least)] if least > MAX_MISFIT else []
        if outdone := max(_outdone_by(reading, rival) for rival in readings):
            notes.append((OUTDONE, outdone))
        bearers = reading.bearers()
        habits = [name for thing in bearers.values() if (name := FAVOURED + thing.key) in model.weights]
        if habits and not _context_says_otherwise(reading, readings) and not reading.has("name: qualified"):
            notes += [(habit, model.temperature) for habit in habits]
        if notes:
            reading.notes += tuple(notes)
            reading.score += model.score(notes)
    return readings


def _outdone_by(reading: Reading, rival: Reading) -> float:
    """Between bearers in different countries, people take the better known unless it is further, or the much nearer."""
    if reading.namesakes == rival.namesakes or not _amount(rival, REMOTE):
        return 0.0
    pairs = zip(reading.bearers().values(), rival.bearers().values(), strict=True)
    if all(one.within[-1:] == other.within[-1:] for one, other in pairs):
        return 0.0
    behind, further = (_amount(reading, each) - _amount(rival, each) for each in (NAMESAKE_GAP, REMOTE))
    if behind < -2 * AS_FAMOUS or further < -AS_REMOTE:
        return 0.0
    return max(0.0, further - AS_REMOTE) + 0.5 * (behind > AS_FAMOUS)


def _context_says_otherwise(reading: Reading, rivals: list[Reading]) -> bool:
    """Whether a bearer that is at least as well known suits the rest of the message much better."""
    gap, bound = _amount(reading, NAMESAKE_GAP), _amount(reading, REMOTE) - MUCH_MORE_REMOTE
    return any(_amount(rival, NAMESAKE_GAP) <= gap and _amount(rival, REMOTE) < bound for rival in rivals)


def _amount(reading: Reading, feature: str) -> float:
    return sum(note[1] for note in reading.notes if note[0] == feature and not isinstance(note, str))
