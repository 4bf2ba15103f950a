"""The maintainer's command that writes common_words.txt. It fetches one small model.

    python -m assistant.english.extract_words SCOWL_FOLDER

The folder holds SCOWL's lists by size, as /usr/share/dict/scowl does in Debian's package. A word's frequency follows
its size there and its place in the encoder's vocabulary, and keeps "nice" from being taken lightly for a town.
"""

import sys
from collections import defaultdict
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from assistant.english.words import common_words

MODEL = "Xenova/all-MiniLM-L6-v2"
BATCH = 256
SPELLINGS = ("english", "american", "british", "variant_1")
SIZES = (10, 20, 35, 40, 50)  # SCOWL's classes, from the commonest words to those of a desk dictionary
WORDS_BY_FREQUENCY = {7: 10, 6: 90, 5: 920, 4: 5_300, 3: 15_500, 2: 11_700}
LETTER_RANK = 150  # the vocabulary lists single letters apart, and not by frequency
HEADER = """\
# Ordinary English words. Each line gives a class of frequency (7 for "the", 2 for the rarest), a topic number, and
# the words that have both. The words and their sizes are SCOWL's (Kevin Atkinson), in lower case, which leaves proper
# names out. Their order in its vocabulary, and the 500 clusters of embeddings that are the topics, come from
# all-MiniLM-L6-v2 (Sentence Transformers, Apache-2.0). LICENSES/ has the terms of both.
"""


def scowl_sizes(folder: Path) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for size, spelling, kind in product(SIZES, SPELLINGS, ("words", "abbreviations")):
        if (path := folder / f"{spelling}-{kind}.{size}").exists():
            for word in path.read_text(encoding="utf-8").split():
                if word.isascii() and word.isalpha() and word.islower() and (kind == "words" or len(word) > 2):
                    sizes.setdefault(word, size)
    return sizes


def frequencies(sizes: dict[str, int], tokenizer: Tokenizer) -> dict[str, int]:
    """A WordPiece vocabulary runs roughly from its commonest word down, and spells rarer words in pieces.

    Of those the short come first: they are commoner, and the likeliest to be mistaken for a slip or a name.
    """
    first, last = tokenizer.get_vocab()["the"], tokenizer.get_vocab_size()

    def rarity(word: str) -> tuple[float, int, str]:
        if len(word) == 1:
            return 0 if word in "ai" else LETTER_RANK * SIZES[0], 1, word
        pieces = tokenizer.encode(word, add_special_tokens=False).ids
        rank = pieces[0] - first if len(pieces) == 1 else last * (len(pieces) * len(word)) ** 0.5 / 3
        return rank * sizes[word], len(word), word

    classes = [frequency for frequency, count in WORDS_BY_FREQUENCY.items() for _ in range(count)]
    found = dict(zip(sorted({"i", *sizes}, key=rarity), classes, strict=False))
    # A rare word of two letters is more often a code.
    return {word: frequency for word, frequency in found.items() if len(word) > 2 or frequency >= 5}


def embeddings(words: list[str], tokenizer: Tokenizer) -> Any:
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    pieces = {word: tokenizer.encode(word).ids for word in words}
    vectors: dict[str, Any] = {}
    for length in {len(ids) for ids in pieces.values()}:
        alike = [word for word in words if len(pieces[word]) == length]
        for batch in (alike[start : start + BATCH] for start in range(0, len(alike), BATCH)):
            ids = np.array([pieces[word] for word in batch], dtype=np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            vectors.update(zip(batch, session.run(None, inputs)[0].mean(axis=1), strict=True))
    stacked = np.array([vectors[word] for word in words])
    return stacked / np.linalg.norm(stacked, axis=1, keepdims=True)


def topics(words: list[str], tokenizer: Tokenizer) -> dict[str, int]:
    """Trained weights name the topics, so a listed word keeps its own, and a new one joins the nearest."""
    listed = {word: int(topic) for word, topic in common_words().topics.items()}
    new = [word for word in words if word not in listed]
    if not new:
        return listed
    vectors, members = embeddings(list(listed), tokenizer), np.array(list(listed.values()))
    numbers = sorted(set(listed.values()))
    centroids = np.array([vectors[members == number].mean(axis=0) for number in numbers])
    nearness = embeddings(new, tokenizer) @ centroids.T - (centroids**2).sum(axis=1) / 2
    return listed | {word: numbers[at] for word, at in zip(new, nearness.argmax(axis=1), strict=True)}


def main() -> None:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    found = frequencies(scowl_sizes(Path(sys.argv[1])), tokenizer)
    topic_of = topics(list(found), tokenizer)
    groups = defaultdict(list)
    for word, frequency in found.items():
        groups[topic_of[word], frequency].append(word)
    lines = [f"{frequency} {topic} {' '.join(sorted(group))}\n" for (topic, frequency), group in sorted(groups.items())]
    Path(__file__).with_name("common_words.txt").write_text(HEADER + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
