"""Where the project's own files are."""

from pathlib import Path

ROOT = Path(__file__).parent.parent
DIALOGS = ROOT / "dialogs"
EXAMPLES = ROOT / "domains" / "examples"
