"""Entries that rewrite a team's jargon into the grammars' words: proposed by each example, and tried on them all."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import reduce
from itertools import compress

from msgspec.structs import replace

from assistant.assistant import Assistant
from assistant.domain import Context
from assistant.english.words import plural
from assistant.faults import InputError
from assistant.learning.examples import Example
from assistant.learning.induction import Inducer, Refusal
from assistant.learning.labels import LabelError, agreeing, alike
from assistant.learning.trials import understood
from assistant.parser.chart import TooComplex
from assistant.parser.lexicon import Entry
from assistant.parser.parser import Parser
from assistant.parser.reading import LITTLE, Reading, rivals_among
from assistant.parser.tokens import quote
from kb.query.spelling import index_key

SUPPORT_NEEDED = 2  # examples that must agree on a guess, which may be lucky. A plain rewording needs no second.
FAMILIAR = 0.5  # the share of a message's words that the grammars must know for it to be in their language


class FirstMessage:
    """The first message of an example, to be read with various entries."""

    def __init__(self, assistant: Assistant, example: Example, *, is_logged: bool = False) -> None:
        """One that `is_logged` has only a user's replies to go by, and in it an ordinary word may be a remark."""
        self.is_logged = is_logged
        self.example, self.parser, (self.text, self.label, *_) = example, assistant.parser, example.turns[0]
        self.context = replace(assistant.context(example.now), text=self.text)
        self.tokens, self.same_as = self.parser.language.tokenize(self.text), self.label.get("same_as", "")
        self._is_reworded = self.label.keys() == {"same_as"}
        self._meant = understood(self.parser, self.same_as, self.context) if self._is_reworded else None

    def is_right(self, readings: Sequence[Reading]) -> list[bool]:
        if self._is_reworded:
            return alike(readings, self._meant) if self._meant else [False] * len(readings)
        try:
            return agreeing(readings, self.label, self.context)
        except LabelError as error:
            raise InputError(f"Example {self.example.id}: {error}") from error

    def is_read_rightly(self, entries: Sequence[Entry] = ()) -> bool:
        """With those entries besides the lexicon's own, and with nothing left out that may matter."""
        parser, context = self.parser, self.context
        with suppress(TooComplex):
            tokens, _ = parser.rewrite(self.tokens, context, [*parser.lexicon.taught.entries.values(), *entries])
            if self.same_as and [each.word for each in tokens] == _words(parser, self.same_as):
                return True
            best = rivals_among(readings := parser.read(tokens, context))[0].reading
            # To skip a word that the rewording replaces is to be right by luck.
            skipped = {tokens[skip.start].word for skip in best.skipped() if skip.meaning not in LITTLE}
            is_whole = not best.omissions and (not self.same_as or skipped.issubset(_words(parser, self.same_as)))
            return is_whole and any(each is best for each in compress(readings, self.is_right(readings)))
        return False

    def uses(self, entry: Entry) -> bool:
        return bool(self.parser.rewrite(self.tokens, self.context, [entry])[1])


def gives_a_name(example: Example, context: Context) -> bool:
    label = example.turns[0].label
    return (
        label.keys() == {"same_as"}
        and bool(name := index_key(label["same_as"]))
        and (name.isdigit() or bool(context.names.look_up([name])))
    )


def are_in_english(assistant: Assistant, examples: Sequence[Example]) -> bool:
    """Whether most are, names aside. A database's words are its own, so there it cannot be told."""
    contexts = ((each, assistant.context(each.now)) for each in examples)
    sentences = [(each.turns[0].text, context) for each, context in contexts if not gives_a_name(each, context)]
    familiar = sum(is_familiar(assistant.parser, *each) for each in sentences)
    return assistant.parser.standalone is not None or 2 * familiar >= len(sentences)


def is_familiar(parser: Parser, text: str, context: Context) -> bool:
    tokens = parser.language.tokenize(text)
    named = set[int]().union(*parser.exact_names(tokens, context))
    words = [token.word for at, token in enumerate(tokens) if at not in named]
    known = sum(
        word in parser.lexicon.words or word in parser.language.frequencies or not word[0].isalpha() for word in words
    )
    return known >= FAMILIAR * len(words)


