"""Example files, training and evaluation."""
