"""Queries over any catalog: the algebra, its notation and compiler, and the index of names."""
