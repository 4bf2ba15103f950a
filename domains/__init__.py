"""The domains that ship with Whichway."""
