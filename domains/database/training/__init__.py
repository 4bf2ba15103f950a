"""Trains the network that scores readings of questions about a database. It needs the `train` extra."""
