"""The maintainer's command that writes common_words.txt. It needs the `words` extra, and fetches one small model.

    python -m assistant.english.extract_words WORD_LIST...

The word lists are SCOWL's, as in Debian's wamerican and wbritish.
"""

import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from sklearn.cluster import KMeans
from tokenizers import Tokenizer
from wordfreq import top_n_list, zipf_frequency

MODEL = "Xenova/all-MiniLM-L6-v2"
TOPICS = 500
BATCH = 256
RAREST = 2.5  # Zipf frequency
HEADER = f"""\
# Ordinary English words. Each line gives a Zipf frequency, rounded down (3 is once in a million words), a topic
# number, and the words that have both. Frequencies are from wordfreq 3 (Robyn Speer, CC BY-SA 4.0), kept where SCOWL
# (Kevin Atkinson, permissive licence) lists the word in lower case, which leaves proper names out. Topics are {TOPICS}
# k-means clusters of the words' all-MiniLM-L6-v2 embeddings (Sentence Transformers, Apache-2.0).
"""


def embeddings(words: list[str]) -> Any:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    encoded = {word: tokenizer.encode(word) for word in words}
    pieces = {word: each.ids[: sum(each.attention_mask)] for word, each in encoded.items()}  # without the padding
    vectors: dict[str, Any] = {}
    for length in {len(ids) for ids in pieces.values()}:
        alike = [word for word in words if len(pieces[word]) == length]
        for batch in (alike[start : start + BATCH] for start in range(0, len(alike), BATCH)):
            ids = np.array([pieces[word] for word in batch], dtype=np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            vectors.update(zip(batch, session.run(None, inputs)[0].mean(axis=1), strict=True))
    stacked = np.array([vectors[word] for word in words])
    return stacked / np.linalg.norm(stacked, axis=1, keepdims=True)


def main() -> None:
    listed = {word for path in sys.argv[1:] for word in Path(path).read_text(encoding="utf-8").split()}
    candidates = (word for word in top_n_list("en", 60_000) if word in listed and word.isascii() and word.isalpha())
    zipf = {word: zipf_frequency(word, "en") for word in candidates}
    words = [word for word, frequency in zipf.items() if frequency >= RAREST and (len(word) > 2 or frequency > 5)]
    # Common words count for more, so that topics form around what people really say.
    weights = [zipf[word] ** 4 for word in words]
    topics = KMeans(TOPICS, max_iter=40, random_state=0).fit_predict(embeddings(words), sample_weight=weights)
    groups = defaultdict(list)
    for word, topic in zip(words, topics, strict=True):
        groups[int(topic), int(zipf[word])].append(word)
    lines = [f"{frequency} {topic} {' '.join(sorted(group))}\n" for (topic, frequency), group in sorted(groups.items())]
    Path(__file__).with_name("common_words.txt").write_text(HEADER + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
