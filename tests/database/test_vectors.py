"""The cache of the encoder's vectors."""

import numpy as np

from domains.database.reader.vectors import WIDTH, Vectors


def test_names_are_encoded_once_and_kept_only_while_wanted(tmp_path):
    encoded = []

    def encode(words, pauses):
        encoded.append(words)
        return np.full((len(words) + 1, WIDTH), len(words[0]), dtype=np.float32)

    first = Vectors(encode, tmp_path / "vectors")
    assert [first.of_name((word,))[0] for word in ("tea", "gone", "tea")] == [3, 4, 3]
    first.save([("tea",), ("never", "asked")])
    assert b"gone" not in (tmp_path / "vectors").read_bytes()
    assert Vectors(encode, tmp_path / "vectors").of_name(("tea",))[0] == 3
    assert encoded == [("tea",), ("gone",)]
    assert not Vectors(None, tmp_path / "vectors").of_name(("tea",)).any()
