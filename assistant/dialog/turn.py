"""One turn: is the message a command, an answer to our question, a correction, or something new?"""

from difflib import SequenceMatcher

from msgspec.structs import replace

from assistant.dialog import choices, phrasing
from assistant.dialog.commands import Command, command_in, correction_marker, without_opener
from assistant.dialog.hearing import Hearing
from assistant.dialog.moves import Choose, Confirm, Decline, Move, Take, after_choosing
from assistant.dialog.reply import Reply
from assistant.dialog.speaker import Speaker
from assistant.dialog.state import State
from assistant.english.tokens import Token

MAX_LEADING_WORDS = 5  # of an answer to a choice that goes on to say more
ALIKE = 0.45  # the share of words that a rephrasing has in common with what it rephrases


def take_turn(speaker: Speaker, state: State, text: str, tokens: list[Token]) -> State:
    if not tokens:
        return _prompt(speaker, state)
    tokens = without_opener(tokens)
    command = command_in(tokens)
    if command is Command.SKIP and state.topic and not state.is_waiting and tokens[0].word == "any":
        command = None  # with no question to skip, "any time" takes back a wish
    if command is not None:
        return _obey(speaker, state, command)
    if state.doubt and (settled := _settle(speaker, state, text, tokens)):
        return settled
    if state.recent and (corrected := _correct(speaker, state, text, tokens)):
        return corrected
    said = [token.word for token in tokens]
    if isinstance(state.doubt, Choose) and (_picks_one(said) or (len(said) == 1 and len(said[0]) == 1)):
        return speaker.ask_again(
            state,
            "That is not one that I can tell from the others." if len(said) > 1 else "That is not one of the options.",
        )
    if said[:3] == ["no", "it", "is"] and state.answer and not state.is_waiting and state.reply and state.reply.values:
        return _obey(speaker, state, Command.DISPUTE)
    return speaker.hear(state, Hearing(text, tokens, speaker.context_of(state)))


def _picks_one(said: list[str]) -> bool:
    return said[0] in ("the", "not") and "one" in said[1:3] and "way" not in said


def likeness(one: list[Token], other: list[Token]) -> float:
    return SequenceMatcher(None, [token.word for token in one], [token.word for token in other]).ratio()


def _settle(speaker: Speaker, state: State, text: str, tokens: list[Token]) -> State | None:
    """Take the message as an answer to the open doubt, perhaps with more after it."""
    if found := _answered(speaker, state, tokens):
        return found
    for length in range(min(MAX_LEADING_WORDS, len(tokens) - 1), 0, -1):
        goes_on = tokens[length].pause or tokens[length].word in ("and", "on", "but")
        if goes_on and (first := _answered(speaker, state, tokens[:length])):
            second = take_turn(speaker, first, text, tokens[length:])
            if second.reply and second.reply.act != "decline":
                return second
    return None


def _answered(speaker: Speaker, state: State, tokens: list[Token]) -> State | None:
    if isinstance(state.doubt, Confirm) or (state.doubt and state.doubt.is_yes_or_no):
        return _obey(speaker, state, Command.YES) if command_in(tokens) is Command.YES else None
    assert state.doubt is not None
    hearing = choices.chosen(state.doubt, tokens, speaker.parser)
    return speaker.hear(replace(state, doubt=None), hearing) if hearing else None


def _correct(speaker: Speaker, state: State, text: str, tokens: list[Token]) -> State | None:
    """ "No, the one in Maine" picks another bearer of a name; "I mean ..." may say the whole message again."""
    marker, says_meant = correction_marker(tokens)
    rest = tokens[marker:]
    if not rest or not (marker or _picks_one([token.word for token in tokens])):
        return None
    if (move := state.doubt or state.taken) and (hearing := choices.renamed(move, rest, speaker.parser)):
        return speaker.hear(speaker.taking_back(state, move), hearing)
    if not says_meant:
        return None
    earlier = max(state.recent, key=lambda move: likeness(move.hearing.tokens, rest))
    if likeness(earlier.hearing.tokens, rest) < ALIKE or len(rest) < 3:
        earlier = state.recent[0]
        if isinstance(earlier, Take) or (earlier.best.reading.domain and len(rest) < 4):
            return None  # a fragment, which the domains fit into what came before
    context = replace(earlier.hearing.context, now=speaker.context.now, settings=state.settings)
    return speaker.hear(speaker.taking_back(state, earlier), Hearing(text, rest, context, rephrases=earlier.hearing))