def induced_wordings(cases: Sequence[FirstMessage]) -> dict[Entry, FirstMessage]:
    """Those that make some example right and none wrong, each with the last example that proposed it."""
    right = {case: case.is_read_rightly() for case in cases if not case.label.get("decline")}
    support, source = Counter[Entry](), dict[Entry, FirstMessage]()
    for entry, case, weight in _proposals([case for case, is_right in right.items() if not is_right]):
        entry = next((each for each in support if (each.said, each.means) == (entry.said, entry.means)), entry)
        support[entry] += weight
        source[entry] = case
    # The best supported and the shortest come first, and others for the same words are then passed over.
    ranked = sorted(support, key=lambda entry: (-support[entry], len(entry.said)))
    ranked = [entry for entry in ranked if support[entry] >= SUPPORT_NEEDED]
    users = {entry: [case for case in right if case.uses(entry)] for entry in ranked}
    kept: list[Entry] = []
    for entry in ranked:
        if all(entry.said != other.said for other in kept) and not all(right[case] for case in users[entry]):
            # A message may need several entries, so each is tried beside those that have not yet been judged.
            later = [other for other in reversed(ranked[ranked.index(entry) + 1 :]) if other.said != entry.said]
            now = {case: case.is_read_rightly([*kept, entry]) for case in users[entry]}
            helped = (
                case for case in now if not right[case] and (now[case] or _is_needed(case, entry, [*later, *kept]))
            )
            if all(now[case] for case in now if right[case]) and any(helped):
                kept.append(entry)
                right |= now
    return {entry: source[entry] for entry in kept}


def _is_needed(case: FirstMessage, entry: Entry, others: list[Entry]) -> bool:
    return case.is_read_rightly([*others, entry]) and not case.is_read_rightly(others)


def _proposals(cases: Sequence[FirstMessage]) -> Iterator[tuple[Entry, FirstMessage, int]]:
    """Each with the example that it comes from, and for how much support that counts."""
    stands_for: dict[str, list[tuple[list[str], FirstMessage]]] = {}
    for case in cases:
        inducer, parser = Inducer(case.parser, case.context), case.parser
        if gives_a_name(case.example, case.context):
            yield from _defined(case, case.text, case.same_as, SUPPORT_NEEDED)
            continue
        with suppress(TooComplex):
            for said, new, means in _differences(case) if case.same_as else ():
                yield from _defined(case, said, " ".join(means), SUPPORT_NEEDED)
                stands_for.setdefault(new, []).append((means, case))
            hints = () if case.is_logged else _words(parser, case.same_as) or parser.key_words
            is_exact = not case.is_logged and ("values" not in case.label or case.same_as)
            tokens, _ = parser.rewrite(case.tokens, case.context)
            for entry in inducer.guessed(tokens, case.is_right, parser.domains, hints):
                for each in (*_in_the_plural(entry, parser), entry):
                    yield inducer.shown(each, case.text, ""), case, SUPPORT_NEEDED if is_exact else 1
    for new, found in stands_for.items():
        if len(found) > 1 and (shared := reduce(_common_run, (means for means, _ in found))):
            yield from _defined(found[-1][1], new, " ".join(shared), SUPPORT_NEEDED * len(found))


def _in_the_plural(entry: Entry, parser: Parser) -> list[Entry]:
    """A guess may fit in either number. If "tomes" means "novels", and not "novel", then "tome" follows from it."""
    means = plural(entry.means[0])
    return [entry._replace(means=(means,))] * (entry.said[0].endswith("s") and means in parser.lexicon.words)


def _differences(case: FirstMessage) -> Iterator[tuple[str, str, list[str]]]:
    """Where a rewording replaces unknown words: all that it replaces, those words, and what stands in their place."""
    tokens, plain = case.tokens, case.parser.language.tokenize(case.same_as)
    unknown = case.parser.unknown_words(tokens, case.context)
    matcher = SequenceMatcher(None, [it.word for it in tokens], [it.word for it in plain], autojunk=False)
    for change, start, end, first, last in matcher.get_opcodes():
        if change == "replace" and (new := [at for at in unknown if start <= at < end]):
            means = case.same_as[plain[first].start : plain[last - 1].end].split()
            yield quote(case.text, tokens, start, end), quote(case.text, tokens, new[0], new[-1] + 1), means


def _defined(case: FirstMessage, said: str, means: str, weight: int) -> Iterator[tuple[Entry, FirstMessage, int]]:
    with suppress(Refusal):
        yield Inducer(case.parser, case.context).defined(said, means), case, weight


def _common_run(one: list[str], other: list[str]) -> list[str]:
    start, _, size = SequenceMatcher(None, one, other, autojunk=False).find_longest_match()
    return one[start : start + size]


def _words(parser: Parser, text: str) -> list[str]:
    return [token.word for token in parser.language.tokenize(text)]
