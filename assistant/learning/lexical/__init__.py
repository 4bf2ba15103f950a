"""Induces a lexicon from examples, after Zettlemoyer and Collins. docs/lexicon.md describes the method."""
