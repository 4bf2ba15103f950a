"""Builds the default knowledge base."""
