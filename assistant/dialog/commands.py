"""Messages about the conversation itself."""

import re
from collections.abc import Sequence
from enum import Enum

from assistant.english.tokens import Token
from assistant.english.words import words

POLITENESS = words("please ok okay oh um uh hmm well sorry actually just so then alright wait")


class Command(Enum):
    """Each value matches a whole message, once tokenized and rid of politeness."""

    YES = (
        r"(yes|yeah|yep|yup|y|sure|right|correct|exactly|indeed|(that|it) is( it| right| correct)?|i do"
        r"|go ahead)( yes| that is (it|right|correct)| i do| thanks| thank you)?"
    )
    NO = r"(no|nope|nah|n|not really|not quite|no thanks|no thank you|i do not)"
    NONE = (
        r"(no )?(none|neither)( one)?( of (these|those|them|the above))?|something else|(an|some )other( one)?"
        r"|(show )?more( options)?"
    )
    ALL = r"(both|all|each|either)( of (these|those|them))?|all (three|four|five)"
    SKIP = (
        r"skip( it| that| this)?|pass|(i )?(do not|dunno)( know| care| mind)?( yet)?|(i am )?not sure( yet)?|no idea"
        r"|(it )?does not matter|no preference|any( ?(day|date|time|where))?( is fine| will do)?|whenever|whatever"
    )
    WRONG = (
        r"(no )?((that|this|it) is )?(wrong|incorrect|not (right|correct|it|what i (meant|asked|said|wanted)( for)?))"
        r"|you (misunderstood( me)?|got (it|that|me) wrong)|i (did not mean|meant something else)( that)?"
        r"|wrong (one|answer)"
    )
    DISPUTE = (
        r"(i think )?(that|this|the|your|those) (\w+ )?(is|are|seems?|looks?|sounds?) "
        r"(out of date|outdated|old|stale|too (low|high|small|big)|not true|off)"
        r"|(i think )?(that|this|the|your) (figure|number|data|fact|population) (is|seems|looks) "
        r"(wrong|incorrect|not right)"
        r"|i (do not believe|doubt) (that|it|this|you)( \w+)?|(no )?(that|it) (can not|could not) be (right|true)"
        r"|(no )?(that is (wrong|not right) )?it (is|has|should be) "
        r"(way |much |a lot )?(more|less|bigger|higher|lower).*"
        r"|(what is )?(the |your )?sources?( for (that|this))?|says who|are you sure|how do you know( that)?"
        r"|where (did|do) you get (that|this)( \w+)?( from)?|where (is|does) (that|this) (come )?from"
        r"|how (old|recent) is (that|this|the)( \w+)?"
    )
    NEVER_MIND = r"never ?mind( that)?"
    CANCEL = (
        r"(no )?(cancel|forget (about )?(it|that)|stop|abort|drop it"
        r"|leave it)( (that|it|this|(the|my|this) \w+))?"
    )
    START_OVER = (
        r"(let us |can we )?(start (over|again|afresh|from scratch)|restart|reset|begin again"
        r"|new (conversation|search|trip|question))"
    )
    UNDO = r"undo( that| it)?|go back|(scratch|take back) that|(i )?take (that|it) back|oops"
    REPEAT = (
        r"((can|could) you )?(repeat( that| it| the question)?|say (that|it) again)|again|come again"
        r"|pardon( me)?|what( did you say| was that)?|huh"
    )
    WHY = (
        r"why( (do|did|are) you (ask|asking|need|want)( to know)?( me)?( that| it| this)?| does (it|that) matter| ask)?"
    )
    HELP = (
        r"help( me)?|(can you |i need )help( me)?|what (can|do) you (do|know)|what can i (ask|say|do)( you)?"
        r"|how (does this|do you) work|(who|what) are you"
    )
    GREETING = (
        r"(hi|hello|hey|howdy|greetings|hiya|yo|good (morning|afternoon|evening|day))( there"
        r"| whichway)?( how are you)?|how are you"
    )
    THANKS = (
        r"((great|perfect|cool|nice|awesome|good|many) )?(thanks|thank you|thx|ty"
        r"|cheers)( (a lot|very much|much))?|great|perfect|cool|awesome|got it|"
    )
    GOODBYE = r"(thanks |thank you )?(bye|goodbye|good bye|see you( later)?|good night|that is all)"


_ANY = re.compile("|".join(f"(?P<{command.name}>{command.value})" for command in Command))
_OPENER = re.compile(
    r"((oh|wait|hang on|hold on|by the way|(one |a )?(quick|another|more) question|one more thing|before that) )+"
)
_CORRECTION = re.compile(
    r"((no|nope|sorry|oops|oh|actually|wait|not that one) )*"
    r"(?P<meant>(what )?i (mean|meant|said)( to (say|ask))?( was| is)? |in other words |that is to say )?"
)


def command_in(tokens: Sequence[Token]) -> Command | None:
    match = _ANY.fullmatch(" ".join(token.word for token in tokens if token.word not in POLITENESS))
    return Command[match.lastgroup] if match and match.lastgroup else None


def without_opener(tokens: list[Token]) -> list[Token]:
    """The message after any such opening as "by the way"."""
    match = _OPENER.match("".join(f"{token.word} " for token in tokens[:8]))
    return (match and tokens[match[0].count(" ") :]) or tokens


def correction_marker(tokens: Sequence[Token]) -> tuple[int, bool]:
    """How many opening words mark a correction, and whether they say "I mean"."""
    match = _CORRECTION.match("".join(f"{token.word} " for token in tokens[:10]))
    return (match[0].count(" "), bool(match["meant"])) if match else (0, False)
