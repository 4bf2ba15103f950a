"""Typical times on the main intercity railways. See docs/travel.md."""

from kb.world.railways.railways import Railways, Ride, minutes_of

__all__ = ["Railways", "Ride", "minutes_of"]
