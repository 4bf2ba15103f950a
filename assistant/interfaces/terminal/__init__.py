"""The chat on a screen: the prompt, and replies as sentences, tables and maps."""
