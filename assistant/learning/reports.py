"""What `train` says of its examples: a label that cannot be read, what was learned, and what is still misread."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from assistant.assistant import Assistant
from assistant.domain import Json
from assistant.english.words import counted, listing
from assistant.faults import InputError
from assistant.learning.examples import Example, Utterance, example_of, numbered_lines
from assistant.learning.labels import LabelError, keys_of_statements
from assistant.learning.trials import Trial, trials
from assistant.learning.wordings import FirstMessage, gives_a_name
from assistant.parser.reading import rivals_among
from kb.query.notation import NotationError
from kb.query.spelling import index_key

if TYPE_CHECKING:
    from assistant.learning.lexical.inducing import Induced

MAX_CHECKED = 1_000  # examples that are read again
MAX_LISTED, MAX_ENTRIES, MAX_WORDS = 20, 20, 4


def check_labels(assistant: Assistant, path: Path) -> None:
    """Raises `InputError` for the first meaning that no domain can read, or statement that cannot be run."""
    for number, line in numbered_lines(path):
        try:
            for turn in example_of(line).turns:
                _check(assistant, turn.label)
        except LabelError as error:
            raise InputError(f"{path}, line {number}: {error}") from error


def _check(assistant: Assistant, label: Json) -> None:
    for text in filter(None, (label.get("meaning"), *label.get("meanings", ()))):
        if fault := _fault_in(assistant, text):
            raise LabelError(f"the meaning cannot be read. {fault}")
    if "sql" in label:
        if not assistant.parser.standalone:
            raise LabelError("a statement needs --db.")
        keys_of_statements(assistant.parser.standalone, label)


def _fault_in(assistant: Assistant, text: str) -> str | None:
    """That of the domain that gets furthest, by the "At character 12:" that opens its message."""
    faults = []
    for domain in assistant.domains:
        try:
            assistant.read_meaning(text, domain.name)
        except NotationError as fault:
            faults.append(str(fault))
        else:
            return None
    return max(faults, key=lambda fault: int("".join(filter(str.isdigit, fault.partition(":")[0])) or 0), default=None)


def about_lexicon(induced: "Induced") -> Iterator[str]:
    stored, entries, tried, right = induced
    words, names = len({word for some in entries.values() for word in some}), len(stored.aliases)
    yield f"Learned a lexicon for {stored.domain}, of {counted(words, 'word')} and {counted(names, 'name')}."
    for piece, some in list(entries.items())[:MAX_ENTRIES]:
        yield f"  {piece.shown}: {', '.join(some[:MAX_WORDS])}"
    if tried:
        yield f"Held out in turn, {right:,} of {tried:,} examples were read rightly ({right / tried:.0%})."


def about_misses(assistant: Assistant, examples: Sequence[Example]) -> Iterator[str]:
    """Reads the examples as the assistant now does."""
    sentences = [each for each in examples if not gives_a_name(each, assistant.context(each.now))]
    for example in (each for each in examples if gives_a_name(each, assistant.context(each.now))):
        if not _is_a_known_name(assistant, example):
            why = "It has another meaning, or there are too few questions to learn from."
            yield f"{example.id}: “{example.turns[0].text}” was not taken as a name. {why}"
    if checked := sentences[:MAX_CHECKED]:
        misses = [f"  {each.id}: {miss}" for each in checked if (miss := _miss(assistant, each))]
        which = "the first " * (len(sentences) > MAX_CHECKED) + counted(len(checked), "example")
        yield f"Now read rightly: {len(checked) - len(misses):,} of {which}." + " Not these:" * bool(misses)
        yield from misses[:MAX_LISTED]
        if len(misses) > MAX_LISTED:
            yield f"  and {len(misses) - MAX_LISTED:,} more, which `whichway eval --show N` lists."


def _is_a_known_name(assistant: Assistant, example: Example) -> bool:
    parser, text = assistant.parser, example.turns[0].text
    joined = "".join(token.word for token in parser.language.tokenize(text))
    if any(joined in lexicon.stored.aliases for lexicon in parser.induced):
        return True
    found = assistant.context(example.now).names.look_up(
        keys := [index_key(text), index_key(example.turns[0].label["same_as"])]
    )
    is_already = {it.thing for it in found.get(keys[0], ())} & {it.thing for it in found.get(keys[1], ())}
    return bool(is_already) or FirstMessage(assistant, example).is_read_rightly()


def _miss(assistant: Assistant, example: Example) -> str | None:
    tried = list(trials(assistant.parser, assistant.context(example.now), example))
    for trial in tried:
        best = rivals_among(trial.readings)[0].reading
        if not any(ok for each, ok in zip(trial.readings, trial.right, strict=True) if each is best):
            read_as = (
                f"is read as “{best.domain.paraphrase(best.meaning, trial.context)}”" if best.domain else "is declined"
            )
            return f"“{trial.text}” {read_as if any(trial.right) else _why_unreached(assistant, trial)}."
    if len(tried) == len(example.turns) or (
        len(example.turns) == 1 and FirstMessage(assistant, example).is_read_rightly()
    ):
        return None
    return _why_untried(
        next((it for it in example.turns if all(it.text != each.text for each in tried)), example.turns[-1])
    )


def _why_unreached(assistant: Assistant, trial: Trial) -> str:
    parser = assistant.parser
    taught = {word for lexicon in parser.induced for word in (*lexicon.stored.words, *lexicon.stored.aliases)}
    unknown = (
        trial.tokens[at].word for at in parser.unknown_words(trial.tokens, replace(trial.context, text=trial.text))
    )
    words = [f"“{word}”" for word in dict.fromkeys(unknown) if word not in taught][:MAX_WORDS]
    return "has no reading that fits its label" + (f"; not known: {listing(words)}" if words else "")


def _why_untried(turn: Utterance) -> str:
    if turn.label.keys() == {"same_as"}:
        return f"“{turn.text}” is said to mean “{turn.label['same_as']}”, which is not understood either."
    return f"“{turn.text}” is too involved to read."
