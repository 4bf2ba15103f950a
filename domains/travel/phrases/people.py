"""A party that is told person by person, as "me, him and my sister" is, and those who join it or leave it."""

from collections.abc import Callable, Iterator, Sequence

from assistant import UNLIKELY, Context, Noted, Span, Token, fill, rule, words
from domains.scoring import plainly
from domains.travel.phrases.head_count import People, groups, number_at
from domains.travel.phrases.party import MAX_PASSENGERS, TRAVELLERS
from domains.travel.phrases.people_words import RELATIONS
from domains.travel.request import Companions

_AFTER_A_TALLY = words("now again then please pls thanks total too so after")
_BEFORE_NO_COUNT = words("at by the on until till after before around about from this which day morning afternoon")

# What may stand between somebody and what they do: "has now decided to", "is no longer able to".
HELPING = "[is|are|am|has|have|'s|will|would] [now|also|just|both|all|kindly]"
MEANING_TO = (
    "[(want*|like|decided|agreed|offered|asked|volunteered|demanding|going|needs|has) to"
    "|decided (he|she) is|insist* on] [be]"
)
GOING = "(come*|go*|travel*|fly*|ride*)"
TAGGING_ALONG = (
    f"({GOING} (too|as well|also|along|after all|with (me|us|him|her)) [with (me|us)]"
    "|(tag*|tagging) (along|on)|want* (in|to come)"
    "|(want*|need*) a (ride|lift)|invited (himself|herself|themselves)|keep me company|sign* up|said yes)"
)
DROPPING_OUT = (
    "((drop*|back*|pull*|chicken*|opt*) out|(cry|cried|cries) off|bail*|flake*|withdrew|withdrawn"
    f"|not {GOING} (anymore|any more|after all)|no longer [able to] ({GOING}|join*))"
)
BOOKING = "(it|[the|my|our] (booking|trip|list|request|reservation|flight|train|bus|crossing|ferry))"


