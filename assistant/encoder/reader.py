"""The learned reader: from the encoder's vectors, the annotations and the state, to roles and tags."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from assistant.encoder.files import REMEDY, WITHOUT, EncoderError, warn
from assistant.encoder.lazy import Encode, onnx_session, open_encoder
from assistant.parser.evidence import MOST_SURE, Inputs, ReaderFailed, Scores


class Labels(NamedTuple):
    """What each row and column of the network stands for."""

    marks: list[str]  # of a word, as input
    state: list[str]  # as input
    roles: list[str]
    tags: list[str]


class Numbering:
    def __init__(self, labels: Labels) -> None:
        self.labels = labels
        self.marks, self.state, self.roles, self.tags = ({name: at for at, name in enumerate(each)} for each in labels)

    def arrays(self, inputs: Inputs) -> tuple[Any, Any, Any]:
        """The marks of the whole message and of each word, the state, and the tags of the topic in hand."""
        import numpy as np

        def one_hot(rows: Sequence[Sequence[str]], numbers: dict[str, int]) -> Any:
            array = np.zeros((len(rows), len(numbers)), dtype=np.float32)
            for at, names in enumerate(rows):
                array[at, [numbers[name] for name in names if name in numbers]] = 1
            return array

        marks = one_hot([(), *inputs.marks], self.marks)
        return marks, one_hot([inputs.state], self.state)[0], one_hot([inputs.last_tags], self.tags)[0]


class Reader:
    """Loads at its first use, since most tidy messages never need it."""

    def __init__(self, encoder: Path, network: Path) -> None:
        self._folder, self._path = encoder, network

    def __call__(self, inputs: Inputs) -> Scores:
        encoder, network, numbering = self._loaded
        given = encoder(inputs.words, inputs.pauses), *numbering.arrays(inputs)
        names = "vectors", "marks", "state", "last"
        roles, tags = network.run(None, {name: array[None] for name, array in zip(names, given, strict=True)})
        labels = numbering.labels
        return Scores(
            [dict(zip(labels.roles, row, strict=True)) for row in roles[0, 1:].tolist()],
            dict(zip(labels.tags, tags[0].clip(-MOST_SURE, MOST_SURE).tolist(), strict=True)),
        )

    @cached_property
    def _loaded(self) -> tuple[Encode, Any, Numbering]:
        try:
            network = onnx_session(self._path.read_bytes())
            labels = Labels(*json.loads(network.get_modelmeta().custom_metadata_map["labels"]))
            return open_encoder(self._folder), network, Numbering(labels)
        except EncoderError as error:  # the files have changed since the start
            warn(f"{error} {WITHOUT} {REMEDY}")
            raise ReaderFailed from error
        except Exception as error:  # the runtime's errors have no other base in common
            warn(f"Cannot load {self._path}: {' '.join(str(error).split()).rstrip('.')}. {WITHOUT}")
            raise ReaderFailed from error
