"""The shared English question grammar, driven by what a domain declares."""
