"""English itself: tokens, word forms and which words are ordinary."""
