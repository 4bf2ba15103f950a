"""A lexicon that was induced from examples, and how a message is read with it. docs/architecture.md has the method."""
