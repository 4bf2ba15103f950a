"""The assistant's own words: its questions, declines and notes. A domain words its own answers."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from assistant.domain import Domain
from assistant.english.words import common_words, listing
from assistant.parser.language import Words
from assistant.parser.lexicon import Entry, is_slot
from assistant.parser.reading import Reading
from assistant.parser.tokens import Token, quote
from kb.query.store import Source

MAX_QUOTED = 3

WHICH = "Which do you mean?"
ALL_RIGHT = "All right."
NOTHING_CHANGED = "I take that as a remark, and have changed nothing."
CANCELLED, NOTHING_OPEN = "Cancelled.", "Nothing is open."
STARTING_OVER = "Starting over."
UNDONE, NOTHING_TO_UNDO = "Undone.", "There is nothing to undo."
HELLO, WELCOME, GOODBYE = "Hello.", "Glad to help.", "Goodbye."
NO_QUESTION, LEFT_OPEN = "There is no open question.", "Left open."
NOT_AN_OPTION, CANNOT_TELL = "That is not one of the options.", "That is not one that I can tell from the others."
ONE_AT_A_TIME = "I can take only one at a time."
WHY_CONFIRM = "I am not sure that I read you rightly, and would rather ask than guess."
WHY_CHOOSE = "These would give different answers, and I would rather ask than guess."
NO_OTHER_READING = "I have no other way to read that. Tell me what to change, or put it differently."
TOO_INVOLVED = "That is too involved for me to work out. Try it in smaller steps."
NOT_READ = "The last message could not be read at all."
NOT_REMEMBERED = "I won't remember it."
WHY_SUMMARY = "This has real effects, so I do nothing without a yes."
ONLY_A_PLAIN_YES = "I act only on a plain yes."
NOT_DOING = "All right, I won't. You can still tell me what to change."
DONE, TAKEN_BACK, WENT_THROUGH = "Done.", "Taken back.", "It went through."
IT_STANDS, DONE_STANDS = "All right, it stands.", "What I have already done stands."
REHEARSED = "(In a replay, no action is really run.)"
NOTHING_HAS_CHANGED = "Nothing has changed."
CANNOT_UNDO = "I can't undo that. What was done stands."
WAYS_OUT = {
    "choose": '(You can say a number, "none of these" or "cancel".)',
    "confirm": '(You can say "yes", "no" or "cancel".)',
    "ask": '(You can say "skip" or "cancel".)',
}


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def quoted(text: str, tokens: Sequence[Token], start: int, end: int) -> str:
    return f"“{quote(text, tokens, start, end)}”"


def which(name: str) -> str:
    return f"Which {name}?"


def which_word(word: str) -> str:
    return f"I don't know {word}. Do you mean one of these?"


def choice(question: str, labels: Sequence[str], *, of_namesakes: bool) -> str:
    shared = labels[0].partition(", ")[0] + ", "
    same_name = of_namesakes and all(label.lower().startswith(shared.lower()) for label in labels)
    return "  ".join([question, *(f"{n} {label[len(shared) * same_name :]}" for n, label in enumerate(labels, 1))])


def yes_or_no(option: str) -> str:
    first = option.split()[0].lower()
    is_plain = first in common_words().frequencies and not first.endswith("day")
    return f"Do you mean {option[0].lower() + option[1:] if is_plain else option}?"


def confirmation(text: str, tokens: Sequence[Token], reading: Reading, paraphrase: str) -> str:
    unknown = [f"I don't know {quoted(text, tokens, name.start, name.end)}." for name in reading.respelt()]
    return joined(*unknown, _omissions(text, tokens, reading), f"Do you mean {paraphrase}?")


def read_as(paraphrase: str) -> str:
    return f"I read that as {paraphrase}."


def respelt_or_skipped(text: str, tokens: Sequence[Token], reading: Reading) -> str:
    """What was respelt or left out to arrive at a reading."""
    bearers = {tuple(run): thing for run, thing in reading.bearers().items()}
    names = [f"{quoted(text, tokens, n.start, n.end)} as {bearers[n.start, n.end].name}" for n in reading.respelt()]
    return joined(f"I read {listing(names)}." if names else "", _omissions(text, tokens, reading))


def _omissions(text: str, tokens: Sequence[Token], reading: Reading) -> str:
    sentences = []
    for opening, is_unknown in (("I don't know", True), ("I left aside", False)):
        positions = [skip.start for skip in reading.omissions if (skip.meaning == "unknown") == is_unknown]
        runs = [[at for _, at in run] for _, run in groupby(enumerate(positions), lambda pair: pair[1] - pair[0])]
        said = [quoted(text, tokens, run[0], run[-1] + 1) for run in runs[:MAX_QUOTED]]
        sentences += [f"{opening} {listing(said + ['more'] * (len(runs) > MAX_QUOTED))}."] if runs else []
    return joined(*sentences)


def decline(unknown: Mapping[str, str]) -> str:
    """Which words stood in the way. Each is given with its spelling in the message."""
    frequencies = common_words().frequencies
    if strange := [typed for word, typed in unknown.items() if word not in frequencies]:
        return f"I don't understand {listing(strange[:MAX_QUOTED], 'or')}."
    rarest = sorted(unknown, key=frequencies.__getitem__)[: MAX_QUOTED - 1]
    blamed = [typed for word, typed in unknown.items() if word in rarest]
    return f"I can't help with {listing(blamed, 'or')}." if blamed else "I didn't understand that."


def to_try(messages: Iterable[str]) -> str:
    return f"Try {listing(said, 'or')}." if (said := [f'"{message}"' for message in messages]) else ""


def offers(domains: Sequence[Domain]) -> str:
    return f"I can {'; '.join(domain.offers for domain in domains)}."


def help_text(domains: Sequence[Domain]) -> str:
    samples = to_try(sample for domain in domains for sample in domain.samples[:1])
    return joined(offers(domains), samples, 'You can also say "undo", "cancel", "start over" or "that\'s wrong".')


def sources(found: Sequence[Source]) -> str:
    if not found:
        return "That was worked out, not looked up."
    return f"That comes from {listing(f'{each.name} (as of {each.as_of})' for each in found)}. I hold nothing newer."


def nothing_stored(phrase: str) -> str:
    return f"I have nothing stored for “{phrase}” yet."


def naming(names: Mapping[str, str]) -> str:
    return listing(f"{label} is {name}" for label, name in names.items())


def will_remember(fact: str) -> str:
    return f"I'll remember that {fact}."


def shall_remember(fact: str) -> str:
    return f"Shall I remember that {fact}?"


def shall_replace(old: str, new: str) -> str:
    return f"I have it that {old}. Shall I change that, so that {new}?"


def shall_do(action: str, *, is_again: bool, is_another: bool) -> str:
    if is_again:
        return f"I have done that once already. Shall I {action} a second time?"
    return f"The earlier one stands. Shall I also {action}?" if is_another else f"Shall I {action}?"


def shall_take_back(action: str) -> str:
    return f"You asked me to {action}, and I did. Shall I take that back?"


def already_done(action: str, *, reverses: bool) -> str:
    way = 'To change it, say "cancel" first.' if reverses else "I can't change it or undo it."
    return f"You asked me to {action}, and I did. {way}"


def failed(error: Exception) -> str:
    cause = f"{type(error).__name__}: {error}".removesuffix(": ")
    return f"That failed ({cause}). I can't tell whether it took effect, so check before you ask again."


def resting_on(entries: Sequence[Entry]) -> str:
    return f"(As you taught me, {listing(entry.shown for entry in entries)}.)" if entries else ""


def meaning_of(said: Words, means: Words, texts: Sequence[tuple[str, Sequence[Token]]]) -> str:
    """An entry of the lexicon, in the spelling and case that its two sides have in those texts."""
    return f"“{_spelt(said, *texts[0])}” means “{_spelt(means, *texts[1])}”"


def _spelt(parts: Words, text: str, tokens: Sequence[Token]) -> str:
    typed, pieces = [token.word for token in tokens], []
    for are_slots, group in groupby(parts, is_slot):
        run = list(group)
        start = next((at for at in range(len(typed)) if typed[at : at + len(run)] == run), None)
        shown = " ".join(run) if start is None else quote(text, tokens, start, start + len(run))
        pieces.append("…" if are_slots else shown)
    return " ".join(pieces)


def lessons(leanings: Sequence[str], dropped: Sequence[str], learned: Sequence[str], *, has_moved: bool) -> str:
    """What a turn taught, in a few words."""
    notes = [f"I'll lean to {name}." for name in leanings] + [f"I no longer assume that {fact}." for fact in dropped]
    return (
        joined(*notes, f"Learned: {listing(learned)}." if learned else "") or "I'll lean to that reading." * has_moved
    )
