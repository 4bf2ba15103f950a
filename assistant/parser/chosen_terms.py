"""What the user has chosen a standalone domain's open terms to mean, such as "revenue". Each choice is a weight."""

from collections.abc import Iterator, Mapping, Sequence

from assistant.domain import Context
from assistant.parser.model import CHOSEN, Model
from assistant.parser.reading import Reading
from assistant.parser.rules import Noted
from assistant.standalone import Standalone

AGAINST_A_CHOICE = "goes against an earlier choice"
LEADING = 3  # parses
WORTH_REMEMBERING = 0.015  # the probability from which a rival was a real one

_MEANS = " means "


def following_choices(domain: Standalone, parses: list[Noted], context: Context, model: Model) -> list[Noted]:
    """The parses, given the best first, each noted as following an earlier choice or as going against it."""
    noted = list(_as_chosen(domain, parses, context, _choices_in(model.weights)))
    can_be_followed = any(str(note).startswith(CHOSEN) for _, notes in noted for note in notes)
    return noted if can_be_followed else parses  # what was chosen may not fit here, or may have gone


def _as_chosen(domain: Standalone, parses: list[Noted], context: Context, chosen: Mapping[str, str]) -> Iterator[Noted]:
    """A parse that goes against a choice hands its score to the one that follows it, which the search may have lost."""
    for at, (meaning, notes) in enumerate(parses):
        terms = domain.open_terms(meaning, context) if chosen and meaning is not None else {}
        settled = {names[0]: chosen[names[0]] for names in terms if names[0] in chosen}
        against = {names[0]: settled[names[0]] for names, said in terms.items() if settled.get(names[0], said) != said}
        habits = tuple(_feature(*each) for each in settled.items())
        yield Noted(meaning, (*notes, *([AGAINST_A_CHOICE] if against else habits)))
        if against and at < LEADING and (other := domain.with_terms(meaning, against, context)) is not None:
            yield Noted(other, (*notes, *habits))


def choices_made(
    domain: Standalone, before: Sequence[Reading], after: Sequence[Reading], context: Context, model: Model
) -> dict[str, float]:
    """The change of weights for the terms that the user's answers have settled. A choice replaces any before it."""

    def terms_of(readings: Sequence[Reading]) -> list[Mapping[tuple[str, ...], str]]:
        real = (each for each in readings if each.probability >= WORTH_REMEMBERING)
        return [domain.open_terms(each.meaning, context) for each in real if each.domain]

    offered, left, chosen, change = terms_of(before), terms_of(after), _choices_in(model.weights), dict[str, float]()
    for names, said in left[0].items() if left else ():
        had_rivals, has_rivals = (any(it.get(names, said) != said for it in some) for some in (offered, left))
        for name in names if had_rivals and not has_rivals else ():
            if chosen.get(name) != said:
                change |= {_feature(name, said): 1.0} | ({_feature(name, chosen[name]): -1.0} if name in chosen else {})
    return change


def _feature(term: str, meaning: str) -> str:
    return f"{CHOSEN}{term}{_MEANS}{meaning}"


def _choices_in(weights: Mapping[str, float]) -> dict[str, str]:
    made = (name.removeprefix(CHOSEN) for name, weight in weights.items() if name.startswith(CHOSEN) and weight > 0)
    return {term: meaning for term, _, meaning in (each.rpartition(_MEANS) for each in made)}
