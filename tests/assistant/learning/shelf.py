"""A small subject of a team's own, and questions about it in made-up languages."""

import sqlite3
from contextlib import closing

from assistant import Database, Figure, Link, Noun, QuestionDomain, Role, Scale, Source, Vocabulary

spaced = str.split
AUTHORS = ["Quillby", "Inkwright", "Blotterson", "Nibsworth", "Vellumby", "Pounceford"]
TITLES = spaced("Ashgrave Brinemoor Cinderfell Duskwater Emberlode Frostmere Gloamwick Hazelrigg Ironvale Jetsamby")
TITLES += spaced("Kelpstow Larchmere Mistlow Nettlefen Oakenshaw Pyrewood Quartzby Rimeholt")
NOVELS = [(at + 1, title, 100 + at * 70 % 190 + at, 3 + at * 5 % 23, at % 6 + 1) for at, title in enumerate(TITLES)]


def shelf(folder):
    with closing(sqlite3.connect(folder / "shelf.sqlite")) as connection, connection:
        connection.executescript(
            "CREATE TABLE authors (id, name); CREATE TABLE novels (id, title, pages, price, author)"
        )
        connection.executemany("INSERT INTO authors VALUES (?, ?)", enumerate(AUTHORS, 1))
        connection.executemany("INSERT INTO novels VALUES (?, ?, ?, ?, ?)", NOVELS)
    data = Database("shelf", folder / "shelf.sqlite", Source("A shelf", "CC0", "2027"))
    novel, author = data.kind("novel", "novels", name="title"), data.kind("author", "authors", name="name")
    length, price = data.measure("length", novel, "pages"), data.measure("price", novel, "price")
    wrote = data.relation("wrote", author, novel, "novels", columns=("author", "id"))
    vocabulary = Vocabulary(
        nouns=[Noun("novel", novel), Noun("author", author)],
        links=[Link(wrote, "who wrote {}", "by {}", verbs="write*|wrote|written", prepositions_back="by")],
        roles=[Role("author", wrote)],
        figures=[Figure("length", length, ["novel"], counts="pages"), Figure("price", price, ["novel"])],
        scales=[
            Scale("long/longer/longest", "short/shorter/shortest", length, ["novel"]),
            Scale("dear/dearer/dearest", "cheap/cheaper/cheapest", price, ["novel"]),
        ],
    )
    return QuestionDomain("shelf", vocabulary, database=data, offers="answer questions about novels")


def novels_by(author):
    return [row for row in NOVELS if AUTHORS[row[4] - 1] == author]


# In a language whose verbs and question words come last. T is a title, A an author and N a number.
QUESTIONS = {
    "T ga likhu kon": "who wrote T",
    "T ga mota kitna": "what is the length of T",
    "T ga dama kitna": "what is the price of T",
    "A ga likhu pothi kya": "which novels did A write",
    "A ga likhu pothi ginti kitna": "how many novels did A write",
    "A ga likhu sabse mota pothi kya": "what is the longest novel by A",
    "A ga likhu nyun dama pothi kya": "what is the cheapest novel by A",
    "A ga likhu sabse dama pothi ga mota kitna": "what is the length of the dearest novel by A",
    "mota N upar pothi ginti kitna": "how many novels have more than N pages",
}
# The same words in two scripts that have no spaces, the first with vowels and tones that are marks.
WORDS = spaced("ga likhu kon mota kitna dama pothi kya ginti sabse nyun upar")
THAI = dict(zip(WORDS, spaced("กิ่ ลุขี้ โคน มอด้า คิดนะ ดำมู โปที่ คยา งินดุ สับเซ นยูน อุปัร"), strict=True))
HAN = dict(zip(WORDS, spaced("之 著 孰 厚 几何 价 书 何物 数目 极 微 逾"), strict=True))


def said(text, script=None):
    return "".join(script.get(word, word) for word in text.split()) if script else text


def examples(script=None):
    """About all but the last two authors and the later titles."""
    for text, english in QUESTIONS.items():
        for title, author, number in zip(TITLES[:4], AUTHORS, (120, 150, 180, 210), strict=False):
            names = {"T": title, "A": author, "N": str(number)}
            filled = [" ".join(names.get(word, word) for word in each.split()) for each in (text, english)]
            yield {"text": said(filled[0], script), "same_as": filled[1]}
