"""The pretrained sentence encoder, and the small network of ours that reads its output. They only score."""
