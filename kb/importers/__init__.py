"""Readers of other people's file formats."""
