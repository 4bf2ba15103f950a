"""Stations and journeys in the user's imported timetables. See docs/imports.md."""

from kb.world.timetables.journeys import Coverage, Findings, Journey, Leg, Query, Window
from kb.world.timetables.timetables import Timetables

__all__ = ["Coverage", "Findings", "Journey", "Leg", "Query", "Timetables", "Window"]
