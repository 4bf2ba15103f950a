import sys

from assistant.interfaces.cli import script

sys.exit(script())
