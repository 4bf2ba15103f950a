"""The chat without its screen: slash commands and transcripts, shared by the terminal and by replays."""
