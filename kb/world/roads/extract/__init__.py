"""The maintainer's command that makes kb/world/data/roads/network.bin. Nothing here is imported at run time."""
