"""A lexicon that was induced from examples, and how a message is read with it.

A message goes to a lexicon if the words that only it knows outnumber the common English words that it has not met.
"""
