"""A lexicon that is induced from examples: of a made-up language, and of a team's jargon."""

import json
from contextlib import ExitStack, closing

import pytest

from assistant import Assistant, tokenize
from assistant.interfaces.chat.chat import Chat
from assistant.learning.examples import example_of
from assistant.learning.lexical.alignment import associations
from assistant.learning.lexical.teaching import teach, teaches_wording
from assistant.parser.induced.pieces import WHOLE, Splitter, after, canonical, written
from assistant.parser.induced.words import Segmenter
from assistant.parser.model import Model, ModelError
from tests.assistant.learning.shelf import HAN, NOVELS, THAI, TITLES, examples, novels_by, said, shelf

RENAMED = [
    {"text": "Βελούμπι", "same_as": "Vellumby"},
    {"text": "Zolbek ga likhu kon", "same_as": "who wrote Hazelrigg"},
]


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """An assistant for the shelf with a model, which has been through a file."""
    folder = tmp_path_factory.mktemp("shelf")
    domain = shelf(folder)
    with ExitStack() as stack:

        def open_it(model):
            model.save(folder / "model.json")
            assistant = Assistant(home=folder, domains=[domain], model=Model.load(folder / "model.json"), encoder=False)
            return stack.enter_context(closing(assistant))

        yield open_it


@pytest.fixture(scope="module")
def taught(opened):
    def teach_it(lines):
        model = Model.load()
        with pytest.MonkeyPatch.context() as patch:  # fewer runs, to be quick
            patch.setattr("assistant.learning.lexical.inducing.FOLDS", 3)
            patch.setattr("assistant.learning.lexical.inducing.WHOLE_RUNS", 0)
            patch.setattr("assistant.learning.lexical.fitting.FEWEST_STEPS", 0)
            learned = teach(opened(model), list(map(example_of, lines)), model, 0, lambda *_: None)
        return opened(model), learned

    return teach_it


@pytest.fixture(scope="module")
def foreign(taught):
    return taught([*examples(), *RENAMED])[0]


def answer(assistant, text):
    reply = assistant.conversation(never_ask=True).say(text)
    return sorted(value.get("name", value.get("number")) for value in reply.values or ())


OF_VELLUMBY = novels_by("Vellumby")
UNSEEN = [
    ("Rimeholt ga likhu kon", ["Pounceford"]),
    ("Mistlow ga dama kitna", [NOVELS[TITLES.index("Mistlow")][3]]),
    ("Vellumby ga likhu pothi ginti kitna", [3]),
    ("Vellumby ga likhu sabse mota pothi kya", [max(OF_VELLUMBY, key=lambda row: row[2])[1]]),
    ("mota 200 upar pothi ginti kitna", [sum(row[2] > 200 for row in NOVELS)]),
]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        *UNSEEN,
        # No example puts these words together.
        ("Vellumby ga likhu nyun mota pothi kya", [min(OF_VELLUMBY, key=lambda row: row[2])[1]]),
        ("Vellumby ga likhu nyun mota pothi ga dama kitna", [min(OF_VELLUMBY, key=lambda row: row[2])[3]]),
        # An inflected word and name, a name that was taught, and one that an example showed.
        ("Vellumbyne ga likhu pothiyan ginti kitna", [3]),
        ("ΒΕΛΟΥΜΠΙ ga likhu pothi ginti kitna", [3]),
        ("Zolbek ga dama kitna", [NOVELS[TITLES.index("Hazelrigg")][3]]),
        ("who wrote Rimeholt", ["Pounceford"]),
    ],
)
def test_a_language_is_learned_from_rewordings(foreign, text, values):
    assert answer(foreign, text) == values


@pytest.mark.parametrize("script", [THAI, HAN], ids=["Thai", "Han"])
def test_a_language_without_spaces(taught, script):
    assistant, _ = taught(examples(script))
    assert [answer(assistant, said(text, script)) for text, _ in UNSEEN] == [values for _, values in UNSEEN]


def test_a_language_is_learned_from_answers_alone(opened, taught):
    english = opened(Model.load()).conversation()
    lines = [{"text": each["text"], "values": english.say(each["same_as"]).values} for each in list(examples())[:24]]
    assistant, _ = taught(lines)
    assert [answer(assistant, text) for text, _ in UNSEEN[:4]] == [values for _, values in UNSEEN[:4]]


def test_the_reply_is_in_english_and_shows_its_derivation(foreign):
    chat = Chat(foreign.conversation())
    reply = chat.say("Vellumby ga likhu pothi ginti kitna")
    assert reply.act == "answer" and "novels by Vellumby" in reply.paraphrase and 0.75 < reply.confidence < 1
    derivation = chat.say("/why").text.partition("Derivation")[2].partition("Meaning")[0]
    assert all(part in derivation for part in ("count(…)", "“pothi”", "= Vellumby"))


@pytest.mark.parametrize(
    "text",
    [
        "Rimeholt ga zhurvat kitna",
        "Vellumby ga likhu mezgo pothi kya",
        "kon kitna",
        "Rimeholt ga damavriddhi kitna",
        "Vellumby ga likhu 2 sabse mota pothi kya",
        "Mistlow Rimeholt ga dama kitna",
    ],
)
def test_a_doubtful_reading_is_not_answered_unasked(foreign, text):
    assert foreign.conversation().say(text).act in ("clarify", "decline")


