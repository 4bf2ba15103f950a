import argparse
from importlib.util import find_spec
from pathlib import Path

from kb.world.roads.extract import sources
from kb.world.roads.extract.hierarchy import write_hierarchy
from kb.world.roads.extract.simplify import simplify
from kb.world.roads.extract.terrain import Terrain
from kb.world.roads.extract.weave import Weaver
from kb.world.roads.network import NETWORK_FILE


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m kb.world.roads.extract", description="Remake the road network.")
    parser.add_argument("natural_earth", type=Path, help="a folder with Natural Earth's shapefiles somewhere under it")
    parser.add_argument("towns", type=Path, help="GeoNames' cities1000.txt, for its elevations")
    parser.add_argument("--output", type=Path, default=NETWORK_FILE)
    arguments = parser.parse_args()
    package = find_spec("scgraph_data")
    if package is None or package.origin is None:
        parser.error("scgraph-data is not installed")
    files = {path.stem: path for path in arguments.natural_earth.rglob("*.shp")}
    if missing := [name for name in sources.SHAPEFILES if name not in files]:
        parser.error(f"{arguments.natural_earth} lacks {', '.join(missing)}")

    maps = sources.read_maps(files)
    weaver = Weaver(maps, Terrain(arguments.towns))
    weaver.add_roads(sources.read_roads(files))
    weaver.add_highways(sources.read_highways(Path(package.origin).with_name("world_highways.py")))
    weaver.close_gaps()
    weaver.close_borders()
    weaver.add_crossings()
    simplify(weaver.graph, maps.land)
    write_hierarchy(weaver.graph, maps.land, arguments.output)


if __name__ == "__main__":
    main()
