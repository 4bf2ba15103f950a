"""What a message mentions: figures, periods and the database's own values."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from assistant import Token, common_words, walk, words
from domains.database.index import key_of
from domains.database.naming import singular
from domains.database.reader.periods import figures_in
from domains.database.selection import Period, Selection
from domains.database.values import Hit, Values

LITTLE_WORDS = words(
    "a an the of in on at to for from by with and or is are was were be has have had do does did that which who what "
    "it its their there me as 's all each"
)

MAX_WORDS = 8  # of a stored value, unless it is in quotes
MAX_SOUGHT_WORDS = 4  # of one that is misspelt, or that the index lacks

_QUOTED = re.compile(r"""["\u201c`]([^"\u201c\u201d`]+)["\u201d`]|(?<!\w)['\u2018](.+?)['\u2019](?!\w)""")
# From an adjective to the noun that is stored: Brazilian, Canadian, Chinese, Italian.
_ENDINGS = {"n": ("",), "an": ("", "o", "e"), "ian": ("", "a", "y"), "ese": ("", "a"), "i": ("",), "ern": ("",)}
_ALIKE = (
    "usa,us,united states,united states of america,america,american;"
    "uk,gb,gbr,united kingdom,britain,great britain,british;"
    "france,french;spain,spanish;netherlands,holland,dutch;switzerland,swiss;greece,greek;sweden,swedish;"
    "denmark,danish;poland,polish;finland,finnish;norway,norwegian;portugal,portuguese;ireland,irish;germany,german;"
    "turkey,turkish;england,english;scotland,scottish;belgium,belgian;czech republic,czechia,czech"
)
_STATES = (
    "AL alabama,AK alaska,AZ arizona,AR arkansas,CA california,CO colorado,CT connecticut,DE delaware,FL florida,"
    "GA georgia,HI hawaii,ID idaho,IL illinois,IN indiana,IA iowa,KS kansas,KY kentucky,LA louisiana,ME maine,"
    "MD maryland,MA massachusetts,MI michigan,MN minnesota,MS mississippi,MO missouri,MT montana,NE nebraska,"
    "NV nevada,NH new hampshire,NJ new jersey,NM new mexico,NY new york,NC north carolina,ND north dakota,OH ohio,"
    "OK oklahoma,OR oregon,PA pennsylvania,RI rhode island,SC south carolina,SD south dakota,TN tennessee,TX texas,"
    "UT utah,VT vermont,VA virginia,WA washington,WV west virginia,WI wisconsin,WY wyoming"
)
_OTHER_NAMES = {name: group.split(",") for group in _ALIKE.split(";") for name in group.split(",")}
_OTHER_NAMES |= {state[3:]: [state[:2]] for state in _STATES.split(",")}


class Stored(NamedTuple):
    """Words that stand for a value in the database."""

    start: int
    end: int
    hit: Hit
    is_derived: bool = False  # from another form of the words


class Mentions:
    def __init__(self, text: str, tokens: Sequence[Token], values: Values, today: date, last: Selection | None) -> None:
        self.text, self.tokens, self.values, self.today = text, tokens, values, today
        self.words = [token.word for token in tokens]
        self.stems = list(map(singular, self.words))
        last_year = next((part.first.year for part in walk(last) if isinstance(part, Period)), None)
        self.figures = figures_in(tokens, today, last_year)
        self.quoted = dict(self._quoted())
        self.spelt = [self.said(at, at + 1) for at in range(len(tokens))]
        values.look_up({self.said(*run) for run in self.runs(MAX_SOUGHT_WORDS) if self.is_marked(*run)})
        self.stored = [each for start, end in self.runs(MAX_WORDS) for each in self._stored(start, end, values)]

    def runs(self, longest: int) -> Iterator[tuple[int, int]]:
        for start in range(len(self.words)):
            yield from ((start, end) for end in range(start + 1, min(start + longest, len(self.words)) + 1))
        yield from ((start, end) for start, end in self.quoted if end - start > longest)

    def said(self, start: int, end: int) -> str:
        """As typed, unless taught wording has taken its place."""
        typed = self.quoted.get((start, end)) or self.text[self.tokens[start].start : self.tokens[end - 1].end]
        joined = " ".join(self.words[start:end])
        return typed if key_of(typed) == key_of(joined) else joined

    def is_capitalised(self, at: int) -> bool:
        return self.spelt[at][:1].isupper() and at > 0 and self.tokens[at].pause < 2

    def is_marked(self, start: int, end: int) -> bool:
        """Whether the words could be a value, which little ones are only in quotes or capitals."""
        is_little = all(word in LITTLE_WORDS for word in self.words[start:end])
        return not is_little or (start, end) in self.quoted or self.is_capitalised(start)

    def _quoted(self) -> Iterator[tuple[tuple[int, int], str]]:
        for match in _QUOTED.finditer(self.text):
            inside = [at for at, each in enumerate(self.tokens) if match.start() < each.start < match.end() - 1]
            if inside:
                yield (inside[0], inside[-1] + 1), (match[1] or match[2]).strip()

    def _stored(self, start: int, end: int, values: Values) -> Iterator[Stored]:
        run, known = self.words[start:end], common_words().frequencies
        is_trim = run[0] not in LITTLE_WORDS and run[-1] not in LITTLE_WORDS
        has_a_rare_word = any(stem.isalpha() and stem not in known for stem in self.stems[start:end])
        is_odd = is_trim and len(run) <= MAX_SOUGHT_WORDS and has_a_rare_word
        hits = values.find(phrase := " ".join(run), may_be_misspelt=is_odd)
        yield from (Stored(start, end, hit) for hit in hits if is_trim or hit.how == "exact")
        for other in _other_forms(phrase) if is_trim and len(run) <= 2 else ():
            yield from (Stored(start, end, hit, True) for hit in values.find(other) if hit.how == "exact")


def _other_forms(phrase: str) -> list[str]:
    if group := _OTHER_NAMES.get(stem := singular(phrase)) or _OTHER_NAMES.get(phrase):
        return [name for name in group if name not in (phrase, stem)]
    endings = (ending for ending in _ENDINGS if stem.endswith(ending) and len(stem) - len(ending) > 3)
    return [stem.removesuffix(ending) + other for ending in endings for other in _ENDINGS[ending]]
