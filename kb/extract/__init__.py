"""The maintainer's command that refreshes kb/data/extracted and kb/data/odbl. See docs/data.md."""
