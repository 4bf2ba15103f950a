"""The phrases that tell what is asked of clocks or calendars."""

from collections.abc import Callable

from assistant import WEEKDAYS, Day, Fill, Hours, Weekday, rule
from domains.clocks.phrases import CALL, later_by
from domains.clocks.pieces import Piece, cue_for, cue_with, marked, phrase_of
from domains.clocks.question import Here, Where
from domains.clocks.times import PARTS_OF_DAY

GOOD = "(good|best|decent|reasonable|convenient|suitable)"
AWAY = "(away|off|to go|[are] (remain*|missing)|(does|will) (that|it) (give|leave)|(have|do) (i|we) (got|have))"
MOVE = "(make|push|move|shift|bring|pull) (it|that) [back|forward|up]"
_COUNTED = {
    "days|sleeps|nights": "days",
    "weeks": "weeks",
    "months": "months",
    "years": "years",
    "(working|work|business) days|weekdays|workdays": "weekdays",
}
_SUN = {
    "sunrise": "sunrise* | sunup | sun (rise*|come* up|up)",
    "sunset": "sunset* | sundown | sun (set*|go* down|down)",
    "dusk": "dusk | get* dark",
    "dawn": "(when|time) is dawn | get* light",
    "daylight": "(hours of|much) (daylight|sunlight|light) | daylight hours | day length | how long is the day",
}


def _weekday_claim(day: Day) -> Fill | None:
    return cue_for("date", "weak", WEEKDAYS[day.weekday]) if isinstance(day, Weekday) and day.which == "first" else None


def _day_and_claim(day: Day, claimed: Day) -> Fill | None:
    claim = _weekday_claim(claimed)
    return claim and cue_with(claim, "day")(day)


def _claimed_gap(minutes: float, claim: Fill) -> Fill | None:
    """A gap of 0 stands for none claimed, so it cannot be claimed itself."""
    return phrase_of(*claim[1][1], Piece("gap", round(minutes))) if round(minutes) else None


def _base(claim: str) -> Callable[[Where], Fill]:
    return cue_with(cue_for("difference", "weak", claim), "place", "base")


