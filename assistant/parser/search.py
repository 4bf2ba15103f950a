"""How widely a message is searched for readings."""

from typing import NamedTuple

from assistant.parser.chart import Beam


class Search(NamedTuple):
    beam: Beam
    readings: int  # how many parses are resolved and run
    margin: float  # how far behind the best reading one may be
    always_lenient: bool = False
    reads: bool = True  # with the learned reader, if there is one and the grammar leaves doubt
    least_chance: float = 0.01  # by the reader, of a domain that is worth parsing for
    time: float = 1.0  # for running all the readings, as a share of the time limit of a query

    def at_least(self, other: "Search") -> "Search":
        beam, readings = max(self.beam, other.beam), max(self.readings, other.readings)
        return self._replace(beam=beam, readings=readings, margin=max(self.margin, other.margin))


QUICK = Search(Beam(8, 6.0), readings=12, margin=5.0)
WITH_THE_READER = Search(Beam(10, 10.0), readings=14, margin=11.0)  # wider, since its readings are ranked again
# For training and for corrections.
THOROUGH = Search(Beam(14, 10.0), readings=24, margin=14.0, always_lenient=True, least_chance=0.0005)
GUESSING = THOROUGH._replace(time=0.05)  # a guess at a word that takes long to run is seldom the right one
