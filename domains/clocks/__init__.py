"""Clocks and calendars: the time somewhere, conversions, dates, holidays and the sun."""

from domains.clocks.domain import Clocks

DOMAIN = Clocks()
