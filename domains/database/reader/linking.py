"""Schema linking: the evidence that a word of the message stands for a table or a column."""

from collections.abc import Collection
from typing import Any

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq, Prefix

from domains.database.reader.mentions import LITTLE_WORDS, Mentions
from domains.database.reader.nodes import NAME_WORDS, Node, Nodes, holds_years
from domains.database.reader.vectors import LAST, STATIC, directions
from domains.database.schema import Column

MAX_NODES = 130  # tables and columns that the network is shown for one message
MAX_COLUMNS = 60  # of one table, if the schema is larger than that

# The kinds of link.
WHOLE, LONGEST, OWN = range(3)  # the words are a whole name; no longer one holds them; a name without its table's
WORD, SHARE, HEAD = range(3, 6)  # a word of the name; how much of the name is said; its last word
ALIKE, TABLE = range(6, 8)  # a word that is spelt like one of its words; a word of its table's name
VALUE, LOOSE_VALUE, FITS = range(8, 11)  # a stored value; something like one; a figure in the column's range
NEAR_WORD, NEAR_NAME, NEAR_VALUE = range(11, 14)  # cosines, by the encoder
LINKS = 14
MARKS = 12  # of a word

_FIGURES = ("Number", "Ordinal", "Month", "Weekday", "Period")
_TELLING = {WHOLE: 1.0, SHARE: 1.0, ALIKE: 0.5, VALUE: 2.0, LOOSE_VALUE: 0.7, NEAR_NAME: 1.5}


def linked(mentions: Mentions, vectors: Any, nodes: Nodes, needed: Collection[Node]) -> Any:
    """The numbers of the nodes in view, and their links with each word, after a row for the whole message."""
    links = np.zeros((len(mentions.words) + 1, len(nodes.all), LINKS), dtype=np.float32)
    _link_names(links[1:], mentions, vectors[1:], nodes)
    _link_values(links[1:], mentions, nodes)
    chosen = _in_view(links, nodes, needed)
    links, said = links[:, chosen], directions(vectors[:, LAST])
    for at, number in enumerate(chosen):
        if isinstance(column := nodes.all[number], Column):
            if column.type == "text" and (column.contents.categories or column.contents.examples):
                links[1:, at, NEAR_VALUE] = (said[1:] @ nodes.category_directions(column).T).max(1)
            for span in mentions.figures if column.type != "text" else ():
                links[span.start + 1 : span.end + 1, at, FITS] += _fits(span.category, span.meaning, column)
    links[0, :, NEAR_NAME] = nodes.name_directions[nodes.name[chosen]] @ said[0]
    return chosen, links.clip(0, 1)


def marks(mentions: Mentions) -> Any:
    """What is known of each word by itself."""
    found = np.zeros((len(mentions.words) + 1, MARKS), dtype=np.float32)
    found[0, 0] = 1
    for at, (token, spelt) in enumerate(zip(mentions.tokens, mentions.spelt, strict=True)):
        is_plural = token.word != mentions.stems[at]
        found[at + 1, 1:5] = mentions.is_capitalised(at), spelt.isupper(), token.pause > 0, is_plural
    for start, end in mentions.quoted:
        found[start + 1 : end + 1, 5] = 1
    for span in mentions.figures:
        found[span.start + 1 : span.end + 1, 6 + _FIGURES.index(span.category)] = 1
        found[span.start + 1, 11] += span.category == "Number" and span.meaning == 1
    return found


