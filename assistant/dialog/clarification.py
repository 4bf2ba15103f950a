"""When a message's readings call for a question, and which. docs/architecture.md gives the reasons."""

import math
from collections.abc import Sequence
from itertools import accumulate, takewhile

from msgspec.structs import replace

from assistant.dialog.doubts import Choose, Confirm, Doubt, Option
from assistant.dialog.message import WHOLE, FacetKey, Message, Ranking, Word
from assistant.domain import Facet, Form
from assistant.english import replies
from assistant.english.annotators.references import PRONOUN_CATEGORIES
from assistant.english.words import common_words, is_an_opposite
from assistant.parser.chart import WORD, Item
from assistant.parser.composers import WEIGHTY
from assistant.parser.confidence import SHORT, evidence_of, is_a_variant
from assistant.parser.parser import Parser
from assistant.parser.reading import LITTLE, Reading, Rival, Run, rivals_among
from assistant.parser.rules import EMPTY_ANSWER, OBJECTION, UNLIKELY
from assistant.parser.search import GUESSING
from assistant.parser.tokens import FULL_STOP, Token
from kb.query.edits import edits_between
from kb.query.spelling import name_key

WORTH_ASKING = 0.1  # the chance of one other answer
WORTH_OFFERING = 0.015  # the chance of an option, once a question is being asked
SURE_ENOUGH = 0.75
SURE_WITH_THE_READER = 0.87  # where the confidence is fitted, and so allows for the rivals
SURE_OF_A_REMARK = 0.95
LIKELY = 0.5
LIKELY_IF_ALONE = 0.3  # the chance from which the only respelt reading is put to the user
FOR_A_NAME = 0.2  # added to the entropy of a question about a name, since it is the shortest
NEGATED_WORDS = 3  # how far after a "not" it may govern
CLOSE_EDITS = 2
GUESS_MARGIN = 4.0  # how far behind the best guess at an unknown word another may score
OFTEN_MISSPELT = 6.2  # the fame from which a near miss is taken for a name without asking
SHORT_NAME, FAME_A_LETTER = 7, 0.3  # each letter past these makes a near miss less likely to be chance
COMMON = 5  # the frequency from which a word is seldom a slip for another
MAX_OPTIONS = 5
MAX_QUESTIONS = 4  # about one message


def move_for(ranking: Ranking, parser: Parser) -> Doubt | Ranking | None:
    """A question to put, or the ranking whose best reading is to be taken, or None if there is nothing to take."""
    message, (best, *others) = ranking.message, rivals_among(ranking.readings)
    reading, is_first = best.reading, not ranking.message.questions
    if is_first and reading.domain is None and others and _is_only_misspelt(others[0]):
        return Confirm(replace(ranking, best=others[0]))
    is_strained = not isinstance(reading.domain, Form) and _is_strained(ranking, parser)
    if is_first and (reading.domain is None or is_strained) and (choice := _about_a_word(ranking, parser)):
        return choice
    if reading.domain is None or message.questions >= MAX_QUESTIONS:
        return None
    contenders = [rival for rival in (best, *others) if rival.reading.domain and rival.probability >= WORTH_OFFERING]
    is_fitted = evidence_of(ranking.readings) is not None and not message.was_refused
    enough = SURE_WITH_THE_READER if is_fitted else SURE_ENOUGH
    if is_fitted and ranking.best.probability >= enough:
        contenders = [rival for rival in contenders if is_a_variant(rival.reading, reading)]
    if is_first and (obscure := _obscure_respelling(contenders, message)):
        return Confirm(replace(ranking, best=obscure))
    runner_up = contenders[1].probability if len(contenders) > 1 else 0.0
    scattered = sum(rival.probability for rival in contenders[1:]) > 1 - SURE_ENOUGH
    is_open = len(contenders) > 1 and (runner_up >= WORTH_ASKING or scattered or message.was_refused)
    chance = ranking.best.probability
    if is_open and (choice := _most_informative(ranking, [rival.reading for rival in contenders])):
        if not _is_plainly_said(choice):
            return choice
        chance += runner_up
    if not isinstance(reading.domain, Form) and (is_strained or _swaps_a_common_word(reading, message, parser)):
        return ranking if any(key == WHOLE for key, _ in message.agreed) else Confirm(ranking)
    is_unsure = not message.is_in_scope and (chance < enough or message.was_refused or reading.is_a_guess)
    if is_fitted and OBJECTION in reading.notes and chance > LIKELY and not reading.is_a_guess:
        is_unsure = False  # a paraphrase would leave out the objection, and so show nothing to agree to
    if is_unsure and EMPTY_ANSWER in reading.notes and chance > LIKELY and not message.was_refused:
        answer = reading.domain.answer(reading.meaning, reading.outcome, message.context)
        is_unsure = answer.act != "decline"  # saying what is not held can hardly be wrong
    return Confirm(ranking) if is_unsure or (is_first and _drops_a_telling_word(reading, message)) else ranking


