"""Copies CSV files into an SQLite file of ours, a table each, as spreadsheets really save them."""
