"""The grammar of dialog acts: what a message does to the conversation, besides putting a request to a domain."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache
from typing import Any, NamedTuple

from assistant.english.words import FUNCTION_WORDS, inflections, words
from assistant.parser.chart import WORD, Beam, Chart, Item, no_gaps
from assistant.parser.grammar import Grammar
from assistant.parser.model import Model
from assistant.parser.rules import Rule, rule
from assistant.parser.tokens import Token, quote

MAX_WORDS = 24  # at the start of a message, in which an act is looked for
MAX_UNQUOTED = 4  # words that a definition may be of, without quotes

POLITENESS = words("please ok okay oh um uh hmm well sorry actually just so then alright wait")
QUOTES = "\"“”'\u2018\u2019"
_AGREEING = words("ok okay alright please")
# To cancel one of these changes a request, and does not end it.
PARTS = words("return stop stopover layover detour leg way second last date time budget limit filter")
_DEFINING = words("mean means for define")
_NOT_DEFINED = words("what that this it which who by no the remember define")
_IDLE = FUNCTION_WORDS | words("again back bring recall remind repeat")
_CONDITIONAL = words("if when would could should might may was were did do does had that as than he she they his her")
_PLAIN = (FUNCTION_WORDS - _CONDITIONAL) | POLITENESS | words("now currently note remember fyi way")


class Command(Enum):
    YES, NO, NONE, ALL, SKIP, ANY = auto(), auto(), auto(), auto(), auto(), auto()  # answers to a question
    OK = auto()  # a yes, where one is invited
    WRONG, DISPUTE, CONTRADICT = auto(), auto(), auto()
    NEVER_MIND, CANCEL, START_OVER, UNDO, REPEAT, WHY, HELP = auto(), auto(), auto(), auto(), auto(), auto(), auto()
    WHAT_NEXT = auto()  # asks us to go on, and says nothing new
    GREETING, THANKS, GOODBYE, REMARK = auto(), auto(), auto(), auto()


class Marker(Enum):
    """Words that say how to take the rest of the message."""

    ASIDE, CORRECTION, MEANT = auto(), auto(), auto()


class Defining(NamedTuple):
    """The opening of a definition. The rest of the message is what the words mean."""

    said: str
    is_marked: bool  # it can hardly be anything else


class ActPhrase(NamedTuple):
    act: Command | Marker | Defining
    end: int  # the first token after it


_THAT = "(that|this|it)"
_THESE = "[of (these|those|them|the above)]"
_COMMANDS = {
    Command.YES: "(yes|yeah|yep|yup|y|ya|aye|sure|right|correct|exactly|indeed|(that|it) is [it|right|correct]|i do"
    "|go ahead) [yes|that is (it|right|correct)|i do|thanks|thank you]",
    Command.NO: "no|nope|nah|n|not (really|quite)|no (thanks|thank you)|i do not",
    Command.NONE: f"[no] (none|neither) [one] {_THESE}|something else|(another|some other) [one]|[show] more [options]",
    Command.ALL: f"(both|all|each|either) {_THESE}|all (three|four|five)",
    Command.SKIP: f"skip [{_THAT}]|pass|[i] (do not|dunno) [know|care|mind] [yet]|idk|[i am] not sure [yet]|no idea"
    "|[it] does not matter|no preference|whenever|whatever",
    Command.ANY: "(any [day|date|time|where]|anyday|anytime|anywhere) [is fine|will do]",
    Command.WRONG: f"[no] [{_THAT} is] (wrong|incorrect|not (right|correct|it|what i (meant|asked|said|wanted) [for]))"
    "|you (misunderstood [me]|got (it|that|me) wrong)|i (did not mean|meant something else) [that]|wrong (one|answer)",
    Command.DISPUTE: "[i think] (that|this|the|your|those) [$Word] (is|are|seem*|look*|sound*) "
    "(out of date|outdated|old|stale|too (low|high|small|big)|not true|off)"
    "|[i think] (that|this|the|your) (figure|number|data|fact|population) (is|seems|looks) (wrong|incorrect|not right)"
    "|i (do not believe|doubt) (that|it|this|you) [$Word]|[no] (that|it) (can|could) not be (right|true)"
    "|[what is] [the|your] source* [for (that|this)]|says who|are you sure|how do you know [that]"
    "|where (did|do) you get (that|this) [$Word] [from]|where (is|does) (that|this) [come] from"
    "|how (old|recent) is (that|this|the) [$Word]",
    Command.CONTRADICT: "no it is|[no] [that is (wrong|not right)] it (is|has|should be) [way|much|a lot] "
    "(more|less|bigger|higher|lower)",
    Command.NEVER_MIND: "(never mind|nevermind|nvm) [that]",
    Command.CANCEL: f"[no] (cancel|forget [about] (it|that)|stop|abort|(drop|leave) it) [{_THAT}|(the|my|this) $Word]",
    Command.START_OVER: "[let us|can we] (start (over|again|afresh|from scratch)|restart|reset|begin again"
    "|new (conversation|search|trip|question))",
    Command.UNDO: "undo [that|it]|go back|(scratch|take back) that|[i] take (that|it) back|oops",
    Command.REPEAT: "[(can|could) you] (repeat [that|it|the question]|say (that|it) again)|[come] again|pardon [me]"
    "|what [did you say|was that]|huh",
    Command.WHAT_NEXT: "[and] ((so|then|now) what|what (then|now|next))|and (so|then|now)",
    Command.WHY: f"why [(do|did|are) you (ask|asking|need|want) [to know] [me] [{_THAT}]|does (it|that) matter|ask]",
    Command.HELP: "[can you|i need] help [me]|what (can|do) you (do|know)|what can i (ask|say|do) [you]"
    "|how (does this|do you) work|(who|what) are you",
    Command.GREETING: "(hi|hello|hey|howdy|greetings|hiya|yo|good (morning|afternoon|evening|day)) [there|whichway] "
    "[how are you]|how are you",
    Command.THANKS: "[great|perfect|cool|nice|awesome|good|many|brilliant|lovely|excellent] "
    "(thanks|thank you|thx|ty|cheers|much (obliged|appreciated)|[muchas] gracias|merci|danke"
    "|you are a (star|lifesaver)) "
    "[a lot|[very] much]|great|perfect|cool|awesome|got it",
    Command.GOODBYE: "[thanks|thank you|great|brilliant|perfect|[i] got to (go|run)] (bye|goodbye|good bye|good night"
    "|see (you|ya) [later]|that (is all|will be all|will do) [i (need|needed|wanted)] [for (now|today)])",
}
# The other commands count only as a whole message.
_ONLY_WHOLE = frozenset(f"Act: {each.name}" for each in _COMMANDS if each not in (Command.YES, Command.CONTRADICT))
_MEANS = "(means|is short for|stands for|is another (word|name) for)"


def _defining(said: tuple[str, bool], *, is_marked: bool = False) -> Defining:
    return Defining(said[0], is_marked or said[1])


def _rules() -> Iterator[Rule]:
    yield from (rule("Act", pattern, command, name=command.name) for command, pattern in _COMMANDS.items())
    aside = "oh|wait|(hang|hold) on|by the way|[one|a] (quick|another|more) question|one more thing"
    yield rule("Aside", f"({aside}) [$Aside]", Marker.ASIDE, name="aside")
    yield rule("Oops", "(no|nope|sorry|oops|oh|actually|wait|not that one) [$Oops]", Marker.CORRECTION, name="oops")
    meant = "[what] i (mean|meant|said) [to (say|ask)] [was|is]|in other words|that is to say"
    yield rule("Act", f"[$Oops] ({meant})", Marker.MEANT, name="meant")
    yield rule("Act", "$Aside | $Oops")
    yield rule("Act", f"$Words {_MEANS}", _defining)
    yield rule("Act", f"(by|when i say) $Words (i mean|{_MEANS})", lambda said: _defining(said, is_marked=True))
    yield rule("Act", f"remember [that] $Words {_MEANS}", lambda said: _defining(said, is_marked=True))
    yield rule("Act", "define $Words as", lambda said: _defining(said, is_marked=True))
    yield rule("Act", "$Words i mean", lambda said: _defining(said) if said[1] else None)


@cache
def _grammar() -> Grammar:
    return Grammar(_rules(), ("Word", "Words"), inflections)


def act_phrases(text: str, tokens: Sequence[Token]) -> list[ActPhrase]:
    """The acts that the message opens with. Politeness may stand anywhere in or around a command."""
    said = [token.word for token in tokens[:MAX_WORDS]]
    polite = [word in POLITENESS for word in said]
    if all(polite):
        return [ActPhrase(_only_polite(said), len(tokens))]
    first, grammar = polite.index(False), _grammar()
    given = list(_definable(text, tokens[:MAX_WORDS])) if not _DEFINING.isdisjoint(said) else []
    if not (given or first or grammar.may_open(said[: [*polite, True].index(True)], _ONLY_WHOLE)):
        return []
    given += [Item("$Word", at, at + 1, word, 0.0) for at, word in enumerate(said) if word not in PARTS]
    gaps = list(no_gaps(len(said)))
    for at in (at for at in reversed(range(len(said))) if polite[at]):
        gaps[at] = (*gaps[at], *gaps[at + 1])
    leaves = [[Item(WORD, at, at + 1, word, 0.0)] for at, word in enumerate(said)]
    chart = Chart(grammar, Model(), leaves, given, gaps, Beam(8, 1.0))
    acts = [item for found in chart.starting_at[: first + 1] for item in found.get("$Act", ())]
    acts.sort(key=lambda item: item.meaning is Command.REPEAT)  # "what then" is more than a polite "what"
    return [ActPhrase(it.meaning, gaps[it.end][-1][0] if isinstance(it.meaning, Command) else it.end) for it in acts]


def _only_polite(said: Sequence[str]) -> Command:
    if not _AGREEING.isdisjoint(said):
        return Command.OK
    return Command.REMARK if not said else Command.WHAT_NEXT if said[-1] in ("so", "then") else Command.THANKS


def _definable(text: str, tokens: Sequence[Token]) -> Iterator[Item]:
    """Runs near the start, each as it was typed and with whether it stands in quotes."""
    for start in range(min(4, len(tokens))):
        for end in range(start + 1, len(tokens)):
            around = text[: tokens[start].start].rstrip()[-1:], text[tokens[end - 1].end : tokens[end].start]
            is_quoted = all(not set(QUOTES).isdisjoint(marks) for marks in around)
            if is_quoted or (end - start <= MAX_UNQUOTED and tokens[start].word not in _NOT_DEFINED):
                meaning: Any = quote(text, tokens, start, end), is_quoted
                yield Item("$Words", start, end, meaning, 0.0)


def is_command(tokens: Sequence[Token]) -> bool:
    return any(isinstance(act, Command) and end == len(tokens) for act, end in act_phrases("", tokens))


def is_idle(tokens: Sequence[Token]) -> bool:
    """Whether these words add nothing to a request to bring something back."""
    return all(token.word in _IDLE for token in tokens) or is_command(tokens)


def is_plain_statement(text: str, left_out: Sequence[Token]) -> bool:
    """Whether a message asserts what was read in it: it does not suppose it, report it or quote it."""
    return all(token.word in _PLAIN for token in left_out) and set(text).isdisjoint('"“”\n')


def starts_more(token: Token) -> bool:
    """Whether this word can open a further request, after the answer to a question."""
    return bool(token.pause) or token.word in ("and", "on", "but")
