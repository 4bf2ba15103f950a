"""Where the pretrained encoder's files are, and whether they are whole. Every start imports this, so it is light."""

import os
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from assistant.faults import InputError, printable
from kb import stamps

NAME = "Xenova/all-MiniLM-L6-v2"
GRAPH, VOCABULARY = "onnx/model_quantized.onnx", "tokenizer.json"
NETWORK = Path(__file__).with_name("reader.onnx")  # ours, which was trained on exactly these files

VARIABLE = "WHICHWAY_ENCODER"
OFF = ("off", "no", "none", "false", "0")
FOLDER = "encoder"
GAVE_UP = "not-fetched"  # a file in that folder, which keeps later starts from waiting on the network
WITHOUT = "Whichway goes on with its grammar alone, which understands less."
REMEDY = "`whichway encoder get` fetches a sound copy."


class EncoderError(InputError):
    """The encoder's files cannot be fetched or used."""


class Expected(NamedTuple):
    size: int
    sha256: str

    def matches(self, content: bytes) -> bool:
        import hashlib

        return hashlib.sha256(content).hexdigest() == self.sha256


FILES = {
    VOCABULARY: Expected(711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
    GRAPH: Expected(22_972_370, "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"),
}


def is_off() -> bool:
    return os.environ.get(VARIABLE, "").lower() in OFF


def named_folder() -> Path | None:
    named = os.environ.get(VARIABLE)
    return Path(os.path.expanduser(named)) if named and not is_off() else None


def folder_in(home: Path) -> Path | None:
    """The folder that the user named, or else the one in `home`, if it holds the encoder and that is not turned off."""
    named = named_folder()
    folder = named or home / FOLDER
    if is_off() or not (named or any(os.path.exists(folder / name) for name in FILES)):
        return None
    if fault := fault_in(folder):
        advice = f"{VARIABLE} names that folder." if named else "`whichway encoder get` mends it."
        warn(f"{fault} {WITHOUT} {advice}")
    return None if fault else folder


def is_due(home: Path) -> bool:
    """Whether a first run should fetch it."""
    if os.environ.get(VARIABLE) or not NETWORK.exists():
        return False
    return not os.path.exists(home / FOLDER / GAVE_UP) and fault_in(home / FOLDER) is not None


def fault_in(folder: Path, *, trusts_stamps: bool = True) -> str | None:
    """What is wrong with the files, if anything. A stamp saves reading those that are as we wrote them."""
    try:
        for name, expected in FILES.items():
            if not (trusts_stamps and stamps.vouches_for(folder / name, expected.sha256)):
                read(folder, name)
    except EncoderError as error:
        return str(error)
    return None


def read(folder: Path, name: str) -> bytes:
    """A file's content, checked. It may lie in the folder itself, where a browser would save it."""
    places = folder / name, folder / Path(name).name
    if not (path := next(filter(os.path.isfile, places), None)):
        raise EncoderError(f"{folder} does not hold {name} of {NAME}.")
    try:
        if path.stat().st_size == FILES[name].size and FILES[name].matches(content := path.read_bytes()):
            return content
    except OSError as error:
        raise EncoderError(f"Cannot read {path}: {error.strerror}.") from error
    raise EncoderError(f"{path} is damaged, or is not that file of {NAME}.")


@cache
def warn(text: str) -> None:
    """Once, however many assistants a process opens."""
    print(printable(text), file=sys.stderr)
