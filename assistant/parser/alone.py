"""What the conversation and the user's earlier choices do to a standalone domain's parses."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from assistant.domain import Context
from assistant.parser.model import CHOSEN, Model
from assistant.parser.reading import Reading
from assistant.parser.rules import Noted
from assistant.parser.tokens import Token
from assistant.standalone import Standalone

ON_A_GUESS = "rests on a guess"  # such a reading is taken only once the user has seen all of it
AGAINST_A_CHOICE = "goes against an earlier choice"
PRIORS_ALONE = {ON_A_GUESS: 0.0, AGAINST_A_CHOICE: -6.0, f"confidence: {AGAINST_A_CHOICE}": -3.0}
LEADING = 3  # parses
WORTH_REMEMBERING = 0.015  # the probability from which a rival was a real one

_MEANS = " means "


def parses_alone(domain: Standalone, tokens: Sequence[Token], context: Context, model: Model) -> list[Noted]:
    def ranked(within: Context) -> list[Noted]:
        return sorted(domain.parses(tokens, within), key=lambda parse: -model.score(parse[1]))

    parses = ranked(context)
    if context.is_unsettled and context.topics and parses:
        parses = _apart_from_the_guess(parses, ranked(replace(context, topics=())))
    heeding = list(_as_chosen(domain, parses, context, _choices_in(model.weights)))
    can_be_heeded = any(str(note).startswith(CHOSEN) for _, notes in heeding for note in notes)
    return heeding if can_be_heeded else parses  # what was chosen may not fit here, or may have gone


def _apart_from_the_guess(following: list[Noted], fresh: list[Noted]) -> list[Noted]:
    """A message that stands alone is read alone. Any other may follow what was never agreed, or may not."""
    if following[0].meaning is not None and any(each.meaning == following[0].meaning for each in fresh[:LEADING]):
        return fresh
    both = (*following, *(each for each in fresh if each.meaning is not None))
    return [Noted(meaning, (*notes, ON_A_GUESS)) for meaning, notes in both]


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
