"""Requests for ideas of where to go."""

from assistant import fill, rule
from domains.scoring import plainly
from domains.travel.edits import DAY_OUT, WEEKEND_AWAY
from domains.travel.phrases.questions import WE

OUT = "(trip*|getaway*|break*|escape*|outing*|excursion*)"
_OUTINGS = {
    DAY_OUT: f"day ({OUT}|out) | for (a|the) day",
    WEEKEND_AWAY: f"weekend ({OUT}|away) | [for] (a|the) [long|free] weekend | for a (few|couple of) days",
}
SCENERY = {"coast": "(beach*|coast|sea|seaside|ocean)", "nature": "(nature|outdoors|hiking|mountains|park*)"}


IDEAS = [
    *(rule("Outing", said, about) for about, said in _OUTINGS.items()),
    *(rule("Scenery", said, kind) for kind, said in SCENERY.items()),
    rule(
        "Phrase",
        f"where (can|could|should|shall|to) [{WE}] (go|drive|get away|head) | (ideas|suggestions|suggest|recommend) "
        "| (somewhere|anywhere|places) [nice|fun|good] to (go|visit)",
        plainly(fill(wants_ideas=True), 3),
        name="where to go",
    ),
    rule("Phrase", "$Outing", lambda about: plainly(fill(outing=about), 1), name="an outing"),
    rule(
        "Phrase", "[somewhere] [on|by|near|with|in] [the|a] $Scenery", lambda kind: fill(scenery=kind), name="scenery"
    ),
    rule("Phrase", "(near|around|close to) $Spot", lambda place: fill(origin=place, wants_ideas=True), name="near"),
    rule(
        "Phrase",
        "(somewhere|anywhere|someplace|some place) "
        "(warm|hot|sunny|tropical|cold|snowy|cheap|nice|fun|exotic|quiet|romantic|new)",
        plainly(fill(somewhere=True), 4),
        name="somewhere",
    ),
]
