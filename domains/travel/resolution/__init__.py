"""From the slots that a message fills to whole trips. `resolve.py` gives the order of the steps."""
