"""Driving distances and times between coordinates. See docs/travel.md."""

from kb.world.globe import Point
from kb.world.roads.route import Crossing, Route, Waypoint
from kb.world.roads.router import Roads

__all__ = ["Crossing", "Point", "Roads", "Route", "Waypoint"]
