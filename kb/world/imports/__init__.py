"""The files that users bring: timetables and air routes (docs/imports.md), and Geobase (docs/training.md)."""
