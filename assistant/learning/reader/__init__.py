"""Trains the learned reader, and the weights by which its scores enter the model. It needs the `train` extra."""