RULES = [
    rule(
        "Phrase",
        "[no|sorry] [i meant] [the] (other (way [round|around]|direction)|opposite [way|direction]) "
        "| vice versa | reverse* | backwards | (flip|swap) [it|them]",
        cue_for("swap"),
        name="swap",
    ),
    *(
        rule(
            "Phrase", f"is it [still|already] [the] {part} [time]", cue_for("time", "weak", part), name="is it morning"
        )
        for part in PARTS_OF_DAY
    ),
    rule("Phrase", f"is it [too] (late|early) [to {CALL}]", cue_for("time"), name="is it late"),
    rule("Phrase", "is it [still|already] dark", cue_for("sun", "", "dark"), name="is it dark"),
    rule("Phrase", "is it [still|already] (light|daytime)", cue_for("sun", "", "light"), name="is it light"),
    rule("Phrase", "is it [still|already] (tomorrow|yesterday) [yet|already]", cue_for("time"), name="is it tomorrow"),
    rule(
        "Phrase",
        "(in|to|on|as) [a|the] ((12|24|twelve|twenty four) (hour|hr|h) [time|clock|format]|military time|am [/|or] pm)",
        cue_for("both clocks"),
        name="on the other clock",
    ),
    rule("Phrase", "a leap year", cue_for("leap"), name="leap year"),
    rule("Phrase", "(on a|fall* on [a]|is [that|it] [on] a) $Day", _weekday_claim),
    rule("Phrase", "$Day [be] a $Day", _day_and_claim),
    rule(
        "Phrase",
        "how big is the (difference|gap) | by how (much|many hours) (are they|is it) (out|off|apart)",
        cue_for("again"),
        name="how big a gap",
    ),
    rule("Phrase", "by how (much|many hours)", cue_for("again"), name="by how much"),
    rule("Phrase", f"{MOVE} [by] $Minutes later", later_by(1), name="move it later"),
    rule("Phrase", f"{MOVE} [by] $Minutes earlier", later_by(-1), name="move it earlier"),
    rule(
        "Phrase", f"{MOVE} [to] $Time", lambda at: cue_with(cue_for("more"), "time")(Hours("at", at)), name="move it to"
    ),
    rule(
        "Phrase",
        "(what|how) about | same (for|slot|call|meeting) | try | suppose | let us say | in case of",
        cue_for("more"),
        name="what about",
    ),
    rule(
        "Phrase",
        "what time (is it|it is|was it|(will|would) (it|that) be|is that|does that make it) | (current|local) time",
        cue_for("time"),
        name="what time is it",
    ),
    rule(
        "Phrase",
        "how late [is it] | what (hour|oclock) [is [it]] | what is the hour "
        "| what (will|would|does) (the|their|my) clock* (say|show)",
        cue_for("time"),
        name="what hour",
    ),
    rule("Phrase", "what time | what is the time | time now | time", cue_for("time", "weak"), name="time"),
    rule(
        "Phrase",
        "what is (that|it|this) | (is|be|equals) (what|when) | that is | convert* | translate* "
        "| what (is|does|would) | what (will|would) (that|it) be | when (is|was|does)",
        cue_for("what"),
        name="what is that",
    ),
    rule(
        "Phrase",
        "(time [zone]|timezone|hour*) (difference|diff|gap) | difference in (time|hours) "
        "| hours (ahead|behind|off|apart|different|earlier|later) | how (far|much) (ahead|behind)",
        cue_for("difference"),
        name="difference",
    ),
    rule(
        "Phrase",
        "how many hours | difference | gap | ahead or behind",
        cue_for("difference", "idle"),
        name="how many hours",
    ),
    rule("Phrase", "(ahead of|later than) $Where", _base("ahead")),
    rule("Phrase", "(behind|earlier than) $Where", _base("behind")),
    rule("Lead", "ahead [of] | later than", "ahead"),
    rule("Lead", "behind | earlier than", "behind"),
    rule("Phrase", "$Minutes $Lead ($Where|$Us)", lambda gap, lead, base: _claimed_gap(gap, _base(lead)(base))),
    rule("Phrase", "$Minutes $Lead", lambda gap, lead: _claimed_gap(gap, cue_for("difference", "weak", lead))),
    rule("Phrase", "$Lead $Us", lambda lead, us: cue_with(cue_for("difference", "weak", lead), "place", "base us")(us)),
    rule("Us", "us|me", Here()),
    rule(
        "Phrase",
        "(how (far|much)|[how many] (hours|hrs)) ($Lead|faster than|slower than) ($Where|$Us)",
        lambda _, base: cue_with(cue_for("difference"), "place", "base")(base),
        name="how far ahead of",
    ),
    rule(
        "Phrase",
        "[how many] (hours|hrs) [are there|is there|is it] between | (which|who) [one] is (ahead|behind) "
        "| (earlier or later|later or earlier) | (gain|lose) (an hour|time|hours) | (hours|hrs) (faster|slower) "
        "| (change|adjust|reset|set) (my|our|their) (watch*|clock*) | different (time*|clock*) "
        "| hours (is|are) different | time (shift|lag) | body clock* | jet lag | offset between",
        cue_for("difference", "weak"),
        name="hours between",
    ),
    rule("Phrase", "(faster|slower) than $Where", cue_with(cue_for("difference", "weak"), "place", "base")),
    rule(
        "Phrase",
        "(different|separate) (time zone*|timezone*)",
        cue_for("difference", "", "different"),
        name="two zones",
    ),
    rule("Phrase", "share* [a|one] (time zone|timezone)", cue_for("difference", "", "same"), name="one zone"),
    rule("Phrase", "or $Spot", marked("place"), name="or a place"),
    rule("Phrase", "ahead", cue_for("difference", "weak", "ahead"), name="ahead"),
    rule("Phrase", "behind", cue_for("difference", "weak", "behind"), name="behind"),
    rule("Phrase", "same (time zone|timezone)", cue_for("difference", "", "same"), name="same zone"),
    rule("Phrase", "same time", cue_for("difference", "weak", "same"), name="same time"),
    rule(
        "Phrase",
        "same (clock*|hour) | (time|hour|clock*) [there] [is|are] [the] same",
        cue_for("difference", "", "same"),
        name="same clock",
    ),
    rule(
        "Phrase",
        "[between|in|at] (both|(the|those|these) [last] two) [ends|cities|city|places|offices]",
        (),
        name="the two",
    ),
    rule("Phrase", "time zone* | timezone* | (utc|gmt) offset", cue_for("zone", "weak"), name="zone"),
    rule("Phrase", "(what|which) (time zone*|timezone*)", cue_for("zone"), name="what zone"),
    rule("Phrase", "(how many|number of) (time zone*|timezone*)", cue_for("zones"), name="zones"),
    rule(
        "Phrase",
        "daylight saving* [time] | dst | summer time | clock* (change*|go* (forward|back)) "
        "| change* (the|their|its) clocks",
        cue_for("change"),
        name="clocks change",
    ),
    rule(
        "Phrase",
        f"{GOOD} (time*|hour*|slot*) (for|to) [a|an|the] [team|video] {CALL} "
        f"| (time*|hour*|slot*) [that] [would] (suit*|work* for) | (working|business|office|work) hours overlap* "
        f"| overlap* | meeting time* | when (can|could|should) (i|we) {CALL} | find a time for a {CALL}",
        cue_for("overlap"),
        name="overlap",
    ),
    *(rule("Phrase", said, cue_for("sun", "", event), name=event) for event, said in _SUN.items()),
    rule("Phrase", "(public|bank|national|federal|statutory) holiday*", cue_for("holidays"), name="public holidays"),
    rule("Phrase", "holidays | a holiday", cue_for("holidays", "weak"), name="holidays"),
    rule("Phrase", "next [public|bank|national|federal] holiday", cue_for("holidays", "", "next"), name="next holiday"),
    rule(
        "Phrase",
        "(what|which) (day [of [the] week]|date|weekday|year is it|month is it) "
        "| day of [the] week | what is the date | date",
        cue_for("date", "weak"),
        name="what day",
    ),
    *(
        rule(
            "Phrase",
            f"(how many|number of) [more|full|whole] ({said})",
            cue_for("count", "weak", unit),
            name="how many days",
        )
        for said, unit in _COUNTED.items()
    ),
    *(rule("Phrase", f"[in] ({said})", cue_for("count", "idle", unit), name="days") for said, unit in _COUNTED.items()),
    *(
        rule("Phrase", f"[how many] ({said}) {AWAY}", cue_for("count", "away", unit), name="days away")
        for said, unit in _COUNTED.items()
    ),
    rule("Phrase", "what for a day | [the] weekday", cue_for("date", "weak"), name="weekday"),
    rule("Phrase", "how old [is (someone|somebody|a person)]", cue_for("count", "idle", "years"), name="how old"),
    rule("Phrase", "how long | countdown", cue_for("count", "idle"), name="how long"),
]
