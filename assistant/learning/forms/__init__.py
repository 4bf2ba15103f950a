"""Learns forms from their examples. It needs only NumPy."""
