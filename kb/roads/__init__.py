"""Driving distances and times between coordinates. See docs/roads.md."""

from kb.roads.route import Crossing, Route, Waypoint
from kb.roads.router import Roads
from kb.things import Point

__all__ = ["Crossing", "Point", "Roads", "Route", "Waypoint"]