def _is_strained(ranking: Ranking, parser: Parser) -> bool:
    """Whether a question leaves out a word that may matter. In a short one, any rare word may narrow the next."""
    reading, tokens, evidence = ranking.best.reading, ranking.message.tokens, evidence_of(ranking.readings)
    if evidence is None:
        return bool(reading.omissions)
    taken = set(range(len(tokens))) - {skip.start for skip in reading.skipped()}
    meant = [skip for skip in reading.skipped() if evidence.passing[skip.start] < LIKELY]
    modifiers = [tokens[s.start].word for s in meant if s.meaning in ("english", "unknown") and s.end in taken]
    if any(map(is_an_opposite, modifiers)) or _cuts_a_name_short(reading, meant, tokens):
        return True
    narrows = any(map(parser.lexicon.is_rare, modifiers))
    # A sentence that is left out whole is most often a remark, and the confidence allows for the other cases.
    sentences = list(accumulate(token.pause == FULL_STOP for token in tokens))
    read = {sentences[at] for at in taken if evidence.passing[at] < LIKELY and evidence.classes[at] not in LITTLE}
    is_sure = ranking.best.probability >= SURE_OF_A_REMARK
    omitted = (skip for skip in reading.omissions if sentences[skip.start] in read or not is_sure)
    return (narrows and len(tokens) <= SHORT) or any(skip.meaning in WEIGHTY for skip in omitted)


def _cuts_a_name_short(reading: Reading, skips: list[Item], tokens: Sequence[Token]) -> bool:
    """Whether an everyday word is taken for a name without the noun after it, as "united" is in "united nations"."""
    nouns = {skip.start for skip in skips if skip in reading.omissions and not tokens[skip.start].pause}
    names = (tokens[run.start].word for run in reading.bearers() if run.end == run.start + 1 and run.end in nouns)
    return any(common_words().frequencies.get(name, 0) >= COMMON for name in names)


def _swaps_a_common_word(reading: Reading, message: Message, parser: Parser) -> bool:
    """As "county" may be taken for "country"."""
    return any(
        node.meaning not in parser.language.function_words
        and parser.language.frequencies.get(message.tokens[node.start].word, 0) >= COMMON
        for node in reading.nodes()
        if node.category is WORD and node.features
    )


def _drops_a_telling_word(reading: Reading, message: Message) -> bool:
    """Whether a "not" was left out that may govern what was taken just after it, or an unknown word a slot's value."""
    tokens, domain = message.tokens, reading.domain
    taken = {item.start for item in reading.items if item.children and item.children[0].meaning}
    for skip in (skip for skip in reading.skipped() if skip.meaning == "negation"):
        clause = takewhile(lambda at: not tokens[at].pause, range(skip.end, min(skip.end + NEGATED_WORDS, len(tokens))))
        if any(
            at in taken or PRONOUN_CATEGORIES.get(tokens[at].word) == "There" or tokens[at].word == "them"
            for at in clause
        ):
            return True
    is_complete = isinstance(domain, Form) and not domain.need(reading.meaning, message.context)
    return is_complete and any(skip.meaning == "unknown" for skip in reading.omissions)


def _is_plainly_said(choice: Choose) -> bool:
    """Whether the only doubt is that a phrase was perhaps a passing remark. The reply will show it, so it is taken."""
    best = choice.ranking.best
    is_likelier = choice.is_yes_or_no and choice.options[0].reading is best.reading and best.probability > LIKELY
    return is_likelier and not choice.ranking.message.was_refused and not best.reading.has(UNLIKELY)


def _is_only_misspelt(rival: Rival) -> bool:
    """Whether a reading would account for every word, were a name in it spelt otherwise."""
    return rival.probability > WORTH_OFFERING and not rival.reading.weighty_skips() and bool(rival.reading.respelt())


