"""Example files, training and evaluation."""

LOG_FILE = "log.sqlite"  # here, so that the command line can name it without importing SQLAlchemy
