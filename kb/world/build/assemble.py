"""The order in which the default knowledge base is put together."""

from kb.progress import Progress
from kb.world.build import airlines, airports, containment, countries, extremes, fame, features, states, towns
from kb.world.build.world import World

# The share of the time that is spent before each step, and the step.
_STEPS = (
    (0.0, "Countries", countries.add),
    (0.02, "States", states.add),
    (0.04, "Towns", towns.add),
    (0.55, "Airports", airports.add),
    (0.67, "Airlines", airlines.add),
    (0.69, "Rivers, mountains and landmarks", features.add),
    (0.84, "High and low points", extremes.add),
    (0.85, "Ranking", fame.settle),
    (0.92, "Linking", containment.close),
)


def assemble(progress: Progress) -> World:
    world = World()
    for done, label, step in _STEPS:
        progress(label, done)
        step(world)
    return world
