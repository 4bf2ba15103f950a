"""Imports a timetable in the General Transit Feed Specification's format."""

from kb.world.imports.gtfs.importer import import_gtfs

__all__ = ["import_gtfs"]
