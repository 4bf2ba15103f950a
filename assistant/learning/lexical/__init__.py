"""Induces a lexicon from examples, after Zettlemoyer and Collins. docs/architecture.md has the method."""
