"""Conversations: what is open, what to ask, and how answers to questions are taken."""
