"""The data that a user adds: timetables and air routes. See docs/imports.md."""
