"""Where the files are that tests read."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
DIALOGS = ROOT / "dialogs"
EXAMPLES = ROOT / "domains" / "examples"
SHARED = ROOT.parent / "shared"  # outside corpora and data, where there is a copy
