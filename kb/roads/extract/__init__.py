"""The maintainer's command that makes kb/data/roads/network.zip. Nothing here is imported at run time."""