def test_a_yes_settles_a_doubt(foreign):
    conversation = foreign.conversation()
    assert conversation.say("zhurvat Rimeholt ga likhu kon").question.kind == "confirm"
    assert conversation.say("yes").values[0]["name"] == "Pounceford"


JARGON = [
    {"text": "what is the heft of Ashgrave", "same_as": "what is the length of Ashgrave"},
    {"text": "list the doorstops by Quillby", "same_as": "list the novels with more than 200 pages by Quillby"},
    {"text": "how many tomes are there", "meaning": "count(novel)"},
    {"text": "what is the tariff of Ashgrave", "values": [{"number": NOVELS[0][3]}]},
    {"text": "what is the tariff of Brinemoor", "values": [{"number": NOVELS[1][3]}]},
    {"text": "the old nib", "same_as": "Nibsworth"},
]


def test_jargon_is_learned_from_a_few_examples_and_works_in_other_constructions(opened, taught):
    assert teaches_wording(opened(Model.load()), list(map(example_of, JARGON)))
    assistant, learned = taught(JARGON)
    assert not learned.lexicons
    for jargon, plain in [
        ("which tome has the greatest heft", "which novel has the greatest length"),
        ("total tariff of the tomes by the old nib", "total price of the novels by Nibsworth"),
        ("how many doorstops are there", "how many novels with more than 200 pages are there"),
    ]:
        assert answer(assistant, jargon) == answer(assistant, plain) != []


def test_jargon_that_no_rewriting_reaches_is_assembled(taught):
    lines = [
        {"text": f"{title} {jargon}", "same_as": f"{plain} {title}"}
        for title in TITLES[:4]
        for jargon, plain in (("spine check", "what is the length of"), ("byline check", "who wrote"))
    ]
    assistant, _ = taught(lines)
    assert answer(assistant, "Rimeholt byline check") == ["Pounceford"]
    assert answer(assistant, "Rimeholt spine check") == [NOVELS[-1][2]]
    assert answer(assistant, "what is the price of Rimeholt") == [NOVELS[-1][3]]


def test_a_wording_that_makes_another_example_wrong_is_not_kept(taught):
    lines = [
        {"text": "what is the grand price of Ashgrave", "same_as": "what is the price of Ashgrave"},
        {"text": "what is the tariff of Ashgrave", "same_as": "what is the price of Ashgrave"},
        {"text": "what is the tariff of Mistlow", "same_as": "what is the price of Mistlow"},
        {"text": "what is the tariff of Rimeholt", "same_as": "what is the length of Rimeholt"},
    ]
    assert [(entry.said, entry.means) for entry in taught(lines)[1].wordings] == [(("tariff",), ("price",))]


def test_names_alone_are_learned_though_some_cannot_be(taught):
    little_words = [{"text": word, "same_as": "Quillby"} for word in ("the", "of", "with")]
    assistant, learned = taught([*little_words, {"text": "the old nib", "same_as": "Nibsworth"}])
    assert not learned.lexicons
    assert answer(assistant, "novels by the old nib") == answer(assistant, "novels by Nibsworth") != []


def test_examples_that_are_understood_teach_no_wording(opened):
    lines = [{"text": each["same_as"], "same_as": each["same_as"]} for each in examples()]
    assert not teaches_wording(opened(Model.load()), list(map(example_of, lines)))


@pytest.mark.parametrize("damage", [{"format": 99}, {"pieces": 1}])
def test_a_damaged_lexicon_is_refused(opened, foreign, damage):
    stored = json.loads(json.dumps(foreign.parser.model.parts["lexicons"][0]))
    with pytest.raises(ModelError, match="Train it again"):
        opened(Model(parts={"lexicons": [stored | damage]}))


@pytest.mark.parametrize(
    "text",
    [
        "which countries do not border France",
        "how many rivers in Texas are longer than the Nile",
        "which state has the most rivers",
        "which state has the highest point",
        "area of the five largest countries in Asia in square miles",
        "which countries border both Chile and Peru",
        "is Lyon in France",
        "population of Spain or Peru",
    ],
)
def test_a_meaning_is_its_pieces_in_a_row(assistant, say, text):
    meaning = assistant.read_meaning(say(text, never_ask=True).meaning, "geography")
    slots, steps = WHOLE, list(Splitter({}, [5]).steps(meaning))
    for piece, _ in steps:
        assert slots[0].takes(piece)
        slots = after(slots, piece)
    assert not slots and canonical(assistant.read_meaning(written(iter(steps)), "geography")) == meaning


def test_alignment_pairs_words_with_what_they_always_come_with():
    pairs = [("ka red dog", "RD"), ("ka red cat", "RC"), ("ka big dog", "BD"), ("ka big cat", "BC"), ("ka cat", "C")]
    found = associations([(text.split(), list(meant)) for text, meant in pairs])
    assert {piece: max((s, w) for (w, p), s in found.items() if p == piece)[1] for piece in "RBDC"} == {
        "R": "red",
        "B": "big",
        "D": "dog",
        "C": "cat",
    }


@pytest.mark.parametrize("text", ["ที่นี่ น้ิว", "हिन्दी किताब", "كِتَاب جديد"])
def test_a_word_keeps_its_marks(text):
    assert [text[token.start : token.end] for token in tokenize(text)] == text.split()


def test_unknown_letters_between_known_words_are_one_word():
    text = "厚甲乙几何"
    tokens = Segmenter({"厚": 3, "几何": 2, "几": 1}, ()).segmented(tokenize(text))
    assert [text[token.start : token.end] for token in tokens] == ["厚", "甲乙", "几何"]
