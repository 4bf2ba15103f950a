"""When and what to ask beside a standalone domain, whose readings are many and may differ in several parts at once."""

from msgspec.structs import replace

from assistant.dialog.clarification import MAX_OPTIONS, MAX_QUESTIONS, WORTH_OFFERING
from assistant.dialog.doubts import Choose, Confirm, Doubt, Option
from assistant.dialog.message import WHOLE, FacetKey, Ranking
from assistant.domain import Facet
from assistant.parser.reading import Rival, rivals_among
from assistant.parser.standalone import ON_A_GUESS

SURE_ENOUGH = 0.85  # the fitted confidence from which a first reading is taken
SETTLED = 0.8  # the share of what is left, once the user has answered
SURELY_NOT_HELD = 0.6  # the probability from which a message is declined without a question
FAR_FETCHED = 0.001  # the probability below which a reading is no contender
# A question about one part is shorter, so it need settle only this much of what one about the whole would.
NEARLY_AS_GOOD = 0.93


def standalone_move_for(ranking: Ranking) -> Doubt | Ranking | None:
    """A question to put, or the ranking whose best reading is to be taken, or None if there is nothing to take."""
    message, rivals = ranking.message, rivals_among(ranking.readings)
    contenders = [rival for rival in rivals if rival.reading.domain and rival.probability >= FAR_FETCHED]
    is_declined = rivals[0].reading.domain is None
    if (
        not contenders
        or message.questions >= MAX_QUESTIONS
        or (is_declined and rivals[0].probability >= SURELY_NOT_HELD)
    ):
        return None
    is_a_guess = ON_A_GUESS in contenders[0].reading.notes
    if message.is_in_scope or is_a_guess:
        is_sure = (contenders[0].probability >= SETTLED and not is_a_guess) or any(
            key == WHOLE for key, _ in message.agreed
        )
    else:
        is_sure = not is_declined and not message.was_refused and ranking.best.probability >= SURE_ENOUGH
    if is_sure:
        return ranking
    if choice := _most_settling(ranking, contenders, only_whole=is_a_guess):
        return choice
    if message.is_in_scope:
        return ranking
    return Confirm(replace(ranking, best=contenders[0]) if is_declined else ranking)


def _most_settling(ranking: Ranking, contenders: list[Rival], *, only_whole: bool) -> Choose | None:
    """The question after which the likeliest reading that is left is most often the right one."""
    facets = [(rival, ranking.message.facets(rival.reading)) for rival in contenders]

    def options(key: FacetKey) -> list[tuple[Facet, Rival]]:
        found: dict[str, list[tuple[Facet, Rival]]] = {}
        for rival, own in facets:
            if (facet := own.get(key)) and facet.option:
                found.setdefault(facet.option, []).append((facet, rival))
        likely = (some for some in found.values() if sum(rival.probability for _, rival in some) >= WORTH_OFFERING)
        return [some[0] for some in likely][:MAX_OPTIONS]

    def settled(key: FacetKey) -> float:
        return sum(rival.probability for _, rival in options(key)) / (1 if key == WHOLE else NEARLY_AS_GOOD)

    if not (keys := [key for key in facets[0][1] if (key == WHOLE or not only_whole) and len(options(key)) > 1]):
        return None
    offered = options(key := max(keys, key=settled))
    return Choose(ranking, key, offered[0][0].question, tuple(Option(facet, rival.reading) for facet, rival in offered))
