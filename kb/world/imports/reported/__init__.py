"""The world's air routes, as plane spotters report them to Virtual Radar Server's standing data (CC0)."""

from kb.world.imports.reported.importer import ADDRESS, get_routes

__all__ = ["ADDRESS", "get_routes"]
