"""Typed spans that every domain can build on: names, numbers, quantities, dates and times."""
