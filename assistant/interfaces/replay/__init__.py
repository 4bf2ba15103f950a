"""Plays transcripts again and reports where the replies differ. See docs/replays.md."""