def _link_names(links: Any, mentions: Mentions, vectors: Any, nodes: Nodes) -> None:
    said, spelling = mentions.stems, nodes.spelling
    is_big = np.array([word not in LITTLE_WORDS for word in mentions.words])[:, None]
    shared = process.cdist(said, nodes.words, scorer=Prefix.similarity)
    lengths = np.array([*map(len, said)])[:, None], np.array([*map(len, nodes.words)])
    is_same = (shared == lengths[0]) & (shared == lengths[1])
    slips = process.cdist(said, nodes.words, scorer=OSA.normalized_similarity, score_cutoff=0.7)
    is_stem = (shared >= 4) | ((shared == 3) & (np.minimum(*lengths) == 3))
    alike = np.maximum(slips, is_stem * (0.3 + 1.3 * shared / (lengths[0] + lengths[1])))
    common = process.cdist(said, nodes.words, scorer=LCSseq.similarity)
    is_short_for = (shared > 0) & (common == lengths[1])  # "crs" for "course"
    is_inside = (common == lengths[0]) & (common > 3)  # "total" is in "totalrev"
    alike = np.maximum(alike, 0.55 * (is_short_for | is_inside) * nodes.is_cryptic) * is_big
    for start, end in mentions.runs(4):
        initials = nodes.word_numbers.get("".join(word[0] for word in said[start:end]), 0)
        if end - start > 1 and nodes.is_cryptic[initials] and is_big[start] and is_big[end - 1]:
            alike[start:end, initials] = np.maximum(alike[start:end, initials], 0.45)
    present = np.maximum(alike, is_same).max(0)[spelling].sum(0) / (spelling > 0).sum(0)
    by_name = {
        WORD: (is_same & is_big)[:, spelling].any(1),
        HEAD: (is_same & is_big)[:, spelling[0]],
        ALIKE: (nearest := alike[:, spelling].max(1).astype(np.float32)),
        SHARE: nearest * present,
        NEAR_WORD: (directions(vectors[:, STATIC]) @ nodes.word_directions.T)[:, spelling].max(1),
        NEAR_NAME: directions(vectors[:, LAST]) @ nodes.name_directions.T,
    }
    for link, strengths in by_name.items():
        links[..., link] = strengths[:, nodes.name]
    links[..., TABLE] = links[:, nodes.table, SHARE]
    sizes = np.zeros(links.shape[:2])
    for start, end in mentions.runs(NAME_WORDS):
        if named := nodes.by_name.get(run := "".join(said[start:end])):
            sizes[start:end, named] = end - start
        if named := nodes.by_own_name.get(run):
            links[start:end, named, OWN] = 1
    links[..., WHOLE] = sizes > 0
    links[..., LONGEST] = (sizes > 0) & (sizes == sizes.max(1, keepdims=True))


def _link_values(links: Any, mentions: Mentions, nodes: Nodes) -> None:
    whole = [(each.start, each.end) for each in mentions.stored if each.hit.how == "exact"]
    for start, end, hit, is_derived in mentions.stored:
        if mentions.is_marked(start, end):
            is_inside = any(first <= start and end <= last and last - first > end - start for first, last in whole)
            is_sure = hit.how in ("exact", "plural") and not is_derived
            strength = (0.5 if hit.how == "part" else 1.0) * (0.3 if is_inside else 1.0)
            cells = links[start:end, nodes.number[hit.column], VALUE if is_sure else LOOSE_VALUE]
            np.maximum(cells, strength, out=cells)


def _fits(category: str, meaning: Any, column: Column) -> float:
    held = column.contents
    if category == "Period":
        return 0.5 * (column.type == "date" or holds_years(column))
    if category != "Number" or held.least is None or held.most is None:
        return 0.0
    return 0.5 if held.least <= meaning <= held.most else 0.0


def _in_view(links: Any, nodes: Nodes, needed: Collection[Node]) -> Any:
    """Of a large schema: the tables that the message points to, and then their neighbours."""
    if len(nodes.all) <= MAX_NODES:
        return np.arange(len(nodes.all))
    strengths = links[..., list(_TELLING)] @ np.array(list(_TELLING.values()), dtype=np.float32)
    strengths *= strengths / (strengths.max(1, keepdims=True) + 1e-6)  # a word counts most for its best match
    count = len(nodes.schema.tables)
    strengths[:, :count] *= 1.5
    by_table = np.zeros((count, len(strengths)), dtype=np.float32)
    np.maximum.at(by_table, nodes.table, strengths.T)
    scores, own = (by_table**2).sum(1), strengths.max(0) + nodes.is_telling
    for node in needed:
        scores[nodes.table[nodes.number[node]]] += 100
        own[nodes.number[node]] += 100
    ends, of_neighbours = (nodes.kinship.children, nodes.kinship.parents), np.zeros_like(scores)
    for near, far in (ends, ends[::-1]):
        np.maximum.at(of_neighbours, near, scores[far].clip(0, 20))
    scores += 0.25 * of_neighbours
    own[:count] = np.inf
    chosen: list[int] = []
    for table in np.argsort(-scores, kind="stable"):
        members = np.flatnonzero(nodes.table == table)
        left = MAX_NODES - len(chosen)
        room = min(MAX_COLUMNS, left, max(4, left // 2) if chosen else left)
        if room < 2:
            break
        chosen += members[np.argsort(-own[members], kind="stable")][:room].tolist()
    kept = [nodes.number[node] for node in needed]
    return np.unique([*chosen, *kept, *nodes.table[kept]])
