"""Places that are described and not named: "the Czech capital", "the capital of Peru", "their biggest city"."""

from collections.abc import Iterator, Sequence

from assistant import TELLTALE, Context, Span, Token, words
from kb.query.spelling import name_key
from kb.world.globe import Place, places_among
from kb.world.places import capital_of, is_area, largest_town

MAX_WORDS = 4  # of an owner's name
_TOWNS = {"capital": capital_of, "capital city": capital_of, "state capital": capital_of}
_TOWNS |= {
    f"{size} {town}": largest_town for size in ("biggest", "largest", "most populous") for town in ("city", "town")
}
_HEADS = words("capital city town")
_ROLES = words("to from via through visit into")
_WISHING = words("see seeing visiting do try add")
_ASKING, _ASKING_FIRST = words("what which how where tell name"), words("is does do are")
_IN_A_DISTANCE = words("is between and")


def described_places(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """Only after a word such as "to": by itself a description is a question."""
    said = [token.word for token in tokens]
    leading = _ROLES | _IN_A_DISTANCE if "far" in said or "between" in said else _ROLES
    if said and _ASKING.isdisjoint(said) and said[0] not in _ASKING_FIRST:
        leading |= _WISHING
    for start in (at + 1 for at, word in enumerate(said) if word in leading and not _HEADS.isdisjoint(said[at:])):
        for head in range(start, min(start + MAX_WORDS + 3, len(said))):
            for phrase, find in _TOWNS.items():
                if " ".join(said[head : (after := head + len(phrase.split()))]) != phrase:
                    continue
                owners = [(said[start:head], after)]
                if said[start:head] in ([], ["the"]) and said[after : after + 1] in (["of"], ["in"]):
                    ends = range(after + 2, min(after + MAX_WORDS + 2, len(said)) + 1)
                    owners = [(said[after + 1 : end], end) for end in ends if "far" not in said]  # geography tells that
                for owner, end in owners:
                    towns = filter(None, (find(context.kb, area) for area in _areas(owner, context)))
                    for town in list(towns)[:2]:
                        yield Span("Described", start, end, town, ((TELLTALE, end - start + 2),))
    yield from _two_capitals(said, context)


def _two_capitals(said: list[str], context: Context) -> Iterator[Span]:
    """Those of the last two countries or states that were spoken of."""
    for at in (at for at, word in enumerate(said) if word == "capitals" and at and said[at + 1 : at + 2] != ["of"]):
        areas = [it for it in places_among(it for it in context.focus if isinstance(it, Place)) if is_area(it)]
        towns = [capital_of(context.kb, area) for area in areas if area.kind == areas[0].kind][:2]
        if len(towns) == 2 and all(towns) and said[at - 1] in ("the", "their", "two", "both", "those"):
            start = at - 1 - (said[at - 1] == "two" and at > 1)
            yield Span("Two", start, at + 1, tuple(towns[::-1]), ((TELLTALE, 2 * (at + 1 - start)),))


def _areas(said: list[str], context: Context) -> list[Place]:
    """Those that the words name or point at. Several are left for the user to choose from."""
    said = [word for word in said[said[:1] == ["the"] :] if word not in ("'s", "real", "actual")]
    is_pointed_at = len(said) == 2 and said[0] in ("that", "this")
    if is_pointed_at or said in ([], ["its"], ["their"]):
        recent = places_among(each for each in context.focus[:5] if isinstance(each, Place) and each.lat is not None)
        around = places_among(it for place in recent for it in (place, *context.names.wholes(place)))
        if is_pointed_at:
            return [area for area in around if said[1] in (area.kind, f"{area.kind}s")][:1]
        return ([it for it in recent if is_area(it)] or [it for it in around if it.kind == "country"])[:1]
    key = name_key(" ".join(said))
    bearers = context.names.look_up([key]).get(key, [])
    areas = [it for it in places_among(each.thing for each in bearers if each.style != "code") if is_area(it)]
    return [area for area in dict.fromkeys(areas) if area.fame > areas[0].fame - 1]
