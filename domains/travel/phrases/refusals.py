"""What a traveller rules out, with a "not" or with a complaint, and what they stop insisting on."""

from collections.abc import Iterator, Sequence
from typing import Any

from assistant import Context, Fill, Span, Token, fill, rule, words
from domains.scoring import plainly
from domains.travel.phrases.common import FINE, NOT, filling
from domains.travel.request import Cabin

MAX_BRIDGE = 6  # words between an objection and what it is to
SHUNNED = {"tolls": "toll* [road*]", "highways": "highway*|motorway*|freeway*", "night flights": "red eye*|redeye*"}

_DENIALS = words("not never no neither nor without avoid avoiding except excluding skip")
_DISLIKES = words(
    """
    hate hates hated dislike dislikes detest loathe despise refuse refuses boycott boycotting scared afraid terrified
    frightened nervous anxious fear fears phobia sick tired fed done enough burned burnt banned
    """
)
_FAULTS = words(
    """
    sucks suck sucked stinks awful terrible horrible horrendous dreadful lousy bad worst worse nightmare disaster
    garbage trash rubbish crap crappy joke useless unreliable rude expensive pricey overpriced slow uncomfortable
    cramped lost loses stranded cancelled canceled cancels bumped scares terrifies frightens sick nauseous exhausting
    impossible strike striking broke broken sold
    """
)
_EXCESSES = words("far long much dear late early tiring dangerous risky crowded")  # after "too"
# What may stand between. None of these is a name or means anything for a trip.
_BEFORE = words(
    """
    a an the any my of with on by in at to from for up it really ever even more want wanna like take taking use using
    go going get be do book booking fly flying travel traveling travelling ride riding stand connecting connect
    stopping stop via through leave leaving interested keen fan big experience experiences time times trip
    """
)
_AFTER = words(
    """
    is are was were has have had been gets always way far much too so very really just such a an the absolutely totally
    pretty kind of makes me us on not and but it they flight last time once
    """
)
_SIGNS = _DENIALS | _DISLIKES | _FAULTS | _EXCESSES | {"had", "off"}
_TWISTS = words("not never")  # "not bad" is no complaint


def objections(tokens: Sequence[Token], context: Context) -> Iterator[Span]:
    """An $Objection comes before what it is to: "scared of". A $Complaint comes after: "is too slow"."""
    said = [token.word for token in tokens]
    for at, word in enumerate(said):
        if word not in _SIGNS:
            continue
        is_an_idiom = said[at : at + 3] == ["had", "it", "with"] or said[max(0, at - 1) : at + 1] == ["gone", "off"]
        is_denied = not _TWISTS.isdisjoint(said[max(0, at - 1) : at])
        is_fault = word in _FAULTS or (word in _EXCESSES and said[at - 1 : at] == ["too"])
        if word in _DENIALS or is_an_idiom or ((word in _DISLIKES or word in _FAULTS) and not is_denied):
            kind = f"objection: {'denial' if word in _DENIALS else 'fault' if word in _FAULTS else 'dislike'}"
            for end in range(at + 1, min(at + MAX_BRIDGE + 1, len(said) - 1) + 1):
                if tokens[end].pause:
                    break
                yield Span("Objection", at, end, True, (kind, f"objection: {word} … {said[end - 1]}"))
                if said[end] not in _BEFORE or word == "no":
                    break
        for start in range(at, max(0, at - MAX_BRIDGE), -1) if is_fault else ():
            if tokens[start].pause or said[start] in _TWISTS:
                break
            yield Span("Complaint", start, at + 1, True)
            if said[start - 1] not in _AFTER:
                break


def _ruling_out(*parts: Any) -> Fill:
    return fill(ruled_out=(next(part for part in parts if part not in (True, None)),))


