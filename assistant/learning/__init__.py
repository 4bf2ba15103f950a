"""Learning from a user's conversations (docs/learning.md), and training on example files (docs/training.md)."""

LOG_FILE = "log.sqlite"  # here, so that the command line can name it without importing SQLAlchemy
