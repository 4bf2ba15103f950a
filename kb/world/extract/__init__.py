"""The maintainer's command that refreshes kb/world/data/extracted and kb/world/data/odbl. See docs/data.md."""
