"""Trips: understanding a request, and working out the ways to go."""

from domains.travel.domain import Travel

DOMAIN = Travel()