def _obscure_respelling(contenders: list[Rival], message: Message) -> Rival | None:
    """A likely reading that rests on a little-known name, which may be spelt like a short word by chance."""

    def is_far_fetched(name: Item) -> bool:
        letters = sum(len(token.word) for token in message.tokens[name.start : name.end])
        fame = name.meaning.best.fame + FAME_A_LETTER * max(0, letters - SHORT_NAME)
        return bool(fame < OFTEN_MISSPELT) and "name: qualified" not in name.features

    respelt = [rival for rival in contenders if rival.reading.respelt()]
    likely = (rival for rival in respelt if rival.probability > (LIKELY_IF_ALONE if len(respelt) == 1 else LIKELY))
    return next((rival for rival in likely if any(map(is_far_fetched, rival.reading.respelt()))), None)


def _most_informative(ranking: Ranking, contenders: list[Reading]) -> Choose | None:
    """A question about the part in which the contenders differ most; failing any such part, about the whole."""
    facets = [(reading, ranking.message.facets(reading)) for reading in contenders]
    likely = [own for reading, own in facets if reading.probability >= WORTH_ASKING / 2]
    likely = likely if len(likely) > 1 else [own for _, own in facets[:2]]
    shared = (key for key in likely[0] if all(key in own for own in likely))
    if not (keys := [key for key in shared if len({own[key].option for own in likely}) > 1]):
        return None

    def options(key: FacetKey) -> list[tuple[Option, float]]:
        found: dict[str, tuple[Option, float]] = {}
        for reading, own in facets:
            if facet := own.get(key):
                first, share = found.get(facet.option, (Option(facet, reading), 0.0))
                found[facet.option] = first, share + reading.probability
        return sorted(found.values(), key=lambda entry: entry[1], reverse=True)

    def information(key: FacetKey) -> float:
        entropy = -sum(share * math.log(share) for _, share in options(key) if share)
        return entropy + FOR_A_NAME * isinstance(key, Run)

    key = max([key for key in keys if key != WHOLE] or keys, key=information)
    found = [option for option, _ in options(key)[:MAX_OPTIONS]]
    stated = [option for option in found if option.facet.option]
    question = _which(ranking.message, key, found) if isinstance(key, Run) else stated[0].facet.question
    if not isinstance(key, Run) and all(option.facet.order is not None for option in stated):
        stated.sort(key=lambda option: option.facet.order or 0)
    absent = [option for option in found if not option.facet.option] if len(stated) == 1 else []
    return Choose(ranking, key, question, (*stated, *absent))


def _which(message: Message, run: Run, options: list[Option]) -> str:
    """ "Which Springfield?", by the bearer's name that is most like what was typed."""
    typed = " ".join(token.word for token in message.tokens[run.start : run.end])
    names = [option.reading.bearers()[run].name for option in options]
    closest = min(names, key=lambda name: edits_between(name_key(name), typed))
    return replies.which(closest if edits_between(name_key(closest), typed) <= CLOSE_EDITS else typed.title())


def _about_a_word(ranking: Ranking, parser: Parser) -> Choose | None:
    """Where one rare word is all that stands in the way: the known words that would make sense in its place."""
    message, language = ranking.message, parser.language
    unknown = parser.unknown_words(message.tokens, message.context)
    rare = [at for at in unknown if parser.lexicon.is_rare(message.tokens[at].word)]
    if not parser.key_words or len(rare) != 1 or len(unknown) > 2 or len(message.tokens) < 3:
        return None
    position, options, answers = rare[0], dict[str, Option](), set()
    hints = message.hints._replace(words=((position, parser.key_words),))
    # The reader sees the word and not the guess, so it is asked only to tell whether the message is in scope at all.
    search = GUESSING._replace(reads=ranking.best.reading.domain is None)
    guesses = parser.read(message.tokens, message.context, search, hints)
    floor = max(guesses[0].score - GUESS_MARGIN, *(reading.score - 1 for reading in guesses if reading.domain is None))
    for guess in (guess for guess in guesses if guess.score > floor and EMPTY_ANSWER not in guess.notes):
        leaves = [node for node in guess.nodes() if node.category is WORD]
        word = next((leaf.meaning for leaf in leaves if leaf.start == position), None)
        is_tidy = len(guess.items) < len(message.tokens) - 1 and not guess.weighty_skips()
        # With only a name to go on, a real word more likely changes the subject: "is it sleeting in Oslo".
        is_supported = sum(leaf.meaning not in language.function_words for leaf in leaves) > 1 or (
            bool(guess.names()) and message.tokens[position].word not in language.frequencies
        )
        if word and is_tidy and is_supported and guess.answer not in answers:
            options.setdefault(word, Option(Facet("", word), guess))
            answers.add(guess.answer)
    question = replies.which_word(message.quoted(position, position + 1))
    return Choose(ranking, Word(position), question, tuple(options.values())[: MAX_OPTIONS - 1]) if options else None
