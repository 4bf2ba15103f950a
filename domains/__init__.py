"""The domains that ship with Whichway."""

from pathlib import Path


def example_files(*names: str) -> list[Path]:
    return [Path(__file__).parent / "examples" / f"{name}.jsonl" for name in names]
