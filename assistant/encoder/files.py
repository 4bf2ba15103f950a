"""Where the pretrained encoder's files are."""

import os
from pathlib import Path

NAME = "Xenova/all-MiniLM-L6-v2"
GRAPH, VOCABULARY = "onnx/model_quantized.onnx", "tokenizer.json"


def folder_in(home: Path) -> Path | None:
    """The folder that holds them, if any does."""
    folder = Path(os.environ.get("WHICHWAY_ENCODER") or home / "encoder")
    return folder if all((folder / name).is_file() for name in (GRAPH, VOCABULARY)) else None
