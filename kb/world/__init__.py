"""The default knowledge base: its build and data, air routes, roads, timetables and imports."""