REFUSALS = [
    rule("Phrase", f"{NOT} $Airline", filling("avoid_airlines"), name="avoid"),
    rule(
        "Phrase",
        "(under no circumstances|on no account|no way) [am|are|will|would|shall|do] [i|we] [am|are|will] "
        "[prepared|willing|want|going] [to] [fly*|travel*|go*|use*|book*] [with|on] $Airline",
        lambda airlines: plainly(fill(avoid_airlines=airlines), 8),
        name="on no account",
    ),
    rule(
        "Phrase",
        "(no|not|avoid*|without|none of) [the] [budget|cheap|low cost] (airline*|carrier*) (like|such as) $Airline "
        "| (add|put) $Airline (to|on) (the|my|that) (no|avoid|banned|black) list",
        lambda airlines: plainly(fill(avoid_airlines=airlines), 7),
        name="none such as",
    ),
    rule("Phrase", "$Objection $Airline", lambda _, airlines: fill(avoid_airlines=airlines), name="objects to"),
    rule("Phrase", "$Airline $Complaint", lambda airlines, _: fill(avoid_airlines=airlines), name="complains of"),
    rule("Phrase", "$Airline", filling("avoid_airlines"), name="avoid_airlines", unlikely=True),
    rule(
        "Phrase", "any (airline*|carrier*) (but|except|other than) $Airline", filling("avoid_airlines"), name="any but"
    ),
    rule(
        "Phrase",
        "(rule* out|ban*|bans|forbid*|prohibit*|veto*|blacklist*|steer clear of|stay away from|keep (me|us) off) "
        "$Airline | $Airline (is (out|banned|a no|not (allowed|an option))|never again|over my dead body) "
        "| $Airline $NoPause no $Comma",
        lambda airlines, *_: plainly(fill(avoid_airlines=airlines), 4),
        name="bars an airline",
    ),
    *(rule("Shunned", said, what) for what, said in SHUNNED.items()),
    rule("Shunned", "$Cabin", Cabin),
    rule("Shunned", "$Hours", lambda hours: hours if hours.bound is None else None),
    rule(
        "Phrase", f"{NOT} [on|in|to|from|by|via|through|a|an] ($Day|$Spot|$Mode|$Shunned)", _ruling_out, name="not that"
    ),
    rule(
        "Phrase",
        "(scrap|scrub|scratch|forget [about]|ditch|cancel|never mind) (the|that) $InATrip $Mode",
        lambda trip, mode: plainly(_ruling_out(mode), 4) if mode == trip.mode else None,
        name="gives up a way",
    ),
    rule("Phrase", "$Objection ($Mode|$Shunned) | ($Mode|$Shunned) $Complaint", _ruling_out, name="objects to a way"),
    rule(
        "Phrase", "$Day ($Complaint|is (no|not) good|does not work) | not (do|make) $Day", _ruling_out, name="not then"
    ),
    rule("Phrase", f"{NOT} (connect*|change*|stop*|go*|fly*) (in|at|through|via) $Spot", _ruling_out, name="not via"),
    rule(
        "Phrase",
        "$Objection (change* (planes|trains|flights)|layover*|stopover*|connections)",
        lambda _: plainly(fill(max_stops=0), 2),
        name="objects to changing",
    ),
    # Taking back a wish.
    rule("Wish", "(nonstop|non stop|direct) [flight*]", ("max_stops",)),
    rule("Wish", "(stop|stopover|layover|via|connection|detour)", ("via",)),
    rule("Wish", "(airline|carrier)", ("airlines", "avoid_airlines")),
    rule("Phrase", "(forget [about]|never mind) $Airline", fill(lifted=("airlines",)), name="lifts an airline"),
    rule("Wish", "(budget|[price] (limit|cap)|ceiling)", ("max_price",)),
    rule(
        "Phrase",
        "(money|price|cost) ((is|'s) no (object|issue)|is not an issue|does not matter) | whatever it costs",
        plainly(fill(lifted=("max_price",)), 5),
        name="at any price",
    ),
    rule(
        "Phrase",
        "not (have|need) to be [on|with] $Airline",
        lambda _: plainly(fill(lifted=("airlines",)), 6),
        name="need not be that airline",
    ),
    rule("Wish", "(last|final) (leg|part)", ("last_leg",)),
    rule("Wish", "(cheapest|earliest|latest|fastest|quickest) [one|flight|train]", ("prefer",)),
    rule("Wish", "(airline|carrier) (ban|restriction*)", ("avoid_airlines",)),
    rule("Wish", "time", ("depart_time", "arrive_time")),
    rule("Wish", "(class|cabin) | $Cabin", ("cabin",)),
    rule(
        "Phrase",
        "(not (have|need) to be|need not be|not necessarily|no need for|never mind [about]|forget [about]|drop"
        "|remove|scratch|lose|scrap|ditch|skip|lift|not (care|fussed|bothered) about) [the|that] $Wish"
        " | $Wish (does not matter|is not (needed|necessary|required|important))",
        filling("lifted"),
        name="lifts",
    ),
    rule(
        "Phrase",
        "no matter | no worries | no problem | no regrets | why not | on second thought* | yeah no | change of plan* "
        "| (forget|scrap|scratch) (all [of] that|that|everything) | (new|separate|different) (plan|trip|journey)",
        plainly((), 2),
        name="an idiom",
    ),
    rule("Phrase", f"any $Wish [{FINE}]", filling("lifted"), name="any"),
    rule(
        "Phrase",
        f"(stop*|layover*|connection*|connecting) {FINE} | not mind [a] (stop*|layover*|connection*|connecting)",
        fill(lifted=("max_stops",)),
        name="stops are fine",
    ),
    rule("Phrase", f"$Airline {FINE} | not mind $Airline", filling("allowed"), name="airline is fine"),
]
