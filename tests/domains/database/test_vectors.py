"""The cache of the encoder's vectors."""

import numpy as np
import pytest

from domains.database.reader.vectors import PROBE, WIDTH, Vectors
from tests.support.command import run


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
    assert encoded == [PROBE, ("tea",), ("gone",), PROBE]
    assert not Vectors(None, tmp_path / "vectors").of_name(("tea",)).any()


def test_those_of_another_encoder_are_not_used(tmp_path):
    for figure in (1, 2):
        vectors = Vectors(lambda words, _, it=figure: np.full((3, WIDTH), it, dtype=np.float32), tmp_path / "vectors")
        assert vectors.of_name(("tea",))[0] == figure
        vectors.save([("tea",)])


@pytest.mark.parametrize("command", [("ask", "how many customers are there"), ("chat",), ("chat", "--json")])
def test_the_command_keeps_them(command, encoder, home, monkeypatch):
    monkeypatch.setenv("WHICHWAY_ENCODER", str(encoder))
    run(*command, "--db", "sample", stdin=b"how many customers are there\n")
    (kept,) = home.glob("databases/*/source/vectors")
    assert b"customer" in kept.read_bytes()