def people(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """Besides $People and $Hosts, numbers with no noun: a $Tally ends its clause, and $Heads follows talk of a party.

    $In and $Out end their clause too, as in "Ann is in" and not in "Ann is in Leeds".
    """
    found = list(groups(tokens, context.text))
    for each in (each for each in found if each.heads < MAX_PASSENGERS):
        yield Span("Hosts" if each.are_hosts else "People", each.start, each.end, each)
    has_a_party = getattr(context.previous.get("travel"), "passengers", None)
    for at, token in enumerate(tokens):
        ends_a_clause = at + 1 == len(tokens) or tokens[at + 1].pause or tokens[at + 1].word in _AFTER_A_TALLY
        if ends_a_clause and token.word in ("in", "out"):
            yield Span(token.word.title(), at, at + 1, ())
        if has_a_party and context.topic == "travel" and token.word in ("double", "twice"):
            yield Span("Doubling", at, at + 1, ())
        is_of_another_kind = at and not token.pause and tokens[at - 1].word in _BEFORE_NO_COUNT
        is_of_another_kind = is_of_another_kind and not (at > 1 and tokens[at - 2].word in ("up", "down"))
        if is_of_another_kind or not (number := number_at(tokens, at)) or _is_in_a_sum(tokens, at):
            continue
        if ends_a_clause:
            yield Span("Tally", at, at + 1, number)
        if has_a_party and not any(each.start <= at < each.end for each in found):
            yield Span("Heads", at, at + 1, number)


def _is_in_a_sum(tokens: Sequence[Token], at: int) -> bool:
    return at > 1 and tokens[at - 1].word in ("+", "plus", "minus") and tokens[at - 2].word[0].isdigit()


def _party(some: People) -> Noted | None:
    """With the speaker among them, or told as an organiser tells it: "twenty pupils and two staff"."""
    if some.are_more and not some.has_the_speaker:
        return None
    if some.are_more and some.parts > 1:  # "us and the twins"
        return plainly(fill(passengers=Companions(some.heads - 2, are_new=True, besides=2)), 2.0 * some.parts)
    if some.has_the_speaker:
        worth = 2.0 * some.parts if some.parts > 1 else 2.0 * some.is_counted
    elif some.is_guessed and some.is_counted:
        worth = 1.0 + some.parts
    elif some.is_guessed or (some.parts == 1 and some.are_relations):
        worth = 0
    else:
        worth = 0.5 if some.are_relations else 2.0 * some.parts if some.is_counted else 2.0 * (some.parts > 1)
    if worth:
        return plainly(fill(passengers=some.heads), worth - some.is_guessed)
    is_a_party = some.heads > 1 and not (some.is_guessed or some.has_the_speaker)  # "my parents fly to Rome"
    return Noted(fill(passengers=some.heads), (UNLIKELY,)) if is_a_party else None


def _besides(some: People, worth: float = 0, *, are_new: bool = False) -> Noted | None:
    if some.has_the_speaker or (some.is_guessed and not some.are_relations):
        return None
    return plainly(fill(passengers=Companions(some.heads, are_new)), 0 if some.is_guessed else worth)


def _brought(some: People, *, are_new: bool = False) -> Noted | None:
    return _besides(some, 1 + 2 * some.parts if some.parts > 1 or some.is_counted else 1, are_new=are_new)


def _changing(sign: int, worth: float = 4) -> Callable[..., Noted | None]:
    """Where nobody is named, it is one."""

    def meaning(some: People | float | None = None) -> Noted | None:
        if isinstance(some, People) and some.has_the_speaker and some.parts > 1:
            return None
        count = some.heads if isinstance(some, People) else some or 1
        fits = count in range(1, MAX_PASSENGERS)
        return plainly(fill(passengers=Companions(sign * int(count), are_new=True)), worth) if fits else None

    return meaning


def _joining_so_many(some: People, party: People) -> Noted | None:
    is_told = party.has_the_speaker and (party.is_counted or party.parts > 1) and not some.has_the_speaker
    return plainly(fill(passengers=some.heads + party.heads), 13) if is_told else None


def _multiplied(factor: float) -> Noted | None:
    return plainly(fill(passengers=Companions(0, are_new=True, factor=factor)), 7)


def _somebody_else(some: People) -> People | None:
    return None if some.has_the_speaker and not some.is_counted else some


def _surely_somebody(some: People) -> People | None:
    return None if some.is_guessed and not some.are_relations else _somebody_else(some)


PEOPLE = [
    rule("Phrase", "[for] $People", _party, name="a listed party"),
    rule(
        "Phrase",
        "$People",
        lambda some: _besides(some, some.parts) if some.are_relations and (some.is_counted or some.parts > 1) else None,
        name="others",
    ),
    rule(
        "Phrase",
        "(with|w|and|plus|take*|(accompanied|attended|joined) by) $People "
        "| (have|has) $People (with (me|him|her)|along)",
        _brought,
        name="one other",
    ),
    rule("Phrase", "bring* [along] $People", lambda some: _brought(some, are_new=True), name="brings"),
    rule("Phrase", f"(see*|visit*|meet*) (my|our) [$Number] ({'*|'.join(sorted(RELATIONS))}*)", (), name="not going"),
    rule("Phrase", "$Hosts", (), name="a host", unlikely=True),
    # A name or an unknown noun is taken for a person only where the verb calls for one.
    rule("Somebody", "$People", _somebody_else),
    rule("Somebody", "$Heads [more|of (us|them)]"),
    rule("Somebody", "$People (from|in) (sales|presales|marketing|finance|legal|accounts|hr|work)", _somebody_else),
    rule("Known", "$People", _surely_somebody),
    rule("Phrase", "$People", lambda some: _changing(1)(some) if some.are_more else None, name="so many more"),
    rule(
        "Phrase",
        f"$People {HELPING} {MEANING_TO} ({GOING} [along] with|join*|(tag*|tagging) along with) $People",
        _joining_so_many,
        name="joins so many",
    ),
    rule("Phrase", f"$Known {HELPING} (take*|bring*|escort*) (me|us)", _brought, name="takes me"),
    rule(
        "Phrase",
        f"$Known {HELPING} drive* (me|us)",
        lambda some: plainly(fill(passengers=Companions(some.heads), mode="car"), 5),
        name="drives me",
    ),
    rule(
        "Phrase",
        f"(just|only) $People [(is|are|will be) {GOING}|{GOING}]",
        lambda some: None if some.is_guessed or some.are_more else plainly(fill(passengers=some.heads), 3),
        name="only they",
    ),
    rule(
        "Phrase",
        f"(everyone|everybody) else {HELPING} {DROPPING_OUT} | (nobody|no one) else [is] {GOING} "
        f"| (everyone|everybody) {HELPING} ({DROPPING_OUT}|cancel*) (except|but|apart from) me",
        plainly(fill(passengers=1), 6),
        name="nobody else",
    ),
    rule(
        "Phrase",
        f"$Somebody {HELPING} (replace*|(stand*|fill*) in for|{GOING} (instead|in place) of) $Somebody",
        lambda *_: plainly(fill(passengers=Companions(0, are_new=True)), 6),
        name="stands in",
    ),
    rule(
        "Phrase",
        f"$Somebody {HELPING} {MEANING_TO} "
        f"({TAGGING_ALONG}|(join*|accompany*) [me|us|him|her|in]|also [together] {GOING}|{GOING} now|is taking me)",
        _changing(1, 5),
        name="joins",
    ),
    rule(
        "Phrase",
        f"i [am|will] [be] {GOING} (too|as well|also|along|with [him|her|them]) | (add|count|include) me [in]",
        plainly(fill(passengers=Companions(1, are_new=True, is_the_speaker=True)), 5),
        name="i join",
    ),
    rule(
        "Phrase",
        "$Doubling (that|it|the (number|numbers|party|group)|as many) "
        "| each [of us] [is|are|will] (bring*|take*) (a|one) (friend|guest|partner|plus one)",
        lambda _: _multiplied(2),
        name="twice as many",
    ),
    rule(
        "Phrase",
        f"half [of] (them|us|the (group|party|team|class)) {HELPING} {DROPPING_OUT}",
        _multiplied(0.5),
        name="half as many",
    ),
    rule("Phrase", "(gone|go*|is|are) up by $Heads", _changing(1, 5), name="up by"),
    rule("Phrase", "(gone|go*|is|are) down by $Heads", _changing(-1, 5), name="down by"),
    rule(
        "Phrase",
        "(and|n) $InATrip $Known",
        lambda _, some: _besides(some, 2, are_new=True),
        name="and they too",
    ),
    rule("Phrase", "$Somebody can [come|go|make it] after all", _changing(1, 7), name="can after all"),
    rule("Phrase", "not $Known", _changing(-1, 1), name="not them"),
    rule(
        "Phrase",
        "one [ticket|seat] for $People and (one|another) for $People",
        lambda some, more: plainly(fill(passengers=some.heads + more.heads), 6),
        name="one each",
    ),
    rule("Phrase", TAGGING_ALONG, _changing(1, 1), name="somebody joins"),
    rule("Phrase", DROPPING_OUT, _changing(-1, 1), name="somebody drops out"),
    rule(
        "Phrase",
        f"(add*|include) $Known [in|too] | count $Somebody (in|too) "
        f"| (add|book|get) (a|another|an extra) (seat|ticket|place) for $Somebody "
        f"| (add*|another) ($Number|a|an) [more|extra] {TRAVELLERS} | (another|an extra) {TRAVELLERS} "
        f"| $Number (more|extra|additional) {TRAVELLERS} | (add|count) (him|her) [in] "
        f"| $Somebody to (add|be added) | make room for $Somebody | (put|add|chuck) $Somebody (on|to) {BOOKING} "
        "| (give*|giving|offer*) $Somebody a (ride|lift) | (squeeze|fit) in $Somebody | gain* $Heads",
        _changing(1),
        name="add so many",
    ),
    rule(
        "Phrase",
        "$Heads (more|extra) | (plus|+|add|another|up) $Heads | (plus|+) $Tally "
        "| (plus|+) $Known | $Known (is|are|'s|will be) coming | $Known (too|as well|would come)",
        _changing(1, 2),
        name="one more",
    ),
    rule(
        "Phrase",
        "$Somebody [is|are|'s] back $In | $Somebody (is|are|'s) $In",
        lambda some, _: _changing(1)(some),
        name="is in",
    ),
    rule("Phrase", "$Somebody (is|are|'s) $Out", lambda some, _: _changing(-1)(some), name="is out"),
    rule(
        "Phrase",
        f"$Somebody {HELPING} ({DROPPING_OUT}|"
        "([can|will|does|do] not|unable to) [be] [able to] (come*|make it|join* [us])"
        "|stay* ([at] home|behind|put)|falls off"
        f"|dropped|quit|decided (not to {GOING}|to stay [at] (home|behind)|against it))",
        _changing(-1, 6),
        name="drops out",
    ),
    rule(
        "Phrase",
        f"count $Somebody out | (take|cross|strike|remove|drop) $Somebody (off|from) {BOOKING} "
        f"| (i|we) [am|are|will] not [be] {GOING} myself | count me out",
        _changing(-1, 6),
        name="struck off",
    ),
    rule(
        "Phrase",
        "(minus|down|less|lost|remove|drop|scrub|subtract|take (off|away)) ($Heads|$Known) "
        "| $Heads (less|fewer|down) "
        f"| (take|knock) ($Heads|$Known|her) off | without $Known | $Number (less|fewer) {TRAVELLERS} "
        f"| ($Known|$Heads) {HELPING} (cancel*|[can|will] not (go|going))",
        _changing(-1, 3),
        name="one fewer",
    ),
]