def _obey(speaker: Speaker, state: State, command: Command) -> State:
    if state.doubt and (answered := _about_the_doubt(speaker, state, state.doubt, command)):
        return answered
    domains = list(speaker.parser.grammars)
    match command:
        case Command.WRONG if state.taken:
            return _refuse(speaker, state, state.taken)
        case Command.NO | Command.NONE if (
            state.taken and not state.asking and state.reply and state.reply.act == "answer"
        ):
            return _refuse(speaker, state, state.taken)
        case Command.SKIP if state.asking:
            domain, need = state.asking
            return speaker.go_without(state, domain, state.previous[domain.name], need.slot)
        case Command.NEVER_MIND if not state.is_waiting:
            return speaker.say(state, "All right.")
        case Command.CANCEL | Command.NEVER_MIND:
            text = "Cancelled." if state.is_waiting or state.topic else "Nothing is open."
            return speaker.say(State(state.settings, focus=state.focus), text)
        case Command.START_OVER:
            return speaker.say(State(state.settings), "Starting over.")
        case Command.REPEAT if state.taken and state.reply is state.abridged_reply:
            return speaker.act_on(state, state.taken)
        case Command.REPEAT if state.reply:
            return state
        case Command.WHY if state.asking:
            return speaker.ask_again(state, state.asking.need.why)
        case Command.WHY if state.reply and state.reply.paraphrase:
            return speaker.say(state, f"I read that as {state.reply.paraphrase}.")
        case Command.DISPUTE if state.answer:
            return speaker.say(state, phrasing.sources(list(state.answer.sources())))
        case Command.HELP:
            return speaker.say(state, phrasing.help_text(domains))
        case Command.GREETING:
            return speaker.say(state, "Hello." if state.is_waiting else f"Hello. {phrasing.offers(domains)}")
        case Command.GOODBYE:
            return replace(state, reply=Reply("acknowledge", "Goodbye."))
        case Command.THANKS if not state.is_waiting:
            return speaker.say(state, "Glad to help.")
    return _prompt(speaker, state, "There is no open question.")


def _about_the_doubt(speaker: Speaker, state: State, doubt: Choose | Confirm, command: Command) -> State | None:
    settled, reading = replace(state, doubt=None), doubt.best.reading
    slot = doubt.slot if isinstance(doubt, Choose) else None
    match command:
        case Command.YES if isinstance(doubt, Confirm):
            return speaker.act_on(settled, replace(doubt, hearing=doubt.hearing.asked_about()))
        case Command.YES if isinstance(doubt, Choose) and (len(doubt.options) == 1 or doubt.is_yes_or_no):
            return speaker.hear(settled, after_choosing(doubt, doubt.options[0]))
        case Command.NO if isinstance(doubt, Choose) and doubt.is_yes_or_no:
            return speaker.hear(settled, after_choosing(doubt, doubt.options[-1]))
        case Command.NO | Command.NONE | Command.WRONG if isinstance(doubt, Choose):
            return speaker.hear(settled, choices.refused(doubt, speaker.parser))
        case Command.NO | Command.NONE | Command.WRONG:
            return speaker.hear(settled, doubt.hearing.refusing(reading).asked_about())
        case Command.ALL if isinstance(doubt, Choose) and reading.domain and not reading.domain.bag:
            return speaker.answer_all(state, doubt)
        case Command.ALL:
            return speaker.ask_again(state, "I can take only one at a time.")
        case Command.SKIP if slot and reading.domain:
            emptied = reading.domain.without(reading.meaning, slot, for_good=False)
            return speaker.go_without(settled, reading.domain, emptied, slot)
        case Command.SKIP:
            return speaker.say(settled, "Left open.")
        case Command.WHY:
            return speaker.ask_again(state, phrasing.why_we_ask(doubt))
    return None


def _refuse(speaker: Speaker, state: State, move: Move) -> State:
    """Offer the other readings of the last message that was acted on."""
    hearing = replace(move.hearing.refusing(move.best.reading), questions=1)
    after = speaker.hear(replace(speaker.taking_back(state, move), taken=None), hearing)
    if after.reply is None or not isinstance(after.heard, Decline):
        return after
    # With nothing to put in its place, the reading stands so that the user can correct it.
    text = phrasing.decline(after.heard, speaker.parser)
    sources = (
        list(state.answer.sources())
        if state.answer and not state.asking and move.best.reading.domain and not move.best.reading.domain.bag
        else []
    )
    return replace(
        state,
        heard=after.heard,
        taken=None,
        reply=Reply("decline", phrasing.joined(text, phrasing.sources(sources) if sources else "")),
    )


def _prompt(speaker: Speaker, state: State, preface: str = "") -> State:
    if state.is_waiting:
        return speaker.ask_again(state)
    return speaker.say(state, phrasing.joined(preface, phrasing.offers(list(speaker.parser.grammars))))
