"""The assistant's own words: its questions, declines and notes."""

from collections.abc import Sequence
from itertools import groupby

from assistant.dialog.moves import Choose, Confirm, Move, left_out, respelt
from assistant.dialog.reply import Question
from assistant.domain import Domain
from assistant.english.words import common_words, listing
from assistant.parser.parser import Parser
from assistant.parser.reading import Reading
from kb.query.store import Source

MAX_QUOTED = 3


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def why_we_ask(doubt: Choose | Confirm) -> str:
    if isinstance(doubt, Confirm):
        return "I am not sure that I read you rightly, and would rather ask than guess."
    return "These would give different answers, and I would rather ask than guess."


def question_about(doubt: Choose | Confirm) -> tuple[str, Question]:
    reading = doubt.best.reading
    if isinstance(doubt, Confirm):
        assert reading.domain is not None
        paraphrase = reading.domain.paraphrase(reading.meaning, doubt.hearing.context)
        unknown = [f"I don't know {doubt.hearing.quoted(name.start, name.end)}." for name in respelt(reading)]
        return joined(*unknown, _omissions(doubt, reading), f"Do you mean {paraphrase}?"), Question("confirm")
    labels = [option.label for option in doubt.options]
    if doubt.is_yes_or_no:
        return f"Do you mean {_in_a_sentence(labels[0])}?", Question("confirm", slot=doubt.slot)
    shared = labels[0].partition(", ")[0] + ", "
    same_name = isinstance(doubt.facet, tuple) and all(label.lower().startswith(shared.lower()) for label in labels)
    numbered = [f"{number} {label[len(shared) * same_name :]}" for number, label in enumerate(labels, 1)]
    return "  ".join([doubt.question, *numbered]), Question("choose", tuple(labels), doubt.slot)


def _in_a_sentence(option: str) -> str:
    first = option.split()[0].lower()
    return (
        option[0].lower() + option[1:] if first in common_words().frequencies and not first.endswith("day") else option
    )


def way_out(question: Question) -> str:
    how = {"choose": 'a number, "none of these"', "confirm": '"yes", "no"', "ask": '"skip"'}[question.kind]
    return f'(You can say {how} or "cancel".)'


def liberties(move: Move, reading: Reading) -> str:
    """What was respelt or left out to arrive at a reading."""
    bearers = reading.bearers()
    names = [f"{move.hearing.quoted(n.start, n.end)} as {bearers[n.start, n.end].name}" for n in respelt(reading)]
    return joined(f"I read {listing(names)}." if names else "", _omissions(move, reading))


def _omissions(move: Move, reading: Reading) -> str:
    positions = [skip.start for skip in left_out(reading)]
    runs = [[at for _, at in run] for _, run in groupby(enumerate(positions), lambda pair: pair[1] - pair[0])]
    quoted = [move.hearing.quoted(run[0], run[-1] + 1) for run in runs[:MAX_QUOTED]]
    return f"I left aside {listing(quoted + ['more'] * (len(runs) > MAX_QUOTED))}." if runs else ""


def decline(move: Move, parser: Parser) -> str:
    """Which words stood in the way."""
    hearing = move.hearing
    if hearing.was_refused or hearing.questions:
        return "I have no other way to read that. Tell me what to change, or put it differently."
    unknown = parser.unknown_words(hearing.tokens, hearing.context)
    if strange := [at for at in unknown if hearing.tokens[at].word not in common_words().frequencies]:
        quoted = list(dict.fromkeys(hearing.quoted(at, at + 1) for at in strange[:MAX_QUOTED]))
        return f"I don't understand {listing(quoted, 'or')}."
    rarest = sorted(unknown, key=lambda at: common_words().frequencies[hearing.tokens[at].word])[: MAX_QUOTED - 1]
    quoted = list(dict.fromkeys(hearing.quoted(at, at + 1) for at in sorted(rarest)))
    return f"I can't help with {listing(quoted, 'or')}." if quoted else "I didn't understand that."


def offers(domains: Sequence[Domain]) -> str:
    return f"I can {'; '.join(domain.offers for domain in domains)}."


def help_text(domains: Sequence[Domain]) -> str:
    samples = listing((f'"{sample}"' for domain in domains for sample in domain.samples[:1]), "or")
    return f'{offers(domains)} Try {samples}. You can also say "undo", "cancel", "start over" or "that\'s wrong".'


def sources(found: Sequence[Source]) -> str:
    if not found:
        return "That was worked out, not looked up."
    return (
        f"That comes from {listing(f'{source.name} (as of {source.as_of})' for source in found)}. I hold nothing newer."
    )
