"""Reads a question about any database, by assembling its pieces under the guidance of a trained network."""
